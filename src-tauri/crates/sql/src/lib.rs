//! The SQL in mode files: placeholders, the EWA framework's rewrite, checks, translation to SQLite, and the `complete` test. No I/O.

mod call;
mod columns;
mod condition;
mod decimal;
pub mod ewa;
mod exposure;
pub mod functions;
mod inspect;
mod parameters;
mod parse;
mod reads;
mod run;
mod scanner;
mod schema;
mod script;
mod tables;
mod tidy;
mod tokens;
mod translate;
mod types;
mod value;

pub use columns::{ColumnUse, ColumnsUsed, TableUse, columns_used};
pub use condition::{Condition, ConditionPart, Verdict, evaluate_condition, parse_condition};
pub use exposure::{Exposure, exposure};
pub use inspect::{QueryShape, inspect};
pub use parameters::{Parameter, ParameterKind, declared_variables, parameters, quoted_placeholders};
pub use reads::{Access, BoundStatement, NOT_A_READ, Names, Read, access, as_read, may_escape_transaction};
pub use run::{Column, Database, Outcome, run_query, table_definition};
pub use schema::{Schema, Table};
pub use script::{Passed, ScriptDatabase, ScriptReport, Scripts};
pub use tables::tables_used;
pub use translate::{COLLATION, NO_DEFAULT, quoted};
pub use types::Type;
pub use value::{Dialect, Rows, SqlValue};
