//! The Deploy pane: the verdict on the whole workspace, its remedies, and what the page sends.

pub(crate) mod commands;
mod report;
