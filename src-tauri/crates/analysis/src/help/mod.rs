//! What an editor asks about a place in a file.

mod completion;
mod highlight;
mod hover;
mod outline;
mod rename;
mod snippets;
mod symbols;

pub use completion::{CompletionItem, CompletionKind, Completions};
pub use highlight::{Language, PlaceholderMark, Region};
pub use hover::{CurrentValue, Excerpt, Hover};
pub(crate) use outline::target_of;
pub use outline::{OutlineItem, OutlineKind};
pub use rename::FileEdits;
pub use symbols::{Usage, declared_name};
