//! The tests that any text can be put to.

use super::masks::{Tested, UNKNOWN};
use super::{About, Checker, Snapshots};
use crate::format::TextExpect;
use crate::outcome::{Miss, excerpt};
use crate::snapshot::{Marks, without_marks};
use crate::writing::write_inside;
use mode_syntax::edge::to_lf;
use mode_syntax::{Fault, Msg, fault, msg};
use parking_lot::Mutex;
use regex::Regex;
use std::collections::HashMap;
use std::sync::Arc;

const KEPT_PATTERNS: usize = 64;
const QUOTED_CHARACTERS: usize = 160;
const CONTEXT_LINES: usize = 2;
const DIFFERENCE_CHARACTERS: usize = 4000;

/// Compiles a pattern that many cases share once, without keeping one for every case.
#[derive(Default)]
pub(crate) struct Patterns(Mutex<HashMap<String, Arc<Regex>>>);

impl Patterns {
    pub fn get(&self, pattern: &str) -> Result<Arc<Regex>, Fault> {
        let mut kept = self.0.lock();
        if let Some(regex) = kept.get(pattern) {
            return Ok(regex.clone());
        }
        let regex = Regex::new(pattern)
            .map_err(|error| fault!("bad-pattern", "正则表达式有误：{error}", "A pattern is wrong: {error}"))?;
        if kept.len() >= KEPT_PATTERNS {
            kept.clear();
        }
        Ok(kept.entry(pattern.into()).or_insert(Arc::new(regex)).clone())
    }
}

/// Why a text did not pass a test.
struct Problem {
    message: Msg,
    undecided: bool,
}

impl Problem {
    fn of(message: Msg) -> Self {
        Self { message, undecided: false }
    }

    fn for_want_of(name: &str, test: &str) -> Self {
        let message = msg!(
            "无法按 {test} 检查：缺少密钥 {name} 的值。请把它作为参数提供",
            "cannot be held to {test} without the value of the credential {name}. Give it as a parameter"
        );
        Self { message, undecided: true }
    }
}

impl Checker<'_> {
    /// `subject` names the text, and is made only when a test fails.
    pub(super) fn text(&mut self, about: About, subject: &dyn Fn() -> Msg, expect: &TextExpect, restored: &str) {
        let restored = &*to_lf(restored);
        let text = &Tested::of(restored, &self.masked.secrets);
        let mut problems = self.parts(about, expect, text);
        for (test, patterns) in [("matches", &expect.matches), ("not_matches", &expect.not_matches)] {
            let found = patterns.0.iter().filter_map(|pattern| self.pattern(pattern, test == "matches", text));
            problems.extend(found.map(|problem| (test, problem)));
        }
        problems.extend(expect.max_length.and_then(|most| Some(("max_length", too_long(most, text)?))));
        // Each test of the reply is a check of its own.
        let check = |test: &str| if about.0 == "reply" { format!("reply.{test}") } else { about.0.into() };
        let said = |problem: Msg| {
            let subject = subject();
            Msg::new(format!("{}{}", subject.zh, problem.zh), format!("{} {}", subject.en, problem.en))
        };
        for (test, Problem { message, undecided }) in problems {
            let miss = self.miss(about, said(message));
            (miss.check, miss.undecided) = (check(test), undecided);
            // A saved chat holds a request to its parts, and to nothing else.
            miss.acceptable = about.0 == "requests"
                && *expect == TextExpect { contains: expect.contains.clone(), ..TextExpect::default() };
        }
        if let Some(wanted) =
            expect.equals.as_ref().map(|wanted| to_lf(&wanted.0)).filter(|wanted| !text.equals(wanted))
        {
            let is_whole_reply =
                about.0 == "reply" && self.turn.outcome.reply.as_deref().is_some_and(|reply| to_lf(reply) == restored);
            let miss = self.differs(about, said(msg!("与期望不同", "is not as expected")), &wanted, text);
            (miss.check, miss.acceptable) = (check("equals"), is_whole_reply);
        }
        if let Some(file) = expect.snapshot.as_ref().filter(|_| self.snapshots != Snapshots::Ignore) {
            let miss = match self.snapshot(file, text) {
                Ok(kept) if text.fits(&kept) => return,
                Ok(kept) => self.differs(
                    about,
                    said(msg!("与 {file} 不同", "differs from {file}")),
                    &without_marks(&kept),
                    text,
                ),
                Err(fault) => self.miss(about, fault.message),
            };
            (miss.check, miss.acceptable) = (check("snapshot"), true);
        }
    }

    fn parts(&self, about: About, expect: &TextExpect, text: &Tested<'_>) -> Vec<(&'static str, Problem)> {
        let mut problems = Vec::new();
        let has = |part: &str| text.contains(part) || (about.0 == "requests" && text.contains_blotted_fields(part));
        for part in expect.contains.0.iter().filter(|part| !has(&to_lf(part))) {
            let part = self.shown(part);
            let (near, part, whole) = (nearest(&text.shown, &part), quoted(&part), quoted(&text.shown));
            let message = match near {
                Some(near) => {
                    msg!("不包含 {part}。最接近的是 {near}", "does not contain {part}. The nearest is {near}")
                }
                None => msg!("不包含 {part}。实为 {whole}", "does not contain {part}. It is {whole}"),
            };
            problems.push(("contains", Problem::of(message)));
        }
        for (part, at) in expect.not_contains.0.iter().filter_map(|part| Some((part, text.find(&to_lf(part))?))) {
            let (part, near) = (quoted(&self.shown(part)), around(&text.shown, at));
            let message = msg!("不应包含 {part}，却有 {near}", "is not to contain {part}, but has {near}");
            problems.push(("not_contains", Problem::of(message)));
        }
        problems
    }

    fn pattern(&self, pattern: &str, is_wanted: bool, text: &Tested<'_>) -> Option<Problem> {
        let regex = match self.patterns.get(pattern) {
            Ok(regex) => regex,
            Err(fault) => return Some(Problem::of(fault.message)),
        };
        let holds_mask = pattern.contains(r"\[secret:");
        let found = regex.find(if holds_mask { &text.shown } else { &text.real });
        let rests_on_mask = found.map_or(is_wanted, |found| found.as_str().contains(UNKNOWN));
        if let Some(name) = text.lacking.as_ref().filter(|_| rests_on_mask && !holds_mask) {
            return Some(Problem::for_want_of(name, &format!("/{pattern}/")));
        }
        let message = match (found, is_wanted) {
            (None, true) => {
                let shown = quoted(&text.shown);
                msg!("不匹配 /{pattern}/。实为 {shown}", "does not match /{pattern}/. It is {shown}")
            }
            (Some(found), false) => {
                let at = if holds_mask { found.start() } else { text.shown_place(found.start()) };
                let near = around(&text.shown, at);
                msg!("不应匹配 /{pattern}/，却有 {near}", "is not to match /{pattern}/, but has {near}")
            }
            _ => return None,
        };
        Some(Problem::of(message))
    }

    fn differs(&mut self, about: About, heading: Msg, wanted: &str, text: &Tested<'_>) -> &mut Miss {
        let wanted = self.shown(wanted);
        let (wanted, found) = (wanted.trim(), text.shown.trim());
        let at = wanted.bytes().zip(found.bytes()).take_while(|(a, b)| a == b).count();
        let (before, now) = (around(wanted, at), around(found, at));
        let message = heading.because(&msg!("应为 {before}，实为 {now}", "expected {before}, found {now}"));
        let miss = self.miss(about, message);
        miss.difference = Some(differing_lines(wanted, found));
        miss
    }

    fn snapshot(&self, file: &str, text: &Tested<'_>) -> Result<Arc<str>, Fault> {
        let workspace = self.stage.workspace();
        let kept = workspace.files().read(file);
        if self.snapshots == Snapshots::Update && !kept.as_ref().is_ok_and(|kept| text.fits(kept)) {
            write_inside(workspace, file, &Marks::of(&self.masked.turns).snapshot(&text.shown))?;
            return Ok(text.shown.as_str().into());
        }
        let advice = || msg!("读不到快照（--update-snapshots 会写入它）", "No snapshot (--update-snapshots writes it)");
        kept.map_err(|fault| fault.within(advice()))
    }
}

fn too_long(most: usize, text: &Tested<'_>) -> Option<Problem> {
    let length = text.real.chars().count();
    if length > most {
        return Some(Problem::of(msg!("有 {length} 个字符，超过了 {most}", "has {length} characters, over {most}")));
    }
    text.lacking.as_ref().map(|name| Problem::for_want_of(name, "max_length"))
}

pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", excerpt(text, QUOTED_CHARACTERS))
}

/// A place, with some of its line on either side.
fn around(text: &str, at: usize) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let start = before.char_indices().rev().nth(19).map_or(0, |(start, _)| start).max(line_start);
    let rest = after.split('\n').next().unwrap_or_default();
    format!("{:?}", format!("{}{}{}", if start > line_start { "…" } else { "" }, &before[start..], excerpt(rest, 50)))
}

/// In a text too long to quote, the place that has most of a missing part: its beginning or its end.
fn nearest(text: &str, part: &str) -> Option<String> {
    text.chars().nth(QUOTED_CHARACTERS)?;
    let cuts: Vec<_> = part.char_indices().map(|(at, _)| at).take(QUOTED_CHARACTERS).collect();
    let pieces = (cuts.len().div_ceil(2).max(2)..cuts.len())
        .rev()
        .flat_map(|length| [&part[..cuts[length]], &part[cuts[cuts.len() - length]..]]);
    pieces.into_iter().find_map(|piece| text.find(piece)).map(|at| around(text, at))
}

fn differing_lines(wanted: &str, found: &str) -> (String, String) {
    let (wanted, found): (Vec<_>, Vec<_>) = (wanted.lines().collect(), found.lines().collect());
    let head = wanted.iter().zip(&found).take_while(|(a, b)| a == b).count();
    let tail = wanted[head..].iter().rev().zip(found[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let middle = |lines: &[&str]| {
        let kept = &lines[head.saturating_sub(CONTEXT_LINES)..lines.len() - tail.saturating_sub(CONTEXT_LINES)];
        excerpt(&kept.join("\n"), DIFFERENCE_CHARACTERS)
    };
    (middle(&wanted), middle(&found))
}
