//! Tests of modectl.

mod extract;
mod fmt;
mod lsp;

mod check;
mod conformance;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod run;
mod hard_to_break;
mod network;
mod setup;
mod suites;
mod support;
