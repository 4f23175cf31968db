//! Tests of mode-suites.

mod ab;
mod capture;
mod counting;
mod expectations;
mod formats;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod running;
mod statistics;
mod support;
