//! Finds the JSON in a reply, in one pass, despite fences, prose and reasoning.

use super::doubts::is_part;
use super::lenient::{Reader, Slip};
use crate::reasoning::{CLOSE, OPEN};
use mode_syntax::{Fault, Msg, Span, fault, msg};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;
use ts_rs::TS;

const FENCE: &str = "```";

#[derive(Clone, Debug, PartialEq)]
pub struct FoundJson {
    pub value: Value,
    pub span: Span,
    /// What was stripped or mended. Empty only when the whole reply is plain JSON.
    pub repairs: Vec<Msg>,
    /// How many of the repairs, from the first, only stripped something round the JSON.
    pub stripped: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum NoJson {
    Absent,
    CutOff,
}

impl From<NoJson> for Fault {
    fn from(reason: NoJson) -> Self {
        match reason {
            NoJson::Absent => fault!("no-json", "回复里没有可读的 JSON", "The reply holds no readable JSON"),
            NoJson::CutOff => {
                fault!("json-cut-off", "JSON 还没写完，回复就中断了", "The reply was cut off before its JSON ended")
            }
        }
    }
}

/// The object or array that a reply gives as its answer.
pub fn find_json(reply: &str) -> Result<FoundJson, NoJson> {
    find_json_where(reply, |_| true)
}

/// As [`find_json`], among the values that `accept` allows. Parts of a value are never offered.
pub fn find_json_where(reply: &str, accept: impl Fn(&Value) -> bool) -> Result<FoundJson, NoJson> {
    let mut scan = Scan { reply, best: None, values: 0, in_fence: false, has_broken: false, reasoning: Vec::new() };
    let mut at = 0;
    while let Some(offset) = reply[at..].find(['{', '[', '<', '`']) {
        at += offset;
        at = if reply[at..].starts_with(['{', '[']) { scan.candidate(at, &accept) } else { scan.marker(at) };
    }
    let (_, best) = scan.best.take().ok_or(NoJson::Absent)?;
    let Candidate { value, span, slips } = best?;
    let mut repairs = scan.stripped(span);
    let stripped = repairs.len();
    repairs.extend(slips.into_iter().map(Slip::message));
    Ok(FoundJson { value, span, repairs, stripped })
}

struct Candidate {
    value: Value,
    span: Span,
    slips: BTreeSet<Slip>,
}

/// Compared field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Prose has lists of numbers and empty brackets, but hardly ever keys.
    structured: bool,
    fenced: bool,
    starts_line: bool,
}

struct Scan<'a> {
    reply: &'a str,
    best: Option<(Rank, Result<Candidate, NoJson>)>,
    values: usize,
    in_fence: bool,
    /// Some bracket before here opened what could not be read.
    has_broken: bool,
    reasoning: Vec<Span>,
}

impl Scan<'_> {
    /// Steps over a fence or reasoning.
    fn marker(&mut self, at: usize) -> usize {
        let rest = &self.reply[at..];
        if rest.starts_with(FENCE) {
            self.in_fence = !self.in_fence;
            return self.reply.len() - rest.trim_start_matches('`').len();
        }
        let span = if rest.starts_with(OPEN) {
            match rest.find(CLOSE) {
                Some(close) => Span::new(at, at + close + CLOSE.len()),
                None => {
                    self.offer(Rank::default(), Err(NoJson::CutOff));
                    Span::new(at, self.reply.len())
                }
            }
        } else if rest.starts_with(CLOSE) && self.reasoning.is_empty() {
            (self.best, self.values, self.in_fence) = (None, 0, false);
            Span::new(0, at + CLOSE.len())
        } else {
            return at + 1;
        };
        self.reasoning.push(span);
        span.end as usize
    }

    fn candidate(&mut self, start: usize, accept: impl Fn(&Value) -> bool) -> usize {
        let before = self.reply[..start].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n') || before.ends_with(CLOSE);
        let mut reader = Reader::new(self.reply, start);
        let value = reader.whole_value();
        let rank = Rank { structured: reader.is_json, fenced: self.in_fence, starts_line };
        if let Some(value) = value {
            if reader.is_json && is_part(before, &self.reply[reader.at..], self.has_broken) {
                self.has_broken = true;
                self.offer(Rank { structured: true, ..Rank::default() }, Err(NoJson::Absent));
                return reader.at;
            }
            let span = Span::new(start, reader.at);
            let after = self.reply[reader.at..].trim_start_matches([' ', '\t', '\r']);
            let alone = starts_line && (after.is_empty() || after.starts_with('\n'));
            let set_apart = self.in_fence || alone || before.ends_with([':', '：']);
            if (set_apart || !is_prose_mark(&self.reply[span.range()])) && accept(&value) {
                self.values += 1;
                self.offer(rank, Ok(Candidate { value, span, slips: reader.slips }));
            }
            return reader.at;
        }
        self.has_broken = true;
        let closed = if reader.is_json { reader.skip_rest() } else { reader.at < self.reply.len() };
        // A half-written draft in the reasoning must not hide the tag that ends it.
        if let Some(close) = self.reply[start..reader.at].find(CLOSE).filter(|_| self.reasoning.is_empty()) {
            let end = start + close;
            if self.reply[end + CLOSE.len()..].starts_with(['\n', '\r', '{', '[', '`', ' ']) {
                return end;
            }
        }
        if !closed {
            self.offer(rank, Err(NoJson::CutOff));
        } else if reader.is_json {
            self.offer(Rank { structured: true, ..Rank::default() }, Err(NoJson::Absent));
        }
        reader.at
    }

    /// The first of the highest rank wins, but JSON that is cut off spoils an equal before it: the answer is not whole.
    fn offer(&mut self, rank: Rank, found: Result<Candidate, NoJson>) {
        let wins = self.best.as_ref().is_none_or(|(best_rank, best)| match (&found, best) {
            (Err(NoJson::CutOff), _) => rank > *best_rank || (rank.structured && rank.fenced >= best_rank.fenced),
            (Ok(_), Err(_)) => rank >= *best_rank,
            _ => rank > *best_rank,
        });
        if wins {
            self.best = Some((rank, found));
        }
    }

    fn stripped(&self, json: Span) -> Vec<Msg> {
        let (mut before, mut after) = (self.answer(0, json.start), self.answer(json.end, self.reply.len() as u32));
        let mut repairs = Vec::new();
        if !self.reasoning.is_empty() {
            repairs.push(msg!("去掉了思考过程", "Stripped the reasoning"));
        }
        let label = before.trim_end().trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        if label.trim_end_matches(' ').ends_with(FENCE) {
            before = label.trim_end_matches([' ', '`']).to_owned();
            after = after.trim_start().trim_start_matches('`').to_owned();
            repairs.push(msg!("去掉了代码围栏", "Stripped a code fence"));
        }
        if !before.trim().is_empty() {
            repairs.push(msg!("去掉了 JSON 之前的文字", "Stripped text before the JSON"));
        }
        if !after.trim().is_empty() {
            repairs.push(msg!("去掉了 JSON 之后的文字", "Stripped text after the JSON"));
        }
        if self.values > 1 {
            let count = self.values;
            repairs.push(msg!("回复里有 {count} 段 JSON，只用了一段", "Used one of the reply's {count} JSON values"));
        }
        repairs
    }

    /// The text between two offsets, without reasoning.
    fn answer(&self, start: u32, end: u32) -> String {
        let mut text = String::new();
        let mut at = start;
        for span in self.reasoning.iter().filter(|span| Span { start, end }.contains(**span)) {
            text.push_str(&self.reply[at as usize..span.start as usize]);
            at = span.end;
        }
        text + &self.reply[at as usize..end as usize]
    }
}

/// A citation such as `[1]`, or the box of a to-do list.
fn is_prose_mark(source: &str) -> bool {
    let inside = source.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    inside.is_some_and(|inside| inside == " " || (!inside.is_empty() && inside.bytes().all(|b| b.is_ascii_digit())))
}
