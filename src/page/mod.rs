//! A certificate as one web page. The page's own code is in `page/src/`.

mod board;
mod document;
mod explore;
mod steps;

pub use explore::Page;
