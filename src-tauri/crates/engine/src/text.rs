//! Text that knows where each of its parts came from.

use crate::event::EventId;
use crate::values::ValueSource;
use mode_syntax::{Loc, Msg};
use serde::{Deserialize, Serialize};
use std::fmt;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Origin {
    /// Written in a mode file or a template. The span holds exactly this text, or the entity for it.
    Source {
        loc: Loc,
    },
    Prefix {
        loc: Loc,
    },
    /// The value of `@name`. One found in fetched data has no place in a file.
    Placeholder {
        name: String,
        loc: Option<Loc>,
        source: ValueSource,
    },
    /// The value of a template's `{{name}}`.
    Slot {
        name: String,
        loc: Option<Loc>,
    },
    Rows {
        event: EventId,
    },
    Response {
        event: EventId,
    },
    Tool {
        event: EventId,
    },
    Action {
        event: EventId,
    },
    /// A stored message. `event` made it; an imported message has none.
    History {
        turn: u32,
        event: Option<EventId>,
    },
    User,
    /// The library's fixed labels and separators.
    Wording,
    /// The instructions of a routing or extraction request: the studio's own unless the workspace replaced them.
    Instructions {
        replaced: bool,
    },
    /// A label where an answer was not fetched.
    Hole {
        event: EventId,
    },
    /// An empty piece where something was removed.
    Dropped {
        written: String,
        reason: Msg,
        loc: Option<Loc>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Piece {
    pub text: String,
    pub origin: Origin,
}

/// The pieces join to exactly the text that is sent; `to_string` does that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Traced(pub Vec<Piece>);

impl Traced {
    pub fn new(text: impl Into<String>, origin: Origin) -> Self {
        let mut traced = Self::default();
        traced.push(text, origin);
        traced
    }

    pub fn push(&mut self, text: impl Into<String>, origin: Origin) {
        let text = text.into();
        // An empty value or a removal still explains a gap.
        if !text.is_empty()
            || matches!(origin, Origin::Placeholder { .. } | Origin::Slot { .. } | Origin::Dropped { .. })
        {
            self.0.push(Piece { text, origin });
        }
    }

    pub fn push_wording(&mut self, text: impl Into<String>) {
        self.push(text, Origin::Wording);
    }

    pub fn append(&mut self, other: Traced) {
        self.0.extend(other.0);
    }

    /// The parts, with a fixed separator between them.
    pub fn join(parts: impl IntoIterator<Item = Traced>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                joined.push_wording(separator);
            }
            joined.append(part);
        }
        joined
    }

    /// It may still have pieces, which explain the gap.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|piece| piece.text.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|piece| piece.text.trim().is_empty())
    }
}

impl fmt::Display for Traced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(&piece.text))
    }
}
