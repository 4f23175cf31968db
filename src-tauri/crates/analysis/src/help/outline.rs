//! The outline and the folds.

use crate::Analysis;
use crate::check::name_span;
use mode_syntax::{Api, Attr, Element, LeafKind, Prompt, Source, Span, Tag};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum OutlineKind {
    Mode,
    Router,
    Common,
    Step,
    Prompt,
    Api,
    Tool,
    Sql,
    Action,
    Param,
    Html,
    Route,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OutlineItem {
    pub kind: OutlineKind,
    pub name: String,
    pub detail: String,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<OutlineItem>,
}

impl OutlineKind {
    /// With its level: a mode is at 0, what it declares at 1, and a prompt at 2.
    fn of(tag: Tag) -> Option<(Self, usize)> {
        Some(match tag {
            Tag::Mode => (Self::Mode, 0),
            Tag::RouterMode => (Self::Router, 0),
            Tag::Common => (Self::Common, 0),
            Tag::Step => (Self::Step, 1),
            Tag::Api => (Self::Api, 1),
            Tag::Tool => (Self::Tool, 1),
            Tag::Sql => (Self::Sql, 1),
            Tag::Action => (Self::Action, 1),
            Tag::ParamCheck => (Self::Param, 1),
            Tag::Welcome | Tag::Complete => (Self::Html, 1),
            Tag::Route => (Self::Route, 1),
            Tag::Prompt => (Self::Prompt, 2),
            _ => return None,
        })
    }
}

impl Analysis<'_> {
    /// Nested by meaning, so an element that is not yet closed does not swallow the next.
    pub fn outline(&self) -> Vec<OutlineItem> {
        let mut top = Vec::new();
        for element in self.document.elements().filter(|&element| self.is_live(element)) {
            let Some((kind, level)) = OutlineKind::of(element.tag()) else { continue };
            let written = if kind == OutlineKind::Route { element.text().into_string() } else { element.name() };
            let name = if written.is_empty() { element.tag_name().into() } else { written.into_owned() };
            let (span, name_span) = (element.span(), name_span(element));
            place(
                &mut top,
                level,
                OutlineItem { kind, name, detail: detail(element), span, name_span, children: Vec::new() },
            );
        }
        top
    }

    /// What each fold hides, in the order of the text.
    pub fn folds(&self) -> Vec<Span> {
        let document = self.document;
        let elements = document.elements().filter(|element| element.end_tag().is_some()).map(Element::content);
        let comments = document.leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment);
        let all = elements.chain(comments.map(|comment| comment.content(document)));
        let mut folds: Vec<Span> = all.filter(|&span| document.slice(span).contains('\n')).collect();
        folds.sort();
        folds
    }
}

fn place(items: &mut Vec<OutlineItem>, level: usize, item: OutlineItem) {
    match items.last_mut().filter(|last| level > 0 && last.span.contains(item.span)) {
        Some(last) => place(&mut last.children, level - 1, item),
        None => items.push(item),
    }
}

fn detail(element: Element<'_>) -> String {
    let value = |attr| element.value(attr).map(String::from);
    let found = match element.tag() {
        Tag::Prompt => {
            let role = Prompt(element).role().name();
            Some(match Prompt(element).source() {
                Source::Sql(it) | Source::Action(it) | Source::Api(it) => format!("{role} ← {}", it.trimmed()),
                Source::Text => role.into(),
            })
        }
        Tag::Api | Tag::Tool => value(Attr::Description).or_else(|| target_of(Api(element))),
        Tag::ParamCheck => value(Attr::Des).or_else(|| value(Attr::Type)),
        Tag::Action => value(Attr::Description).or_else(|| value(Attr::Class)),
        _ => value(Attr::Description),
    };
    found.unwrap_or_default()
}

/// What a call to it does, in one line.
pub(crate) fn target_of(api: Api<'_>) -> Option<String> {
    let tool = |attr| api.tool_attribute(attr).map(|attribute| attribute.trimmed());
    (tool(Attr::UseMode).map(|mode| format!("useMode {mode}")))
        .or_else(|| tool(Attr::Command).map(|command| format!("$ {command}")))
        .or_else(|| api.value(Attr::Url).map(|url| format!("{} {url}", api.method().name().to_uppercase())))
}
