//! Mode XML as a lossless tree with spans, its placeholders and the profile table. No I/O.

mod message;
mod span;

pub use message::{Fault, Lang, Msg};
pub use span::{Loc, Span};
