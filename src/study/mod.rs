//! The workbench: everything that asks the engines many questions.

mod escape;
mod plot;
