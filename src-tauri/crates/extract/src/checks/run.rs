//! Runs the checks, and marks the place of each failure.

use super::leaks::leaks;
use super::sequence::breaks;
use super::{Checks, ContainedValues, Evidence, ItemCount, KnownIds, PairedTags, RowRef};
use crate::{Element, Selector, TagTree};
use mode_syntax::{Fault, Msg, Span, fault, msg};
use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "ReplyCheckResult")]
pub struct CheckResult {
    pub kind: CheckKind,
    pub title: Msg,
    pub status: CheckStatus,
    /// Failures, the reason for a skip, and the rows that ids were found in.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ReplyCheckKind")]
pub enum CheckKind {
    Required,
    Known,
    Pairs,
    Count,
    Consecutive,
    Contained,
    Leaks,
    Closing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ReplyCheckStatus")]
pub enum CheckStatus {
    Passed,
    /// The run has no data or parameter to check against.
    Skipped,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "ReplyMark")]
pub struct Mark {
    pub status: CheckStatus,
    /// Something that is missing from the whole reply is marked at its end.
    pub span: Span,
    pub message: Msg,
    pub row: Option<RowRef>,
}

impl Mark {
    pub(super) fn failure(span: Span, message: Msg) -> Self {
        Self { status: CheckStatus::Failed, span, message, row: None }
    }
}

impl Checks {
    /// One result for each check. Only a mistake in the checks themselves is an error.
    pub fn run(&self, tree: &TagTree, evidence: &Evidence) -> Result<Vec<CheckResult>, Fault> {
        let mut run = Run { tree, evidence, results: Vec::new() };
        for tag in &self.required {
            run.required(tag, None)?;
        }
        for (outer, tags) in &self.each {
            tags.iter().try_for_each(|tag| run.required(tag, Some(outer)))?;
        }
        self.known.iter().try_for_each(|known| run.known(known))?;
        self.pairs.iter().try_for_each(|pair| run.pairs(pair))?;
        self.counts.iter().try_for_each(|count| run.count(count))?;
        self.consecutive.iter().try_for_each(|tag| run.consecutive(tag))?;
        self.contained.iter().try_for_each(|contained| run.contained(contained))?;
        if self.no_leaks {
            run.leaks(&self.known)?;
        }
        self.closing.iter().try_for_each(|closing| run.closing(closing))?;
        Ok(run.results)
    }

    /// Finds a mistake in the checks without a reply.
    pub fn validate(&self) -> Result<(), Fault> {
        self.run(&TagTree::parse("")?, &Evidence::default()).map(drop)
    }
}

struct Run<'a> {
    tree: &'a TagTree<'a>,
    evidence: &'a Evidence,
    results: Vec<CheckResult>,
}

impl<'a> Run<'a> {
    fn report(&mut self, kind: CheckKind, title: Msg, marks: Vec<Mark>) -> Result<(), Fault> {
        let status = marks.iter().map(|mark| mark.status).max().unwrap_or(CheckStatus::Passed);
        self.results.push(CheckResult { kind, title, status, marks });
        Ok(())
    }

    fn scopes(&self, within: Option<&String>) -> Result<Vec<Element<'a>>, Fault> {
        within.map_or_else(|| Ok(vec![self.tree.root()]), |within| self.tree.select(within))
    }

    /// The last line's worth of text, where a reader would look for what is missing.
    fn end(&self) -> Span {
        let text = self.tree.source().trim_end();
        let start = text.char_indices().rev().take(12).take_while(|&(_, c)| c != '\n').last();
        Span::new(start.map_or(0, |(at, _)| at), text.len())
    }

    fn skipped(&self, message: Msg) -> Vec<Mark> {
        vec![Mark { status: CheckStatus::Skipped, span: Span::default(), message, row: None }]
    }

    fn required(&mut self, tag: &str, within: Option<&String>) -> Result<(), Fault> {
        let selector = Selector::parse(tag)?;
        let mut marks = Vec::new();
        for scope in self.scopes(within)? {
            let found = scope.select(&selector);
            match found.first() {
                None => marks.push(Mark::failure(
                    scope.start_tag().unwrap_or(self.end()),
                    msg!("缺少 {tag}", "{tag} is missing"),
                )),
                Some(first) if found.iter().all(|element| element.text().is_empty()) => {
                    marks.push(Mark::failure(first.span(), msg!("{tag} 是空的", "{tag} is empty")));
                }
                Some(_) => {}
            }
        }
        let title = match within {
            Some(outer) => msg!("每个 {outer} 都有 {tag}", "Each {outer} has {tag}"),
            None => msg!("有 {tag}", "{tag} is present"),
        };
        self.report(CheckKind::Required, title, marks)
    }

    fn known(&mut self, known: &KnownIds) -> Result<(), Fault> {
        let (tag, elements) = (&known.select, self.tree.select(&known.select)?);
        let data = known.source.as_ref().map_or(msg!("本次运行的数据", "the run's data"), Msg::verbatim);
        let (zh, en) = (&data.zh, &data.en);
        let title = msg!("每个 {tag} 都出自 {zh}", "Each {tag} occurs in {en}");
        let Some(ids) = self.evidence.ids(known) else {
            let reason = msg!("没有可对照的数据：请先运行一轮", "There is no data to check against: run a turn first");
            return self.report(CheckKind::Known, title, self.skipped(reason));
        };
        let mut marks = Vec::new();
        for (id, span) in elements.into_iter().flat_map(values) {
            marks.push(match ids.get(id.as_str()).map(|&place| self.evidence.row(place)) {
                Some(row) => {
                    let (source, number) = (&row.source, row.row + 1);
                    let message = msg!("{id}：{source} 第 {number} 行", "{id}: row {number} of {source}");
                    Mark { status: CheckStatus::Passed, span, message, row: Some(row) }
                }
                None => Mark::failure(span, msg!("{zh} 里没有 {id}", "{id} is not in {en}")),
            });
        }
        self.report(CheckKind::Known, title, marks)
    }

    /// Equal counts are not enough: `id id num num` would give the first id the wrong number.
    fn pairs(&mut self, pair: &PairedTags) -> Result<(), Fault> {
        if pair.tags.len() < 2 {
            return Err(fault!("bad-check", "pairs 至少需要两个标签", "A pairs check needs at least two tags"));
        }
        let selectors = pair.tags.iter().map(|tag| Selector::parse(tag)).collect::<Result<Vec<_>, _>>()?;
        let mut marks = Vec::new();
        for scope in self.scopes(pair.within.as_ref())? {
            let mut found = Vec::new();
            for (which, selector) in selectors.iter().enumerate() {
                found.extend(scope.select(selector).into_iter().map(|element| (element, which)));
            }
            found.sort_by_key(|(element, _)| element.id());
            let mut rest = &found[..];
            while let Some(&(first, which)) = rest.first() {
                let mut seen = vec![false; selectors.len()];
                let size = rest.iter().take_while(|(_, which)| !std::mem::replace(&mut seen[*which], true)).count();
                if let Some(missing) = seen.iter().position(|seen| !seen) {
                    let (tag, other, text) = (&pair.tags[which], &pair.tags[missing], first.text());
                    let message =
                        msg!("{tag}“{text}”没有对应的 {other}", "{tag} \"{text}\" has no {other} to go with it");
                    marks.push(Mark::failure(first.span(), message));
                }
                rest = &rest[size..];
            }
        }
        let (zh, en) = (pair.tags.join(" 与 "), pair.tags.join(" and "));
        self.report(CheckKind::Pairs, msg!("{zh} 一一对应", "{en} line up"), marks)
    }

    fn count(&mut self, count: &ItemCount) -> Result<(), Fault> {
        let (tag, found) = (&count.select, self.tree.select(&count.select)?);
        let mut equals = count.equals;
        if let Some(name) = &count.param {
            let value = self.evidence.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            equals = value.and_then(|(_, value)| value.trim().parse().ok()).or(equals);
            if equals.or(count.min).or(count.max).is_none() {
                let reason = msg!("本次运行没有整数参数 {name}", "The run has no whole number in the parameter {name}");
                return self.report(
                    CheckKind::Count,
                    msg!("{tag} 的个数等于 {name}", "As many {tag} as {name} says"),
                    self.skipped(reason),
                );
            }
        }
        let (min, max) = (equals.or(count.min), equals.or(count.max));
        let wanted = match (min, max) {
            (Some(min), Some(max)) if min == max => msg!("{min} 个", "{min}"),
            (Some(min), Some(max)) => msg!("{min} 到 {max} 个", "{min} to {max}"),
            (Some(min), None) => msg!("至少 {min} 个", "at least {min}"),
            (None, Some(max)) => msg!("至多 {max} 个", "at most {max}"),
            (None, None) => {
                return Err(fault!(
                    "bad-check",
                    "counts 需要 equals、min、max 或 param",
                    "A count needs equals, min, max or param"
                ));
            }
        };
        let (zh, en, actual) = (&wanted.zh, &wanted.en, found.len());
        let place = match max.and_then(|max| found.get(max)) {
            Some(extra) => Some(extra.span()),
            None => min.filter(|&min| actual < min).map(|_| found.last().map_or(self.end(), |last| last.span())),
        };
        let marks = place.map(|span| {
            Mark::failure(span, msg!("应有{zh} {tag}，实际 {actual} 个", "Expected {en} {tag}, found {actual}"))
        });
        self.report(CheckKind::Count, msg!("{tag}：{zh}", "Number of {tag}: {en}"), marks.into_iter().collect())
    }

    fn consecutive(&mut self, tag: &str) -> Result<(), Fault> {
        let marks = breaks(&self.tree.select(tag)?);
        self.report(CheckKind::Consecutive, msg!("{tag} 连续，没有缺漏", "{tag} runs without a gap"), marks)
    }

    fn contained(&mut self, check: &ContainedValues) -> Result<(), Fault> {
        let ContainedValues { values: tag, among, within } = check;
        let (inner, outer) = (Selector::parse(tag)?, Selector::parse(among)?);
        let mut marks = Vec::new();
        for scope in self.scopes(within.as_ref())? {
            let allowed: FxHashSet<_> =
                scope.select(&outer).into_iter().flat_map(values).map(|(value, _)| value).collect();
            for (value, span) in scope.select(&inner).into_iter().flat_map(values) {
                if !allowed.contains(&value) {
                    marks.push(Mark::failure(
                        span,
                        msg!("{value} 在 {tag} 里，却不在 {among} 里", "{value} is in {tag} but not in {among}"),
                    ));
                }
            }
        }
        self.report(
            CheckKind::Contained,
            msg!("{tag} 的值都在 {among} 里", "Every value of {tag} is in {among}"),
            marks,
        )
    }

    fn leaks(&mut self, known: &[KnownIds]) -> Result<(), Fault> {
        let mut ids = FxHashSet::default();
        for known in known {
            ids.extend(self.tree.select(&known.select)?.into_iter().flat_map(values).map(|(id, _)| id));
            ids.extend(self.evidence.ids(known).into_iter().flatten().map(|(id, _)| id.to_owned()));
        }
        self.report(
            CheckKind::Leaks,
            msg!("标签之外没有 ID 或原始 JSON", "No ids or raw JSON outside tags"),
            leaks(self.tree, &ids),
        )
    }

    fn closing(&mut self, tag: &str) -> Result<(), Fault> {
        let failure = match self.tree.select(tag)?.last() {
            None => Some(Mark::failure(self.end(), msg!("回复结束时还没有 {tag}", "The reply ends without {tag}"))),
            Some(last) if !last.is_closed() => {
                Some(Mark::failure(last.span(), msg!("{tag} 没有闭合", "{tag} is never closed")))
            }
            Some(last) => {
                self.tree.written().find(|later| later.is_custom() && later.span().start >= last.span().end).map(
                    |later| {
                        let name = later.name();
                        Mark::failure(later.span(), msg!("{name} 出现在 {tag} 之后", "{name} comes after {tag}"))
                    },
                )
            }
        };
        self.report(CheckKind::Closing, msg!("以 {tag} 收尾", "Ends with {tag}"), failure.into_iter().collect())
    }
}

/// The values of a tag that may list several, each with its own place where that can be found.
fn values(element: Element) -> Vec<(String, Span)> {
    let (text, span) = (element.text(), element.span());
    let parts: Vec<_> = match element.children().next() {
        // `text()` joins neighbouring tags with nothing between.
        Some(_) => {
            return element
                .children()
                .flat_map(values)
                .chain(split(&element.own_text()).map(|v| (v.to_owned(), span)))
                .collect();
        }
        None => split(&text).collect(),
    };
    let source = &element.tree.source[span.range()];
    let mut at = source.find('>').unwrap_or(0);
    let several = parts.len() > 1;
    let place = |value: &str| {
        let start = source[at..].find(value).filter(|_| several).map(|offset| at + offset);
        at = start.map_or(source.len(), |start| start + value.len());
        (value.to_owned(), start.map_or(span, |start| span.slice(Span::new(start, at))))
    };
    parts.into_iter().map(place).collect()
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",，、;；|".contains(c)).filter(|value| !value.is_empty())
}
