//! The sink of a watched turn: it mirrors events into the session, and pauses by not returning.

use super::question::{Question, QuestionKind};
use super::{Session, State, Stream};
use async_trait::async_trait;
use mode_engine::{Chat, Control, Delta, Detail, Effect, Event, EventId, PromptSource, Resolved, STOPPED, Sink};
use mode_syntax::{Builtin, Loc, Msg, Names};
use mode_workspace::replay::Replay;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Stepping {
    Continue,
    Over,
    Into,
    Out,
}

impl Stepping {
    pub(super) fn stop_depth(self, depth: u32) -> Option<u32> {
        match self {
            Self::Continue => None,
            Self::Over => Some(depth),
            Self::Into => Some(u32::MAX),
            Self::Out => depth.checked_sub(1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PauseReason {
    Step,
    Breakpoint,
    Finding,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pause {
    pub event: EventId,
    /// Otherwise the event has yet to do its work.
    pub is_done: bool,
    pub reason: PauseReason,
    #[serde(skip)]
    pub(super) depth: u32,
}

/// An event that has begun and not ended.
struct Open {
    id: EventId,
    loc: Option<Loc>,
    /// Steps are never stepped over, so they and what is directly in them are at one depth.
    depth_within: u32,
    /// The model or an action chose the arguments here, so an absent one is not for the user to give.
    has_arguments: bool,
    findings: usize,
}

pub(super) struct Watcher<'s> {
    session: &'s Session,
    is_attended: bool,
    replay: Option<&'s Replay<'s>>,
    open: Vec<Open>,
}

/// Reading text changes nothing, so there is one pause, after it, when there is something to see.
fn is_instant(event: &Event) -> bool {
    matches!(event.detail, Detail::Prompt { source: PromptSource::Text, .. } | Detail::Complete(_))
}

fn is_frame(event: &Event) -> bool {
    matches!(event.detail, Detail::Turn { .. } | Detail::Step { .. })
}

fn findings(event: &Event) -> usize {
    event.findings.iter().filter(|finding| !finding.hypothetical).count()
}

impl<'s> Watcher<'s> {
    pub fn new(session: &'s Session, is_attended: bool, replay: Option<&'s Replay<'s>>) -> Self {
        Self { session, is_attended, replay, open: Vec::new() }
    }

    fn may_pause(&self) -> bool {
        self.is_attended && !self.replay.is_some_and(Replay::is_repeating)
    }

    /// The user has just come from the fork's own event, and is not stopped there again unless they asked to be.
    fn has_just_forked_at(&self, event: &Event) -> bool {
        let Some(replay) = self.replay.filter(|replay| replay.fork_point() == Some(event.id)) else { return false };
        replay.replaces_answer() || self.session.state.lock().stop_depth.is_none()
    }

    fn mirror(&self, event: &Event) {
        self.session.update(|state| {
            let current = &mut state.current;
            let Some(turn) = current.run.turns.last_mut() else { return };
            let index = turn.events.first().map_or(0, |first| (event.id - first.id) as usize);
            match turn.events.get_mut(index) {
                Some(known) => known.clone_from(event),
                None => turn.events.push(event.clone()),
            }
            current.touched.push(event.id);
            current.stream = None;
        });
    }

    /// An element's own event, not those within it that point at the same tag.
    fn is_at_breakpoint(&self, event: &Event, state: &State) -> bool {
        let is_own = self.open.last().is_none_or(|outer| outer.loc != event.loc) && event.model_request().is_none();
        is_own && event.loc.as_ref().is_some_and(|loc| state.stops.contains(loc))
    }

    fn reason(&self, event: &Event, is_done: bool, known_findings: usize, depth: u32) -> Option<PauseReason> {
        let state = self.session.state.lock();
        let is_first_stop = is_done == is_instant(event) && !matches!(event.detail, Detail::Turn { .. });
        let is_stop = is_first_stop || (is_done && !is_frame(event));
        let has_failed = event.failure.as_ref().is_some_and(|fault| fault.code != STOPPED);
        let reasons = [
            (PauseReason::Error, state.breakpoints.on_error && has_failed),
            (PauseReason::Finding, state.breakpoints.on_finding && findings(event) > known_findings),
            (PauseReason::Breakpoint, is_first_stop && self.is_at_breakpoint(event, &state)),
            (PauseReason::Step, is_stop && state.stop_depth.is_some_and(|most| depth <= most)),
        ];
        reasons.into_iter().find_map(|(reason, holds)| holds.then_some(reason))
    }

    async fn pause_if_due(&self, event: &Event, is_done: bool, known_findings: usize) {
        let depth = self.open.last().map_or(0, |outer| outer.depth_within);
        let Some(reason) = self.reason(event, is_done, known_findings, depth) else { return };
        let (resume, resumed) = oneshot::channel();
        self.session.update(|state| {
            (state.current.pause, state.resume) =
                (Some(Pause { event: event.id, is_done, reason, depth }), Some(resume));
        });
        // An error means that the turn is being stopped, which drops this future.
        let _ = resumed.await;
    }

    async fn ask_for_parameters(&self, event: &Event) {
        let takes_values =
            matches!(event.effect(), Some((_, Effect::Sql(_) | Effect::Http(_) | Effect::Command(_), _)));
        if !takes_values || self.open.last().is_some_and(|outer| outer.has_arguments) {
            return;
        }
        let is_lacking = |used: &&Resolved| {
            used.value.is_none()
                && Builtin::find(&used.name, Names::RunOn).is_none()
                && event.findings.iter().any(|finding| finding.loc == used.loc && !finding.hypothetical)
                && !self.session.is_waived(QuestionKind::Parameters, &used.name)
        };
        let names: indexmap::IndexSet<_> =
            event.placeholders.iter().filter(is_lacking).map(|used| &used.name).collect();
        if !names.is_empty() {
            self.session.ask(Question::for_parameters(event, names.into_iter().cloned().collect())).await;
        }
    }
}

#[async_trait]
impl Sink for Watcher<'_> {
    async fn begin(&mut self, event: &Event, _: &Chat) -> Control {
        self.mirror(event);
        // Queries and scripts never wait, so a turn made of them would otherwise not notice that it is stopped.
        if *self.session.stopping.borrow() {
            return std::future::pending().await;
        }
        if self.may_pause() {
            if !self.has_just_forked_at(event) {
                self.pause_if_due(event, false, 0).await;
            }
            self.ask_for_parameters(event).await;
        }
        let outer = self.open.last();
        let chooses = matches!(event.detail, Detail::Tool { .. } | Detail::Effect { effect: Effect::Action(_), .. });
        self.open.push(Open {
            id: event.id,
            loc: event.loc.clone(),
            depth_within: outer.map_or(0, |outer| outer.depth_within) + u32::from(!is_frame(event)),
            has_arguments: chooses || outer.is_some_and(|outer| outer.has_arguments),
            findings: findings(event),
        });
        Control::Go
    }

    async fn delta(&mut self, event: EventId, delta: &Delta) {
        self.session.update(|state| {
            let stream = state.current.stream.get_or_insert_with(|| Stream { event, ..Stream::default() });
            stream.wait = None;
            match delta {
                Delta::Answer(text) => stream.text += text,
                Delta::Reasoning(text) => stream.reasoning += text,
            }
        });
    }

    async fn waiting(&mut self, event: EventId, reason: &Msg) {
        let stream = Stream { event, wait: Some(reason.clone()), ..Stream::default() };
        self.session.update(|state| state.current.stream = Some(stream));
    }

    async fn end(&mut self, event: &Event, _: &Chat) -> Control {
        self.mirror(event);
        let index = self.open.partition_point(|open| open.id < event.id);
        let known_findings = self.open.drain(index..).next().map_or(0, |open| open.findings);
        if self.may_pause() {
            self.pause_if_due(event, true, known_findings).await;
        }
        Control::Go
    }
}
