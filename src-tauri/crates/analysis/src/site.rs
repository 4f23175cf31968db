//! The texts in which placeholders are read, and what becomes of each placeholder.

use crate::Analysis;
use crate::cues::is_word_byte;
use mode_sql::Dialect;
pub(crate) use mode_syntax::SiteKind;
use mode_syntax::{Builtin, BuiltinGroup, Difference, Element, Names, Prompt, Source, Span, Tag, Text, placeholders};
use serde::Serialize;
use ts_rs::TS;

pub(crate) struct Site<'a> {
    pub element: Element<'a>,
    pub kind: SiteKind,
    pub text: Text<'a>,
}

/// One `@name`.
pub(crate) struct Use<'s> {
    pub site: &'s Site<'s>,
    /// Where the `@` is in the site's text.
    pub at: usize,
    /// The name as the active profile reads it, which may be empty.
    pub name: &'s str,
    /// The name as `Names::Exact` reads it, and as `Names::RunOn` does.
    pub exact: &'s str,
    pub run_on: &'s str,
    /// What `exact` names.
    pub builtin: Option<Builtin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PlaceholderState {
    Builtin,
    /// By the workspace, a `paramCheck` or the model.
    Supplied,
    Unsupplied,
    /// It is never replaced where it stands.
    Literal,
}

/// The texts of an element that hold an `@`.
pub(crate) fn sites(element: Element<'_>) -> impl Iterator<Item = Site<'_>> {
    let has_at = |written: &str| memchr::memchr(b'@', written.as_bytes()).is_some();
    let attributes = element.attributes().filter_map(move |attribute| {
        let kind = SiteKind::of(element.tag(), Some(attribute.kind()))?;
        has_at(attribute.raw()).then(|| Site { element, kind, text: attribute.text() })
    });
    let own = SiteKind::of(element.tag(), None)
        .filter(|_| has_at(element.document().slice(element.content())))
        .filter(|&kind| kind != SiteKind::Prompt || matches!(Prompt(element).source(), Source::Text));
    attributes.chain(own.into_iter().map(move |kind| Site { element, kind, text: element.text() }))
}

impl Use<'_> {
    /// Where the `@` and a name that follows it are written.
    pub fn span_of(&self, name: &str) -> Span {
        self.site.text.written(Span::new(self.at, self.at + 1 + name.len()))
    }

    pub fn span(&self) -> Span {
        self.span_of(self.name)
    }

    /// The name's ASCII part, dots included: what its author most likely thinks of as the name.
    pub fn dotted(&self) -> &str {
        let length = self.run_on.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'.').count();
        self.run_on[..length].trim_end_matches('.')
    }

    /// It starts as the `EWA` built-ins do, in any letter case.
    pub fn looks_built_in(&self) -> bool {
        self.run_on
            .get(..4)
            .is_some_and(|start| start.eq_ignore_ascii_case("ewa.") || start.eq_ignore_ascii_case("ewa_"))
    }

    /// A mail address's domain, a CSS at-rule, or the like: nobody meant it as a placeholder.
    pub fn is_accidental(&self) -> bool {
        const AT_RULES: [&str; 8] =
            ["media", "keyframes", "import", "font", "supports", "charset", "container", "layer"];
        let follows_word = self.site.text.as_str()[..self.at].ends_with(|last: char| last.is_ascii_alphanumeric());
        let is_domain = || self.run_on.trim_end_matches('.').contains('.') && !self.looks_built_in();
        !self.site.kind.is_sql()
            && (follows_word && is_domain() || self.site.kind == SiteKind::Html && AT_RULES.contains(&self.exact))
    }

    pub fn is_request_value_in_prompt(&self) -> bool {
        self.site.kind == SiteKind::Prompt
            && self.exact.starts_with(|first: char| !first.is_ascii_digit())
            && !self.looks_built_in()
            && !self.is_accidental()
    }

    /// One of the date or host built-ins, which are replaced even in a prompt.
    pub fn is_ewa(&self) -> bool {
        self.builtin.is_some_and(|builtin| builtin.group() != BuiltinGroup::Chat)
    }
}

impl Analysis<'_> {
    pub(crate) fn each_use(&self, site: &Site<'_>, mut visit: impl FnMut(&Use<'_>)) {
        let text = site.text.as_str();
        let mut found = |at: usize, exact, run_on| {
            let name = if self.profile.names() == Names::Exact { exact } else { run_on };
            visit(&Use { site, at, name, exact, run_on, builtin: Builtin::find(exact, Names::Exact) });
        };
        if site.kind.is_sql() {
            let dialect = if site.kind == SiteKind::Sql { self.settings.dialect } else { Dialect::SqlServer };
            for parameter in mode_sql::parameters(text, dialect) {
                let at = parameter.span.start as usize;
                let name = &text[at + 1..][..parameter.name.len()];
                found(at, name, name);
            }
            return;
        }
        for long in placeholders(text, Names::RunOn) {
            let exact = placeholders(&text[long.span.range()], Names::Exact).next();
            found(long.span.start as usize, exact.map_or("", |short| short.name), long.name);
        }
    }

    /// Every placeholder of an element's own texts.
    pub(crate) fn each_use_in(&self, element: Element<'_>, mut visit: impl FnMut(&Use<'_>)) {
        for site in sites(element) {
            self.each_use(&site, &mut visit);
        }
    }

    /// The built-in that the active profile takes a placeholder for.
    pub(crate) fn builtin_of(&self, found: &Use<'_>) -> Option<Builtin> {
        let builtin = match found.builtin {
            Some(builtin) if found.name.len() == found.exact.len() => Some(builtin),
            _ if self.profile.names() == Names::Exact => None,
            _ => Builtin::find(found.name, self.profile.names()),
        };
        builtin.filter(|&builtin| builtin != Builtin::Text || !self.profile.has(Difference::Builtins))
    }

    pub(crate) fn is_in_sub_mode(&self, element: Element<'_>) -> bool {
        self.scope_of(element).is_some_and(|mode| self.node(mode).is_sub_mode)
    }

    pub(crate) fn state_of(&self, found: &Use<'_>) -> PlaceholderState {
        let (profile, element, builtin) = (self.profile, found.site.element, self.builtin_of(found));
        let kind = match found.site.kind {
            SiteKind::Prompt if self.is_in_sub_mode(element) => SiteKind::UseModePrompt,
            kind => kind,
        };
        match builtin {
            _ if !kind.replaces(found.name, profile) => PlaceholderState::Literal,
            Some(builtin) if builtin != Builtin::FullText || element.tag() == Tag::Complete => {
                PlaceholderState::Builtin
            }
            _ if self.is_supplied(element, found.name) => PlaceholderState::Supplied,
            _ => PlaceholderState::Unsupplied,
        }
    }
}
