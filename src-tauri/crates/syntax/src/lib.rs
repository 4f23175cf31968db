//! Mode XML as a lossless tree with spans, its placeholders and the differences between the profiles. No I/O.

mod credentials;
mod difference;
pub mod edge;
mod message;
mod model;
mod names;
mod page_steps;
mod placeholder;
mod plan;
mod profile;
mod project;
mod site;
mod span;
mod tokens;
mod tree;

pub use credentials::*;
pub use difference::{Consequence, Difference, DifferenceText};
pub use message::{Fault, Lang, Msg};
pub use model::*;
pub use names::{Attr, Tag};
pub use page_steps::PageSteps;
pub use placeholder::{Builtin, BuiltinGroup, LibraryName, Modifier, Placeholder, Reformat, placeholders};
pub use plan::{Plan, PlannedStep, TurnStart, plan_steps};
pub use profile::{Names, ProfileId};
pub use project::{Project, SourceFile};
pub use site::SiteKind;
pub use span::{Loc, Span};
pub use tokens::estimate_tokens;
pub use tree::*;
