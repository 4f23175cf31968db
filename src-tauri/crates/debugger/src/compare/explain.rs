//! Ties each difference between a run under each profile to the rows of the profile table that cause it.
//!
//! The engine records a finding wherever the profiles part. A difference is explained by those at its own event or
//! pointing at its element, or else by those of what it was made from.

use super::{EventPair, PartPair};
use mode_engine::{Detail, Effect, Event, EventId, Origin, Purpose};
use mode_workspace::Run;
use std::collections::{BTreeSet, HashMap};

type Rows = BTreeSet<u8>;

/// The rows of one run's findings, gathered for lookups.
struct Causes<'r> {
    run: &'r Run,
    /// At an event or anywhere within it.
    within: HashMap<EventId, Rows>,
    /// By the turn, and the start of the element that they point at.
    pointing: HashMap<(u32, u32), Rows>,
}

fn own_rows(event: &Event) -> impl Iterator<Item = u8> {
    event.findings.iter().filter_map(|finding| finding.row)
}

impl<'r> Causes<'r> {
    fn of(run: &'r Run) -> Self {
        let mut causes = Self { run, within: HashMap::new(), pointing: HashMap::new() };
        for event in run.events().rev() {
            let rows = causes.within.entry(event.id).or_default();
            rows.extend(own_rows(event));
            if let Some((parent, rows)) = event.parent.zip(Some(rows.clone())) {
                causes.within.entry(parent).or_default().extend(rows);
            }
            for (row, loc) in event.findings.iter().filter_map(|finding| finding.row.zip(finding.loc.as_ref())) {
                causes.pointing.entry((event.turn, loc.span.start)).or_default().insert(row);
            }
        }
        causes
    }

    fn direct(&self, event: &Event) -> Rows {
        let pointing = event.loc.as_ref().and_then(|loc| self.pointing.get(&(event.turn, loc.span.start)));
        let mut rows: Rows = own_rows(event).chain(pointing.into_iter().flatten().copied()).collect();
        if matches!(event.detail, Detail::Gate { .. }) {
            rows.insert(4);
        }
        rows
    }

    /// For a request: what happened in its step, and where its history was made.
    fn upstream(&self, event: &Event) -> Rows {
        let within = |id: Option<EventId>| id.and_then(|id| self.within.get(&id)).into_iter().flatten().copied();
        let mut rows: Rows = within(Some(event.id)).collect();
        if let Some((_, Effect::Model(request), _)) =
            event.effect().filter(|_| event.model_request().is_some_and(|r| r.purpose == Purpose::Reply))
        {
            rows.extend(within(event.parent));
            for piece in request.messages.iter().flat_map(|message| &message.text.0) {
                if let Origin::History { event: made, .. } = piece.origin {
                    rows.extend(made.and_then(|id| self.run.event(id)).into_iter().flat_map(own_rows));
                }
            }
        }
        rows
    }

    fn around(&self, event: &Event) -> Rows {
        let ancestors = std::iter::successors(event.parent.and_then(|id| self.run.event(id)), |outer| {
            self.run.event(outer.parent?)
        });
        ancestors.map(|outer| own_rows(outer).collect::<Rows>()).find(|rows| !rows.is_empty()).unwrap_or_default()
    }
}

pub(super) fn explain(pairs: &mut [EventPair], left: &Run, right: &Run) {
    let sides = [Causes::of(left), Causes::of(right)];
    // The explanation of each open pair that only one run has, which then covers all that is within it.
    let mut lone: Vec<Option<Rows>> = Vec::new();
    for pair in pairs {
        lone.truncate(pair.depth as usize);
        let events: Vec<_> = sides
            .iter()
            .zip([pair.left, pair.right])
            .filter_map(|(side, id)| Some((side, side.run.event(id?)?)))
            .collect();
        let gather = |find: fn(&Causes<'_>, &Event) -> Rows| {
            events.iter().flat_map(|(side, event)| find(side, event)).collect::<Rows>()
        };
        let is_lone = events.len() == 1;
        let mut rows = lone.last().cloned().flatten().unwrap_or_default();
        if !pair.same && rows.is_empty() {
            rows = gather(|side, event| side.direct(event));
            if !is_lone {
                rows.extend(gather(|side, event| side.upstream(event)));
            } else if let [(_, event)] = events[..] {
                rows.extend(
                    sides
                        .iter()
                        .filter_map(|side| side.pointing.get(&(event.turn, event.loc.as_ref()?.span.start)))
                        .flatten(),
                );
            }
            if pair.parts.iter().any(differs_by_a_slash) {
                rows.insert(10);
            }
            if rows.is_empty() {
                rows = gather(|side, event| side.around(event));
            }
        }
        pair.rows = rows.iter().copied().collect();
        lone.push(is_lone.then_some(rows));
    }
}

/// `HOST_BASE` ends in a slash under the library. Servers do not mind, so the engine records no finding.
fn differs_by_a_slash(part: &PartPair) -> bool {
    let slashes = |url: &Option<String>| url.as_ref().map(|url| url.matches("//").count());
    part.name == "url" && slashes(&part.left) != slashes(&part.right)
}
