//! A place outside the mode files where something of the workspace is named.

use mode_analysis::Edit;
use mode_syntax::{Span, Tag};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub name: String,
    /// The name alone, without quotes.
    pub span: Span,
    pub target: Target,
    pub scope: Scope,
    pub need: Need,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// One of these kinds of element, in a mode file.
    Declared(&'static [Tag]),
    /// A file or folder of the workspace.
    Path,
    /// A template, by its file's name without folder and ending.
    Template,
    /// An entry of this table of `studio.toml`.
    Setting(&'static str),
}

impl Target {
    /// What a chat starts with.
    pub const ENTRY: Self = Self::Declared(&[Tag::Mode, Tag::RouterMode]);
    pub const MODE: Self = Self::Declared(&[Tag::Mode]);
    pub const ROUTER: Self = Self::Declared(&[Tag::RouterMode]);
    pub const STEP: Self = Self::Declared(&[Tag::Step]);
    pub const PROMPT: Self = Self::Declared(&[Tag::Prompt]);
    pub const API: Self = Self::Declared(&[Tag::Tool, Tag::Api]);
    pub const QUERY: Self = Self::Declared(&[Tag::Sql]);
    pub const ACTION: Self = Self::Declared(&[Tag::Action]);
    pub const PARAMETER: Self = Self::Declared(&[Tag::ParamCheck]);
    /// What gives a turn data.
    pub const SOURCE: Self = Self::Declared(&[Tag::Sql, Tag::Tool, Tag::Api]);
    /// Whatever is sent a request.
    pub const CALLED: Self = Self::Declared(&[Tag::Tool, Tag::Api, Tag::Sql, Tag::Action]);
}

/// Where a name is looked up. Several modes may each have a step or a query of one name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    #[default]
    Anywhere,
    /// In what the workspace's own mode can reach.
    DefaultMode,
    /// In what this mode or router can reach.
    Mode(Arc<str>),
    File(Arc<str>),
}

/// What happens if nothing has the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// A run or a test fails.
    Required,
    /// A stand-in or a check has no effect.
    Expected,
    /// Nothing: a request parameter needs no declaration, and a snapshot is yet to be written.
    Optional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// Within a cell, a slot or a longer string.
    Plain,
    /// The whole of a TOML string or quoted key, or of a JSON string. The span has the quotes too.
    Quoted(Span),
    /// A TOML key without quotes.
    BareKey,
}

impl Mention {
    /// Writes another name in its place.
    pub fn edit(&self, name: &str) -> Edit {
        let quoted = || serde_json::Value::from(name).to_string();
        let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        match self.spelling {
            Spelling::BareKey if !is_bare => Edit::replace(self.span, quoted()),
            Spelling::Quoted(whole) if name.contains(['"', '\'', '\\']) => Edit::replace(whole, quoted()),
            _ => Edit::replace(self.span, name),
        }
    }
}
