//! The grid: variants across, cases down, compared case by case. A test has one column, and an A/B two.

mod editing;
mod gaps;
mod markup;
mod metrics;
mod parts;
mod proposals;
mod report;
mod revision;
mod sides;
pub mod statistics;
mod table;
mod wording;

pub use editing::GridEdit;
pub use metrics::{ChangedCase, Metric, Plot, Verdict};
pub use parts::Part;
pub use proposals::Proposer;
pub use report::GridReport;
pub(crate) use sides::twins;
pub use sides::{AB_FOLDER, MAX_COLUMNS, letter};
pub use table::{Agreement, CheckCount, ColumnTotals, Row, Table, cell_of};
pub use wording::FileEdits;
