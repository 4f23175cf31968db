//! What only production knew, as far as its rows have given it away, and which parts of a prediction are still open.

use crate::production::pattern::{Capture, Lesson, Opening, Part, Pattern, Shape};
use indexmap::IndexMap;
use mode_engine::{EffectKey, Origin, Output, Piece, Traced, ValueSource};
use mode_syntax::{Builtin, BuiltinGroup, Mode, Modifier, Names, Reformat, parse_number, same_name};
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// In the time line of a tool check. The library reads its clock anew for each.
static MOMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \S+").expect("the pattern is valid"));

/// The length of a SHA-256 in hexadecimal.
const LONGEST_DIGEST: usize = 64;

#[derive(Clone, PartialEq)]
pub struct Value {
    /// As the file spells it.
    pub name: String,
    pub text: String,
    /// Every use of the name in the turn is held to a certain value. Any other only serves to play the chat again.
    pub is_certain: bool,
}

/// Of one turn.
#[derive(Default)]
pub struct Learnt {
    /// By name, in lower case.
    values: IndexMap<String, Value>,
    pub data: HashMap<EffectKey, Output>,
}

impl Learnt {
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.get(&name.to_lowercase())
    }

    pub fn builtin(&self, builtin: Builtin) -> Option<&str> {
        self.value(builtin.name()).filter(|value| value.is_certain).map(|value| value.text.as_str())
    }

    /// The request's parameters.
    pub fn parameters(&self) -> impl Iterator<Item = &Value> {
        let is_own = |value: &&Value| [Builtin::RequestId, Builtin::HostBase].iter().all(|it| it.name() != value.name);
        self.values.values().filter(is_own)
    }

    /// Whether it is news. A certain value stays.
    pub fn set(&mut self, name: &str, text: &str, is_certain: bool) -> bool {
        let is_better = |known: &Value| !known.is_certain && (is_certain || text.len() > known.text.len());
        if !self.value(name).is_none_or(is_better) {
            return false;
        }
        let is_amount = Reformat::of(name) == Some(Reformat::Money) && parse_number(&text.replace(',', "")).is_some();
        let text = if is_amount { text.replace(',', "") } else { text.into() };
        self.values.insert(name.to_lowercase(), Value { name: name.into(), text, is_certain });
        true
    }

    /// Whether any is news. Where uses of a name disagree the shortest wins: words that were deleted beside a
    /// placeholder only ever lengthen what it seems to hold.
    pub fn take_values(&mut self, captures: &[Capture], mode: Mode<'_>) -> bool {
        let mut by_length: Vec<&Capture> = captures.iter().collect();
        by_length.sort_by_key(|capture| capture.text.len());
        let mut is_news = false;
        for Capture { lesson, text, is_certain } in by_length {
            is_news |= match lesson {
                // Saved parameters are in another table, and come into force in the middle of a turn.
                Lesson::Value(name) => self.set(name, text, *is_certain && mode.param_check(name).is_none()),
                Lesson::ValueStart(name) => self.set(name, text, false),
                Lesson::Data(_) | Lesson::Nothing => false,
            };
        }
        is_news
    }
}

/// Makes patterns of predicted texts.
pub struct Opener<'o> {
    pub learnt: &'o Learnt,
    /// The workspace's own parameters, which show whether a value may have several lines.
    pub samples: &'o IndexMap<String, String>,
}

impl Opener<'_> {
    pub fn pattern(&self, text: &Traced) -> Pattern {
        let has_data = text.0.iter().any(|piece| data_opening(piece).is_some());
        let mut parts: Vec<Part> = Vec::new();
        for (index, piece) in text.0.iter().enumerate() {
            let after_data = parts.last().and_then(|last| last.opening.as_ref()).map(|opening| &opening.lesson);
            let opening = match &piece.origin {
                Origin::Placeholder { loc: None, .. } | Origin::Dropped { loc: None, .. }
                    if matches!(after_data, Some(Lesson::Data(_))) =>
                {
                    continue;
                }
                Origin::Placeholder { name, source, .. } => self.opening(name, Some(*source), is_alone(text, index)),
                Origin::Dropped { written, .. } => {
                    written.strip_prefix('@').and_then(|name| self.opening(name, None, is_alone(text, index)))
                }
                // A stored result may or may not include what a post-submit query or API added to it.
                Origin::Tool { .. } if has_data => Some(Opening { shape: Shape::Any, lesson: Lesson::Nothing }),
                Origin::Wording => {
                    parts.extend(wording_parts(&piece.text));
                    continue;
                }
                _ => data_opening(piece),
            };
            let lesson = opening.as_ref().map(|opening| &opening.lesson);
            if !matches!(lesson, Some(Lesson::Data(_))) || lesson != after_data {
                parts.push(Part { piece: piece.clone(), opening });
            }
        }
        Pattern(parts)
    }

    /// Nothing if the studio knows the value. `source` is absent for a name that has none yet.
    pub fn opening(&self, name: &str, source: Option<ValueSource>, is_alone_on_line: bool) -> Option<Opening> {
        let open = |shape, lesson| Some(Opening { shape, lesson });
        let is_certain = |name| self.learnt.value(name).is_some_and(|value| value.is_certain);
        match (source, Modifier::split(name)) {
            (Some(ValueSource::Argument | ValueSource::Edited), _) => None,
            (Some(ValueSource::Builtin), _) => self.builtin_opening(name),
            (Some(ValueSource::Saved | ValueSource::Gate), _) => open(Shape::Line, Lesson::Nothing),
            (_, Some((base, _))) if is_certain(base) && Reformat::of(base).is_none() && source.is_some() => None,
            (_, Some((base, Modifier::First(count)))) => open(Shape::AtMost(count), Lesson::ValueStart(base.into())),
            (_, Some(_)) => open(Shape::AtMost(LONGEST_DIGEST), Lesson::Nothing),
            _ if is_certain(name) => None,
            _ => {
                // Otherwise a line that was deleted below a placeholder would pass for part of its value.
                let has_lines =
                    self.samples.iter().any(|(known, value)| same_name(known, name) && value.contains('\n'));
                open(if is_alone_on_line || has_lines { Shape::Any } else { Shape::Line }, Lesson::Value(name.into()))
            }
        }
    }

    fn builtin_opening(&self, name: &str) -> Option<Opening> {
        let (shape, lesson) = match Builtin::find(name, Names::RunOn) {
            Some(Builtin::Prompt) => return None,
            Some(builtin) if self.learnt.builtin(builtin).is_some() => return None,
            Some(builtin @ Builtin::RequestId) => (Shape::Uuid, Lesson::Value(builtin.name().into())),
            Some(builtin @ Builtin::HostBase) => (Shape::Line, Lesson::Value(builtin.name().into())),
            Some(builtin) if builtin.group() == BuiltinGroup::Date => (Shape::OtherDigits, Lesson::Nothing),
            _ => (Shape::Line, Lesson::Nothing),
        };
        Some(Opening { shape, lesson })
    }
}

fn data_opening(piece: &Piece) -> Option<Opening> {
    let (shape, event) = match piece.origin {
        Origin::Response { event } if piece.text.starts_with(['[', '{']) => (Shape::Beginning(1), event),
        Origin::Hole { event } | Origin::Response { event } | Origin::Action { event } => (Shape::Any, event),
        // The beginning of rows shows their format, which the file chooses.
        Origin::Rows { event } if piece.text.starts_with(['[', '{', '<']) => (Shape::Beginning(1), event),
        Origin::Rows { event } => {
            let first_column = piece.text.chars().take_while(|character| !matches!(character, ',' | '\r' | '\n'));
            (Shape::Beginning(first_column.count()), event)
        }
        _ => return None,
    };
    Some(Opening { shape, lesson: Lesson::Data(event) })
}

fn wording_parts(text: &str) -> Vec<Part> {
    let part = |text: &str, opening| Part { piece: Piece { text: text.into(), origin: Origin::Wording }, opening };
    let Some(moment) = MOMENT.find(text) else { return vec![part(text, None)] };
    let any_time = Opening { shape: Shape::Line, lesson: Lesson::Nothing };
    vec![part(&text[..moment.start()], None), part(moment.as_str(), Some(any_time)), part(&text[moment.end()..], None)]
}

fn is_alone(text: &Traced, index: usize) -> bool {
    let before = text.0[..index].last().is_none_or(|piece| piece.text.ends_with('\n'));
    before && text.0.get(index + 1).is_none_or(|piece| piece.text.starts_with('\n'))
}
