//! The SQL in mode files: placeholders, checks, translation to SQLite, and the `complete` test. No I/O.

mod call;
mod condition;
pub mod functions;
mod inspect;
mod parameters;
mod parse;
mod tidy;
mod tokens;
mod types;
mod value;

pub use condition::{Condition, ConditionPart, Verdict, evaluate_condition, parse_condition};
pub use inspect::{QueryShape, inspect};
pub use parameters::{Parameter, ParameterKind, parameters, quoted_placeholders};
pub use types::Type;
pub use value::{Dialect, Rows, SqlValue};
