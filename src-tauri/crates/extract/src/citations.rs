//! Citations such as `[1][3]`, and the share of an answer's sentences that have one.

use mode_syntax::Span;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use ts_rs::TS;

const ABBREVIATIONS: &[&str] =
    &["approx", "cf", "dr", "e.g", "fig", "i.e", "inc", "ltd", "mr", "mrs", "ms", "p", "pp", "prof", "st", "vs"];
const CLOSERS: &str = "。！？!?.…\"'”’）)」』*_";

static GROUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\[【［]\^? *[0-9]{1,3}(?: *[,，、\-–] *[0-9]{1,3})* *[\]】］]").expect("a valid pattern")
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Citations {
    pub citations: Vec<Citation>,
    pub sentences: Vec<Sentence>,
    /// The share of sentences with a valid citation, from 0 to 1. It is 0 when there are no sentences.
    pub coverage: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Citation {
    /// Sources count from 1.
    pub number: usize,
    /// The brackets that it stands in.
    pub span: Span,
    pub valid: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Sentence {
    pub span: Span,
    pub cited: bool,
}

/// Reads an answer, in Chinese or English Markdown, that was given `sources` numbered passages.
///
/// Code is skipped, headings are not sentences, and a citation after a full stop belongs to the sentence before it.
pub fn citations(answer: &str, sources: usize) -> Citations {
    let (prose, headings) = prose(answer);
    let groups: Vec<_> = GROUP.find_iter(&prose).map(|group| Span::new(group.start(), group.end())).collect();
    let mut citations = Vec::new();
    for &span in &groups {
        let valid = |number| (1..=sources).contains(&number);
        citations.extend(numbers(&prose[span.range()]).into_iter().map(|number| Citation {
            number,
            span,
            valid: valid(number),
        }));
    }
    let mut sentences = Vec::new();
    let mut start = 0;
    while start < prose.len() {
        let end = sentence_end(&prose, start, &groups);
        let text = prose[start..end].trim();
        let span = Span::of(text, &prose);
        let heading = headings.get(headings.partition_point(|heading| heading.end <= span.start));
        if text.contains(char::is_alphabetic) && !heading.is_some_and(|heading| heading.contains(span)) {
            let own = &citations[citations.partition_point(|citation| citation.span.start < span.start)..];
            let cited = own.iter().take_while(|citation| span.contains(citation.span)).any(|citation| citation.valid);
            sentences.push(Sentence { span, cited });
        }
        start = end;
    }
    let cited = sentences.iter().filter(|sentence| sentence.cited).count();
    Citations { citations, coverage: cited as f64 / sentences.len().max(1) as f64, sentences }
}

/// The answer with code blanked out and offsets kept, and the places of headings and table headers.
fn prose(answer: &str) -> (String, Vec<Span>) {
    let (mut prose, mut headings) = (String::with_capacity(answer.len()), Vec::new());
    for (event, range) in Parser::new_ext(answer, Options::ENABLE_TABLES).into_offset_iter() {
        let filler = match event {
            Event::Start(Tag::CodeBlock(_)) => "\n",
            Event::Code(_) => "_",
            Event::End(TagEnd::Heading(_) | TagEnd::TableHead) => {
                headings.push(Span::new(range.start, range.end));
                continue;
            }
            _ => continue,
        };
        if range.start >= prose.len() {
            prose.push_str(&answer[prose.len()..range.start]);
            prose.push_str(&filler.repeat(range.len()));
        }
    }
    prose.push_str(&answer[prose.len()..]);
    (prose, headings)
}

fn numbers(group: &str) -> Vec<usize> {
    let mut numbers = Vec::new();
    for part in group.split([',', '，', '、']) {
        let ends: Vec<usize> =
            part.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
        match ends[..] {
            [from, to] if from < to && to - from < 20 => numbers.extend(from..=to),
            _ => numbers.extend(ends),
        }
    }
    numbers
}

fn sentence_end(prose: &str, start: usize, groups: &[Span]) -> usize {
    let stop = prose[start..].char_indices().find(|&(at, c)| match c {
        '\n' | '。' | '！' | '？' | '!' | '?' => true,
        '.' => is_full_stop(&prose[start..start + at], &prose[start + at + 1..]),
        _ => false,
    });
    let Some((at, mark)) = stop else { return prose.len() };
    let mut end = start + at + mark.len_utf8();
    if mark == '\n' {
        return end;
    }
    loop {
        end = prose.len() - prose[end..].trim_start_matches(|c| CLOSERS.contains(c)).len();
        let next = prose.len() - prose[end..].trim_start_matches(' ').len();
        match groups.binary_search_by_key(&next, |group| group.start as usize) {
            Ok(index) => end = groups[index].end as usize,
            Err(_) => return end,
        }
    }
}

fn is_full_stop(before: &str, after: &str) -> bool {
    if !after.chars().next().is_none_or(|c| c.is_whitespace() || "[【\"”)*".contains(c)) {
        return false;
    }
    let word = before.rsplit([' ', '(']).next().unwrap_or_default();
    let initial = word.len() == 1 && word.starts_with(|c: char| c.is_ascii_uppercase());
    let list_number = word.len() == before.trim_start().len() && word.bytes().all(|byte| byte.is_ascii_digit());
    let goes_on =
        after.trim_start_matches(' ').starts_with(char::is_lowercase) && (word.contains('.') || word == "etc");
    !(initial || list_number || goes_on || ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word)))
}
