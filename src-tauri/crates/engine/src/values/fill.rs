//! Replaces the placeholders in a text, keeping the origin of every piece.

use super::escape::Place;
use super::{Resolved, ValueSource, Values};
use crate::event::Finding;
use crate::text::{Origin, Piece, Traced};
use mode_syntax::{
    Builtin, BuiltinGroup, Difference, LibraryName, Loc, Names, ProfileId, Span, Text, msg, placeholders,
};
use std::sync::Arc;

/// A text of a mode file.
pub(crate) struct Written<'d> {
    pub text: Text<'d>,
    pub file: Arc<str>,
    pub is_prefix: bool,
}

impl Written<'_> {
    pub(crate) fn loc(&self, part: Span) -> Loc {
        Loc { file: self.file.clone(), span: self.text.written(part) }
    }

    /// A part of it, unchanged.
    pub(crate) fn copy(&self, part: Span, into: &mut Traced) {
        for run in self.text.runs_in(part) {
            let loc = Loc { file: self.file.clone(), span: run.written };
            let origin = if self.is_prefix { Origin::Prefix { loc } } else { Origin::Source { loc } };
            into.push(&self.text.as_str()[run.read.range()], origin);
        }
    }

    pub(crate) fn whole(&self) -> Span {
        Span::new(0, self.text.as_str().len())
    }
}

/// What a profile does with one `@name`.
pub(super) struct Treatment {
    pub span: Span,
    pub found: Resolved,
    /// Whether placeholders of this kind are replaced in this place at all.
    pub eligible: bool,
}

impl Treatment {
    /// Nothing when it stays as written.
    pub fn replacement(&self, profile: ProfileId) -> Option<&str> {
        self.found
            .value
            .as_deref()
            .or(profile.has(Difference::UndefinedPlaceholder).then_some(""))
            .filter(|_| self.eligible)
    }
}

/// A text being filled, and how to account for its parts.
pub(super) struct Subject<'s> {
    pub text: &'s str,
    pub place: Place,
    pub loc: &'s dyn Fn(Span) -> Option<Loc>,
    copy: &'s dyn Fn(Span, &mut Traced),
}

impl Values {
    pub(crate) fn fill(&mut self, written: &Written<'_>, place: Place) -> Traced {
        self.fill_part(written, written.whole(), place)
    }

    pub(crate) fn fill_part(&mut self, written: &Written<'_>, part: Span, place: Place) -> Traced {
        self.fill_subject(&Subject {
            text: &written.text.as_str()[part.range()],
            place,
            loc: &|span| Some(written.loc(part.slice(span))),
            copy: &|span, into| written.copy(part.slice(span), into),
        })
    }

    /// Passes fetched text through the profile, which may treat what it holds as placeholders.
    pub(crate) fn fill_data(&mut self, data: Traced) -> Traced {
        let mut filled = Traced::default();
        for piece in data.0 {
            if !piece.text.contains('@') {
                filled.0.push(piece);
                continue;
            }
            let Piece { text, origin } = &piece;
            let copy = |span: Span, into: &mut Traced| {
                let mut origin = origin.clone();
                if let Origin::Source { loc } | Origin::Prefix { loc } = &mut origin
                    && loc.span.len() == text.len()
                {
                    loc.span = loc.span.slice(span);
                }
                into.push(&text[span.range()], origin);
            };
            filled.append(self.fill_subject(&Subject { text, place: Place::Data, loc: &|_| None, copy: &copy }));
        }
        filled
    }

    pub(super) fn treatments(&self, subject: &Subject<'_>, profile: ProfileId) -> Vec<Treatment> {
        let treat = |found: mode_syntax::Placeholder<'_>| {
            let eligible = subject.place.kind().replaces(found.name, profile);
            Treatment { span: found.span, found: self.lookup_for_text(found.name, profile), eligible }
        };
        placeholders(subject.text, profile.names()).map(treat).collect()
    }

    fn fill_subject(&mut self, subject: &Subject<'_>) -> Traced {
        let treatments = self.treatments(subject, self.profile);
        if self.profile != ProfileId::EmpScriptAi {
            self.contrast_with_library(subject, &treatments);
        }
        let (mut filled, mut copied) = (Traced::default(), 0);
        for treatment in treatments {
            let loc = (subject.loc)(treatment.span);
            if let Some(value) = treatment.replacement(self.profile) {
                let start = treatment.span.start as usize;
                (subject.copy)(Span::new(copied, start), &mut filled);
                copied = treatment.span.end as usize;
                filled.0.push(self.replace(&treatment.found, value, subject.place, &subject.text[..start], &loc));
            } else {
                self.explain_kept(subject, &treatment, &loc);
            }
            if subject.place != Place::Data || treatment.eligible {
                let replaced = treatment.eligible && treatment.found.replaced;
                self.note_use(Resolved { loc, replaced, ..treatment.found });
            }
        }
        (subject.copy)(Span::new(copied, subject.text.len()), &mut filled);
        filled
    }

    fn replace(&mut self, found: &Resolved, value: &str, place: Place, before: &str, loc: &Option<Loc>) -> Piece {
        let name = &found.name;
        let Some(source) = found.source else {
            let reason = msg!("@{name} 没有值，已被删除。", "@{name} has no value, and was removed.");
            self.note_finding(
                Finding::new("eaten-placeholder", reason.clone(), loc.clone()).about(Difference::UndefinedPlaceholder),
            );
            let origin = Origin::Dropped { written: format!("@{name}"), reason, loc: loc.clone() };
            return Piece { text: String::new(), origin };
        };
        let is_address = place == Place::Url
            && source == ValueSource::Builtin
            && (Builtin::find(name, Names::RunOn).is_some_and(|builtin| builtin.group() == BuiltinGroup::Host)
                || LibraryName::find(name).is_some_and(LibraryName::is_address));
        if let Some(damage) = place.raw_paste_damage(name, value).filter(|_| !is_address) {
            self.note_finding(Finding::new("escaped-value", damage, loc.clone()));
        }
        let text = if is_address { value.into() } else { place.escape(value, before) };
        Piece { text, origin: Origin::Placeholder { name: name.clone(), loc: loc.clone(), source } }
    }

    fn explain_kept(&mut self, subject: &Subject<'_>, treatment: &Treatment, loc: &Option<Loc>) {
        let name = &treatment.found.name;
        let is_address = subject.text[..treatment.span.start as usize].ends_with(|c: char| c.is_ascii_alphanumeric());
        let finding = match (treatment.eligible, &treatment.found.value, subject.place) {
            (_, _, Place::Data) => return,
            (true, ..) if !is_address => Finding::new(
                "undefined-placeholder",
                msg!("@{name} 没有值，已原样发送。", "@{name} has no value, and was sent as written."),
                loc.clone(),
            )
            .about(Difference::UndefinedPlaceholder),
            (false, Some(_), place) => Finding::new(
                "literal-placeholder",
                msg!(
                    "@{name} 有值，但此处不做替换，已原样发送。",
                    "@{name} has a value, but is not replaced here: it was sent as written."
                ),
                loc.clone(),
            )
            .about(if matches!(place, Place::Body(_)) {
                Difference::Body
            } else {
                Difference::PromptPlaceholders
            }),
            _ => return,
        };
        self.note_finding(finding);
    }
}
