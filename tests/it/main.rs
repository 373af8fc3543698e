//! The integration tests, in one binary.

mod engines;
mod failures;
mod fuzz;
mod games;
mod input;
mod known;
mod layers;
mod manual;
mod oracle;
mod random;
mod run;
mod values;
