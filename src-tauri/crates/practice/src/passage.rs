//! Passages: how a document is split into them, and how a search adds them to the turn's material.

use crate::stage::{Datum, Stage, defined, note, table};
use crate::step::{Search, Source};
use mode_engine::{Note, Origin};
use mode_extract::{find_json, plain_text};
use mode_sql::SqlValue;
use mode_syntax::{Fault, Lang, Loc, Span, fault, msg};
use serde_json::{Map, Value};

/// A section is split at the first blank line after this many characters.
const PASSAGE_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// A document's title, or a web page's.
    pub document: String,
    pub section: String,
    pub page: Option<u32>,
    /// Only a web passage has one, though it may be empty.
    pub url: Option<String>,
    pub text: String,
    /// How much of the query a knowledge-base passage covers, from 0 to 1.
    pub score: f64,
    pub origin: Origin,
}

impl Passage {
    pub fn is_web(&self) -> bool {
        self.url.is_some()
    }

    pub(crate) fn kind(&self) -> &'static str {
        if self.is_web() { "web" } else { "knowledge" }
    }

    pub(crate) fn loc(&self) -> Option<Loc> {
        if let Origin::Source { loc } = &self.origin { Some(loc.clone()) } else { None }
    }

    pub(crate) fn label(&self, lang: Lang) -> String {
        let page = self.page.map(|page| lang.pick(format!("第 {page} 页"), format!("page {page}")));
        let parts = [Some(&self.document), Some(&self.section), page.as_ref(), self.url.as_ref()];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).map(String::as_str).collect::<Vec<_>>().join(" · ")
    }

    pub(crate) fn shown_score(&self) -> SqlValue {
        (!self.is_web()).then(|| (self.score * 100.0).round() / 100.0).into()
    }
}

/// Splits Markdown or plain text at its headings. `<!-- page 3 -->` or a form feed begins a page.
pub fn split_document(file: &str, text: &str) -> Vec<Passage> {
    let name = file.rsplit('/').next().unwrap_or(file);
    let mut next = Passage {
        document: name.rsplit_once('.').map_or(name, |(stem, _)| stem).into(),
        section: String::new(),
        page: text.contains('\u{c}').then_some(1),
        url: None,
        text: String::new(),
        score: 0.0,
        origin: Origin::Wording,
    };
    let (mut passages, mut start, mut length, mut in_code) = (Vec::new(), 0, 0, false);
    let mut close = |next: &Passage, body: &str| {
        let body = body.trim();
        if !body.is_empty() {
            let origin = Origin::Source { loc: Loc { file: file.into(), span: Span::of(body, text) } };
            passages.push(Passage { text: body.into(), origin, ..next.clone() });
        }
    };
    for line in text.split_inclusive(['\n', '\u{c}']) {
        let (span, content) = (Span::of(line, text).range(), line.trim());
        in_code ^= content.starts_with("```");
        length += content.chars().count();
        let heading = content.split_once(' ').filter(|(marks, _)| !in_code && marks.chars().all(|c| c == '#'));
        let page = content.strip_prefix("<!-- page").and_then(|rest| rest.strip_suffix("-->")?.trim().parse().ok());
        let (is_marker, turns_page) = (heading.is_some() || page.is_some(), line.ends_with('\u{c}'));
        if is_marker || turns_page || content.is_empty() && !in_code && length > PASSAGE_CHARS {
            close(&next, &text[start..if is_marker { span.start } else { span.end }]);
            (start, length) = (span.end, 0);
        }
        next.page = page.or(next.page.map(|page| page + u32::from(turns_page)));
        match heading {
            Some(("#", title)) => (next.document, next.section) = (title.trim().into(), String::new()),
            Some((_, title)) => next.section = title.trim().into(),
            None => {}
        }
    }
    close(&next, &text[start..]);
    passages
}

impl Stage<'_> {
    pub(crate) async fn search_step(&mut self, search: &Search) -> Result<Datum, Fault> {
        let query = search
            .query
            .as_ref()
            .map(|query| self.fill(query))
            .transpose()?
            .map(|query| query.to_string())
            .filter(|query| !query.trim().is_empty());
        self.search(&search.source, query.as_deref().unwrap_or(self.question)).await?;
        Ok(Datum::default())
    }

    /// Returns the passages that were not yet in the material.
    pub(crate) async fn search(&mut self, name: &str, query: &str) -> Result<Vec<Passage>, Fault> {
        let source = defined(self.definitions.sources, "sources", name)?;
        if !source.enabled {
            let title = msg!("跳过检索：{name} 已停用", "Skipped a search: {name} is disabled");
            self.note(note("skipped", title)).await?;
            return Ok(Vec::new());
        }
        let title = msg!("在 {name} 中检索", "Search {name}");
        let id = self.host.begin_note(note("search", title)).await?;
        let (mut added, mut rows) = (Vec::new(), Vec::new());
        for passage in self.fetch(name, source, query).await?.into_iter().take(source.limit) {
            let known = self.material.passages.iter_mut().find(|known| known.text == passage.text);
            let row = |outcome: &str| {
                vec![
                    passage.label(Lang::En).into(),
                    passage.shown_score(),
                    outcome.into(),
                    passage.text.as_str().into(),
                ]
            };
            match known {
                _ if !passage.is_web() && passage.score < source.min_score => rows.push(row("below min_score")),
                Some(known) => {
                    known.score = known.score.max(passage.score);
                    rows.push(row("known"));
                }
                None => {
                    rows.push(row("new"));
                    self.material.passages.push(passage.clone());
                    added.push(passage);
                }
            }
        }
        let count = added.len();
        let title = msg!("在 {name} 中检索：新增 {count} 段", "Search {name}: {count} new passage(s)");
        let facts = vec![(msg!("检索词", "Query"), mode_syntax::Msg::verbatim(query))];
        self.host
            .end_note(
                id,
                Note { facts, rows: table(&["source", "score", "result", "text"], rows), ..note("search", title) },
            )
            .await?;
        Ok(added)
    }

    async fn fetch(&mut self, name: &str, source: &Source, query: &str) -> Result<Vec<Passage>, Fault> {
        let tool = match (&source.folder, &source.tool) {
            (Some(folder), None) => return self.outside.search(folder, query).await,
            (None, Some(tool)) => tool,
            _ => {
                return Err(fault!(
                    "bad-stand-in",
                    "[sources.{name}] 需要 folder 或 tool，且只能有一个",
                    "[sources.{name}] needs either a folder or a tool"
                ));
            }
        };
        let body = self.host.call_tool(tool, Map::from_iter([("query".to_owned(), query.into())])).await?;
        let origin = body.0.first().map_or(Origin::Wording, |piece| piece.origin.clone());
        let json = find_json(&body.to_string()).map(|found| found.value).unwrap_or_default();
        let Some(results) = first_list(&json) else {
            if !matches!(origin, Origin::Hole { .. }) {
                self.finding(
                    "search-failed",
                    msg!("{tool} 的响应里没有结果列表", "The response of {tool} has no list of results"),
                    None,
                );
            }
            return Ok(Vec::new());
        };
        let member = |result: &Value, names: &[&str]| {
            names.iter().find_map(|name| result.get(name)).map(plain_text).unwrap_or_default()
        };
        let one_line = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let passage = |result| Passage {
            document: one_line(member(result, &["title", "name"])),
            section: String::new(),
            page: None,
            url: Some(one_line(member(result, &["url", "link"]))),
            // On one line, a page cannot pose as a heading or as another numbered passage.
            text: one_line(member(result, &["snippet", "content", "text", "description"])),
            score: 0.0,
            origin: origin.clone(),
        };
        Ok(results.iter().map(passage).filter(|passage| !passage.text.is_empty()).collect())
    }
}

fn first_list(json: &Value) -> Option<&Vec<Value>> {
    let objects = json.as_array().filter(|items| items.iter().all(Value::is_object));
    objects.or_else(|| {
        let lists = json.as_object()?.values().filter_map(first_list);
        lists.min_by_key(|list| list.is_empty())
    })
}
