//! A predicted text in which some parts are open, because only production knew what stood there.

mod gaps;
mod search;

pub use gaps::Gap;

use mode_engine::{EventId, Origin, Piece, Traced};
use search::Unit;
use std::ops::Range;

/// What may stand in an open part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Any,
    Line,
    AtMost(usize),
    /// The predicted text with any digits, as in a date.
    OtherDigits,
    Uuid,
    /// Any text that begins with so many of the predicted characters.
    Beginning(usize),
}

/// What the text in an open part tells.
#[derive(Clone, PartialEq, Eq)]
pub enum Lesson {
    /// The value of a placeholder.
    Value(String),
    /// The first characters of one.
    ValueStart(String),
    /// The answer of a query, an endpoint or an action.
    Data(EventId),
    Nothing,
}

#[derive(Clone)]
pub struct Opening {
    pub shape: Shape,
    pub lesson: Lesson,
}

#[derive(Clone)]
pub struct Part {
    pub piece: Piece,
    pub opening: Option<Opening>,
}

#[derive(Clone, Default)]
pub struct Pattern(pub Vec<Part>);

/// The text that stood in an open part.
pub struct Capture {
    pub lesson: Lesson,
    pub text: String,
    /// False if the text around it differs, or if it could be divided otherwise.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Comparison {
    pub captures: Vec<Capture>,
    pub gaps: Vec<Gap>,
    /// If there is no gap: the compared text, with the pattern's origins.
    pub traced: Option<Traced>,
}

/// A pattern as units, and the units of each part.
struct Spelt {
    units: Vec<Unit>,
    parts: Vec<Range<usize>>,
}

impl Part {
    fn units(&self) -> Vec<Unit> {
        const ANY: Unit = Unit::Run { most: usize::MAX, spans_lines: true };
        let exact = self.piece.text.chars().map(Unit::Exactly);
        let loosened = |text: &str, open| {
            text.chars()
                .map(|character| if character.is_ascii_digit() { open } else { Unit::Exactly(character) })
                .collect()
        };
        match self.opening.as_ref().map(|opening| opening.shape) {
            None => exact.collect(),
            Some(Shape::Any) => vec![ANY],
            Some(Shape::Line) => vec![Unit::Run { most: usize::MAX, spans_lines: false }],
            Some(Shape::AtMost(most)) => vec![Unit::Run { most, spans_lines: false }],
            Some(Shape::OtherDigits) => loosened(&self.piece.text, Unit::Digit),
            Some(Shape::Uuid) => loosened(&uuid::Uuid::nil().to_string(), Unit::HexDigit),
            Some(Shape::Beginning(count)) => exact.take(count).chain([ANY]).collect(),
        }
    }

    fn with_text(&self, text: String) -> Piece {
        let origin = match &self.piece.origin {
            Origin::Dropped { written, loc, .. } if !text.is_empty() => Origin::Placeholder {
                name: written.trim_start_matches('@').into(),
                loc: loc.clone(),
                source: mode_engine::ValueSource::Request,
            },
            origin => origin.clone(),
        };
        Piece { text, origin }
    }
}

impl Pattern {
    pub fn is_closed(&self) -> bool {
        self.0.iter().all(|part| part.opening.is_none())
    }

    pub fn fits(&self, text: &str) -> bool {
        if self.is_closed() {
            return self.0.iter().try_fold(text, |rest, part| rest.strip_prefix(&part.piece.text)) == Some("");
        }
        search::forwards(&self.spelt().units, &text.chars().collect::<Vec<_>>()).is_whole
    }

    pub fn compare(&self, text: &str) -> Comparison {
        let (spelt, text) = (self.spelt(), text.chars().collect::<Vec<_>>());
        let reach = search::forwards(&spelt.units, &text);
        if !reach.is_whole {
            return gaps::compare(self, &spelt, &text);
        }
        let from_end = search::backwards(&spelt.units, &text);
        let is_settled = |unit: usize| reach.starts[unit] == text.len() - from_end.starts[spelt.units.len() - unit];
        let (mut captures, mut traced) = (Vec::new(), Traced::default());
        for (part, units) in self.0.iter().zip(&spelt.parts) {
            let found: String = text[reach.starts[units.start]..reach.starts[units.end]].iter().collect();
            if let Some(Opening { lesson, .. }) = &part.opening {
                let is_certain = is_settled(units.start) && is_settled(units.end);
                captures.push(Capture { lesson: lesson.clone(), text: found.clone(), is_certain });
            }
            traced.0.push(part.with_text(found));
        }
        Comparison { captures, gaps: Vec::new(), traced: Some(traced) }
    }

    fn spelt(&self) -> Spelt {
        let mut spelt = Spelt { units: Vec::new(), parts: Vec::new() };
        for part in &self.0 {
            let start = spelt.units.len();
            spelt.units.extend(part.units());
            spelt.parts.push(start..spelt.units.len());
        }
        spelt
    }

    /// With the name of each placeholder whose value is open.
    pub fn shown(&self) -> String {
        self.0.iter().map(Part::shown).collect()
    }
}

impl Part {
    fn shown(&self) -> String {
        match (&self.piece.origin, self.opening.as_ref().map(|opening| &opening.lesson)) {
            (_, Some(Lesson::Data(_))) => "…".into(),
            (Origin::Dropped { written, .. }, Some(_)) => written.clone(),
            (Origin::Placeholder { name, .. }, Some(_)) => format!("@{name}"),
            _ => self.piece.text.clone(),
        }
    }
}
