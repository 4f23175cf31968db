//! The requests and answers of some turns, and the search for the one that fits a call.

use super::Request;
use indexmap::IndexMap;
use mode_engine::secrets::by_name;
use mode_engine::{Answer, Answerer, Call, Effect, EffectKey, Event, TurnRecord};
use mode_syntax::Msg;

/// A request of the recording that got an answer.
#[derive(Clone, Copy)]
pub(super) struct Earlier<'r> {
    pub event: &'r Event,
    pub key: &'r EffectKey,
    pub effect: &'r Effect,
    pub answer: &'r Answer,
}

impl<'r> Earlier<'r> {
    fn at(event: &'r Event) -> Option<Self> {
        let (key, effect, answer) = event.effect()?;
        Some(Self { event, key, effect, answer: answer? })
    }

    /// Whether the workspace gave the answer, and so can give it again as it is today.
    pub fn was_local(&self) -> bool {
        matches!(self.answer.by, Answerer::StandIn | Answerer::SampleData | Answerer::Nobody)
    }
}

pub(super) enum Found<'r> {
    Same(Earlier<'r>),
    /// The request was made differently, and the message says how.
    Changed(Earlier<'r>, Msg),
    Absent,
}

pub(super) struct Recording<'r> {
    turns: &'r [TurnRecord],
}

impl<'r> Recording<'r> {
    pub fn of(turns: &'r [TurnRecord]) -> Self {
        Self { turns }
    }

    /// By its number in the chat.
    pub fn turn(&self, number: u32) -> Option<&'r TurnRecord> {
        let number_of = |turn: &TurnRecord| turn.events.first().map(|first| first.turn);
        let first = number_of(self.turns.first()?)?;
        self.turns.get(number.checked_sub(first)? as usize).filter(|turn| number_of(turn) == Some(number))
    }

    fn answered_in(&self, number: u32) -> impl Iterator<Item = Earlier<'r>> + use<'r> {
        self.turn(number).into_iter().flat_map(|turn| &turn.events).filter_map(Earlier::at)
    }

    pub fn keys_of(&self, number: u32) -> impl Iterator<Item = &'r EffectKey> + use<'r> {
        self.answered_in(number).map(|earlier| earlier.key)
    }

    /// The events directly within one.
    pub fn children(&self, event: &'r Event) -> impl Iterator<Item = &'r Event> + use<'r> {
        let turn = self.turn(event.turn);
        let later = (event.id + 1..).map_while(move |id| turn?.event(id));
        let within = later.take_while(|inner| inner.parent.is_some_and(|parent| parent >= event.id));
        within.filter(|inner| inner.parent == Some(event.id))
    }

    /// The request that was made in the same place of the chat.
    pub fn find(&self, call: &Call<'_>) -> Found<'r> {
        match self.answered_in(call.key.turn).find(|earlier| earlier.key == call.key) {
            Some(earlier) => compare(earlier, &Request::of(call)),
            None => Found::Absent,
        }
    }

    /// A request of the same step and name, after the same message, wherever in the turn it was made. One that has
    /// changed is found only if it has the same arguments. A query has none: its text and values are its question.
    pub fn find_alike(&self, call: &Call<'_>) -> Found<'r> {
        let message = by_name(&call.secrets.mask(call.message));
        if self.turn(call.key.turn).is_none_or(|turn| by_name(&turn.input.message) != message) {
            return Found::Absent;
        }
        let effect = call.secrets.masked(call.effect);
        let request = Request::recorded(&effect);
        let mut best = Found::Absent;
        for earlier in self.answered_in(call.key.turn) {
            let is_namesake = earlier.key.step == call.key.step && earlier.key.name == call.key.name;
            if !is_namesake || earlier.answer.by == Answerer::Nobody || arguments(earlier.effect) != arguments(&effect)
            {
                continue;
            }
            // Of several, the one that is as far into the turn as this call, or else the last before it.
            let is_in_time = earlier.key.occurrence <= call.key.occurrence;
            let found = compare(earlier, &request);
            let is_better = match (&found, &best) {
                (Found::Changed(..), _) if matches!(effect, Effect::Sql(_)) => false,
                (_, Found::Absent) | (Found::Same(_), Found::Changed(..)) => true,
                (Found::Changed(..), Found::Same(_)) => false,
                _ => is_in_time,
            };
            if is_better {
                best = found;
            }
        }
        best
    }
}

fn compare<'r>(earlier: Earlier<'r>, now: &Request) -> Found<'r> {
    match Request::recorded(earlier.effect).difference(now) {
        None => Found::Same(earlier),
        Some(how) => Found::Changed(earlier, how),
    }
}

/// What tells one call of an endpoint, a command or an action from another.
fn arguments(effect: &Effect) -> IndexMap<&str, String> {
    let given = match effect {
        Effect::Http(request) => &request.args,
        Effect::Command(request) => &request.args,
        Effect::Action(request) => &request.params,
        Effect::Model(_) | Effect::Sql(_) => return IndexMap::new(),
    };
    given.iter().map(|(name, value)| (name.as_str(), by_name(value))).collect()
}
