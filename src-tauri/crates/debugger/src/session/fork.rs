//! Plays a run again up to an event, with its recorded answers, and goes on from there with a change.

use super::play::{Plan, PlannedTurn, Replayed};
use super::{Session, Setup};
use crate::Change;
use crate::change::answered_at;
use crate::rewind::{event_of, turn_index};
use indexmap::IndexMap;
use mode_engine::{Answerer, Event, EventId, TurnRecord};
use mode_syntax::{Fault, fault};
use mode_workspace::replay::{Fork, Policy};
use mode_workspace::{Run, RunKind, Source, StageOptions, Workspace};

/// Today's text, unless the run came from a workspace with other modes.
pub(crate) fn workspace_for(today: &Workspace, run: &Run, index: usize) -> (Workspace, bool) {
    let (project, mode) = (today.project(), &run.turns[index].input.mode);
    match project.mode(mode).is_some() || project.router(mode).is_some() {
        true => (today.clone(), true),
        false => (today.with_project(Source::project(&run.sources[index])), false),
    }
}

fn planned(setup: &Setup, run: &Run, index: usize, last: usize, goes_live: bool) -> Result<PlannedTurn, Fault> {
    let is_last = index == last;
    let (turn, (workspace, is_today)) = (&run.turns[index], workspace_for(&setup.workspace, run, index));
    let mut options = if goes_live && is_last { setup.options.clone() } else { setup.options.offline() };
    options.host_base = options.host_base.or(workspace.settings().host_base.clone()).filter(|_| is_today);
    let mut options = options.pinned_to(turn)?;
    // What is only repeated arrives at once.
    options.pace = options.pace.filter(|_| is_last);
    if options.provider.is_some() {
        options.recorded_model = None;
    }
    Ok(PlannedTurn { input: turn.input.clone(), workspace, options })
}

fn fork_at(run: &Run, at: &Event, change: &Change) -> Result<Fork, Fault> {
    let index = turn_index(run, at.id);
    let nothing_to_change = || fault!("no-answer", "这个事件没有可修改的回答", "This event has no answer to change");
    Ok(match change {
        Change::Rerun => {
            // Nothing in a rebuilt turn can be replayed, so it runs again from its start.
            let start = run.turns[index].events.first().filter(|_| run.is_rebuilt(index));
            Fork { point: start.unwrap_or(at).id, ..Fork::default() }
        }
        Change::Parameter { name, value } => {
            // An effect's placeholders are filled before it begins.
            let from = at.id - u32::from(at.effect().is_some());
            let edits = IndexMap::from([(name.trim().trim_start_matches('@').into(), value.clone())]);
            Fork { point: at.id, edits: Some((from, edits)), ..Fork::default() }
        }
        Change::Answer(_) | Change::Fault { .. } => {
            let event = answered_at(run, at).ok_or_else(nothing_to_change)?;
            let (key, effect, _) = event.effect().ok_or_else(nothing_to_change)?;
            let answer = change.output(effect, event.output())?.map(|output| (key.clone(), output));
            Fork { point: event.id, answer, ..Fork::default() }
        }
    })
}

impl Session {
    /// Goes on from an event with a change, as a new run. With `is_live` it may call what is live from there on.
    ///
    /// A turn that is still playing is changed in place, unless that would lose the answer to a live call.
    pub async fn fork(&self, setup: Setup, id: EventId, change: Change, is_live: bool) -> Result<(), Fault> {
        let plan = {
            let mut state = self.state.lock();
            let run = &state.current.run;
            let (fork, index) = (fork_at(run, event_of(run, id)?, &change)?, turn_index(run, id));
            let was_live =
                |event: &Event| event.effect().and_then(|found| found.2).is_some_and(|a| a.by == Answerer::Live);
            let is_in_place = state.current.is_playing
                && run.chat.turns < event_of(run, id)?.turn
                && !run.turns[index].events.iter().any(|event| event.id >= id && was_live(event));
            let base = match is_in_place {
                true => {
                    Run { turns: run.turns[..index].to_vec(), sources: run.sources[..index].to_vec(), ..run.clone() }
                }
                false => Run { kind: RunKind::Fork, forked_from: Some((run.id.clone(), id)), ..run.rewound(index) },
            };
            let is_live = is_live || (is_in_place && state.is_live);
            let turns = (base.turns.len()..=index).map(|at| planned(&setup, run, at, index, is_live));
            let turns: Vec<PlannedTurn> = turns.collect::<Result<_, _>>()?;
            // Broken settings must refuse the fork before the turn that it replaces is given up.
            turns.iter().try_for_each(|turn| turn.stage(None).map(drop))?;
            let policy = Policy::Fork(Box::new(Fork { goes_live: is_live, ..fork }));
            let replayed = Replayed { turns: run.turns[..=index].to_vec(), policy };
            state.discards_turn = is_in_place;
            Plan { base: Some(base), turns, replayed: Some(replayed), is_live }
        };
        let _playing = self.take_over().await;
        self.play(&setup, plan).await
    }

    /// Plays a recorded run on the source that it ran on, as a new chat. Nothing is called.
    pub async fn replay(&self, setup: Setup, run: Run) -> Result<(), Fault> {
        let base = Run { kind: RunKind::Fork, ..run.rewound(run.turns.len()) };
        let _playing = self.take_over().await;
        let planned = |(turn, sources): (&TurnRecord, &std::sync::Arc<[Source]>)| {
            let workspace = setup.workspace.with_project(Source::project(sources));
            let options = StageOptions { pace: setup.options.pace, ..StageOptions::default() }.pinned_to(turn)?;
            Ok(PlannedTurn { input: turn.input.clone(), workspace, options })
        };
        let turns = run.turns.iter().zip(&run.sources).skip(base.turns.len()).map(planned);
        let turns = turns.collect::<Result<_, Fault>>()?;
        let replayed = Replayed { turns: run.turns, policy: Policy::Strict };
        let plan = Plan { base: Some(base), turns, replayed: Some(replayed), is_live: false };
        self.play(&Setup { is_attended: false, ..setup }, plan).await
    }
}
