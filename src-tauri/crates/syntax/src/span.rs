//! Places in a text, as UTF-8 byte offsets.

use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Texts are capped far below 4 GB, so offsets fit.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn empty(at: usize) -> Self {
        Self::new(at, at)
    }

    /// The place of `part`, which must be a slice of `whole`.
    pub fn of(part: &str, whole: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        Self::new(start, start + part.len())
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Both ends count, as they do for a cursor.
    pub fn touches(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn cover(self, other: Span) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The part of this span that `inner`, counted from its start, names.
    pub fn slice(self, inner: Span) -> Self {
        Self { start: self.start + inner.start, end: self.start + inner.end }
    }
}

/// A span in a named file. The name is relative to the workspace, with `/` between folders.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Loc {
    pub file: Arc<str>,
    pub span: Span,
}
