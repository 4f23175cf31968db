//! Lays a turn's events over a map. They are matched by name, so the path survives edits to the file.

use mode_analysis::{MapKind, MapNode, ModeMap};
use mode_engine::{Detail, Effect, Event, EventId, Output, ParamState, TurnRecord};
use mode_syntax::{Msg, same_name};
use serde::Serialize;
use std::collections::HashMap;
use ts_rs::TS;

#[derive(Clone, Copy, Serialize, TS)]
#[ts(rename = "MapVisit")]
pub struct Visit {
    state: State,
    /// The first event at this node.
    event: EventId,
}

/// When a node is visited more than once, the later of these stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "MapVisitState")]
enum State {
    Done,
    /// A gate that asked the user, a value that it lacked, or a `complete` that did not fire.
    Held,
    Running,
    Failed,
}

/// The mode that a turn ran, once its router has chosen.
pub fn mode_of(turn: &TurnRecord) -> String {
    let routed = turn.events.iter().find_map(|event| match &event.detail {
        Detail::Route { chosen, .. } => chosen.clone(),
        _ => None,
    });
    routed.unwrap_or_else(|| turn.input.mode.clone())
}

/// Empty if the turn did not go through this mode or router.
pub fn visits(map: &ModeMap, name: &str, turn: &TurnRecord) -> HashMap<u32, Visit> {
    let mut visits = HashMap::<u32, Visit>::new();
    let is_router = map.flow.iter().any(|node| node.kind == MapKind::Router);
    if if is_router { !same_name(name, &turn.input.mode) } else { name != mode_of(turn) } {
        return visits;
    }
    // For each event, its node, or else that of the nearest event around it.
    let mut places = HashMap::<EventId, &MapNode>::new();
    for event in &turn.events {
        let around = event.parent.and_then(|parent| places.get(&parent).copied());
        let node = node_of(map, around, event);
        places.extend(node.or(around).map(|place| (event.id, place)));
        for (node, state) in node.into_iter().flat_map(|node| marks(node, event)) {
            let visit = visits.entry(node.id).or_insert(Visit { state, event: event.id });
            visit.state = visit.state.max(state);
        }
    }
    visits
}

/// A step that ran is called hidden only if it was so in that turn.
pub fn badge_steps(map: &mut ModeMap, visits: &HashMap<u32, Visit>, turn: &TurnRecord) {
    for node in &mut map.flow {
        let event = visits.get(&node.id).and_then(|visit| turn.event(visit.event));
        if let Some(Detail::Step { hidden }) = event.map(|event| &event.detail) {
            node.badge = if *hidden { MapNode::hidden_badge() } else { Msg::default() };
        }
    }
}

fn node_of<'m>(map: &'m ModeMap, around: Option<&'m MapNode>, event: &Event) -> Option<&'m MapNode> {
    use MapKind::*;
    let inside = around.map_or(&[][..], |node| &node.children);
    let first = |nodes: &'m [MapNode], kind| nodes.iter().find(|node| node.kind == kind);
    let kinds: &[MapKind] = match &event.detail {
        Detail::Turn { .. } => return map.flow.first(),
        Detail::Route { .. } => return first(&map.flow, Router),
        Detail::Complete(_) => return first(&map.flow, Complete),
        Detail::Gate { .. } => return first(inside, Gate),
        Detail::Effect { effect: Effect::Model(_), .. } => return first(inside, Model),
        Detail::Step { .. } => return find(&map.flow, &[Step], &event.name),
        Detail::Prompt { .. } | Detail::ToolCheck { .. } => &[Prompt, ToolCheck],
        Detail::Tool { .. } | Detail::Effect { effect: Effect::Http(_) | Effect::Command(_), .. } => &[Api, Tool],
        Detail::Effect { effect: Effect::Sql(_), .. } => &[Sql],
        Detail::Effect { effect: Effect::Action(_), .. } => &[Action],
        _ => return None,
    };
    // An action may call whatever the mode declares, and a model any tool.
    let near = around.map_or(&[][..], std::slice::from_ref);
    find(near, kinds, &event.name).or_else(|| find(&map.spare, kinds, &event.name))
}

/// The shallowest node of that kind and name.
fn find<'m>(nodes: &'m [MapNode], kinds: &[MapKind], name: &str) -> Option<&'m MapNode> {
    let own = nodes.iter().find(|node| kinds.contains(&node.kind) && same_name(&node.name, name));
    own.or_else(|| nodes.iter().find_map(|node| find(&node.children, kinds, name)))
}

/// An event's own node, and those children of it that have no events of their own.
fn marks<'m>(node: &'m MapNode, event: &Event) -> Vec<(&'m MapNode, State)> {
    let state = match &event.detail {
        Detail::Turn { .. } => State::Done,
        _ if event.failure.is_some() || matches!(event.output(), Some(Output::Failed(_))) => State::Failed,
        _ if event.elapsed_ms.is_none() => State::Running,
        Detail::Gate { question: Some(_), .. } => State::Held,
        Detail::Complete(completion) if completion.html.is_none() => State::Held,
        _ => State::Done,
    };
    let child = |kind, name: &str| find(&node.children, &[kind], name);
    let mut marks = vec![(node, state)];
    match &event.detail {
        Detail::Route { chosen: Some(mode), .. } => {
            marks.extend(child(MapKind::Mode, mode).map(|mode| (mode, State::Done)))
        }
        Detail::Tool { .. } => {
            marks.extend(node.children.iter().filter(|it| it.kind == MapKind::Mode).map(|mode| (mode, state)))
        }
        Detail::Gate { verdicts, .. } => marks.extend(verdicts.iter().filter_map(|verdict| {
            let is_met = matches!(verdict.state, ParamState::Valid | ParamState::Unchecked);
            Some((child(MapKind::Param, &verdict.name)?, if is_met { State::Done } else { State::Held }))
        })),
        _ => {}
    }
    marks
}
