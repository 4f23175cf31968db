//! Pairs the events of two runs, level by level, so that an event is only ever matched within its own step.

use super::aligned;
use mode_engine::{Event, EventId};
use mode_workspace::Run;
use std::collections::HashMap;

pub(super) type Aligned<'r> = (Option<&'r Event>, Option<&'r Event>, u32);
type Children<'r> = HashMap<Option<EventId>, Vec<&'r Event>>;

/// In the order of the traces, each with its depth.
pub(super) fn align<'r>(left: &'r Run, right: &'r Run) -> Vec<Aligned<'r>> {
    let [left, right] = [left, right].map(|run| {
        let mut children = Children::new();
        run.events().for_each(|event| children.entry(event.parent).or_default().push(event));
        children
    });
    let below = |children: &Children<'r>, parent: Option<Option<EventId>>| {
        parent.and_then(|id| children.get(&id)).cloned().unwrap_or_default()
    };
    let level = |ours, theirs, depth| {
        let (ours, theirs) = (below(&left, ours), below(&right, theirs));
        let pairs = aligned(
            &ours.iter().map(|e| identity(e)).collect::<Vec<_>>(),
            &theirs.iter().map(|e| identity(e)).collect::<Vec<_>>(),
        );
        pairs.into_iter().rev().map(move |(a, b)| (a.map(|index| ours[index]), b.map(|index| theirs[index]), depth))
    };
    let (mut pending, mut pairs): (Vec<_>, _) = (level(Some(None), Some(None), 0).collect(), Vec::new());
    while let Some(pair @ (ours, theirs, depth)) = pending.pop() {
        pairs.push(pair);
        pending.extend(level(
            ours.map(|event: &Event| Some(event.id)),
            theirs.map(|event: &Event| Some(event.id)),
            depth + 1,
        ));
    }
    pairs
}

/// What makes two events the same one. Turns are the same by their number, whatever mode they ran.
fn identity(event: &Event) -> String {
    match (event.parent, event.effect()) {
        (None, _) => event.turn.to_string(),
        (_, Some((key, ..))) => key.name.to_lowercase(),
        _ => format!("{:?} {}", std::mem::discriminant(&event.detail), event.name.to_lowercase()),
    }
}
