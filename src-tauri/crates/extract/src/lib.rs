//! Tags, JSON and citations out of a model's reply. No I/O.

mod checks;
mod citations;
mod json;
mod reasoning;
mod rules;
mod snippet;
mod tags;

pub use checks::*;
pub use citations::{Citation, Citations, Sentence, citations};
pub use json::*;
pub use reasoning::{Piece, ReasoningSplitter, reasoning_spans, split_reasoning};
pub use rules::*;
pub use snippet::{AssetKind, Loader, Snippet, inline_css};
pub use tags::*;
