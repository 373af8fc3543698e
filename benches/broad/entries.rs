//! What `--tune` can set in the engines `cegar` and `search`.

const SOURCE: &str = include_str!("../../src/engine/tuning.rs");

/// Each name with its default, as the source writes it.
pub fn entries() -> impl Iterator<Item = (String, &'static str)> {
    let mut table = "";
    SOURCE.lines().filter_map(move |line| {
        let (name, rest) = line.trim().split_once(": ")?;
        if rest.ends_with("Tuning {") {
            table = name;
        }
        let default = rest.split_once(" = ")?.1.strip_suffix(',')?;
        matches!(table, "cegar" | "search").then(|| (format!("{table}.{name}"), default))
    })
}
