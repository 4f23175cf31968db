//! Tests of mode-debugger.
mod credentials;
mod desk;
mod forking;
mod production;
mod prompts;
mod questions;
mod sharing;
mod stepping;
