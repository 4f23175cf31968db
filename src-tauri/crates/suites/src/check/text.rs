//! The tests that any text can be put to.

use super::{About, Checker, Snapshots};
use crate::format::TextExpect;
use crate::outcome::excerpt;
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

impl Checker<'_> {
    /// `subject` names the text, and is made only when a test fails.
    pub(super) fn text(&mut self, about: About, subject: &dyn Fn() -> Msg, expect: &TextExpect, text: &str) {
        let text = &*to_lf(text);
        let mut problems = Vec::new();
        let shown = || quoted(text);
        for part in expect.contains.0.iter().filter(|part| !text.contains(&*to_lf(part))) {
            let (near, part) = (nearest(text, part), quoted(part));
            problems.push(match near {
                Some(near) => {
                    msg!("不包含 {part}。最接近的是 {near}", "does not contain {part}. The nearest is {near}")
                }
                None => Msg::new(
                    format!("不包含 {part}。实为 {}", shown()),
                    format!("does not contain {part}. It is {}", shown()),
                ),
            });
        }
        for (part, at) in expect.not_contains.0.iter().filter_map(|part| Some((part, text.find(&*to_lf(part))?))) {
            let (part, near) = (quoted(part), around(text, at));
            problems.push(msg!("不应包含 {part}，却有 {near}", "is not to contain {part}, but has {near}"));
        }
        for (patterns, wanted) in [(&expect.matches, true), (&expect.not_matches, false)] {
            for pattern in &patterns.0 {
                match (self.patterns.get(pattern).map(|regex| regex.find(text)), wanted) {
                    (Err(fault), _) => problems.push(fault.message),
                    (Ok(None), true) => {
                        let shown = shown();
                        problems.push(msg!(
                            "不匹配 /{pattern}/。实为 {shown}",
                            "does not match /{pattern}/. It is {shown}"
                        ));
                    }
                    (Ok(Some(found)), false) => {
                        let near = around(text, found.start());
                        problems.push(msg!(
                            "不应匹配 /{pattern}/，却有 {near}",
                            "is not to match /{pattern}/, but has {near}"
                        ));
                    }
                    _ => {}
                }
            }
        }
        if let Some((most, length)) = expect.max_length.map(|most| (most, text.chars().count())).filter(|(a, b)| b > a)
        {
            problems.push(msg!("有 {length} 个字符，超过了 {most}", "has {length} characters, over {most}"));
        }
        let said = |problem: Msg| {
            let subject = subject();
            Msg::new(format!("{}{}", subject.zh, problem.zh), format!("{} {}", subject.en, problem.en))
        };
        for problem in problems {
            self.miss(about, said(problem));
        }
        if let Some(wanted) = &expect.equals {
            self.same_text(about, &|| said(msg!("与期望不同", "is not as expected")), &to_lf(&wanted.0), text);
        }
        if let Some(file) = expect.snapshot.as_ref().filter(|_| self.snapshots != Snapshots::Ignore) {
            let before = self.misses.len();
            match self.snapshot(file, text) {
                Ok(kept) => self.same_text(about, &|| said(msg!("与 {file} 不同", "differs from {file}")), &kept, text),
                Err(fault) => drop(self.miss(about, fault.message)),
            }
            self.misses[before..].iter_mut().for_each(|miss| miss.snapshot = true);
        }
    }

    fn same_text(&mut self, about: About, heading: &dyn Fn() -> Msg, wanted: &str, found: &str) {
        let (wanted, found) = (wanted.trim(), found.trim());
        if wanted != found {
            let at = wanted.bytes().zip(found.bytes()).take_while(|(a, b)| a == b).count();
            let (before, now) = (around(wanted, at), around(found, at));
            let message = heading().because(&msg!("应为 {before}，实为 {now}", "expected {before}, found {now}"));
            self.miss(about, message).difference = Some(differing_lines(wanted, found));
        }
    }

    fn snapshot(&self, file: &str, text: &str) -> Result<Arc<str>, Fault> {
        let workspace = self.stage.workspace();
        let kept = workspace.files().read(file);
        if self.snapshots == Snapshots::Update && !kept.as_ref().is_ok_and(|kept| kept.trim() == text.trim()) {
            write_inside(workspace, file, &format!("{}\n", text.trim_end()))?;
            return Ok(text.into());
        }
        let advice = || msg!("读不到快照（--update-snapshots 会写入它）", "No snapshot (--update-snapshots writes it)");
        kept.map_err(|fault| fault.within(advice()))
    }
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
