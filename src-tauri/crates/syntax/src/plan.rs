//! Which steps a turn runs, and which of them answers. The engine, the rules and the panes all ask here.

use crate::{Difference, Mode, ProfileId, Step};

/// What decides a turn's steps, besides the mode.
#[derive(Clone, Copy, Debug)]
pub struct TurnStart<'d> {
    pub profile: ProfileId,
    /// The step that the request names.
    pub named: Option<Step<'d>>,
    pub is_new_chat: bool,
    /// The request parameter `ai_stream`.
    pub ai_stream: Option<bool>,
}

impl TurnStart<'_> {
    /// A chat's first turn, with a request that names no step.
    pub fn new_chat(profile: ProfileId) -> Self {
        Self { profile, named: None, is_new_chat: true, ai_stream: None }
    }

    /// A later turn, with a request that names no step.
    pub fn old_chat(profile: ProfileId) -> Self {
        Self { is_new_chat: false, ..Self::new_chat(profile) }
    }
}

/// A step, and how a turn runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedStep<'d> {
    pub step: Step<'d>,
    /// The user does not see its reply.
    pub hidden: bool,
    pub calls_model: bool,
    pub requests_stream: bool,
    pub reads_stream: bool,
}

impl PlannedStep<'_> {
    /// The reply is requested one way and read the other, so the user gets nothing.
    pub fn loses_reply(self) -> bool {
        self.calls_model && self.requests_stream != self.reads_stream
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan<'d> {
    /// In order. A question to the user, or a failure, ends the turn early. Empty if the mode has no step.
    pub steps: Vec<PlannedStep<'d>>,
    /// What the library runs instead of the rest if its hidden call fails.
    pub fallback: Option<PlannedStep<'d>>,
}

impl<'d> Plan<'d> {
    /// The step whose reply is the turn's, and by which `<complete>` is judged.
    pub fn answering(&self) -> Option<PlannedStep<'d>> {
        self.steps.iter().copied().rfind(|planned| planned.calls_model && !planned.hidden)
    }

    pub fn runs(&self, step: Step<'d>) -> bool {
        self.steps.iter().any(|planned| planned.step == step)
    }
}

pub fn plan_steps<'d>(mode: Mode<'d>, start: TurnStart<'d>) -> Plan<'d> {
    if start.profile.has(Difference::OneStep) { library_plan(mode, start) } else { reference_plan(mode, start) }
}

fn reference_plan<'d>(mode: Mode<'d>, start: TurnStart<'d>) -> Plan<'d> {
    let planned = |step: Step<'d>| {
        let streams = start.ai_stream.unwrap_or(step.streams());
        PlannedStep {
            step,
            hidden: step.is_inner(),
            calls_model: step.has_prompts(),
            requests_stream: streams,
            reads_stream: streams,
        }
    };
    let steps = match start.named {
        Some(named) => vec![planned(named)],
        None => mode.steps().map(planned).collect(),
    };
    Plan { steps, fallback: None }
}

fn library_plan<'d>(mode: Mode<'d>, start: TurnStart<'d>) -> Plan<'d> {
    let Some(first) = start.named.or(mode.steps().next()) else { return Plan::default() };
    let visible = |step: Step<'d>| PlannedStep {
        step,
        hidden: false,
        calls_model: step.has_prompts() || start.is_new_chat,
        requests_stream: start.ai_stream.unwrap_or(first.streams()),
        reads_stream: step.streams(),
    };
    let inner = mode.steps().find(|step| start.is_new_chat && step.is_inner() && step.has_prompts());
    let Some(inner) = inner else { return Plan { steps: vec![visible(first)], fallback: None } };

    let hidden =
        PlannedStep { step: inner, hidden: true, calls_model: true, requests_stream: false, reads_stream: false };
    let main = mode.steps().find(|step| !step.is_inner() && step.has_prompts()).unwrap_or(first);
    // The hidden call has made the chat an old one.
    let after_hidden = |step: Step<'d>| PlannedStep { calls_model: step.has_prompts(), ..visible(step) };
    Plan { steps: vec![hidden, after_hidden(main)], fallback: Some(after_hidden(first)) }
}
