//! Tests of mode-suites.

mod ab;
mod accepting;
mod capture;
mod counting;
mod credentials;
mod expectations;
mod formats;
mod grid;
mod judging;
#[path = "../../../world/tests/world/loopback.rs"]
#[allow(dead_code)]
mod loopback;
mod paying;
mod resuming;
mod running;
mod saved_chats;
mod saving;
mod sheets;
mod statistics;
mod storing;
mod support;
mod wordings;
