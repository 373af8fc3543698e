//! The guarantee of a strategy that the caller writes.
