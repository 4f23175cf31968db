//! Ties each difference between a run under each profile to the named differences that cause it.
//!
//! The engine records a finding wherever the profiles part. A difference is explained by those at its own event or
//! pointing at its element, or else by those of what it was made from.

use super::{EventPair, PartPair};
use mode_engine::{Detail, Effect, Event, EventId, Origin, Purpose};
use mode_syntax::Difference;
use mode_workspace::Run;
use std::collections::{BTreeSet, HashMap};

type Differences = BTreeSet<Difference>;

/// The differences of one run's findings, gathered for lookups.
struct Causes<'r> {
    run: &'r Run,
    /// At an event or anywhere within it.
    within: HashMap<EventId, Differences>,
    /// By the turn, and the start of the element that they point at.
    pointing: HashMap<(u32, u32), Differences>,
}

fn own_differences(event: &Event) -> impl Iterator<Item = Difference> {
    event.findings.iter().filter_map(|finding| finding.difference)
}

impl<'r> Causes<'r> {
    fn of(run: &'r Run) -> Self {
        let mut causes = Self { run, within: HashMap::new(), pointing: HashMap::new() };
        for event in run.events().rev() {
            let found = causes.within.entry(event.id).or_default();
            found.extend(own_differences(event));
            if let Some((parent, found)) = event.parent.zip(Some(found.clone())) {
                causes.within.entry(parent).or_default().extend(found);
            }
            for (difference, loc) in
                event.findings.iter().filter_map(|finding| finding.difference.zip(finding.loc.as_ref()))
            {
                causes.pointing.entry((event.turn, loc.span.start)).or_default().insert(difference);
            }
        }
        causes
    }

    fn direct(&self, event: &Event) -> Differences {
        let pointing = event.loc.as_ref().and_then(|loc| self.pointing.get(&(event.turn, loc.span.start)));
        let mut found: Differences = own_differences(event).chain(pointing.into_iter().flatten().copied()).collect();
        if matches!(event.detail, Detail::Gate { .. }) {
            found.insert(Difference::Gate);
        }
        found
    }

    /// For a request: what happened in its step, and where its history was made.
    fn upstream(&self, event: &Event) -> Differences {
        let within = |id: Option<EventId>| id.and_then(|id| self.within.get(&id)).into_iter().flatten().copied();
        let mut found: Differences = within(Some(event.id)).collect();
        if let Some((_, Effect::Model(request), _)) =
            event.effect().filter(|_| event.model_request().is_some_and(|r| r.purpose == Purpose::Reply))
        {
            found.extend(within(event.parent));
            for piece in request.messages.iter().flat_map(|message| &message.text.0) {
                if let Origin::History { event: made, .. } = piece.origin {
                    found.extend(made.and_then(|id| self.run.event(id)).into_iter().flat_map(own_differences));
                }
            }
        }
        found
    }

    fn around(&self, event: &Event) -> Differences {
        let ancestors = std::iter::successors(event.parent.and_then(|id| self.run.event(id)), |outer| {
            self.run.event(outer.parent?)
        });
        ancestors
            .map(|outer| own_differences(outer).collect::<Differences>())
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }
}

pub(super) fn explain(pairs: &mut [EventPair], left: &Run, right: &Run) {
    let sides = [Causes::of(left), Causes::of(right)];
    // The explanation of each open pair that only one run has, which then covers all that is within it.
    let mut lone: Vec<Option<Differences>> = Vec::new();
    for pair in pairs {
        lone.truncate(pair.depth as usize);
        let events: Vec<_> = sides
            .iter()
            .zip([pair.left, pair.right])
            .filter_map(|(side, id)| Some((side, side.run.event(id?)?)))
            .collect();
        let gather = |find: fn(&Causes<'_>, &Event) -> Differences| {
            events.iter().flat_map(|(side, event)| find(side, event)).collect::<Differences>()
        };
        let is_lone = events.len() == 1;
        let mut found = lone.last().cloned().flatten().unwrap_or_default();
        if !pair.same && found.is_empty() {
            found = gather(|side, event| side.direct(event));
            if !is_lone {
                found.extend(gather(|side, event| side.upstream(event)));
            } else if let [(_, event)] = events[..] {
                found.extend(
                    sides
                        .iter()
                        .filter_map(|side| side.pointing.get(&(event.turn, event.loc.as_ref()?.span.start)))
                        .flatten(),
                );
            }
            if pair.parts.iter().any(differs_by_a_slash) {
                found.insert(Difference::Builtins);
            }
            if found.is_empty() {
                found = gather(|side, event| side.around(event));
            }
        }
        pair.causes = found.iter().copied().collect();
        lone.push(is_lone.then_some(found));
    }
}

/// `HOST_BASE` ends in a slash under the library. Servers do not mind, so the engine records no finding.
fn differs_by_a_slash(part: &PartPair) -> bool {
    let slashes = |url: &Option<String>| url.as_ref().map(|url| url.matches("//").count());
    part.name == "url" && slashes(&part.left) != slashes(&part.right)
}
