//! Tests of mode-workspace.

mod actions;
mod connections;
mod databases;
mod editing;
mod environments;
mod kept;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod opening;
mod provenance;
#[path = "../../../world/tests/world/servers.rs"]
mod servers;
mod store;
mod store_size;
mod support;
mod trust;
