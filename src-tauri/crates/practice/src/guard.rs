//! What code guarantees, whatever the model said: signals, screening and length caps.

use crate::stage::{Datum, Stage, note};
use crate::step::{Cap, Screen, Signals};
use crate::template::pointer;
use crate::words::narrow;
use mode_engine::{Finding, Note, Origin, Traced};
use mode_syntax::{Fault, Msg, fault, msg};
use regex::{Regex, RegexBuilder};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::HashMap;

const FORBIDDEN: [&str; 5] = ["<script", "```", "</", "system:", "ignore previous"];

#[derive(Debug, PartialEq, Eq)]
pub enum Screened<'t> {
    Kept(&'t str),
    Empty,
    /// With the forbidden text that it holds.
    Dropped(&'static str),
}

/// The whole text is searched before it is cut, ignoring letter case, spacing and full-width forms.
pub fn screen(text: &str, max_chars: usize) -> Screened<'_> {
    let text = text.trim();
    if text.is_empty() || text.eq_ignore_ascii_case("null") {
        return Screened::Empty;
    }
    let plain =
        text.chars().map(narrow).collect::<String>().to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    FORBIDDEN
        .into_iter()
        .find(|forbidden| plain.contains(forbidden))
        .map_or(Screened::Kept(cut(text, max_chars)), Screened::Dropped)
}

pub(crate) fn cut(text: &str, max_chars: usize) -> &str {
    text.char_indices().nth(max_chars).map_or(text, |(end, _)| &text[..end])
}

/// Keeps the start of a text, and marks the rest as dropped.
pub(crate) fn shortened(text: &str, max_chars: usize, origin: Origin, reason: Msg) -> Traced {
    let kept = cut(text, max_chars);
    let mut result = Traced::new(kept, origin);
    if kept.len() < text.len() {
        result.push("", Origin::Dropped { written: text[kept.len()..].into(), reason, loc: None });
    }
    result
}

impl Stage<'_> {
    pub(crate) async fn screen_step(&mut self, options: &Screen) -> Result<Datum, Fault> {
        let text = self.fill(&options.text)?.to_string();
        Ok(Value::from(self.screened(&text, options.max_chars).await?.unwrap_or_default()).into())
    }

    /// `None` if nothing is left. What was dropped or cut is shown.
    pub(crate) async fn screened(&mut self, text: &str, max_chars: usize) -> Result<Option<String>, Fault> {
        match screen(text, max_chars) {
            Screened::Empty => Ok(None),
            Screened::Kept(kept) if kept == text.trim() => Ok(Some(kept.into())),
            Screened::Kept(kept) => {
                let title =
                    msg!("待记忆的文本被截为 {max_chars} 个字符", "Text for memory was cut to {max_chars} characters");
                let text = Some(shortened(text.trim(), max_chars, Origin::Wording, title.clone()));
                self.note(Note { text, ..note("screening", title) }).await?;
                Ok(Some(kept.into()))
            }
            Screened::Dropped(forbidden) => {
                let title = msg!(
                    "待记忆的文本含有“{forbidden}”，已丢弃",
                    "Text for memory holds “{forbidden}”, and was dropped"
                );
                let facts = vec![(msg!("被丢弃的文本", "Dropped text"), Msg::verbatim(text))];
                self.note_with(
                    Note { facts, ..note("screening", title.clone()) },
                    vec![Finding::new("screened-out", title, None)],
                )
                .await?;
                Ok(None)
            }
        }
    }

    pub(crate) async fn cap_step(&mut self, cap: &Cap) -> Result<Datum, Fault> {
        let (text, max_chars) = (self.fill(&cap.text)?.to_string(), cap.max_chars);
        let length = text.chars().count();
        if length > max_chars {
            let title = msg!(
                "文本有 {length} 个字符，超过上限 {max_chars}，已截断",
                "A text of {length} characters was cut to its cap of {max_chars}"
            );
            let shown = Some(shortened(&text, max_chars, Origin::Wording, title.clone()));
            self.note_with(
                Note { text: shown, ..note("budget", title.clone()) },
                vec![Finding::new("over-budget", title, None)],
            )
            .await?;
        }
        Ok(Value::from(cut(&text, max_chars)).into())
    }

    pub(crate) async fn apply_signals(&mut self, signals: &Signals) -> Result<Datum, Fault> {
        let Signals { field, from, to, .. } = signals;
        let reason = signal(self.question, signals)?;
        let (name, members) = field.split_once('.').unwrap_or((field, ""));
        let result = self.material.results.get_mut(name).map(|result| &mut result.value);
        let value =
            if members.is_empty() { result } else { result.and_then(|result| result.pointer_mut(&pointer(members))) };
        let value = value.ok_or_else(|| {
            fault!("bad-stand-in", "signals：之前的步骤没有给出 {field}", "signals: no earlier step gives {field}")
        })?;
        if let Some(reason) = reason.filter(|_| value.as_str().is_some_and(|value| value.eq_ignore_ascii_case(from))) {
            *value = to.as_str().into();
            let title = msg!("{field} 由 {from} 提升为 {to}", "{field} was raised from {from} to {to}");
            let facts = vec![(msg!("原因", "Reason"), reason)];
            self.note(Note { facts, ..note("signal", title) }).await?;
        }
        Ok(Datum::default())
    }
}

fn signal(question: &str, signals: &Signals) -> Result<Option<Msg>, Fault> {
    thread_local!(static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default());
    // "What??" is one question.
    let marks = question
        .split_inclusive(['?', '？'])
        .filter(|part| part.ends_with(['?', '？']) && part.trim().chars().count() > 1)
        .count();
    if signals.question_marks > 0 && marks >= signals.question_marks {
        return Ok(Some(msg!("消息里有 {marks} 个问句", "The message asks {marks} questions")));
    }
    COMPILED.with_borrow_mut(|compiled| {
        for pattern in &signals.patterns {
            if !compiled.contains_key(pattern) {
                let regex = RegexBuilder::new(pattern).case_insensitive(true).build();
                let regex = regex.map_err(|error| {
                    fault!(
                        "bad-stand-in",
                        "signals 的正则表达式无效：{error}",
                        "A pattern of signals is not valid: {error}"
                    )
                })?;
                compiled.insert(pattern.clone(), regex);
            }
            if let Some(found) = compiled[pattern].find(question).map(|found| found.as_str()) {
                return Ok(Some(msg!("消息里有“{found}”", "The message has “{found}”")));
            }
        }
        Ok(None)
    })
}
