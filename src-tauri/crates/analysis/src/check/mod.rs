//! What a rule is, and how all of them are run in one pass.

mod dispatch;
mod fix_all;
mod harm;
mod reference;
mod silence;

pub use fix_all::{fix_all, fix_until_settled};
pub use harm::Harm;
pub(crate) use harm::led_by;
pub use reference::rule_reference;
pub(crate) use silence::directives;

use crate::index::Place;
use crate::schema::AttributeSpec;
use crate::site::{Site, Use};
use crate::{Analysis, Diagnostic, Severity, Words};
use mode_syntax::{Attribute, Difference, Element, Msg, ProfileId, Span, Tag};
use rustc_hash::FxHashSet;

pub struct Rule {
    pub name: &'static str,
    pub level: Level,
    pub(crate) about: Words,
    /// A piece of a file that the rule reports, and the same piece mended.
    pub bad: &'static str,
    pub good: &'static str,
    pub(crate) checks: &'static [Check],
}

#[derive(Clone, Copy)]
pub enum Level {
    Error(Harm),
    Warning(Harm),
    /// A hint under `reference`, and a warning under the library's profile.
    Portability(Difference),
    Hint,
}

type ElementCheck = for<'a> fn(&mut Context<'a>, Element<'a>);
type AttributeCheck = for<'a> fn(&mut Context<'a>, Element<'a>, Attribute<'a>);

/// When a rule's function is called. Only `File` and `Passed` see what the library does not read, and nothing sees an
/// element whose start tag is broken: one slip gives one diagnostic.
pub(crate) enum Check {
    File(fn(&mut Context<'_>)),
    /// An element that the library passes over.
    Passed(Place, ElementCheck),
    StartTag(&'static [Tag], ElementCheck),
    /// An element with no broken markup inside, so that what is absent from it is really absent.
    Contents(&'static [Tag], ElementCheck),
    /// An attribute that is not blank, of the kinds that the first function picks.
    Attribute(fn(&AttributeSpec) -> bool, AttributeCheck),
    /// An attribute that its element does not have.
    Foreign(AttributeCheck),
    /// A text that holds an `@`.
    Site(fn(&mut Context<'_>, &Site<'_>)),
    Placeholder(fn(&mut Context<'_>, &Use<'_>)),
}

impl Rule {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        crate::rules::GROUPS.iter().flat_map(|group| group.iter().copied())
    }

    pub fn find(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }

    pub fn about(&self) -> Msg {
        crate::say(self.about)
    }

    pub fn severity(&self, profile: ProfileId) -> Severity {
        match self.level {
            Level::Error(_) => Severity::Error,
            Level::Portability(_) if profile == ProfileId::Reference => Severity::Hint,
            Level::Warning(_) | Level::Portability(_) => Severity::Warning,
            Level::Hint => Severity::Hint,
        }
    }
}

/// What a rule's function is given.
pub(crate) struct Context<'a> {
    pub file: &'a Analysis<'a>,
    rule: &'static Rule,
    found: Vec<Diagnostic>,
    /// Each rule's name, with a text in which it found nothing.
    passed: FxHashSet<(&'static str, &'a str)>,
}

impl<'a> Context<'a> {
    /// For a costly check of one span's text alone: a text that has just passed it is not checked again.
    pub fn unless_passed(&mut self, span: Span, check: impl FnOnce(&mut Self)) {
        let (key, count) = ((self.rule.name, self.file.document.slice(span)), self.found.len());
        if !self.passed.contains(&key) {
            check(self);
            self.passed.extend((self.found.len() == count).then_some(key));
        }
    }

    pub fn report(&mut self, span: Span, message: Msg) -> &mut Diagnostic {
        let severity = self.rule.severity(self.file.profile);
        let diagnostic = self.found.push_mut(Diagnostic::new(self.rule.name, severity, span, message));
        match self.rule.level {
            Level::Error(harm) | Level::Warning(harm) => diagnostic.harms(harm),
            Level::Portability(difference) => diagnostic.causes(difference.consequence()),
            Level::Hint => diagnostic,
        }
    }

    /// A portability rule first says what the user will experience in production, and then why.
    pub fn report_difference(&mut self, span: Span, experience: Msg, cause: Msg) -> &mut Diagnostic {
        self.report(span, led_by(&experience, &cause))
    }
}

/// An element's name, or else its tag's.
pub(crate) fn name_span(element: Element<'_>) -> Span {
    element.given(mode_syntax::Attr::Name).map_or(element.tag_name_span(), Attribute::value_span)
}
