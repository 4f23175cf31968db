//! The object that `modectl run --json` prints.

use crate::output::say;
use mode_engine::{Answerer, Event, Shown, TurnRecord, Usage};
use mode_syntax::{Difference, Fault, Loc, ProfileId};
use mode_workspace::Run;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Report<'a> {
    reply: Option<&'a str>,
    complete_html: Option<&'a str>,
    actions: Vec<Action<'a>>,
    error: Option<&'a str>,
    error_code: Option<&'a str>,
    request_id: Option<&'a str>,
    turn: u32,
    mode: Option<&'a str>,
    profile: Option<ProfileId>,
    /// Who gave the reply, so that a scripted one is never taken for a model's.
    answered_by: Option<Answerer>,
    shown: &'a [Shown],
    params: serde_json::Map<String, serde_json::Value>,
    findings: Vec<Finding<'a>>,
    usage: Option<Usage>,
    events: &'a [Event],
}

#[derive(Serialize)]
struct Action<'a> {
    name: &'a str,
    input: &'a str,
}

#[derive(Serialize)]
struct Finding<'a> {
    code: &'a str,
    message: &'a str,
    event: u32,
    loc: Option<&'a Loc>,
    difference: Option<Difference>,
    row: Option<u8>,
    hypothetical: bool,
}

impl<'a> Report<'a> {
    pub fn of_fault(fault: &'a Fault) -> Self {
        Self { error: Some(say(&fault.message)), error_code: Some(&fault.code), ..Self::default() }
    }

    /// `unkept` is why the turn could not be stored.
    pub fn of_turn(run: &'a Run, turn: &'a TurnRecord, unkept: Option<&'a Fault>) -> Self {
        let outcome = &turn.outcome;
        let findings = turn.findings().map(|(event, finding)| Finding {
            code: &finding.code,
            message: say(&finding.message),
            event: event.id,
            loc: finding.loc.as_ref().or(event.loc.as_ref()),
            difference: finding.difference,
            row: finding.difference.and_then(Difference::row),
            hypothetical: finding.hypothetical,
        });
        Self {
            reply: outcome.reply.as_deref(),
            complete_html: outcome.complete_html.as_deref(),
            actions: outcome.actions.iter().map(|action| Action { name: &action.name, input: &action.input }).collect(),
            request_id: Some(&run.chat.request_id),
            turn: run.chat.turns,
            mode: outcome.mode.as_deref(),
            profile: Some(turn.deployment.profile),
            answered_by: outcome.reply_event.and_then(|id| Some(turn.event(id)?.effect()?.2?.by)),
            shown: &outcome.shown,
            params: run.chat.params.iter().map(|param| (param.name.clone(), param.value.as_str().into())).collect(),
            findings: findings.collect(),
            usage: turn.usage(),
            events: &turn.events,
            ..outcome.error.as_ref().or(unkept).map(Self::of_fault).unwrap_or_default()
        }
    }
}
