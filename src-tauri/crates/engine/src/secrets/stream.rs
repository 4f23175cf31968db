//! Masks text that arrives in pieces, where a credential may be split between two.

use super::{Known, Secrets};

/// Holds back an ending that may be the start of a credential, until the next piece tells.
#[derive(Default)]
pub struct MaskedStream {
    held: String,
    /// The same as it may be shown, in case nothing follows.
    held_hidden: String,
}

impl MaskedStream {
    /// What can be passed on now. `hide` is `Secrets::mask` or `Secrets::blot_out`.
    pub fn push(&mut self, secrets: &Secrets, hide: fn(&Secrets, &str) -> String, piece: &str) -> String {
        // Nothing is hidden before it is whole: half of a credential gets a mask too, and the rest would then pass.
        let mut text = std::mem::take(&mut self.held) + piece;
        let unfinished = secrets.length_before_unfinished(&text);
        let overlapping = secrets.hits(&text).into_iter().find(|hit| hit.place.contains(&unfinished));
        self.held = text.split_off(overlapping.map_or(unfinished, |hit| hit.place.start));
        self.held_hidden = hide(secrets, &self.held);
        hide(secrets, &text)
    }

    /// What was held back, once nothing more will come.
    pub fn finish(&mut self) -> String {
        std::mem::take(self).held_hidden
    }
}

impl Secrets {
    /// Masks the beginning of a longer text, which may have been cut within a credential.
    pub(crate) fn mask_excerpt(&self, excerpt: &str) -> String {
        let mut masked = self.mask(excerpt);
        let whole = self.length_before_unfinished(&masked);
        if masked.len() - whole >= super::SHORTEST {
            masked.truncate(whole);
        }
        masked
    }

    /// The length of a text, less any ending with which a credential begins.
    fn length_before_unfinished(&self, text: &str) -> usize {
        self.sought().iter().filter_map(|known| known.unfinished_in(text)).min().unwrap_or(text.len())
    }
}

impl Known {
    /// Where the ending of a text begins that may be the beginning of the value.
    fn unfinished_in(&self, text: &str) -> Option<usize> {
        let Some(escaped) = &self.escaped else {
            let begins_value = |at: &usize| text.get(*at..).is_some_and(|ending| self.value.starts_with(ending));
            return (text.len().saturating_sub(self.value.len())..text.len()).find(begins_value);
        };
        escaped.unfinished.find(text).map(|ending| ending.start())
    }
}
