//! Names for the files of a table's games. Stores depend on them, so they must never change.

use itertools::{Itertools, chain};
use serde_json::Value;

/// The 64-bit FNV-1a hash of `json` and then `more`, in hexadecimal.
pub(super) fn digest(json: &Value, more: impl Iterator<Item = u8>) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let bytes = json.to_string().into_bytes().into_iter().chain(more);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}

/// Such as `n7-K3-P4-0123456789abcdef`: a hint at `game`, which is a game's JSON, for people, and
/// the digest of `identity` to tell files apart.
pub(super) fn stem(game: &Value, identity: &Value) -> String {
    let size = game["n"].as_u64().map(|n| format!("n{n}"));
    let names = [&game["count"][0], &game["forbid"][0], &game["equation"]];
    let letters = |name: &str| -> String {
        let safe = name.chars().filter(char::is_ascii_alphanumeric);
        safe.take(16).collect()
    };
    let hints = names.into_iter().filter_map(Value::as_str).map(letters);
    let hints = hints.filter(|hint| !hint.is_empty());
    chain!(size, hints, [digest(identity, std::iter::empty())]).join("-")
}
