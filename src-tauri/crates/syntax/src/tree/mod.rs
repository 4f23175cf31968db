//! A lossless XML tree. Parsing never fails: it gives a tree of what is there, and a list of errors.
//!
//! Nodes are spans in flat arrays, in document order, so an element's descendants are a slice.

mod characters;
mod declaration;
mod error;
mod node;
mod parser;
mod recovery;
mod start_tag;
mod text;

pub use error::{ErrorKind, SyntaxError};
pub use node::{Attribute, Element};
pub use text::{Run, Text};

use crate::{Attr, Span, Tag};
use std::ops::Range;

pub const MAX_DEPTH: usize = 256;
pub const MAX_ERRORS: usize = 500;

#[derive(Debug, Default)]
pub struct Document {
    text: String,
    elements: Vec<ElementData>,
    attributes: Vec<AttributeData>,
    leaves: Vec<Leaf>,
    /// The modes, routers and `common` blocks, which every lookup starts from.
    landmarks: Vec<u32>,
    errors: Vec<SyntaxError>,
}

#[derive(Debug)]
struct ElementData {
    tag: Tag,
    /// Its end tag was found, or it needs none.
    closed: bool,
    name_end: u32,
    start_tag: Span,
    /// Empty, at the element's end, when there is none.
    end_tag: Span,
    parent: Option<u32>,
    /// One past its last descendant.
    subtree_end: u32,
    attributes: Range<u32>,
    /// A bit for each `Attr` that it has and is not blank, since most lookups are for one that is absent.
    given: u64,
    leaves: Range<u32>,
}

#[derive(Debug)]
struct AttributeData {
    kind: Attr,
    name: Span,
    value: Span,
    end: u32,
}

/// Whatever is not an element's tag.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub kind: LeafKind,
    /// With its delimiters.
    pub span: Span,
    parent: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    /// Text that is only white space.
    Space,
    Text,
    CData,
    Comment,
    Declaration,
    Instruction,
    Doctype,
    /// Markup that fits nowhere, such as a stray end tag.
    Junk,
}

impl Document {
    /// `text` has LF line endings, as `edge::decode` gives it.
    pub fn parse(text: impl Into<String>) -> Self {
        let text = text.into();
        let parsed = parser::parse(&text);
        Self { text, ..parsed }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// In the order of the text.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// Every element, in document order.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element<'_>> + DoubleEndedIterator + Clone {
        (0..self.elements.len()).map(|index| self.element(index))
    }

    /// The element with this `Element::index`.
    pub fn element(&self, index: usize) -> Element<'_> {
        Element::new(self, index as u32)
    }

    pub fn root(&self) -> Option<Element<'_>> {
        self.elements().next()
    }

    /// The innermost element around an offset.
    pub fn element_at(&self, offset: usize) -> Option<Element<'_>> {
        let last = self.elements.partition_point(|data| data.start_tag.start as usize <= offset).checked_sub(1)?;
        self.element(last).ancestors().find(|element| element.span().touches(offset))
    }

    pub(crate) fn landmarks(&self, tag: Tag) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        self.landmarks.iter().map(|&index| Element::new(self, index)).filter(move |element| element.tag() == tag)
    }
}

impl Leaf {
    /// Without the delimiters of a CDATA section or a comment.
    pub fn content(self, document: &Document) -> Span {
        let (open, close) = match self.kind {
            LeafKind::CData => ("<![CDATA[", "]]>"),
            LeafKind::Comment => ("<!--", "-->"),
            _ => return self.span,
        };
        let inner = &document.slice(self.span)[open.len()..];
        Span::of(inner.strip_suffix(close).unwrap_or(inner), document.text())
    }

    pub fn parent(self, document: &Document) -> Option<Element<'_>> {
        self.parent.map(|index| Element::new(document, index))
    }
}
