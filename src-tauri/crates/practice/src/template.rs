//! Templates with `{{name}}` slots, filled in one pass.

use crate::stage::{Datum, Stage};
use indexmap::IndexMap;
use mode_engine::{Origin, Piece, Traced};
use mode_extract::plain_text;
use mode_syntax::{Fault, Loc, Role, Span, msg};
use regex::Regex;
use serde_json::{Map, Value};
use std::sync::{Arc, LazyLock};

/// The slots that every template has.
pub(crate) const BUILT_IN: [&str; 3] = ["question", "input", "history"];
const HISTORY_MESSAGES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot<'t> {
    /// With the braces.
    pub span: Span,
    pub name: &'t str,
}

pub fn slots(text: &str) -> Vec<Slot<'_>> {
    static SLOT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{ *\w+(\.\w+)* *\}\}").expect("a valid pattern"));
    let found = SLOT.find_iter(text).map(|slot| slot.as_str());
    found.map(|slot| Slot { span: Span::of(slot, text), name: slot.trim_matches(['{', '}', ' ']) }).collect()
}

/// A template whose values have been looked up, so that it can be rendered again and again to fit a budget.
pub(crate) struct Template {
    text: String,
    /// `None` for a text from `studio.toml`.
    file: Option<Arc<str>>,
    values: IndexMap<String, Datum>,
}

impl Template {
    fn loc(&self, span: Span) -> Option<Loc> {
        self.file.clone().map(|file| Loc { file, span })
    }

    pub fn start(&self) -> Option<Loc> {
        self.loc(Span::empty(0))
    }

    pub fn render(&self, late: &[(&str, Traced)]) -> Traced {
        let (mut result, mut done) = (Traced::default(), 0);
        let written = |span: Span| {
            (&self.text[span.range()], self.loc(span).map_or(Origin::Wording, |loc| Origin::Source { loc }))
        };
        for Slot { span, name } in slots(&self.text) {
            let (before, origin) = written(Span::new(done, span.start as usize));
            result.push(before, origin);
            done = span.end as usize;
            let origin = Origin::Slot { name: name.into(), loc: self.loc(span) };
            let late = late.iter().find(|(late, _)| *late == name).map(|(_, text)| text.clone());
            match late.or_else(|| Some(self.values.get(name)?.clone().into_text(origin.clone()))) {
                // Passages and earlier messages keep their own origins.
                Some(value) => result.0.extend(value.0.into_iter().map(|piece| match piece.origin {
                    Origin::Wording => Piece { origin: origin.clone(), ..piece },
                    _ => piece,
                })),
                None => {
                    let (written, reason) = (self.text[span.range()].into(), msg!("没有值", "It has no value"));
                    result.push("", Origin::Dropped { written, reason, loc: self.loc(span) });
                }
            }
        }
        let (rest, origin) = written(Span::new(done, self.text.len()));
        result.push(rest, origin);
        result
    }
}

impl Stage<'_> {
    pub(crate) fn template(&mut self, file: &str) -> Result<Template, Fault> {
        self.template_with(file, "")
    }

    /// `late` is the slot that the caller will fill.
    pub(crate) fn template_with(&mut self, file: &str, late: &str) -> Result<Template, Fault> {
        match self.outside.read(file) {
            Ok(text) => self.resolve(text.trim_end().into(), Some(file.into()), late),
            Err(fault) => {
                let message = msg!(
                    "无法读取模板 {file}，改用 {{{{question}}}}",
                    "The template {file} cannot be read, so {{{{question}}}} is used"
                );
                self.finding("missing-template", message.because(&fault.message), None);
                self.resolve("{{question}}".into(), None, late)
            }
        }
    }

    fn resolve(&mut self, text: String, file: Option<Arc<str>>, late: &str) -> Result<Template, Fault> {
        self.count_text(text.len())?;
        let mut values = IndexMap::new();
        for Slot { span, name } in slots(&text).into_iter().filter(|slot| slot.name != late) {
            match self.lookup(name) {
                Some(value) => {
                    self.count_text(value.size())?;
                    values.insert(name.to_owned(), value);
                }
                None => {
                    let message =
                        msg!("{{{{{name}}}}} 没有值，已留空", "{{{{{name}}}}} has no value, and is left empty");
                    self.finding("missing-slot", message, file.clone().map(|file| Loc { file, span }));
                }
            }
        }
        Ok(Template { text, file, values })
    }

    /// A text among a step's options.
    pub(crate) fn fill(&mut self, text: &str) -> Result<Traced, Fault> {
        if self.literal {
            return Ok(Traced::new(text, Origin::Wording));
        }
        Ok(self.resolve(text.into(), None, "")?.render(&[]))
    }

    pub(crate) fn fill_values(&mut self, values: &Map<String, Value>) -> Result<Map<String, Value>, Fault> {
        let mut filled = values.clone();
        for value in filled.values_mut() {
            if let Value::String(text) = value {
                *text = self.fill(text)?.to_string();
            }
        }
        Ok(filled)
    }

    /// A step's own values, then earlier results, the built-in slots, and the turn's placeholders.
    pub fn lookup(&mut self, path: &str) -> Option<Datum> {
        let (name, members) = path.split_once('.').unwrap_or((path, ""));
        let given = self.given.iter().rev().find_map(|values| values.get(name)).cloned().map(Datum::from);
        match (given.or_else(|| self.material.results.get(name).cloned()), path) {
            (Some(found), _) if members.is_empty() => Some(found),
            (Some(found), _) => found.value.pointer(&pointer(members)).cloned().map(Datum::from),
            (None, "question") => Some(Value::from(self.question).into()),
            (None, "input") => self.input.map(|input| Value::from(input).into()),
            (None, "history") => Some(self.history().into()),
            (None, _) => self.host.value(path).map(|value| Value::from(value).into()),
        }
    }

    pub(crate) fn lookup_text(&mut self, path: &str) -> Option<String> {
        self.lookup(path).map(|found| plain_text(&found.value))
    }

    /// What the user and the model said in earlier turns.
    fn history(&mut self) -> Traced {
        let lang = self.lang();
        let messages = &self.host.chat().messages;
        let said = messages.iter().filter(|message| {
            message.turn < self.turn
                && (message.by_user || message.role == Role::Assistant && message.prompt.is_none() && !message.skip)
        });
        let lines: Vec<_> = said
            .map(|message| {
                let speaker = if message.by_user {
                    lang.pick("用户：", "User: ")
                } else {
                    lang.pick("助手：", "Assistant: ")
                };
                let mut line = Traced::new(speaker, Origin::Wording);
                line.push(&message.text, Origin::History { turn: message.turn, event: message.event });
                line
            })
            .collect();
        match lines.len() {
            0 => Traced::new(lang.pick("（无）", "(none)"), Origin::Wording),
            count => Traced::join(lines.into_iter().skip(count.saturating_sub(HISTORY_MESSAGES)), "\n"),
        }
    }
}

/// `a.b` as a JSON pointer.
pub(crate) fn pointer(members: &str) -> String {
    format!("/{}", members.replace('.', "/"))
}
