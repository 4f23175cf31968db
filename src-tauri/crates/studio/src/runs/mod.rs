//! Stored runs: finding, deleting, comparing, exporting and importing them.

pub(crate) mod commands;
mod comparison;
