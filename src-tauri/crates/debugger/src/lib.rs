//! Stepping, forking, comparing and sharing runs.

mod breakpoints;
mod change;
pub mod compare;
pub mod highlight;
mod live;
pub mod narrate;
pub mod production;
mod rewind;
mod row_text;
mod session;
pub mod share;
mod source_map;
pub mod view;

pub use breakpoints::Breakpoints;
pub use change::{AnswerForm, Change, InjectedFault, Supplied, keep_answer};
pub use live::{Caveat, CaveatKind, LivePrompt, LiveQuery, live_prompt};
pub use rewind::{chat_at, under_profile};
pub use session::*;
pub use source_map::SourceMap;
