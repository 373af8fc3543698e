//! One search on several threads or ranks.

pub(super) mod handle;
pub(super) mod marks;
pub(super) mod peers;
pub(super) mod team;
