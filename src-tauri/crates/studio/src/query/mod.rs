//! Running one query by itself.

pub(crate) mod commands;
