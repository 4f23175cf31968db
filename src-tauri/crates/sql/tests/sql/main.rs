//! Tests of mode-sql. Translation is tested against SQLite, in mode-world.

mod condition;
mod glance;
mod reading;
