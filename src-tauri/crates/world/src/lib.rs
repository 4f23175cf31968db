//! Everything outside the engine: providers, HTTP, SQLite, commands and scripts.

pub mod command;
pub mod database;
pub mod http;
pub mod net;
pub mod provider;
pub mod secrets;
