//! Changes to a text, and the ones that fixes are made of.

use mode_syntax::{Attr, Attribute, Document, Element, Msg, Span, msg};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SpanEdit")]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: u32, text: impl Into<String>) -> Self {
        Self::replace(Span { start: at, end: at }, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// `edits` are in the order of the text, and do not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut at = 0;
    for edit in edits {
        result += &text[at..edit.span.start as usize];
        result += &edit.text;
        at = edit.span.end as usize;
    }
    result + &text[at..]
}

/// Fit for text, and for an attribute in either kind of quotes.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&apos;")
}

pub(crate) fn change_to(text: &str) -> Msg {
    msg!("改为 {text}", "Change to {text}")
}

pub(crate) fn removal_of(name: &str) -> Msg {
    msg!("删除 {name}", "Remove {name}")
}

pub(crate) fn addition_of(name: &str) -> Msg {
    msg!("添加 {name}", "Add {name}")
}

/// A span, and the white space before it.
pub(crate) fn with_space_before(document: &Document, span: Span) -> Span {
    Span::new(document.text()[..span.start as usize].trim_ascii_end().len(), span.end as usize)
}

pub(crate) fn remove_attribute(element: Element<'_>, attribute: Attribute<'_>) -> Edit {
    Edit::delete(with_space_before(element.document(), attribute.span()))
}

pub(crate) fn remove_element(element: Element<'_>) -> Edit {
    Edit::delete(with_space_before(element.document(), element.span()))
}

/// `written` is escaped already.
pub(crate) fn set_attribute(element: Element<'_>, kind: Attr, written: &str) -> Edit {
    match element.attribute(kind) {
        Some(attribute) => Edit::replace(attribute.value_span(), written),
        None => {
            let last = element.attributes().next_back().map_or(element.tag_name_span(), Attribute::span);
            Edit::insert(last.end, format!(" {}=\"{written}\"", kind.name()))
        }
    }
}

/// The white space before an offset, if nothing else is before it on its line.
pub(crate) fn indent_at(document: &Document, offset: u32) -> Option<&str> {
    let before = &document.text()[..offset as usize];
    let rest = before.trim_end_matches([' ', '\t']);
    (rest.is_empty() || rest.ends_with('\n')).then(|| &before[rest.len()..])
}

pub(crate) fn indent_of(element: Element<'_>) -> &str {
    indent_at(element.document(), element.span().start).unwrap_or_default()
}

/// That of the line on which an element begins, whatever stands before the element.
fn indent_of_line(element: Element<'_>) -> &str {
    let before = &element.document().text()[..element.span().start as usize];
    let line = before.rsplit('\n').next().unwrap_or(before);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// One level of indentation, as the file has it.
pub(crate) fn indent_unit(document: &Document) -> &str {
    let first_child = document.root().and_then(|root| root.children().next());
    first_child.map(indent_of).filter(|indent| !indent.is_empty()).unwrap_or("    ")
}

/// Each of `lines` on a new line. A tab in them stands for one more level.
pub(crate) fn indented(document: &Document, indent: &str, lines: &str) -> String {
    let unit = indent_unit(document);
    lines.lines().map(|line| format!("\n{indent}{}", line.replace('\t', unit))).collect()
}

/// Adds lines after an element's last child, opening the element up if it closes itself.
pub(crate) fn append_child(parent: Element<'_>, lines: &str) -> Edit {
    let (document, indent) = (parent.document(), indent_of_line(parent));
    let block = indented(document, &format!("{indent}{}", indent_unit(document)), lines);
    if parent.is_closed() && parent.end_tag().is_none() {
        let end = parent.span().end;
        let slash = with_space_before(document, Span { start: end - 2, end });
        return Edit::replace(slash, format!(">{block}\n{indent}</{}>", parent.tag_name()));
    }
    let gap = with_space_before(document, Span::empty(parent.content().end as usize));
    match document.slice(gap).contains('\n') {
        true => Edit::insert(gap.start, block),
        false => Edit::replace(gap, format!("{block}\n{indent}")),
    }
}

/// Makes the tags inside an element part of its text.
pub(crate) fn keep_markup_as_text(holder: Element<'_>) -> (Msg, Vec<Edit>) {
    let document = holder.document();
    let content = document.slice(holder.content()).trim_ascii();
    if !["&", "]]>", "<!", "<?"].iter().any(|special| content.contains(special)) {
        let span = Span::of(content, document.text());
        let edits = vec![Edit::insert(span.start, "<![CDATA["), Edit::insert(span.end, "]]>")];
        return (msg!("把正文放进 CDATA", "Wrap the text in CDATA"), edits);
    }
    let tags = holder.descendants().flat_map(|child| [Some(child.start_tag()), child.end_tag()]).flatten();
    let edits = tags.map(|tag| Edit::replace(tag.slice(Span::new(0, 1)), "&lt;")).collect();
    (msg!("转义这些标签", "Escape the tags"), edits)
}

/// Ends a CDATA section whose text stops at `end`. A `]]>` that is nearly there is mended, or it would stay in the text.
pub(crate) fn close_cdata(text: &str, end: u32) -> (Msg, Edit) {
    let last = text[..end as usize].trim_ascii_end().len();
    let longest_miss = "】】》".len();
    let misses = crate::repair::near_misses(text, Span::new(last.saturating_sub(longest_miss), last), "]]>");
    match misses.into_iter().find(|miss| miss.written.end as usize == last) {
        Some(miss) => (change_to("]]>"), miss.edit),
        None => (addition_of("]]>"), Edit::insert(end, "]]>")),
    }
}
