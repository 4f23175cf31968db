//! What has been learnt from a response so far, in terms that the three formats share.

use mode_engine::{Delta, Usage};
use serde_json::Value;

/// What a finish reason means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    TokenLimit,
    Filtered,
    Aborted,
}

#[derive(Default)]
pub(super) struct Progress {
    /// Text that has not been passed on yet.
    pub fresh: Vec<Delta>,
    pub finish: Option<(String, Ending)>,
    /// Every provider counts from the start of the reply, so a later figure replaces an earlier one.
    pub usage: Option<Usage>,
    /// A whole message came in one piece, so nothing is missing even without a finish reason.
    pub whole: bool,
    /// The server said that nothing follows.
    pub closed: bool,
}

impl Progress {
    pub fn answer(&mut self, text: &Value) {
        self.fresh.extend(filled(text).map(|text| Delta::Answer(text.to_owned())));
    }

    pub fn reasoning(&mut self, text: &Value) {
        self.fresh.extend(filled(text).map(|text| Delta::Reasoning(text.to_owned())));
    }

    pub fn finish(&mut self, reason: &Value, meaning: fn(&str) -> Ending) {
        if let Some(reason) = filled(reason).filter(|reason| *reason != "null") {
            self.finish = Some((reason.to_owned(), meaning(reason)));
        }
    }
}

pub(super) fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn count(value: &Value) -> u32 {
    value.as_u64().map_or(0, |number| u32::try_from(number).unwrap_or(u32::MAX))
}
