//! The integration tests, in one binary.

mod certificates;
mod damage;
mod engines;
mod explain;
mod extremal;
mod failures;
mod fuzz;
mod games;
mod input;
mod jobs;
mod known;
mod layers;
mod manual;
mod oracle;
mod random;
mod run;
mod strategies;
mod tables;
mod values;
