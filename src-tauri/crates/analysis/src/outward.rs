//! The parts of a file that reach outside it.

use crate::site::SiteKind;
use crate::{Analysis, PlaceholderState};
use mode_syntax::{Attr, Element, Step, Tag};

impl<'a> Analysis<'a> {
    /// The steps and routers that ask the model, and every query, endpoint, command and action that is in force.
    pub fn outward_elements(&self) -> impl Iterator<Item = Element<'a>> {
        let is_outward = |element: &Element<'_>| match element.tag() {
            Tag::Step => Step(*element).has_prompts(),
            Tag::Tool => element.given(Attr::UseMode).is_none(),
            Tag::RouterMode | Tag::Sql | Tag::Api | Tag::Action => true,
            _ => false,
        };
        self.document.elements().filter(move |element| is_outward(element) && self.is_live(*element))
    }

    /// The placeholders of a query or a call that only the caller can give a value.
    pub fn request_parameters(&self, element: Element<'_>) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        if !matches!(element.tag(), Tag::Sql | Tag::Api | Tag::Tool) {
            return names;
        }
        for part in element.descendants().chain([element]) {
            self.each_use_in(part, |found| {
                let is_sent = matches!(found.site.kind, SiteKind::Sql | SiteKind::Request | SiteKind::Body);
                let is_own = found.builtin.is_none() && !found.looks_built_in() && !found.is_accidental();
                let is_new = !found.exact.is_empty() && !names.iter().any(|name| name == found.exact);
                let is_open =
                    || self.state_of(found) == PlaceholderState::Unsupplied && !self.is_supplied(part, found.exact);
                if is_sent && is_own && is_new && is_open() {
                    names.push(found.exact.into());
                }
            });
        }
        names
    }
}
