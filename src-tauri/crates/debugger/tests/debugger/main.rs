//! Tests of mode-debugger.
mod desk;
mod forking;
mod prompts;
mod questions;
mod sharing;
mod stepping;
