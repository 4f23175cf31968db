//! Scenarios, golden sets and grids in the window.

mod cells;
pub(crate) mod commands;
mod grids;
mod request;
mod running;
mod toolbar;
mod views;
