//! Tests of mode-suites.

mod ab;
mod capture;
mod counting;
mod expectations;
mod formats;
mod judging;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod running;
mod sheets;
mod statistics;
mod storing;
mod support;
