//! What steps and prompts refer to: APIs and tools, queries, actions and parameter checks.

use super::{EnumOption, Method, ParamType, parse_options, view};
use crate::{Attr, Element, ProfileId, Tag};
use std::borrow::Cow;

view!(
    /// An `<api>` or a `<tool>`.
    Api
);
view!(Sql);
view!(Action);
view!(ParamCheck);

impl<'d> Api<'d> {
    pub(super) fn named_in(scope: Element<'d>, name: &str) -> Option<Self> {
        scope.named(Tag::Tools, Tag::Tool, name).or_else(|| scope.named(Tag::Apis, Tag::Api, name)).map(Api)
    }

    pub fn method(self) -> Method {
        self.value(Attr::Method).and_then(|value| Method::parse(&value)).unwrap_or_default()
    }

    /// To a profile that does not trim it, `"post "` is no method, and so a GET.
    pub fn method_under(self, profile: ProfileId) -> Method {
        self.given(Attr::Method).and_then(|method| Method::parse(profile.trimmed(&method.value()))).unwrap_or_default()
    }

    pub fn timeout_ms(self) -> u64 {
        self.integer(Attr::Timeout).filter(|&ms| ms > 0).map_or(5000, |ms| ms as u64)
    }

    pub fn headers(self) -> impl Iterator<Item = Element<'d>> {
        self.items(Tag::Headers, Tag::Header)
    }

    pub fn fields(self) -> impl Iterator<Item = Element<'d>> {
        self.items(Tag::Form, Tag::Field)
    }

    /// A `<body>` that has text.
    pub fn body(self) -> Option<Element<'d>> {
        self.find(Tag::Body).filter(|body| !body.text().is_empty())
    }

    /// `command`, `useMode` and the post-submit references, which only a `<tool>` has.
    pub fn tool_attribute(self, kind: Attr) -> Option<crate::Attribute<'d>> {
        self.given(kind).filter(|_| self.tag() == Tag::Tool)
    }
}

impl<'d> ParamCheck<'d> {
    pub fn kind(self) -> ParamType {
        self.value(Attr::Type).and_then(|value| ParamType::parse(&value)).unwrap_or_default()
    }

    /// What the gate calls it when asking.
    pub fn label(self) -> Cow<'d, str> {
        self.value(Attr::Des).unwrap_or_else(|| self.name())
    }

    pub fn options(self) -> Vec<EnumOption> {
        parse_options(&self.value(Attr::Options).unwrap_or_default())
    }
}
