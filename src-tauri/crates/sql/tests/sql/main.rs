//! Tests of mode-sql. Translation is tested against SQLite, in mode-world.

mod check;
mod collation;
mod columns;
mod condition;
mod ewa;
mod reading;
mod reads;
