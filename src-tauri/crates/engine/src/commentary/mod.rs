//! The findings that say what the library loses, or would do otherwise. The flows call these as they go, and nothing
//! here changes the course of a turn.

mod data;
mod requests;
mod steps;
mod tools;

use crate::event::Finding;
use crate::turn::Turn;
use mode_syntax::{Difference, Loc, Msg};

impl Turn<'_> {
    /// Records what the library loses here, as a fact or, if this profile avoids it, as what would happen.
    fn library_loses(&mut self, difference: Difference, code: &str, message: Msg, loc: Option<Loc>) {
        let hypothetical = !self.profile.has(difference);
        self.record(Finding { hypothetical, ..Finding::new(code, message, loc).about(difference) });
    }

    /// Records that the library would go another way here, unless this profile goes that way too.
    fn library_differs(&mut self, difference: Difference, code: &str, message: Msg, loc: Option<Loc>) {
        if !self.profile.has(difference) {
            self.library_loses(difference, code, message, loc);
        }
    }
}
