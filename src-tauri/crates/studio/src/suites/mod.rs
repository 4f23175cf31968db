//! Scenarios, golden sets and A/B in the window.

pub(crate) mod commands;
mod request;
mod running;
mod toolbar;
mod views;
