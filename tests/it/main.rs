//! The integration tests, in one binary.

mod games;
mod oracle;
mod random;
mod run;
