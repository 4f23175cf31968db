//! Plays recorded turns again.
//!
//! This is the one place that repeats a turn's edits, and that decides whether an earlier answer fits a request. The
//! command line, scenarios, forks, the profile comparison and the live prompt differ only in their `Policy`.

mod answers;
mod edits;
mod fork;
mod recording;
mod request;
mod rewind;
mod shared;

pub use edits::{EventKey, EventKeys};
pub use fork::Fork;
pub use request::{Request, sent};
pub use shared::{SharedAnswers, Sharing};

use crate::{Run, Stage};
use fork::ForkProgress;
use mode_engine::{Answer, Call, EffectKey, EventId, STOPPED, Sink, TurnInput, TurnRecord, World};
use mode_syntax::{Fault, Msg, msg};
use parking_lot::Mutex;
use recording::{Found, Recording};
use std::collections::HashSet;

/// The code of the fault on a request that is no longer the recorded one.
pub const MISMATCH: &str = "replay-mismatch";
/// The code of the finding on such a request, where a fork has it answered another way.
pub const STALE: &str = "stale-request";
/// The code of the finding on an answer that was given to a somewhat different request.
pub const BORROWED: &str = "borrowed-answer";

pub enum Policy {
    /// Each request must be the recorded one, and gets its answer. The first that is not fails the turn.
    Strict,
    /// As recorded up to an event, and from there on with a change.
    Fork(Box<Fork>),
    /// The same chat under another profile or wording. Stand-ins answer as they are today. The model's, endpoints' and
    /// commands' answers are borrowed where the message and the arguments are the same. The rest are holes.
    Approximate,
    /// A turn that has not been sent yet. As `Approximate`, but only the model's answers are borrowed from a request
    /// that differs, and what the user did in the debugger is not repeated.
    Draft {
        /// Otherwise every answer of the model is a hole.
        answers_for_model: bool,
    },
}

pub struct Replay<'r> {
    recording: Recording<'r>,
    policy: Policy,
    progress: Mutex<Progress>,
}

/// The answer to a request that has changed since.
pub struct Outdated<'r> {
    pub answer: &'r Answer,
    pub change: Msg,
}

#[derive(Default)]
struct Progress {
    asked: HashSet<EffectKey>,
    mismatch: Option<Fault>,
    fork: ForkProgress,
}

impl<'r> Replay<'r> {
    pub fn new(turns: &'r [TurnRecord], policy: Policy) -> Self {
        let fork = match &policy {
            Policy::Fork(fork) => ForkProgress::before(fork.point, turns),
            _ => ForkProgress::default(),
        };
        Self { recording: Recording::of(turns), policy, progress: Mutex::new(Progress { fork, ..Progress::default() }) }
    }

    /// Plays the run's next turn, with the recorded edits and answers. The masks in `input` are restored by name.
    pub async fn play<'run>(
        &self,
        run: &'run mut Run,
        stage: &Stage,
        input: TurnInput,
        sink: &mut dyn Sink,
        stop: impl Future<Output = ()>,
    ) -> Result<&'run TurnRecord, Fault> {
        run.play(stage, &self.world(stage), input, &mut self.sink(sink), stop).await?;
        let turn = run.turns.last_mut().expect("a turn has just been played");
        self.conclude(turn);
        Ok(turn)
    }

    /// What the recording does not answer goes to the stage. Only a fork, after its point, lets that call what is live.
    pub fn world<'w>(&'w self, stage: &'w Stage) -> impl World + use<'w, 'r> {
        answers::Answers { replay: self, stage }
    }

    /// Passes events on, and repeats what the user did at them.
    pub fn sink<'s>(&'s self, inner: &'s mut dyn Sink) -> impl Sink + use<'s, 'r> {
        edits::RepeatEdits::new(self, inner)
    }

    /// Fails a strictly replayed turn that left the recorded course, even if it went on past the failed request.
    pub fn conclude(&self, turn: &mut TurnRecord) {
        let (Policy::Strict, Some(first)) = (&self.policy, turn.events.first()) else { return };
        let progress = self.progress.lock();
        let was_stopped = turn.outcome.error.as_ref().is_some_and(|fault| fault.code == STOPPED);
        let unasked = self.recording.keys_of(first.turn).find(|key| !was_stopped && !progress.asked.contains(key));
        let not_made = |key| mismatch(key, &msg!("不再发出这个请求", "this request is no longer made"));
        if let Some(fault) = progress.mismatch.clone().or(unasked.map(not_made)) {
            turn.outcome.error = Some(fault);
        }
    }

    /// Whether a strict replay has met a request that is not the recorded one.
    pub fn has_mismatch(&self) -> bool {
        self.progress.lock().mismatch.is_some()
    }

    /// Whether events are still only being repeated, so that nothing pauses at them.
    pub fn is_repeating(&self) -> bool {
        !self.progress.lock().fork.is_past_point
    }

    /// The event of the new run at which a fork left the old one.
    pub fn fork_point(&self) -> Option<EventId> {
        self.progress.lock().fork.point_reached
    }

    /// Whether it is a fork that puts another answer in place of its point's.
    pub fn replaces_answer(&self) -> bool {
        matches!(&self.policy, Policy::Fork(fork) if fork.answer.is_some())
    }

    /// Ends the repeating early: after a live call, the old run's later answers are answers to another chat.
    pub fn leave_recording(&self) {
        self.progress.lock().fork.is_past_point = true;
    }

    /// What the request in this place was answered when it was recorded, though it has changed since.
    pub fn outdated_answer(&self, call: &Call<'_>) -> Option<Outdated<'r>> {
        match self.recording.find(call) {
            Found::Changed(earlier, change) => Some(Outdated { answer: earlier.answer, change }),
            Found::Same(_) | Found::Absent => None,
        }
    }
}

fn mismatch(key: &EffectKey, how: &Msg) -> Fault {
    let EffectKey { turn, step, name, .. } = key;
    let place =
        msg!("与录制不符：第 {turn} 轮，步骤 {step}，{name}", "Not as recorded, at turn {turn}, step {step}, {name}");
    Fault::new(MISMATCH, place.because(how))
}
