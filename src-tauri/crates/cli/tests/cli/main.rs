//! Tests of modectl.

mod data;
mod deploy;
mod extract;
mod fmt;
mod lsp;

mod check;
mod conformance;
mod database;
mod generated;
mod grid;
mod hard_to_break;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod network;
mod queries;
mod renaming;
mod run;
#[path = "../../../world/tests/world/servers.rs"]
mod servers;
mod setup;
mod snapshot;
mod suites;
mod support;
mod verify;
