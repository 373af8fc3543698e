//! Text that may hold formulas, which LaTeX sets in math mode.

use std::ops::Add;

use itertools::Itertools;

use super::escape::latex;

/// One text, both as plain words, which are not escaped yet, and as LaTeX that needs no package.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phrase {
    pub plain: String,
    pub latex: String,
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self {
            plain: text.to_owned(),
            latex: latex(text),
        }
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Phrase>> Add<T> for Phrase {
    type Output = Self;

    fn add(self, next: T) -> Self {
        let next = next.into();
        Self {
            plain: self.plain + &next.plain,
            latex: self.latex + &next.latex,
        }
    }
}

impl Phrase {
    /// The program's own text, in which each formula stands between two `$`.
    pub fn marked(text: &str) -> Self {
        let piece = |(place, piece): (usize, &str)| match place % 2 {
            0 => piece.into(),
            _ => Self::in_math(piece, &formula(piece)),
        };
        (text.split('$').enumerate().map(piece)).fold(Self::default(), Self::add)
    }

    pub fn in_math(plain: &str, math: &str) -> Self {
        Self {
            plain: plain.to_owned(),
            latex: format!("${math}$"),
        }
    }

    /// The LaTeX, for use inside a formula.
    pub fn math(&self) -> String {
        let inner = self
            .latex
            .strip_prefix('$')
            .and_then(|t| t.strip_suffix('$'));
        match inner.filter(|inner| !inner.contains('$')) {
            Some(inner) => inner.to_owned(),
            None => format!(r"\mbox{{{}}}", self.latex),
        }
    }

    /// The program's own words and numbers, among which `8..12` and `8..` are intervals.
    pub fn with_intervals(text: &str) -> Self {
        let is_digits = |text: &str| text.chars().all(|c| c.is_ascii_digit());
        let word = |word: &str| match word.split_once("..") {
            Some((low, high)) if !low.is_empty() && is_digits(low) && is_digits(high) => match high
            {
                "" => format!(r"$[{low},\infty)$"),
                _ => format!("$[{low},{high}]$"),
            },
            _ => latex(word),
        };
        Self {
            plain: text.to_owned(),
            latex: text.split(' ').map(word).join(" "),
        }
    }

    /// A user's equation or letter. One with a character that math mode might misread stays text.
    pub fn equation(text: &str) -> Self {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "+-*=().".contains(c);
        match !text.is_empty() && text.chars().all(is_safe) {
            true => Self::in_math(text, &subscripts(text).replace('*', r"\cdot ")),
            false => text.into(),
        }
    }

    /// A graph or a family of graphs. Names such as `K2,3` are formulas, and all else is text.
    pub fn graphs(text: &str) -> Self {
        let graph = |name: &str| {
            let (copies, series) = name.split_at(name.find(['K', 'P', 'C', 'S', 'M'])?);
            let (letter, sizes) = series.split_at(1);
            let is_digits = |text: &str| text.chars().all(|c| c.is_ascii_digit());
            let is_size = |size: &str| !size.is_empty() && is_digits(size);
            (is_digits(copies) && sizes.split(',').all(is_size))
                .then(|| format!("${copies}{letter}_{{{sizes}}}$"))
        };
        let graph = |name| graph(name).unwrap_or_else(|| latex(name));
        let members = text.strip_prefix('{').and_then(|t| t.strip_suffix('}'));
        let latex = match members {
            Some(list) => format!(r"\{{{}\}}", list.split(", ").map(graph).join(", ")),
            None => graph(text),
        };
        let plain = text.to_owned();
        Self { plain, latex }
    }
}

/// Lowers the digits that follow a letter.
fn subscripts(text: &str) -> String {
    let mut out = String::new();
    for (is_number, run) in &text.chars().chunk_by(char::is_ascii_digit) {
        let run = String::from_iter(run);
        match is_number && out.ends_with(char::is_alphabetic) {
            true => out += &format!("_{{{run}}}"),
            false => out += &run,
        }
    }
    out
}

/// The place of the first `end` that lies in no inner brackets.
fn outer(text: &str, end: char) -> Option<usize> {
    let mut depth = 0;
    text.find(|c| {
        let is_found = c == end && depth == 0;
        depth += i32::from(c == '(') - i32::from(c == ')');
        is_found
    })
}

/// What stands before and after the argument of each function.
const FUNCTIONS: [(&str, &str, &str); 8] = [
    ("sqrt(", r"\sqrt{", "}"),
    ("floor(", r"\lfloor ", r"\rfloor "),
    ("ceil(", r"\lceil ", r"\rceil "),
    ("C(", "{", "}"),
    ("S(", "S_{", "}"),
    ("K(", "K_{", "}"),
    ("^(", "^{", "}"),
    ("ex(", r"\mathrm{ex}(", ")"),
];

const SYMBOLS: [(&str, &str); 8] = [
    ("<=", r"\le "),
    (">=", r"\ge "),
    ("...", r"\cdots "),
    ("xk", "x_k"),
    ("Theta", r"\Theta "),
    ("chi", r"\chi "),
    ("none", r"\emptyset "),
    ("bound", r"\mathrm{bound}"),
];

/// The notation of the published results, in which C(a,b) is a binomial coefficient.
fn formula(text: &str) -> String {
    for (name, before, after) in FUNCTIONS {
        if let Some((head, rest)) = text.split_once(name)
            && let Some(end) = outer(rest, ')')
            && head.matches('(').count() <= head.matches(')').count()
        {
            let (argument, tail) = (&rest[..end], &rest[end + 1..]);
            let argument = match outer(argument, ',').filter(|_| name == "C(") {
                Some(at) => [&argument[..at], &argument[at + 1..]]
                    .map(formula)
                    .join(r" \choose "),
                None => formula(argument),
            };
            return [&formula(head), before, &argument, after, &formula(tail)].concat();
        }
    }
    if let Some((head, rest)) = text.split_once('(')
        && let Some(end) = outer(rest, ')')
    {
        let [head, inner, tail] = [head, &rest[..end], &rest[end + 1..]].map(formula);
        return format!("{head}({inner}){tail}");
    }
    let spell = |text: String, (plain, math)| text.replace(plain, math);
    SYMBOLS.into_iter().fold(subscripts(text), spell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_set_in_math_mode_and_names_stay_text() {
        let phrase = Phrase::marked("if $g(n,K3,S(k+1)) <= C(floor((n-2)/2),2)n^(3/2)$_");
        assert_eq!(
            phrase.plain,
            "if g(n,K3,S(k+1)) <= C(floor((n-2)/2),2)n^(3/2)_"
        );
        assert_eq!(
            phrase.latex,
            r"if $g(n,K_{3},S_{k+1}) \le  {\lfloor (n-2)/2\rfloor  \choose 2}n^{3/2}$\_"
        );
        let equation = Phrase::equation("2*(x1-x2)=3y");
        assert_eq!(equation.latex, r"$2\cdot (x_{1}-x_{2})=3y$");
        let graphs = Phrase::graphs("{2K2,3, Paw, K$}");
        assert_eq!(graphs.latex, r"\{$2K_{2,3}$, Paw, K\$\}");
        assert_eq!(Phrase::equation("x$=y").latex, r"x\$=y");
    }
}
