//! Cheap views of a document's elements and attributes.

use super::{AttributeData, Document, ElementData, Leaf, Text};
use crate::{Attr, Span, Tag};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Copy)]
pub struct Element<'d> {
    document: &'d Document,
    index: u32,
}

impl<'d> Element<'d> {
    pub(super) fn new(document: &'d Document, index: u32) -> Self {
        Self { document, index }
    }

    fn data(self) -> &'d ElementData {
        &self.document.elements[self.index as usize]
    }

    pub fn document(self) -> &'d Document {
        self.document
    }

    /// Its place in document order.
    pub fn index(self) -> usize {
        self.index as usize
    }

    pub fn tag(self) -> Tag {
        self.data().tag
    }

    pub fn tag_name(self) -> &'d str {
        self.document.slice(self.tag_name_span())
    }

    pub fn tag_name_span(self) -> Span {
        Span { start: self.data().start_tag.start + 1, end: self.data().name_end }
    }

    pub fn span(self) -> Span {
        self.data().start_tag.cover(self.data().end_tag)
    }

    pub fn start_tag(self) -> Span {
        self.data().start_tag
    }

    pub fn end_tag(self) -> Option<Span> {
        Some(self.data().end_tag).filter(|span| !span.is_empty())
    }

    /// What lies between its tags.
    pub fn content(self) -> Span {
        Span { start: self.data().start_tag.end, end: self.data().end_tag.start }
    }

    /// False when its end tag is missing, in which case it may have swallowed its later siblings.
    pub fn is_closed(self) -> bool {
        self.data().closed
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|index| Self::new(self.document, index))
    }

    /// Itself first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |element| element.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let inside = move |index| (index < self.data().subtree_end).then(|| Self::new(self.document, index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.data().subtree_end))
    }

    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.index + 1..self.data().subtree_end).map(move |index| Self::new(self.document, index))
    }

    /// Descendants of one kind, at any depth.
    pub fn find_all(self, tag: Tag) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.descendants().filter(move |element| element.tag() == tag)
    }

    pub fn find(self, tag: Tag) -> Option<Self> {
        self.find_all(tag).next()
    }

    /// Its own text, CDATA and comment nodes.
    pub fn leaves(self) -> impl Iterator<Item = Leaf> + Clone {
        let range = &self.data().leaves;
        let within = &self.document.leaves[range.start as usize..range.end as usize];
        within.iter().copied().filter(move |leaf| leaf.parent == Some(self.index))
    }

    pub fn attributes(self) -> impl DoubleEndedIterator<Item = Attribute<'d>> + Clone {
        let range = &self.data().attributes;
        let own = &self.document.attributes[range.start as usize..range.end as usize];
        own.iter().map(move |data| Attribute { document: self.document, data })
    }

    pub fn attribute(self, kind: Attr) -> Option<Attribute<'d>> {
        self.attributes().find(|attribute| attribute.kind() == kind)
    }

    /// An attribute that is not blank. The library cannot tell a blank one from none.
    #[inline]
    pub fn given(self, kind: Attr) -> Option<Attribute<'d>> {
        if self.data().given & 1 << kind as u32 == 0 { None } else { self.attribute(kind) }
    }

    /// The trimmed value of an attribute that is not blank.
    pub fn value(self, kind: Attr) -> Option<Cow<'d, str>> {
        self.given(kind).map(Attribute::trimmed)
    }

    /// Its text as the library reads it: each own text or CDATA node, trimmed, with nothing between.
    pub fn text(self) -> Text<'d> {
        Text::of_element(self)
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.document, other.document) && self.index == other.index
    }
}

impl Eq for Element<'_> {}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.document.slice(self.start_tag()))
    }
}

#[derive(Clone, Copy)]
pub struct Attribute<'d> {
    document: &'d Document,
    data: &'d AttributeData,
}

impl<'d> Attribute<'d> {
    pub fn kind(self) -> Attr {
        self.data.kind
    }

    pub fn name(self) -> &'d str {
        self.document.slice(self.data.name)
    }

    pub fn name_span(self) -> Span {
        self.data.name
    }

    /// Inside the quotes.
    pub fn value_span(self) -> Span {
        self.data.value
    }

    pub fn span(self) -> Span {
        Span { start: self.data.name.start, end: self.data.end }
    }

    /// The value as written.
    pub fn raw(self) -> &'d str {
        self.document.slice(self.data.value)
    }

    /// The value with its entities read and line breaks turned into spaces, mapped to the source.
    pub fn text(self) -> Text<'d> {
        Text::of_attribute(self.document, self.data.value)
    }

    pub fn value(self) -> Cow<'d, str> {
        match self.raw().bytes().any(|byte| matches!(byte, b'&' | b'\n' | b'\t')) {
            true => self.text().into_string(),
            false => self.raw().into(),
        }
    }

    pub fn trimmed(self) -> Cow<'d, str> {
        match self.value() {
            Cow::Borrowed(value) => value.trim_ascii().into(),
            Cow::Owned(value) => value.trim_ascii().to_owned().into(),
        }
    }
}
