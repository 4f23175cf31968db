//! The formatter. It changes only white space that the library never reads: between elements, and between attributes.

use crate::Edit;
use crate::edit::indent_unit;
use crate::schema::holds_only_text;
use mode_syntax::{Document, Element, Fault, Leaf, LeafKind, Span, Tag, fault};

/// A start tag's attributes go on to the next line past this column.
const WIDTH: usize = 120;

/// The edits that format a file: none, if it is formatted.
pub fn format(document: &Document) -> Result<Vec<Edit>, Fault> {
    let Some(root) = document.root().filter(|_| document.errors().is_empty()) else {
        return Err(fault!(
            "malformed-xml",
            "文件有语法错误，改正之后才能格式化",
            "The file has syntax errors to mend before it can be formatted"
        ));
    };
    let mut formatter = Formatter { document, unit: indent_unit(document), edits: Vec::new() };
    let outside = document.leaves().iter().copied().filter(|leaf| leaf.parent(document).is_none());
    let parts = parts(document, outside, std::iter::once(root));
    formatter.space(Span { start: 0, end: parts[0].span.start }, "");
    formatter.lay_out(&parts, parts[0].span.start, 0);
    formatter.space(Span::new(parts[parts.len() - 1].span.end as usize, document.text().len()), "\n");
    Ok(formatter.edits)
}

/// A child, without the white space around it.
struct Part<'d> {
    span: Span,
    element: Option<Element<'d>>,
    is_comment: bool,
}

fn parts<'d>(
    document: &'d Document,
    leaves: impl Iterator<Item = Leaf>,
    children: impl Iterator<Item = Element<'d>>,
) -> Vec<Part<'d>> {
    let leaves = leaves.filter(|leaf| leaf.kind != LeafKind::Space).map(|leaf| Part {
        span: Span::of(document.slice(leaf.span).trim_ascii(), document.text()),
        element: None,
        is_comment: leaf.kind == LeafKind::Comment,
    });
    let children = children.map(|child| Part { span: child.span(), element: Some(child), is_comment: false });
    let mut parts: Vec<Part<'d>> = leaves.chain(children).collect();
    parts.sort_by_key(|part| part.span);
    parts
}

struct Formatter<'d> {
    document: &'d Document,
    unit: &'d str,
    edits: Vec<Edit>,
}

impl<'d> Formatter<'d> {
    fn space(&mut self, gap: Span, wanted: &str) {
        if self.document.slice(gap) != wanted {
            self.edits.push(Edit::replace(gap, wanted));
        }
    }

    fn new_line(&self, depth: usize) -> String {
        format!("\n{}", self.unit.repeat(depth))
    }

    /// Each part on a line of its own. One empty line between parts is kept, and so is a comment at a line's end.
    fn lay_out(&mut self, parts: &[Part<'d>], mut at: u32, depth: usize) {
        for (place, part) in parts.iter().enumerate() {
            let gap = Span { start: at, end: part.span.start };
            let ends_line =
                || self.document.text()[part.span.end as usize..].trim_start_matches([' ', '\t']).starts_with('\n');
            match self.document.slice(gap).matches('\n').count() {
                _ if depth == 0 && place == 0 => {}
                0 if part.is_comment && ends_line() => self.space(gap, " "),
                2.. if place > 0 => self.space(gap, &format!("\n{}", self.new_line(depth))),
                _ => self.space(gap, &self.new_line(depth)),
            }
            if let Some(element) = part.element {
                self.element(element, depth);
            }
            at = part.span.end;
        }
    }

    fn element(&mut self, element: Element<'d>, depth: usize) {
        self.start_tag(element, depth);
        let Some(end_tag) = element.end_tag() else { return };
        let (content, parts) = (element.content(), parts(self.document, element.leaves(), element.children()));
        let is_text = holds_only_text(element.tag())
            || element.children().next().is_none() && parts.iter().any(|part| !part.is_comment)
            || element.tag() == Tag::Unknown && parts.iter().any(|part| part.element.is_none() && !part.is_comment);
        let inner =
            parts.iter().map(|part| part.span).reduce(Span::cover).unwrap_or(Span::empty(content.start as usize));
        let (before, after) =
            (Span { start: content.start, end: inner.start }, Span { start: inner.end, end: content.end });
        if is_text || parts.is_empty() {
            // The text stays as it is, and on the lines that its author put it on.
            for (gap, depth) in [(before, depth + 1), (after, depth)] {
                let is_bare = gap == before && !self.document.slice(inner).starts_with('<');
                if self.document.slice(gap).contains('\n') && !is_bare {
                    self.space(gap, &self.new_line(depth));
                }
            }
        } else {
            self.lay_out(&parts, content.start, depth + 1);
            self.space(after, &self.new_line(depth));
        }
        self.space(Span { start: end_tag.start + 2 + element.tag_name_span().len() as u32, end: end_tag.end - 1 }, "");
    }

    /// Attributes keep their author's line breaks, break where a line is too long, and line up under the first.
    fn start_tag(&mut self, element: Element<'d>, depth: usize) {
        let hanging = format!("{}{}", self.new_line(depth), " ".repeat(element.tag_name().chars().count() + 2));
        let margin = width(&hanging[1..]);
        let (mut at, mut column) = (element.tag_name_span().end, margin - 1);
        for (place, attribute) in element.attributes().enumerate() {
            let (gap, quote) = (Span { start: at, end: attribute.span().start }, attribute.value_span().start - 1);
            let length = width(attribute.name()) + width(attribute.raw()) + 3;
            let breaks = place > 0 && (self.document.slice(gap).contains('\n') || column + 1 + length > WIDTH);
            self.space(gap, if breaks { &hanging } else { " " });
            self.space(Span { start: attribute.name_span().end, end: quote }, "=");
            (at, column) = (attribute.span().end, if breaks { margin } else { column + 1 } + length);
        }
        let closes_itself = element.end_tag().is_none();
        let gap = Span { start: at, end: element.start_tag().end - 1 - u32::from(closes_itself) };
        // Both `<a/>` and `<a />` are common, and neither is worth a line in a diff.
        self.space(gap, if closes_itself && !gap.is_empty() { " " } else { "" });
    }
}

/// A tab takes four columns, and a Chinese character two.
fn width(text: &str) -> usize {
    text.chars().map(|character| if character == '\t' { 4 } else { character.len_utf8().div_ceil(2) }).sum()
}
