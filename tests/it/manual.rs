//! The manual is true: its `console` blocks run and print what they show, and its links lead
//! somewhere. In a block, `...` stands for any text.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = ["docs", "encodings"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root().join(folder)).unwrap())
        .map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|end| end == "md"));
    docs.chain([root().join("README.md")]).collect()
}

/// Each command of a page, with the output shown below it.
fn transcript(page: &str) -> Vec<(&str, &str)> {
    let blocks = page
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("\n```").next().unwrap());
    let steps = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    steps
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .collect()
}

fn matches(shown: &str, printed: &str) -> bool {
    let Some((head, rest)) = shown.split_once("...") else {
        return shown == printed;
    };
    let Some(tail) = printed.strip_prefix(head) else {
        return false;
    };
    (0..=tail.len()).any(|skipped| tail.get(skipped..).is_some_and(|tail| matches(rest, tail)))
}

#[test]
#[cfg(unix)]
fn the_commands_print_what_the_pages_show() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_cbsolve")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        for shared in ["examples", "encodings"] {
            std::os::unix::fs::symlink(root().join(shared), folder.path().join(shared)).unwrap();
        }
        for (command, shown) in transcript(&fs::read_to_string(&page).unwrap()) {
            let script = command.replace("cargo run --release --", "cbsolve");
            let output = Command::new("sh")
                .args(["-c", &format!("exec 2>&1; {script}")])
                .env("PATH", &search_path)
                .current_dir(&folder)
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            let is_as_shown = matches(shown.trim_end(), printed.trim_end());
            assert!(
                is_as_shown,
                "{}: `{command}` printed\n{printed}",
                page.display()
            );
            commands += 1;
        }
    }
    assert!(commands > 5);
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    for page in pages() {
        let name = page
            .strip_prefix(root())
            .unwrap()
            .iter()
            .map(|part| part.display())
            .join("/");
        assert!(
            name == "README.md" || readme.contains(&name),
            "the README omits {name}"
        );
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            assert!(
                page.parent().unwrap().join(link).exists(),
                "{name} links to {link}"
            );
        }
    }
}
