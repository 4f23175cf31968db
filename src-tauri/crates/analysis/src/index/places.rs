//! Which elements the library reads, and which it passes over.

use super::{Analysis, Scope};
use crate::schema::{holders, holds_only_text, is_block};
use mode_syntax::{Element, ErrorKind, Prompt, Tag};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Place {
    Live,
    /// Unknown, and harmless: the library finds what it wants inside, as in `<steps>`.
    Wrapper,
    Unknown,
    Misplaced,
    /// A block after the first of its kind.
    Repeated,
    /// A child of an element that holds only text.
    Markup,
    /// Inside one of the last three.
    #[default]
    Ignored,
}

impl<'a> Analysis<'a> {
    pub(super) fn mark_damage(&mut self) {
        use ErrorKind::*;
        for error in self.document.errors() {
            let keeps_structure = matches!(
                error.kind,
                BareAmpersand | BareLessThan | UnknownEntity | ForbiddenCharacter | DoubleHyphenInComment
            );
            let Some(element) = self.document.element_at(error.span.start as usize).filter(|_| !keeps_structure) else {
                continue;
            };
            let in_start_tag = element.start_tag().contains(error.span) && error.kind != UnclosedElement;
            self.nodes[element.index()].is_damaged |= in_start_tag;
            for around in element.ancestors() {
                self.nodes[around.index()].is_torn = true;
            }
        }
    }

    pub(super) fn place_elements(&mut self) {
        for element in self.document.elements() {
            let (index, tag) = (element.index(), element.tag());
            let around = element.parent().map(|parent| (parent, self.nodes[parent.index()]));
            self.nodes[index].scope = around.map_or(0, |(_, node)| node.scope);
            self.nodes[index].place = match around {
                Some((_, node)) if matches!(node.place, Place::Markup | Place::Ignored) => Place::Ignored,
                // One that is not yet closed has only swallowed its later siblings.
                Some((parent, node))
                    if matches!(node.place, Place::Misplaced | Place::Repeated) && parent.is_closed() =>
                {
                    Place::Ignored
                }
                Some((parent, _)) if holds_only_text(parent.tag()) && parent.is_closed() => Place::Markup,
                _ if tag == Tag::Unknown => Place::Unknown,
                _ if holders(tag).is_empty() => self.open_scope(element),
                _ => self.find_holder(element),
            };
            if self.nodes[index].place == Place::Live {
                self.take_in(element);
            }
        }
        if let Some(common) = self.common {
            self.scopes[common as usize].has_tool_check = self.scopes.iter().any(|scope| scope.has_tool_check);
        }
    }

    fn open_scope(&mut self, element: Element<'_>) -> Place {
        let scope = self.scopes.len() as u32;
        match element.tag() {
            Tag::Modes => return Place::Live,
            Tag::Common if self.common.is_some() => return Place::Repeated,
            Tag::Common => self.common = Some(scope),
            _ => {}
        }
        self.nodes[element.index()].scope = scope;
        self.scopes.push(Scope { element: element.index() as u32, ..Scope::default() });
        Place::Live
    }

    fn find_holder(&mut self, element: Element<'_>) -> Place {
        let tag = element.tag();
        let is_holder = |around: &Element<'_>| holders(tag).contains(&around.tag()) && self.is_live(*around);
        let Some(holder) = element.ancestors().skip(1).find(is_holder) else {
            return Place::Misplaced;
        };
        self.nodes[element.index()].holder = holder.index() as u32;
        // A block that is still being typed must not put the finished one out of use.
        if is_block(tag) && !self.nodes[element.index()].is_damaged {
            let found = &mut self.nodes[holder.index()].slot;
            if *found & 1 << tag as u32 != 0 {
                return Place::Repeated;
            }
            *found |= 1 << tag as u32;
        }
        Place::Live
    }

    fn take_in(&mut self, element: Element<'a>) {
        match element.tag() {
            Tag::Sql => {
                self.nodes[element.index()].slot = self.queries.slot_for(element);
            }
            Tag::Prompt if Prompt(element).is_tool_check() => {
                self.scopes[self.nodes[element.index()].scope as usize].has_tool_check = true;
            }
            _ => {}
        }
        for wrapper in element.ancestors().skip(1).take_while(|around| around.tag() == Tag::Unknown) {
            self.nodes[wrapper.index()].place = Place::Wrapper;
        }
    }
}
