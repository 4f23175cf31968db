//! Expectations and credentials. A test decides on the real text, and a message quotes the masked one.

use crate::snapshot::fits;
use mode_engine::secrets::{BLOT, Secrets, by_name, has_mask, masked_names, replace_masks};
use mode_workspace::Run;
use regex::Regex;
use std::borrow::Cow;

/// Stands for a credential whose value is not at hand, so that no word is found in its mask.
pub(super) const UNKNOWN: &str = "\u{fffc}";

/// A run as it was played. Nothing of it may be shown or kept without being masked again.
pub(crate) fn restored<'r>(run: &'r Run, secrets: &Secrets) -> Cow<'r, Run> {
    if secrets.is_empty() {
        return Cow::Borrowed(run);
    }
    let mut real = run.clone();
    secrets.restore_all(&mut real.turns);
    secrets.restore_all(&mut real.chat);
    Cow::Owned(real)
}

/// A text that is put to tests.
pub(super) struct Tested<'s> {
    secrets: &'s Secrets,
    pub real: String,
    pub shown: String,
    /// A credential in it whose value is not at hand.
    pub lacking: Option<String>,
}

impl<'s> Tested<'s> {
    pub fn of(restored: &str, secrets: &'s Secrets) -> Self {
        let lacking = masked_names(restored).next();
        Self { secrets, real: replace_masks(restored, UNKNOWN), shown: secrets.mask(restored), lacking }
    }

    /// Puts the text to a test. If what is wanted holds a mask, credentials are compared by name.
    fn agrees(&self, wanted: &str, test: impl Fn(&str, &str) -> bool) -> bool {
        if !has_mask(wanted) {
            return test(wanted, &self.real);
        }
        let wanted = self.secrets.mask(wanted);
        test(&wanted, &self.shown) || test(&by_name(&wanted), &by_name(&self.shown))
    }

    /// As `agrees`, and `***` stands for any credential, as in the scenarios that 0.1.0 saved.
    fn agrees_or_is_blotted(&self, wanted: &str, test: impl Fn(&str, &str) -> bool) -> bool {
        self.agrees(wanted, &test) || (wanted.contains(BLOT) && test(wanted, &replace_masks(&self.shown, BLOT)))
    }

    pub fn contains(&self, part: &str) -> bool {
        self.agrees_or_is_blotted(part, |part, text| text.contains(part))
    }

    pub fn equals(&self, wanted: &str) -> bool {
        self.agrees_or_is_blotted(wanted, |wanted, text| wanted.trim() == text.trim())
    }

    pub fn fits(&self, snapshot: &str) -> bool {
        self.agrees_or_is_blotted(snapshot, fits)
    }

    pub fn is_value(&self, wanted: &str) -> bool {
        self.agrees(wanted, super::same_value)
    }

    /// Where a part is in the shown text, if it is there.
    pub fn find(&self, part: &str) -> Option<usize> {
        if !has_mask(part) {
            return self.real.find(part).map(|at| self.shown_place(at));
        }
        self.agrees(part, |part, text| text.contains(part)).then(|| self.shown.find(part).unwrap_or(0))
    }

    /// A place within a credential becomes the beginning of its mask.
    pub fn shown_place(&self, real_place: usize) -> usize {
        let before = self.secrets.mask(&self.real[..real_place]);
        before.bytes().zip(self.shown.bytes()).take_while(|(a, b)| a == b).count()
    }

    /// Whether it has a part in which `name=***` or `"name": "***"` stands for a field with any value. A scenario that
    /// was saved so has no parameter for the field, which may now be sent empty or with its placeholder.
    pub fn contains_blotted_fields(&self, part: &str) -> bool {
        let mut pieces: Vec<_> = part.split(BLOT).collect();
        let last = pieces.pop().unwrap_or_default();
        let is_before_value = |piece: &&str| piece.trim_end().ends_with(['=', ':', '"']);
        if pieces.is_empty() || !pieces.iter().all(is_before_value) {
            return false;
        }
        let pattern: Vec<_> = pieces.into_iter().chain([last]).map(regex::escape).collect();
        Regex::new(&pattern.join("[^&\"\n]*")).is_ok_and(|pattern| pattern.is_match(&self.real))
    }
}
