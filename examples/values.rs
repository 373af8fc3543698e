//! Prints g(n, P4, P5) for small n, giving each at most ten seconds.

use std::time::Duration;

use cbsolve::{Error, Game, Solver};

fn main() -> Result<(), Error> {
    let paths = Game::builder().count("P4".parse()?).forbid("P5".parse()?);
    let solver = Solver::new().time_limit(Duration::from_secs(10));
    for n in 4..=10 {
        let solution = solver.solve(&paths.clone().n(n).build()?)?;
        match solution.value() {
            Some(value) => println!("g({n}, P4, P5) = {value}"),
            None => println!("g({n}, P4, P5) >= {}", solution.lower()),
        }
    }
    Ok(())
}
