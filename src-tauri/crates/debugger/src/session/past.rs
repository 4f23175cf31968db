//! The run that a fork comes from, and how far the fork has got through it.

use crate::rewind::{Cues, cues_of};
use indexmap::IndexMap;
use mode_engine::{EffectKey, Event, EventId, Output, TurnRecord};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) struct Past {
    /// Up to and with the turn of the fork.
    pub turns: Vec<TurnRecord>,
    /// The first event that is not replayed.
    point: EventId,
    /// What the user put in place of that event's answer.
    pub answer: Option<(EffectKey, Output)>,
    /// Parameters that the user changed, from the beginning of this event on.
    pub edits: Option<(EventId, IndexMap<String, String>)>,
    /// Recorded replies stream at this pace; otherwise they arrive at once.
    pub pace: Option<u32>,
    /// The effects before the point that have not come up yet, and all those from it on.
    earlier: Mutex<HashSet<EffectKey>>,
    later: HashSet<EffectKey>,
    is_over: AtomicBool,
    has_diverged: AtomicBool,
}

impl Past {
    pub fn new(turns: Vec<TurnRecord>, point: EventId) -> Self {
        let keys = |is_earlier: bool| {
            let events = turns.last().into_iter().flat_map(|turn| &turn.events);
            let effects = events.filter(|event| (event.id < point) == is_earlier).filter_map(Event::effect);
            effects.map(|(key, ..)| key.clone()).collect()
        };
        let (earlier, later) = (Mutex::new(keys(true)), keys(false));
        let (is_over, has_diverged) = Default::default();
        Self { turns, point, answer: None, edits: None, pace: None, earlier, later, is_over, has_diverged }
    }

    pub fn cues(&self, number: u32) -> Cues {
        let turn = self.turns.iter().find(|turn| turn.events.first().is_some_and(|first| first.turn == number));
        let Some(turn) = turn else { return Cues::new() };
        cues_of(turn, |event, cue| {
            cue.is_fork_point = event.id == self.point;
            cue.stops &= turn.event(self.point).is_none();
            if event.id > self.point {
                cue.edits.clear();
            }
            if let Some((_, edits)) = self.edits.as_ref().filter(|(at, _)| *at == event.id) {
                cue.edits.extend(edits.clone());
            }
        })
    }

    /// Whether an effect comes before the fork point. An edit to the file may have removed the point's own event.
    pub fn is_before_point(&self, key: &EffectKey) -> bool {
        let last_turn = self.turns.last().and_then(|turn| turn.events.first()).map_or(0, |first| first.turn);
        let mut earlier = self.earlier.lock();
        if key.turn == last_turn && !earlier.remove(key) && (earlier.is_empty() || self.later.contains(key)) {
            self.end();
        }
        !self.is_over()
    }

    pub fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    /// Once a request has changed, the same query may read other rows from the chat's tables.
    pub fn diverge(&self) {
        self.has_diverged.store(true, Ordering::Relaxed);
    }

    pub fn has_diverged(&self) -> bool {
        self.has_diverged.load(Ordering::Relaxed)
    }
}
