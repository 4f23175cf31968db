//! What is kept of a case once it has run. Its trace stays in the store.

use mode_engine::EventId;
use mode_engine::secrets::Secrets;
use mode_syntax::Msg;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) const MAX_MISSES: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TestStatus")]
pub enum Status {
    #[default]
    Passed,
    Failed,
    /// Neither: a provider, a live endpoint or the judge gave no usable answer, or nothing read the case's answer.
    Error,
}

/// An expectation that did not hold, or could not be decided.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "TestMiss")]
pub struct Miss {
    /// From 1.
    pub turn: u32,
    /// Its key in the file, such as `tools` or `reply`; or `turn` or `provider`.
    pub expectation: String,
    /// The named check that it fails, such as `reply.contains`.
    #[serde(default)]
    pub check: String,
    pub message: Msg,
    /// The event concerned.
    pub event: Option<EventId>,
    /// The expected and the actual text, around where they differ.
    pub difference: Option<(String, String)>,
    /// Accepting the case's changes would make it hold.
    #[serde(alias = "snapshot")]
    pub acceptable: bool,
    pub undecided: bool,
}

impl Miss {
    /// This finds only whole credentials, so a text is also masked before it is cut or escaped.
    pub(crate) fn mask(&mut self, secrets: &Secrets) {
        secrets.mask_all(&mut self.message);
        if let Some((wanted, found)) = &mut self.difference {
            secrets.mask_all(wanted);
            secrets.mask_all(found);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "JudgeScore")]
pub struct Score {
    pub metric: String,
    /// The turn whose reply was scored, from 1.
    #[serde(default)]
    pub turn: u32,
    /// From 1 to 5. Absent if there was no readable verdict.
    pub value: Option<f64>,
    /// The judge's reason, or why there is no score.
    pub reason: Msg,
    /// A stand-in gave it, not a model.
    pub scripted: bool,
}

/// How one named check went in one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CheckOutcome {
    pub name: String,
    /// Absent if it is undecided.
    pub passed: Option<bool>,
}

/// One run of one case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "TestAttempt")]
pub struct Attempt {
    pub case: String,
    pub file: String,
    pub line: u32,
    /// The case's place in its batch.
    pub order: u32,
    /// From 0.
    pub repeat: u32,
    /// Its column, from 0.
    pub side: u32,
    pub status: Status,
    pub misses: Vec<Miss>,
    pub checks: Vec<CheckOutcome>,
    /// The share of its case's repeats that must pass.
    pub pass_rate: f64,
    /// The stored run that holds its trace.
    pub run: Option<String>,
    /// The beginnings of the last message and the last reply.
    pub message: String,
    pub reply: String,
    pub reply_event: Option<EventId>,
    /// The whole reply's, in characters.
    pub length: Option<u32>,
    pub elapsed_ms: f64,
    pub tokens: u32,
    /// No provider reported them.
    pub tokens_estimated: bool,
    pub cost: Option<f64>,
    /// Absent unless the reply was given passages.
    pub citation_coverage: Option<f64>,
    pub scores: Vec<Score>,
    /// A real model answered, and no stand-in or recording.
    pub live: bool,
    /// How many of the model's and the judge's answers had been paid for before, and were used again.
    pub kept: u32,
    /// Its case expects nothing, so it passes if its turns do not fail.
    pub checks_nothing: bool,
    /// It failed because no stand-in or recording could answer one of its calls.
    pub lacked_stand_in: bool,
}

/// The `expectation` of a miss that a judge's score caused, and of one that an unread reference did.
pub(crate) const JUDGE: &str = "judge";
pub(crate) const REFERENCE: &str = "reference";

impl Attempt {
    /// Sets its status from its misses. One that is decided outweighs any that are not.
    pub(crate) fn conclude(&mut self) {
        self.status = match self.misses.iter().map(|miss| miss.undecided).min() {
            None => Status::Passed,
            Some(false) => Status::Failed,
            Some(true) => Status::Error,
        };
        self.misses.truncate(MAX_MISSES);
    }

    /// Whether playing its turns again could decide it.
    pub(crate) fn needs_playing_again(&self) -> bool {
        let is_from_a_turn = |miss: &Miss| miss.expectation != JUDGE && miss.expectation != REFERENCE;
        self.status == Status::Error && self.misses.iter().any(is_from_a_turn)
    }

    pub(crate) fn lacks_a_verdict(&self) -> bool {
        self.scores.iter().any(|score| score.value.is_none())
    }
}

/// A case, over all its repeats.
#[derive(Clone, Copy, Debug)]
pub struct CaseResult<'b> {
    pub attempts: &'b [Attempt],
    /// How many were planned.
    pub repeat: u32,
}

impl<'b> CaseResult<'b> {
    pub fn count(self, status: Status) -> usize {
        self.attempts.iter().filter(|attempt| attempt.status == status).count()
    }

    /// Of the repeats that were decided.
    pub fn pass_rate(self) -> Option<f64> {
        let (passed, failed) = (self.count(Status::Passed), self.count(Status::Failed));
        (passed + failed > 0).then(|| passed as f64 / (passed + failed) as f64)
    }

    /// It passes or fails only if the repeats that erred, or have not run, could not change that.
    pub fn status(self) -> Status {
        let needed = (self.attempts[0].pass_rate * f64::from(self.repeat) - 1e-9).ceil() as usize;
        if self.count(Status::Passed) >= needed {
            Status::Passed
        } else if self.repeat as usize - self.count(Status::Failed) < needed {
            Status::Failed
        } else {
            Status::Error
        }
    }

    /// A case that was stopped between its repeats has none, unless those that ran decide it, or one of them erred.
    pub(crate) fn has_result(self) -> bool {
        self.status() != Status::Error || self.count(Status::Error) > 0
    }

    /// It passed, but had nothing to check.
    pub fn only_ran(self) -> bool {
        self.status() == Status::Passed && self.attempts.iter().all(|attempt| attempt.checks_nothing)
    }

    /// The attempt that best explains the status.
    pub fn telling(self) -> &'b Attempt {
        let status = self.status();
        self.attempts.iter().find(|attempt| attempt.status == status).unwrap_or(&self.attempts[0])
    }

    pub fn elapsed_ms(self) -> f64 {
        self.attempts.iter().map(|attempt| attempt.elapsed_ms).sum()
    }
}

/// At most so many characters, with `…` where it was cut.
pub(crate) fn excerpt(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
