//! Scenarios, golden sets and A/B comparisons: reading them, running them, and reporting on them.

pub mod ab;
mod batch;
mod capture;
mod case;
mod check;
mod discovery;
mod estimate;
mod format;
pub mod history;
mod import;
mod judge;
mod outcome;
mod plan;
mod play;
pub mod report;
mod selection;
mod stamp;
mod suite;
mod tally;
mod trace;
mod verdict;
mod world;
mod writing;

pub use batch::{Batch, BatchInfo, SideInfo};
pub use capture::save_scenario;
pub use case::Case;
pub use discovery::SHEET_ENDINGS;
pub use estimate::Estimate;
pub use format::{ColumnMap, Comparison, Criterion, Scalar, Scenario, Variant};
pub use import::{SheetPreview, import_golden_set};
pub use outcome::{Attempt, CaseResult, Miss, Score, Status};
pub use plan::{DEFAULT_CONCURRENCY, MAX_ATTEMPTS, MAX_CONCURRENCY, Plan, Side};
pub use selection::{Selection, Shard};
pub use suite::{MAX_CASES, SCENARIOS_FOLDER, Suite};
pub use tally::Tally;
