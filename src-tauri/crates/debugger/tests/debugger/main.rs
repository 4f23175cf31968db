//! Tests of mode-debugger.
mod credentials;
mod database;
mod desk;
mod forking;
mod production;
mod prompts;
mod questions;
#[path = "../../../world/tests/world/servers.rs"]
mod servers;
mod sharing;
mod stepping;
