//! The tag tree as rows, with a selector's matches.

use super::wide;
use mode_extract::{Element, Pitfall, TagTree};
use mode_syntax::edge::Offsets;
use mode_syntax::{Msg, Span};
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

const EXCERPT_CHARACTERS: usize = 300;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    nodes: Vec<TagNode>,
    /// The text of each, if there is a selector.
    matches: Option<Vec<String>>,
    selector_problem: Option<Msg>,
    pitfalls: Vec<Pitfall>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TagNode {
    id: u32,
    depth: usize,
    name: String,
    /// Its beginning.
    text: String,
    span: Span,
    /// The start and end tags, where they were written.
    tags: Vec<Span>,
    has_children: bool,
    matched: bool,
}

pub fn inspect(tree: &TagTree, selector: &str, with_pitfalls: bool) -> Inspection {
    let offsets = Offsets::new(tree.source());
    let found = Some(selector.trim()).filter(|selector| !selector.is_empty()).map(|selector| tree.select(selector));
    let selector_problem = found.as_ref().and_then(|found| found.as_ref().err()).map(|fault| fault.message.clone());
    let found = found.and_then(Result::ok);
    let matched: HashSet<_> = found.iter().flatten().map(|element| element.id()).collect();
    let node = |(depth, element): (usize, Element)| TagNode {
        id: element.id(),
        depth,
        name: element.name().to_owned(),
        text: element.excerpt(EXCERPT_CHARACTERS),
        span: wide(&offsets, element.span()),
        tags: element.start_tag().into_iter().chain(element.end_tag()).map(|tag| wide(&offsets, tag)).collect(),
        has_children: element.children().next().is_some(),
        matched: matched.contains(&element.id()),
    };
    let pitfalls = if with_pitfalls { tree.pitfalls() } else { Vec::new() };
    Inspection {
        nodes: tree.outline().map(node).collect(),
        matches: found.map(|found| found.into_iter().map(Element::text).collect()),
        selector_problem,
        pitfalls: pitfalls.into_iter().map(|found| Pitfall { span: wide(&offsets, found.span), ..found }).collect(),
    }
}
