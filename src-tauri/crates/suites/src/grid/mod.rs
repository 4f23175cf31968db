//! The grid: variants across, cases down, compared case by case. A test has one column, and an A/B two.

mod editing;
mod gaps;
mod markup;
mod metrics;
mod parts;
mod report;
mod revision;
mod sides;
pub mod statistics;
mod wording;

pub use editing::GridEdit;
pub use metrics::{AbCase, Metric, Plot, Verdict};
pub use parts::Part;
pub use report::AbReport;
pub(crate) use sides::twins;
pub use sides::{AB_FOLDER, MAX_COLUMNS, letter};
pub use wording::FileEdits;
