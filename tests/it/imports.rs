//! Which file of `src` imports which. A name counts for the file that defines it, however it is
//! re-exported on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;

/// A module or an item, from the root of the crate.
pub type ItemPath = Vec<String>;

#[derive(Default)]
pub struct Source {
    /// The text without comments and unit tests.
    pub code: String,
    /// The paths that it mentions.
    mentions: Vec<ItemPath>,
    /// The names that its `use` lines bring in, with what each stands for.
    brought: BTreeMap<String, ItemPath>,
}

/// The product's files, by their modules. The root is `lib.rs`, and `main.rs` is left out.
pub struct Sources(pub BTreeMap<ItemPath, Source>);

fn words(code: &str) -> Vec<String> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let code = code.replace("::", "§");
    let runs = code.chars().collect_vec();
    let runs = runs.chunk_by(|&a, &b| is_name(a) && is_name(b));
    let runs = runs.filter(|run| !run[0].is_whitespace());
    runs.map(String::from_iter).collect()
}

/// Reads `a::{b, c::d}` into its paths, each with the name that it brings in.
fn read_tree(words: &mut &[String], mut path: ItemPath, found: &mut Vec<(String, ItemPath)>) {
    let next = |words: &mut &[String]| words.split_off_first().cloned().unwrap_or_default();
    let is_next = |words: &[String], word: &str| words.first().is_some_and(|first| first == word);
    let mut name = next(words);
    if name == "{" {
        while !is_next(words, "}") {
            read_tree(words, path.clone(), found);
            if is_next(words, ",") {
                next(words);
            }
        }
        next(words);
        return;
    }
    match &*name {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => name = path.last().cloned().unwrap_or_default(),
        _ => path.push(name.clone()),
    }
    if is_next(words, "§") {
        next(words);
        return read_tree(words, path, found);
    } else if is_next(words, "as") {
        next(words);
        name = next(words);
    }
    found.push((name, path));
}

impl Source {
    fn new(module: &ItemPath, text: &str) -> Self {
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut lines = product
            .lines()
            .filter(|line| !line.trim().starts_with("//"));
        let mut source = Self {
            code: lines.join("\n"),
            ..Self::default()
        };
        let words = words(&source.code);
        let children = words.windows(2).filter(|pair| pair[0] == "mod");
        let roots = children
            .map(|pair| &*pair[1])
            .chain(["crate", "super", "self"]);
        let roots: BTreeSet<&str> = roots.collect();
        for (at, around) in words.windows(3).enumerate() {
            // `pub(in crate::a)` imports nothing.
            if roots.contains(&*around[1])
                && around[2] == "§"
                && !["§", "in"].contains(&&*around[0])
            {
                let mut found = Vec::new();
                read_tree(&mut &words[at + 1..], module.clone(), &mut found);
                source
                    .mentions
                    .extend(found.iter().map(|(_, path)| path.clone()));
                if around[0] == "use" {
                    source.brought.extend(found);
                }
            }
        }
        source
    }
}

impl Sources {
    pub fn read() -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        sources
    }

    fn read_folder(&mut self, folder: &Path, module: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            let inner = match &*name {
                name if name == "main" || name.ends_with("tests") => continue,
                "mod" | "lib" => module.to_vec(),
                _ => [module, &[name]].concat(),
            };
            if path.is_dir() {
                self.read_folder(&path, &inner);
            } else if path.extension().is_some_and(|end| end == "rs") {
                let source = Source::new(&inner, &fs::read_to_string(path).unwrap());
                self.0.insert(inner, source);
            }
        }
    }

    /// The module that defines what `path` names.
    fn home(&self, path: &[String]) -> ItemPath {
        let is_module = |&length: &usize| self.0.contains_key(&path[..length]);
        let (module, rest) = path.split_at((0..=path.len()).rfind(is_module).unwrap());
        match rest
            .first()
            .and_then(|name| self.0[module].brought.get(name))
        {
            Some(origin) if origin[..] != *path => self.home(&[origin, &rest[1..]].concat()),
            _ => module.to_vec(),
        }
    }

    /// The other modules that `module` imports from.
    pub fn imports(&self, module: &ItemPath) -> BTreeSet<ItemPath> {
        let homes = self.0[module].mentions.iter().map(|path| self.home(path));
        homes.filter(|home| home != module).collect()
    }

    /// The modules that `module` imports from, directly or not.
    pub fn reach(&self, module: &ItemPath) -> BTreeSet<ItemPath> {
        let (mut seen, mut fresh) = (BTreeSet::new(), Vec::from_iter(self.imports(module)));
        while let Some(next) = fresh.pop() {
            if seen.insert(next.clone()) {
                fresh.extend(self.imports(&next));
            }
        }
        seen
    }

    pub fn from_texts(texts: &[(&str, &str)]) -> Self {
        let source = |&(name, text): &(&str, &str)| {
            let module = name.split_terminator("::").map(String::from).collect();
            let source = Source::new(&module, text);
            (module, source)
        };
        Self(texts.iter().map(source).collect())
    }
}
