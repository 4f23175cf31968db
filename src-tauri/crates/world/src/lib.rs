//! Everything outside the engine: providers, HTTP, SQLite, commands and scripts.

pub mod action;
pub mod cache;
pub mod command;
pub mod database;
pub mod files;
pub mod http;
pub mod net;
pub mod provider;
pub mod script;
pub mod secrets;
pub mod server;
pub mod sheets;
pub mod stand_ins;
