//! Tests of mode-workspace.

mod actions;
mod connections;
mod editing;
mod environments;
mod kept;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod opening;
mod provenance;
mod store;
mod store_size;
mod support;
mod trust;
