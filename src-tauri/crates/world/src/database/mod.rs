//! SQLite in place of the team's database: sample data that all runs share, and each run's own writes.

mod catalogue;
mod loading;
mod memo;
mod page;
mod released;
mod restore;
mod run;
mod sample;
mod schema;
mod script;
mod script_text;
mod sqlite;
mod tables;
mod thread;
mod tracking;
mod writes;

pub use catalogue::{Catalogue, PassedOver, SampleSheet, SampleTable};
pub use memo::QueryMemo;
pub use page::Page;
pub use run::RunDatabase;
pub use sample::SampleData;
pub(crate) use sqlite::{STORAGE_FAILED, Sqlite, plain_fault};
pub(crate) use thread::{Stop, on_thread};
pub use writes::{RowChange, TableWrites, Writes};

use std::time::Duration;

pub const QUERY_TIME_LIMIT: Duration = Duration::from_secs(5);
pub const MAX_RESULT_ROWS: usize = 100_000;
pub const MAX_RESULT_BYTES: usize = 32 << 20;
/// What one run may add to the sample data.
pub const MAX_RUN_BYTES: usize = 256 << 20;
const LOAD_TIME_LIMIT: Duration = Duration::from_secs(120);
