//! Where a fork leaves its run, and how far it has got.

use indexmap::IndexMap;
use mode_engine::{EffectKey, Event, EventId, Output, TurnRecord};
use std::collections::HashSet;

#[derive(Default)]
pub struct Fork {
    /// The first event that is not repeated. It is in the last of the turns.
    pub point: EventId,
    /// What the user put in place of that event's answer.
    pub answer: Option<(EffectKey, Output)>,
    /// Parameters that the user changed, from the beginning of this event on.
    pub edits: Option<(EventId, IndexMap<String, String>)>,
    /// After the point, what was live is called again, even where the request is the same.
    pub goes_live: bool,
}

#[derive(Default)]
pub(super) struct ForkProgress {
    last_turn: u32,
    /// That turn's effects before the point that have not come up yet.
    earlier: HashSet<EffectKey>,
    /// Its effects from the point on.
    later: HashSet<EffectKey>,
    /// Those that have come up.
    met: HashSet<EffectKey>,
    pub is_past_point: bool,
    pub point_reached: Option<EventId>,
    /// Once a request has changed, the same query may read other rows from the chat's tables.
    pub has_diverged: bool,
}

impl ForkProgress {
    pub fn before(point: EventId, turns: &[TurnRecord]) -> Self {
        let events = turns.last().map_or(&[][..], |turn| &turn.events);
        let (earlier, later) = events.split_at(events.partition_point(|event| event.id < point));
        let keys = |events: &[Event]| events.iter().filter_map(Event::effect).map(|(key, ..)| key.clone()).collect();
        let last_turn = events.first().map_or(0, |first| first.turn);
        Self { last_turn, earlier: keys(earlier), later: keys(later), ..Self::default() }
    }

    /// Takes note of an effect. An edit to the file may have removed the point's own event, so this may pass it too.
    pub fn meet(&mut self, key: &EffectKey) {
        if key.turn == self.last_turn && self.met.insert(key.clone()) && !self.earlier.remove(key) {
            self.is_past_point |= self.earlier.is_empty() || self.later.contains(key);
        }
    }
}
