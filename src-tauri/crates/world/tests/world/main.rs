//! Tests of mode-world.

mod command;
mod http;
mod loopback;
mod provider;
mod secrets;
mod database;
