//! The map of a mode, and the path that a turn took through it.

pub(crate) mod commands;
mod path;
