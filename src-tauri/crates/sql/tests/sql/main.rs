//! Tests of mode-sql. Translation is tested against SQLite, in mode-world.

mod condition;
mod grammar;
mod reading;
