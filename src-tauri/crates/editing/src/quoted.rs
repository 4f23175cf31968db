//! The names that a mode file quotes: in a query on the chat tables, and as keys of the JSON that a prompt asks for.

use mode_syntax::{Attr, Element, Span, Tag, same_name};
use regex::Regex;
use std::sync::LazyLock;

/// A column of the chat tables, and the one text or the list of texts that it is compared with.
static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)\b(AI[MP]?_\w+)[\]`"]?\s*(?:=|<>|!=|(?:not\s+)?in\s*\()((?:\s*,?\s*N?'[^']*')+)"#)
        .expect("a valid pattern")
});
static LITERAL: LazyLock<Regex> = LazyLock::new(|| Regex::new("'([^']*)'").expect("a valid pattern"));
static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""(\w+)"\s*:"#).expect("a valid pattern"));

pub struct Quotation {
    pub span: Span,
    pub is_sure: bool,
}

/// The column in which the library stores the name of such a declaration.
fn column_for(tag: Tag) -> Option<&'static str> {
    match tag {
        Tag::Mode => Some("AI_MODE"),
        Tag::Step => Some("AIM_STEP"),
        Tag::Prompt => Some("AIM_PROMPT_NAME"),
        Tag::Action => Some("AIM_ACTION"),
        Tag::ParamCheck => Some("AIP_NAME"),
        _ => None,
    }
}

fn mode_of(element: Element<'_>) -> Option<Element<'_>> {
    std::iter::once(element).chain(element.ancestors()).find(|outer| outer.tag() == Tag::Mode)
}

pub fn quotations(declaration: Element<'_>) -> Vec<Quotation> {
    let Some(column) = column_for(declaration.tag()) else { return Vec::new() };
    let (name, own_mode) = (declaration.name(), mode_of(declaration));
    let mut quotations = Vec::new();
    for element in declaration.document().elements().filter(|it| matches!(it.tag(), Tag::Sql | Tag::Prompt)) {
        let text = element.text();
        let is_in_own_mode = mode_of(element) == own_mode;
        let (quoted, is_sure) = match element.tag() {
            Tag::Sql => (compared_with(column, text.as_str()), is_in_own_mode || declaration.tag() == Tag::Mode),
            _ if declaration.tag() == Tag::ParamCheck && is_in_own_mode => {
                // Only a hidden step's JSON is read for parameters.
                let is_read = element.ancestors().any(|outer| outer.given(Attr::ValidateParams).is_some());
                (first_groups(&KEY, text.as_str()), is_read)
            }
            _ => continue,
        };
        for written in quoted.into_iter().filter(|written| same_name(written, &name)) {
            quotations.push(Quotation { span: text.written(Span::of(written, text.as_str())), is_sure });
        }
    }
    quotations
}

/// The keys in a text that repeats a request, such as a snapshot. One is sure if a sure one stands on the same line of a
/// prompt, or if its line is a hidden step's reply.
pub fn repeated_keys(declaration: Element<'_>, text: &str, within: Span) -> Vec<Quotation> {
    let (name, source) = (declaration.name(), declaration.document().text());
    let mut keys = first_groups(&KEY, &text[within.range()]);
    keys.retain(|key| declaration.tag() == Tag::ParamCheck && same_name(key, &name));
    if keys.is_empty() {
        return Vec::new();
    }
    let sure = quotations(declaration).into_iter().filter(|quotation| quotation.is_sure);
    let sure_lines: Vec<&str> = sure.map(|quotation| line_around(quotation.span, source)).collect();
    let spans = keys.into_iter().map(|key| Span::of(key, text));
    let is_sure = |line: &str| sure_lines.contains(&line) || (line.contains("\"RST\"") && line.contains("\"params\""));
    spans.map(|span| Quotation { span, is_sure: is_sure(line_around(span, text)) }).collect()
}

fn line_around(span: Span, text: &str) -> &str {
    let start = text[..span.start as usize].rfind('\n').map_or(0, |line_end| line_end + 1);
    text[start..].lines().next().unwrap_or_default().trim()
}

fn compared_with<'t>(column: &str, query: &'t str) -> Vec<&'t str> {
    let comparisons = COMPARISON.captures_iter(query).map(|found| found.extract().1);
    let lists = comparisons.filter(|[compared, _]| compared.eq_ignore_ascii_case(column));
    lists.flat_map(|[_, list]| first_groups(&LITERAL, list)).collect()
}

fn first_groups<'t>(pattern: &Regex, text: &'t str) -> Vec<&'t str> {
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}
