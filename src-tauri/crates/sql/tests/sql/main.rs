//! Tests of mode-sql. Translation is tested against SQLite, in mode-world.

mod condition;
mod ewa;
mod reading;
