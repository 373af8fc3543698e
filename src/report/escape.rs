//! Users' text, made safe for each output format.
//!
//! Names of cells and files are the user's, and must never be read as a
//! formula, a command or markup by the program that opens our output.

use std::fmt::Display;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// Every format gets one line: control characters become spaces.
fn translate(text: &str, escape: impl Fn(char, &mut String)) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let unprintable = c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        escape(if unprintable { ' ' } else { c }, &mut out);
    }
    out
}

/// For a terminal, a comment line or a plain text file.
pub(crate) fn plain(text: &str) -> String {
    translate(text, |c, out| out.push(c))
}

/// Cells on one line, as a start position lists them.
pub(crate) fn list(names: impl IntoIterator<Item = impl Display>) -> String {
    match plain(&names.into_iter().join(",")) {
        names if names.is_empty() => "nothing".to_owned(),
        names => names,
    }
}

/// For a file that may hold only ASCII. Any other character is spelled as its code point.
pub(crate) fn ascii(text: &str) -> String {
    translate(text, |c, out| match c {
        ' '..='~' => out.push(c),
        _ => out.push_str(&format!("[U+{:04X}]", c as u32)),
    })
}

/// One CSV record, with its newline. A spreadsheet would run a field that
/// starts like a formula, so such a field gets the customary apostrophe.
pub(crate) fn csv_record<S: AsRef<str>>(fields: impl IntoIterator<Item = S>) -> String {
    let defuse = |field: S| {
        let field = plain(field.as_ref());
        let formula = field.trim_start().starts_with(['=', '+', '-', '@']);
        if formula && field.parse::<i64>().is_err() {
            format!("'{field}")
        } else {
            field
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written = writer.write_record(fields.into_iter().map(defuse));
    let bytes = written.ok().and_then(|()| writer.into_inner().ok());
    String::from_utf8_lossy(&bytes.expect("writing to memory cannot fail")).into_owned()
}

/// For LaTeX's text mode, with no package loaded. A character that pdfLaTeX
/// would stop at is spelled as its code point.
pub(crate) fn latex(text: &str) -> String {
    translate(&text.nfc().collect::<String>(), |c, out| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
        '\\' => out.push_str(r"\textbackslash{}"),
        '^' => out.push_str(r"\textasciicircum{}"),
        '~' => out.push_str(r"\textasciitilde{}"),
        '<' => out.push_str(r"\textless{}"),
        '>' => out.push_str(r"\textgreater{}"),
        '|' => out.push_str(r"\textbar{}"),
        '"' => out.push_str(r"\texttt{\char34}"),
        // Braces stop ligatures, and stop the `\\` of a row above from taking an argument.
        '-' | '`' | '[' | ']' | '*' => out.extend(['{', c, '}']),
        '−' => out.push_str("$-$"),
        '·' => out.push_str(r"$\cdot$"),
        '₀'..='₉' => out.push_str(&format!("$_{}$", c as u32 - '₀' as u32)),
        ' '..='~' => out.push(c),
        'À'..='ÿ' if !"ÐÞðþ".contains(c) => out.push(c),
        _ => out.push_str(&latex_letter(c).unwrap_or(format!("{{[}}U+{:04X}{{]}}", c as u32))),
    })
}

/// A letter by LaTeX's commands for accents and for letters of their own.
fn latex_letter(letter: char) -> Option<String> {
    const ACCENTS: &str = "\u{300}` \u{301}' \u{302}^ \u{303}~ \u{304}= \u{306}u \u{307}. \
        \u{308}\" \u{30a}r \u{30b}H \u{30c}v \u{323}d \u{326}c \u{327}c \u{328}k \u{331}b";
    const LETTERS: &str = "łl ŁL ıi œoe ŒOE øo ØO æae ÆAE –textendash —textemdash \
        ‘textquoteleft ’textquoteright";
    // The default font lacks these, and the ogonek.
    const T1_LETTERS: &str = "đdj ĐDJ ðdh ÐDH þth ÞTH ŋng ŊNG";
    let find =
        |table: &'static str, c: char| table.split(' ').find_map(|pair| pair.strip_prefix(c));
    let parts = letter.nfd().collect_vec();
    let (&base, marks) = parts.split_first()?;
    let accents = marks.iter().map(|&mark| find(ACCENTS, mark));
    let accents: Vec<_> = accents.collect::<Option<_>>()?;
    let bare = match find(LETTERS, base).or(find(T1_LETTERS, base)) {
        Some(command) => format!("\\{command}{{}}"),
        None if base == 'i' && !["d", "k"].contains(accents.first()?) => r"\i".to_owned(),
        None => base.is_ascii_alphabetic().then(|| base.to_string())?,
    };
    let text = (accents.iter()).fold(bare, |inner, accent| format!("\\{accent}{{{inner}}}"));
    let needs_t1 = accents.contains(&"k") || find(T1_LETTERS, base).is_some();
    Some(match needs_t1 {
        true => format!("{{\\fontencoding{{T1}}\\selectfont{text}}}"),
        false => text,
    })
}

/// For Markdown, also inside a table.
pub(crate) fn markdown(text: &str) -> String {
    translate(text, |c, out| {
        if r"\`*_[]<>|&~$#".contains(c) {
            out.push('\\');
        }
        out.push(c);
    })
}

/// For SVG text and attribute values.
pub(crate) fn xml(text: &str) -> String {
    translate(text, |c, out| match c {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        '"' => out.push_str("&quot;"),
        _ => out.push(c),
    })
}

/// For the inside of a quoted DOT label, where Graphviz also expands entities.
pub(crate) fn dot(text: &str) -> String {
    translate(text, |c, out| match c {
        '\\' | '"' => out.extend(['\\', c]),
        '&' => out.push_str("&amp;"),
        _ => out.push(c),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_names_stay_text() {
        let record = csv_record(["=1+1", " @x", "-3", "K2,3", "say \"a\"\n"]);
        assert_eq!(record, "'=1+1,' @x,-3,\"K2,3\",\"say \"\"a\"\" \"\n");
        assert_eq!(latex("a_b% <x>"), r"a\_b\% \textless{}x\textgreater{}");
        assert_eq!(latex(r"\é₅猫"), r"\textbackslash{}é$_5${[}U+732B{]}");
        assert_eq!(
            latex("Erdős Stojakovic\u{301}"),
            r"Erd\H{o}s Stojakovi\'{c}"
        );
        assert_eq!(latex("Łuczak Dvořák ī"), r"\L{}uczak Dvo\v{r}ák \={\i}");
        assert_eq!(latex("ę"), r"{\fontencoding{T1}\selectfont\k{e}}");
        assert_eq!(markdown("a_b|<x>"), r"a\_b\|\<x\>");
        assert_eq!(xml("<x>&\"\u{1b}"), "&lt;x&gt;&amp;&quot; ");
        assert_eq!(dot("\\N\"&lt;"), "\\\\N\\\"&amp;lt;");
    }
}
