//! The kinds of text that can hold a placeholder, and in which of them each profile replaces it.

use crate::{Attr, Builtin, BuiltinGroup, Difference, ProfileId, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// A prompt's text or `prefix`.
    Prompt,
    /// The same, in a mode that runs as a tool.
    UseModePrompt,
    /// Rows, a response, tool results or an action's text, on the way into a prompt.
    Data,
    /// A `url`, `parameters`, `key` or `command`, or the value of a header or field.
    Request,
    Body,
    Sql,
    /// The `test` of `<complete>`.
    Test,
    /// A snippet, or a router's reminder: text for the user.
    Html,
}

impl SiteKind {
    /// Where `attr` is `None`, the element's own text. Whether a prompt's mode runs as a tool is not known here.
    pub fn of(tag: Tag, attr: Option<Attr>) -> Option<Self> {
        match (tag, attr) {
            (Tag::Prompt, None | Some(Attr::Prefix)) => Some(Self::Prompt),
            (Tag::Api | Tag::Tool, Some(Attr::Url | Attr::Parameters | Attr::Key))
            | (Tag::Tool, Some(Attr::Command))
            | (Tag::Header | Tag::Field, Some(Attr::Value)) => Some(Self::Request),
            (Tag::Body, None) => Some(Self::Body),
            (Tag::Sql, None) => Some(Self::Sql),
            (Tag::Complete, Some(Attr::Test)) => Some(Self::Test),
            (Tag::Welcome | Tag::Complete | Tag::Reminder, None) => Some(Self::Html),
            _ => None,
        }
    }

    /// Values are bound here, not pasted in.
    pub fn is_sql(self) -> bool {
        matches!(self, Self::Sql | Self::Test)
    }

    /// Written for a reader, so an `@` may be only an `@`.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Prompt | Self::UseModePrompt | Self::Html)
    }

    /// Whether a profile puts a value in place of `@name` here. `name` is as that profile reads it.
    pub fn replaces(self, name: &str, profile: ProfileId) -> bool {
        let is_date_or_host =
            || Builtin::find(name, profile.names()).is_some_and(|builtin| builtin.group() != BuiltinGroup::Chat);
        match self {
            Self::Prompt => profile.has(Difference::PromptPlaceholders) || is_date_or_host(),
            Self::UseModePrompt => !profile.has(Difference::PromptPlaceholders) && is_date_or_host(),
            Self::Data => profile.has(Difference::PromptPlaceholders),
            Self::Body => !profile.has(Difference::Body),
            Self::Test => !profile.has(Difference::Complete) || name == Builtin::FullText.name(),
            Self::Request | Self::Sql | Self::Html => true,
        }
    }
}
