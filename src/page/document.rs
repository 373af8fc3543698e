//! Joins the page's files and its data into one document.

use crate::report::escape;

macro_rules! source {
    ($($piece:literal),*) => {
        include_str!(concat!("../../page/src/", $($piece),*))
    };
}

macro_rules! modules {
    ($($folder:literal: [$($name:literal)*])*) => {
        &[$($(source!($folder, $name, ".js"),)*)*]
    };
}

/// They share one scope, so no two may define one name. Only the last uses another as it loads.
const MODULES: &[&str] = modules! {
    "game/": ["cells" "components" "copies" "family" "outlook" "rules" "twins"]
    "strategy/": ["cases" "greedy" "match" "plans" "positions" "proof" "refutations" "shapes" "tactics"
        "relevance"]
    "words/": ["accounts" "cases" "effects" "names" "reasons" "rulebook" "standing"
        "verdicts"]
    "drawing/": ["dom" "embedding" "figure" "grid" "layout" "marks" "math" "picker" "pictures"
        "sets"]
    "sections/": ["gallery" "introduction" "playing" "reading" "replay" "scene" "steps"
        "storage" "summary"]
    "": ["main"]
};

/// `json` is the data that `page/src/types.d.ts` describes.
pub(super) fn document(title: &str, json: &str) -> String {
    let frame = source!("page.html");
    let style = concat!(source!("page.css"), source!("board.css"));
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
