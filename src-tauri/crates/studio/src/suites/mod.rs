//! Scenarios, golden sets and grids in the window.

pub(crate) mod commands;
mod grids;
mod request;
mod running;
mod toolbar;
mod views;
