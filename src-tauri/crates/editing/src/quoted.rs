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

fn compared_with<'t>(column: &str, query: &'t str) -> Vec<&'t str> {
    let comparisons = COMPARISON.captures_iter(query).map(|found| found.extract().1);
    let lists = comparisons.filter(|[compared, _]| compared.eq_ignore_ascii_case(column));
    lists.flat_map(|[_, list]| first_groups(&LITERAL, list)).collect()
}

fn first_groups<'t>(pattern: &Regex, text: &'t str) -> Vec<&'t str> {
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}
