//! Tests of mode-world.

mod command;
mod database;
mod http;
mod loopback;
mod provider;
mod secrets;
mod server;
mod servers;
mod sheets;
