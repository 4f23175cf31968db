//! A/B: two variants on one golden set, compared case by case.

mod gaps;
mod metrics;
mod report;
mod revision;
mod sides;
pub mod statistics;

pub use metrics::{AbCase, Metric, Plot, Verdict};
pub use report::AbReport;
pub use sides::AB_FOLDER;
