//! Mode XML as a lossless tree with spans, its placeholders and the profile table. No I/O.

mod credentials;
mod differences;
pub mod edge;
mod message;
mod model;
mod names;
mod placeholder;
mod profile;
mod project;
mod span;
mod tokens;
mod tree;

pub use credentials::{is_secret_name, url_password};
pub use message::{Fault, Lang, Msg};
pub use model::*;
pub use names::{Attr, Tag};
pub use placeholder::{Builtin, BuiltinGroup, Modifier, Placeholder, Reformat, placeholders};
pub use profile::{Difference, Names, Profile, ProfileId};
pub use project::{Project, SourceFile};
pub use span::{Loc, Span};
pub use tokens::estimate_tokens;
pub use tree::*;
