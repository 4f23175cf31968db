//! Tags, JSON and citations out of a model's reply. No I/O.

mod json;
mod reasoning;

pub use json::*;
pub use reasoning::{Piece, ReasoningSplitter, reasoning_spans, split_reasoning};
