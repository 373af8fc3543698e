//! Joins the page's files and its data into one document.

use crate::report::escape;

macro_rules! files {
    ($($name:literal),*) => {
        [$(include_str!(concat!("../../page/src/", $name))),*]
    };
}

/// Each follows those that it imports. They share one scope, so no two may define one name.
const MODULES: &[&str] = &files!(
    "cells.js",
    "twins.js",
    "copies.js",
    "family.js",
    "rules.js",
    "proof.js",
    "tactics.js",
    "plans.js",
    "refutations.js",
    "wide.js",
    "positions.js",
    "match.js",
    "components.js",
    "shapes.js",
    "words.js",
    "accounts.js",
    "dom.js",
    "layout.js",
    "pictures.js",
    "board.js",
    "playing.js",
    "gallery.js",
    "reading.js",
    "summary.js",
    "main.js"
);

/// `json` is the data that `page/src/types.d.ts` describes.
pub(super) fn document(title: &str, json: &str) -> String {
    let [frame, style] = files!("page.html", "page.css");
    let script: String = MODULES.iter().copied().map(without_imports).collect();
    // In JSON a `<` stands only inside a string, and without one no text can end its element.
    let data = json.replace('<', "\\u003c");
    let fill = |piece| match piece {
        "title" => escape::xml(title),
        "style" => format!("<style>\n{style}</style>"),
        "data" => format!("<script id=\"data\" type=\"application/json\">{data}</script>"),
        "script" => format!("<script type=\"module\">\n{script}</script>"),
        markup => markup.to_owned(),
    };
    frame.split("@@").map(fill).collect()
}

fn without_imports(module: &str) -> String {
    let mut is_import = false;
    let is_kept = |line: &&str| {
        let is_dropped = is_import || line.starts_with("import ");
        is_import = is_dropped && !line.trim_end().ends_with(';');
        !is_dropped
    };
    module.split_inclusive('\n').filter(is_kept).collect()
}
