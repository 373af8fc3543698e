//! Equations with letters for some of their numbers.

use itertools::Itertools;

use crate::error::{Result, naming};
use crate::spec::Equation;

impl Equation {
    /// Reads an equation such as `a(x-y)=bz`, with these numbers in the place of their letters.
    /// A letter with digits after it is a variable.
    pub fn with_coefficients(template: &str, setting: &[(char, i64)]) -> Result<Self> {
        let template = template.replace("\\cdot", "*").replace("\\times", "*");
        let (mut text, mut used) = (String::new(), vec![false; setting.len()]);
        let mut chars = template.chars().peekable();
        while let Some(c) = chars.next() {
            let is_variable = chars.peek().is_some_and(|&c| c.is_numeric() || c == '_');
            let found = setting.iter().find_position(|&&(letter, _)| letter == c);
            let Some((index, (_, number))) = found.filter(|_| !is_variable) else {
                text.push(c);
                continue;
            };
            used[index] = true;
            let ends_factor = |c: char| c.is_alphanumeric() || ")}".contains(c);
            if text.trim_end().ends_with(ends_factor) {
                text.push('*');
            }
            text += &match number {
                ..0 => format!("({number})"),
                _ => number.to_string(),
            };
        }
        if let Some(((letter, _), _)) = setting.iter().zip(used).find(|(_, used)| !used) {
            return Err(
                naming!(BadInput, "{}: the equation has no letter {letter}, or it is given twice",
 "coefficients" => "--coefficient"),
            );
        }
        text.parse()
    }
}
