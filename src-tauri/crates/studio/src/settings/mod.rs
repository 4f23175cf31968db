//! The settings dialog and the toolbar's pickers: models, environments and trust.

pub(crate) mod commands;
mod views;
