//! Edits that give an element another text or attribute, and leave its comments and layout alone.

use html_escape::{encode_double_quoted_attribute, encode_single_quoted_attribute};
use mode_syntax::{Element, LeafKind, Span};

/// A span, and what replaces it.
pub(super) type Edit = (Span, String);

/// `text` has no white space at its ends, which the library would drop.
pub(super) fn set_text(element: Element<'_>, text: &str) -> Vec<Edit> {
    let document = element.document();
    if element.text().as_str() == text {
        return Vec::new();
    }
    let in_section = text.replace("]]>", "]]]]><![CDATA[>");
    let is_markup = text.contains(['<', '&']) || text.contains("]]>");
    let alone = if is_markup { format!("<![CDATA[{in_section}]]>") } else { text.to_owned() };
    let mut leaves = element.leaves().filter(|leaf| matches!(leaf.kind, LeafKind::Text | LeafKind::CData));
    let Some(first) = leaves.next() else {
        let end = element.start_tag().end as usize;
        return vec![match element.end_tag() {
            Some(_) => (Span::empty(end), alone),
            None => (Span::new(end - "/>".len(), end), format!(">{alone}</{}>", element.tag_name())),
        }];
    };
    let trimmed = |span| Span::of(document.slice(span).trim_ascii(), document.text());
    let replaced = (trimmed(first.content(document)), if first.kind == LeafKind::CData { in_section } else { alone });
    std::iter::once(replaced).chain(leaves.map(|leaf| (trimmed(leaf.span), String::new()))).collect()
}

/// An empty value removes it.
pub(super) fn set_attribute(element: Element<'_>, name: &str, value: &str) -> Option<Edit> {
    let text = element.document().text();
    // A line break or a tab that is written as it is would be read as a space.
    let kept = |escaped: &str| escaped.replace('\n', "&#10;").replace('\t', "&#9;");
    match element.attributes().find(|attribute| attribute.name() == name) {
        Some(old) if value.is_empty() => {
            let start = text[..old.span().start as usize].trim_ascii_end().len();
            Some((Span::new(start, old.span().end as usize), String::new()))
        }
        Some(old) if old.value() == value => None,
        Some(old) if text[..old.value_span().start as usize].ends_with('\'') => {
            Some((old.value_span(), kept(&encode_single_quoted_attribute(value))))
        }
        Some(old) => Some((old.value_span(), kept(&encode_double_quoted_attribute(value)))),
        None if value.is_empty() => None,
        None => {
            let last = element.attributes().next_back().map_or(element.tag_name_span(), |last| last.span());
            let written = format!(" {name}=\"{}\"", kept(&encode_double_quoted_attribute(value)));
            Some((Span::empty(last.end as usize), written))
        }
    }
}
