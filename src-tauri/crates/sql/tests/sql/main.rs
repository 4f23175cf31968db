//! Tests of mode-sql. Translation is tested against SQLite, in mode-world.

mod check;
mod columns;
mod condition;
mod ewa;
mod reading;
mod reads;
