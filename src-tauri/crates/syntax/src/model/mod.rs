//! The typed view of a file: what each element means, with its defaults, as the Java library reads it.

mod mode;
mod resources;
mod role;
mod values;

pub use mode::{Mode, Prompt, Router, Source, Step};
pub use resources::{Action, Api, ParamCheck, Sql};
pub use role::Role;
pub use values::{
    DataType, EnumOption, Method, ParamType, parse_date, parse_number, parse_options, parse_switch, same_name,
    split_list,
};

use crate::{Attr, Document, Element, Tag};
use std::borrow::Cow;

/// Declares a view of one kind of element.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<'d>(pub $crate::Element<'d>);

        impl<'d> std::ops::Deref for $name<'d> {
            type Target = $crate::Element<'d>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}
use view;

impl Document {
    pub fn modes(&self) -> impl DoubleEndedIterator<Item = Mode<'_>> + Clone {
        self.landmarks(Tag::Mode).map(Mode)
    }

    pub fn routers(&self) -> impl DoubleEndedIterator<Item = Router<'_>> + Clone {
        self.landmarks(Tag::RouterMode).map(Router)
    }

    /// Letter case counts, and the last of a name wins.
    pub fn mode(&self, name: &str) -> Option<Mode<'_>> {
        self.modes().rfind(|mode| mode.name() == name)
    }

    pub fn router(&self, name: &str) -> Option<Router<'_>> {
        self.routers().rfind(|router| same_name(&router.name(), name))
    }

    /// What a chat can be started with: the routers, then the modes.
    pub fn entries(&self) -> impl Iterator<Item = Element<'_>> {
        self.landmarks(Tag::RouterMode).chain(self.landmarks(Tag::Mode))
    }

    /// This file's mode or router that has the name of one from another file.
    pub fn namesake_of(&self, entry: Element<'_>) -> Option<Element<'_>> {
        let name = entry.value(Attr::Name)?;
        match entry.tag() {
            Tag::RouterMode => self.router(&name).map(|router| router.0),
            _ => self.mode(&name).map(|mode| mode.0),
        }
    }

    pub fn common(&self) -> Option<Element<'_>> {
        self.landmarks(Tag::Common).next()
    }
}

impl<'d> Element<'d> {
    /// The `name` attribute, or nothing.
    pub fn name(self) -> Cow<'d, str> {
        self.value(Attr::Name).unwrap_or_default()
    }

    /// The mode that a tool uses, that a route leads to, or that a router falls back on.
    pub fn mode_reference(self) -> Option<Cow<'d, str>> {
        match self.tag() {
            Tag::Tool => self.value(Attr::UseMode),
            Tag::RouterMode => self.value(Attr::Default),
            Tag::Route => Some(self.text().into_string()),
            _ => None,
        }
    }

    pub fn description(self) -> Cow<'d, str> {
        self.value(Attr::Description).unwrap_or_default()
    }

    /// True only when spelt `true`, in any letter case.
    pub fn flag(self, kind: Attr) -> bool {
        self.value(kind).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn integer(self, kind: Attr) -> Option<i32> {
        self.value(kind)?.parse().ok()
    }

    /// The `item`s of the first `block`, both at any depth.
    pub fn items(self, block: Tag, item: Tag) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.find(block).into_iter().flat_map(move |block| block.find_all(item))
    }

    /// The item of a block that a reference names.
    pub fn named(self, block: Tag, item: Tag, name: &str) -> Option<Self> {
        self.items(block, item).find(|element| same_name(&element.name(), name))
    }
}
