//! The `World` of a production turn: the rows answer, and what they do not hold is a hole.

use super::data;
use super::learnt::Learnt;
use crate::production::chat::{EndpointCall, ModelCall, ProductionTurn};
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{Answer, Answerer, Call, Effect, EventId, Host, ModelRequest, Output, Purpose, World};
use mode_syntax::{Mode, Project, same_name};
use mode_workspace::Stage;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use uuid::Uuid;

/// Which event each of production's calls answered, by the call's place in its turn.
#[derive(Clone, Default)]
pub struct Pairs {
    pub model_calls: BTreeMap<usize, EventId>,
    pub endpoint_calls: BTreeMap<usize, EventId>,
}

impl Pairs {
    fn next_model_call(&self) -> usize {
        self.model_calls.last_key_value().map_or(0, |(index, _)| index + 1)
    }
}

pub struct RowsWorld<'w> {
    pub stage: &'w Stage,
    pub project: &'w Project,
    pub mode: Mode<'w>,
    pub turn: &'w ProductionTurn,
    pub learnt: &'w Learnt,
    pub pairs: Mutex<Pairs>,
}

#[async_trait]
impl World for RowsWorld<'_> {
    fn now(&self) -> ZonedDateTime {
        self.stage.now()
    }

    fn uuid(&self) -> Uuid {
        self.stage.uuid()
    }

    async fn perform(&self, call: &Call<'_>, _: &mut dyn Host) -> Answer {
        let stored = match call.effect {
            Effect::Model(request) => self.model_answer(request, call.event),
            Effect::Http(request) => self.tool_answer(call, &request.name, Some(&request.url)),
            Effect::Command(request) => self.tool_answer(call, &request.name, None),
            Effect::Sql(_) | Effect::Action(_) => None,
        };
        let output = stored.or_else(|| self.learnt.data.get(call.key).cloned());
        output.map_or_else(Answer::hole, |output| Answer::new(output, Answerer::Recording))
    }
}

impl RowsWorld<'_> {
    /// The next call of the same name, or else of a name that the file no longer has. No reply is passed over for a check.
    fn model_answer(&self, request: &ModelRequest, event: EventId) -> Option<Output> {
        let mut pairs = self.pairs.lock();
        let later = self.turn.model_calls.iter().enumerate().skip(pairs.next_model_call());
        let in_reach =
            later.take_while(|(_, call)| request.purpose == Purpose::Reply || call.purpose != Purpose::Reply);
        let mut alike = in_reach.filter(|(_, call)| call.purpose == request.purpose);
        let (index, call) = alike.find(|(_, call)| same_name(&call.name, &request.name) || !self.is_declared(call))?;
        pairs.model_calls.insert(index, event);
        Some(Output::Model(call.reply.clone()))
    }

    fn is_declared(&self, call: &ModelCall) -> bool {
        match call.purpose {
            Purpose::Tools => {
                let mut prompts = self.mode.steps().flat_map(|step| step.prompts());
                prompts.any(|prompt| prompt.is_tool_check() && same_name(&prompt.name(), &call.name))
            }
            Purpose::UseMode => self.project.referenced_mode(self.mode.document(), &call.name).is_some(),
            _ => self.mode.step(&call.name).is_some(),
        }
    }

    /// The rows do not name a call's tool. It is the next one to that address, or else the next that its check picked.
    fn tool_answer(&self, call: &Call<'_>, name: &str, url: Option<&str>) -> Option<Output> {
        let mut pairs = self.pairs.lock();
        let is_due = |(index, stored): &(usize, &EndpointCall)| {
            stored.result.is_some()
                && stored.model_calls_before == pairs.next_model_call()
                && !pairs.endpoint_calls.contains_key(index)
        };
        let due = self.turn.endpoint_calls.iter().enumerate().filter(is_due);
        let has_address = |(_, stored): &(usize, &EndpointCall)| {
            stored.http.as_ref().zip(url).is_some_and(|(http, url)| path_end(&http.url) == path_end(url))
        };
        let was_picked = |(_, stored): &(usize, &EndpointCall)| {
            let mut picked = stored.check.iter().flat_map(|&check| &self.turn.model_calls[check].picked);
            picked.any(|call| same_name(&call.tool, name))
        };
        let (index, stored) = due.clone().find(has_address).or_else(|| due.clone().find(was_picked))?;
        pairs.endpoint_calls.insert(index, call.event);
        Some(data::output(call.effect, call.event, stored.result.as_deref()?, None))
    }
}

pub fn path_end(url: &str) -> &str {
    let path = url.split('?').next().unwrap_or_default();
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}
