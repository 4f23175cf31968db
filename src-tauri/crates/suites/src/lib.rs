//! Scenarios, golden sets and A/B comparisons: reading them, running them, and reporting on them.

pub mod ab;
mod batch;
mod capture;
mod case;
mod check;
mod estimate;
mod format;
pub mod history;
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
mod world;
mod writing;

pub use batch::{Batch, BatchInfo, SideInfo};
pub use capture::save_scenario;
pub use case::Case;
pub use estimate::Estimate;
pub use format::{Comparison, Criterion, Scalar, Scenario, Variant};
pub use outcome::{Attempt, CaseResult, Miss, Score, Status};
pub use plan::{DEFAULT_CONCURRENCY, MAX_ATTEMPTS, MAX_CONCURRENCY, Plan, Side};
pub use selection::{Selection, Shard};
pub use suite::{MAX_CASES, SCENARIOS_FOLDER, Suite};
pub use tally::Tally;
pub use writing::import_golden_set;
