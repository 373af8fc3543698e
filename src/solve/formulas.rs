//! The formula as a product: exporting it, and solving other people's.

use std::io::Write;

use super::solver::Solver;
use crate::encode::{Encoder, FormulaFormat, Question, Recipe, expand};
use crate::engine::qbf;
use crate::error::{Error, Result};
use crate::formula::{Census, Formula, write_dimacs};
use crate::game::Model;
use crate::spec::Game;

impl Solver {
    /// How formulas are made, for [`export`](Self::export) and for the engines that solve them.
    pub fn recipe(mut self, recipe: Recipe) -> Self {
        self.options.recipe = recipe;
        self
    }

    /// Writes the formula "Red reaches `k`", with the game and a variable map in its comments.
    /// A formula that is unsound or too large is refused before anything is written.
    ///
    /// ```
    /// use cbsolve::{Formula, Game, Solver};
    ///
    /// let game = Game::builder().n(5).count("K3".parse()?).build()?;
    /// let (solver, mut file) = (Solver::new(), Vec::new());
    /// solver.export(&game, 1, &mut file)?;
    /// let formula: Formula = String::from_utf8(file)?.parse()?;
    /// assert!(solver.solve_formula(&formula)?.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, game: &Game, k: u64, mut out: impl Write) -> Result<()> {
        self.export_with(game, k, None, &mut out)
    }

    /// The same with one more comment.
    pub(crate) fn export_with(
        &self,
        game: &Game,
        k: u64,
        remark: Option<String>,
        mut out: &mut dyn Write,
    ) -> Result<()> {
        let (recipe, budget) = (&self.options.recipe, self.budget());
        let model = Model::try_new(game, &budget)?;
        let question = Question::new(&model, model.start(), k);
        let meaning = match recipe.encoding_for(&model)?.is_exact() {
            true => format!("true means that Red reaches {k}, and false that he does not"),
            false => format!("false means that Red does not reach {k}, and true proves nothing"),
        };
        let json = serde_json::to_string(game).map_err(Error::failed)?;
        let mut comments = vec![format!("cbsolve: {game}"), meaning];
        comments.extend(remark.into_iter().chain([format!("game {json}")]));
        if recipe.format == FormulaFormat::Dimacs {
            let key = "each variable says that Red reaches it from one position; 1 is the start";
            comments.push(key.into());
            let clauses = expand(&question, recipe, &budget)?;
            return write_dimacs(&clauses, &comments, &mut out, &budget);
        }
        let encoder = Encoder::new(question, recipe, &budget)?;
        comments.extend(encoder.describe());
        if let Some(shortfall) = encoder.shortfall() {
            self.note(&format!("{shortfall} ({game})"));
        }
        let census = Census::take(&encoder, &budget)?;
        match recipe.format {
            FormulaFormat::Qcir => census.write_qcir(&comments, &mut out),
            _ => census.write_qdimacs(&comments, &mut out),
        }
    }

    /// Decides any formula with the solver of [`Engine::Qbf`](crate::Engine::Qbf). Reaching a
    /// limit is an error of kind [`Halted`](crate::ErrorKind::Halted).
    ///
    /// With the truth value come winning literals for the outermost block, numbered as in the
    /// file, if its owner wins.
    pub fn solve_formula(&self, formula: &Formula) -> Result<(bool, Vec<i32>)> {
        let answer = qbf::solve(&formula.qbf, self.options.tuning.qbf, &self.budget())?;
        Ok((answer.is_true, formula.stated_literals(&answer.witness)))
    }
}
