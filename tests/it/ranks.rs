//! One game on several ranks.
