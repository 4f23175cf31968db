//! Taking a snapshot of the connected database.

pub(crate) mod commands;
