//! What may be written where, and what it means. Rules, completion and hover all read it here.

mod attributes;
mod builtins;
mod elements;

pub(crate) use attributes::ATTRIBUTES;
pub(crate) use builtins::builtin_doc;
pub(crate) use elements::{children_of, element_doc, holders, holds_only_text, is_block};

use crate::Words;
use mode_syntax::{Attr, Tag};

pub(crate) const TAG_COUNT: usize = Tag::Unknown as usize + 1;
const ATTR_COUNT: usize = Attr::Unknown as usize + 1;

/// What a reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Sql,
    Api,
    Action,
    Param,
    Mode,
}

impl Symbol {
    pub fn declared_by(tag: Tag) -> Option<Self> {
        [Self::Sql, Self::Api, Self::Action, Self::Param, Self::Mode].into_iter().find(|it| it.tags().contains(&tag))
    }

    /// The elements that declare one, the winning kind first.
    pub fn tags(self) -> &'static [Tag] {
        match self {
            Self::Sql => &[Tag::Sql],
            Self::Api => &[Tag::Tool, Tag::Api],
            Self::Action => &[Tag::Action],
            Self::Param => &[Tag::ParamCheck],
            Self::Mode => &[Tag::Mode],
        }
    }

    /// The usual one of `tags`.
    pub fn tag(self) -> Tag {
        self.tags()[self.tags().len() - 1]
    }

    pub fn can_be_common(self) -> bool {
        matches!(self, Self::Sql | Self::Api)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Text,
    Boolean,
    Integer,
    /// From 0 up to this.
    Decimal(f64),
    /// The words that are offered, then others that are accepted.
    Keyword(&'static [&'static str], &'static [&'static str]),
    Reference(Symbol),
    /// A column of the query that the element's `sqlRef` names.
    Column,
}

#[derive(Debug)]
pub(crate) struct AttributeSpec {
    pub attr: Attr,
    pub tags: &'static [Tag],
    pub value: Value,
    /// Empty when there is none.
    pub default: &'static str,
    /// A misspelling that the library accepts, which completion does not offer.
    pub is_alias: bool,
    pub doc: Words,
}

/// For each element and attribute, its place in `ATTRIBUTES`.
static PLACES: [[Option<u8>; ATTR_COUNT]; TAG_COUNT] = {
    let mut places = [[None; ATTR_COUNT]; TAG_COUNT];
    let mut spec = 0;
    while spec < ATTRIBUTES.len() {
        let mut tag = 0;
        while tag < ATTRIBUTES[spec].tags.len() {
            places[ATTRIBUTES[spec].tags[tag] as usize][ATTRIBUTES[spec].attr as usize] = Some(spec as u8);
            tag += 1;
        }
        spec += 1;
    }
    places
};

pub(crate) fn attribute_place(tag: Tag, attr: Attr) -> Option<usize> {
    PLACES[tag as usize][attr as usize].map(usize::from)
}

/// `None` when the element does not have that attribute.
pub(crate) fn attribute_spec(tag: Tag, attr: Attr) -> Option<&'static AttributeSpec> {
    attribute_place(tag, attr).map(|place| &ATTRIBUTES[place])
}

pub(crate) fn attributes_of(tag: Tag) -> impl Iterator<Item = &'static AttributeSpec> {
    ATTRIBUTES.iter().filter(move |spec| spec.tags.contains(&tag) && !spec.is_alias)
}

pub(crate) fn needs_name(tag: Tag) -> bool {
    attribute_place(tag, Attr::Name).is_some()
}

/// `<a>, <b>`.
pub(crate) fn list_tags(tags: impl IntoIterator<Item = Tag>) -> String {
    tags.into_iter().map(|tag| format!("<{}>", tag.name())).collect::<Vec<_>>().join(", ")
}
