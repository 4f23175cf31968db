//! Plays one or several turns into the session's run, and saves it.

use super::watcher::Watcher;
use super::world::Attended;
use super::{Session, Setup};
use jiff::ZonedDateTime;
use mode_engine::{Outcome, TurnInput, TurnRecord, World};
use mode_syntax::Fault;
use mode_workspace::replay::{Policy, Replay};
use mode_workspace::{Run, Source, Stage, StageOptions, Workspace};
use mode_world::database::Writes;
use uuid::Uuid;

pub(super) struct Plan {
    /// Takes the place of the current run first.
    pub base: Option<Run>,
    pub turns: Vec<PlannedTurn>,
    pub replayed: Option<Replayed>,
    pub is_live: bool,
}

/// The recorded turns that a plan goes through again.
pub(super) struct Replayed {
    pub turns: Vec<TurnRecord>,
    pub policy: Policy,
}

pub(super) struct PlannedTurn {
    pub input: TurnInput,
    pub workspace: Workspace,
    pub options: StageOptions,
}

/// Leaves the session at rest however the playing ends, a panic included.
struct Playing<'s>(&'s Session);

impl Drop for Playing<'_> {
    fn drop(&mut self) {
        self.0.update(|state| {
            (state.resume, state.resolve) = (None, None);
            let current = &mut state.current;
            (current.stream, current.pause, current.question) = (None, None, None);
            current.is_playing = false;
        });
    }
}

impl Session {
    pub(super) async fn play(&self, setup: &Setup, plan: Plan) -> Result<(), Fault> {
        self.stopping.send_replace(false);
        let Plan { mut base, turns, replayed, is_live } = plan;
        let (recorded, policy) = replayed.map(|replayed| (replayed.turns, replayed.policy)).unzip();
        let replay = recorded.as_deref().zip(policy).map(|(turns, policy)| Replay::new(turns, policy));
        let _playing = Playing(self);
        for mut turn in turns {
            turn.options.secrets.extend(&self.state.lock().secrets);
            let database = self.read(|current| base.as_ref().unwrap_or(&current.run).database.clone());
            let stage = turn.stage(database)?;
            let input = stage.complete_input(turn.input)?;
            let scratch = self.begin_turn(base.take(), setup, &stage, stage.shown_input(input.clone())?, is_live);
            self.play_turn(scratch, setup, &stage, input, replay.as_ref()).await?;
            if *self.stopping.borrow() || replay.as_ref().is_some_and(Replay::has_mismatch) {
                break;
            }
        }
        let state = self.state.lock();
        if state.discards_turn { Ok(()) } else { setup.store.save_run(&state.current.run) }
    }

    /// Shows the turn as begun. Gives a run with only the chat and its database, for the engine to work on.
    fn begin_turn(&self, base: Option<Run>, setup: &Setup, stage: &Stage, input: TurnInput, is_live: bool) -> Run {
        let (now, uuid) = (stage.now().to_string(), stage.uuid().to_string());
        let deployment = stage.secrets().masked(stage.deployment());
        self.update(|state| {
            if let Some(base) = base {
                state.replace_run(base);
            }
            state.project = stage.workspace().project().clone();
            state.stops = state.breakpoints.stops(&state.project);
            state.stop_depth = setup.starts_paused.then_some(u32::MAX);
            (state.discards_turn, state.is_live, state.current.is_playing) = (false, is_live, true);
            let run = &mut state.current.run;
            run.sources.push(Source::used(&stage.workspace().sources(), &state.project, &input.mode, &run.chat.mode));
            run.turns.push(TurnRecord {
                input,
                deployment,
                now,
                uuid,
                outcome: Outcome::default(),
                events: Vec::new(),
            });
            Run {
                chat: run.chat.clone(),
                database: run.database.clone(),
                secrets: run.secrets.clone(),
                ..Run::default()
            }
        })
    }

    async fn play_turn(
        &self,
        mut scratch: Run,
        setup: &Setup,
        stage: &Stage,
        mut input: TurnInput,
        replay: Option<&Replay<'_>>,
    ) -> Result<(), Fault> {
        for (name, value) in self.supplied_parameters() {
            input.params.entry(name).or_insert(value);
        }
        let world = Attended::new(self, setup, stage, replay);
        let mut watcher = Watcher::new(self, setup.is_attended, replay);
        let mut stopping = self.stopping.subscribe();
        let stop = async move { drop(stopping.wait_for(|&stops| stops).await) };
        let record = match replay {
            None => scratch.play(stage, &world, input, &mut watcher, stop).await?.clone(),
            Some(replay) => {
                let mut record =
                    scratch.play(stage, &world, input, &mut replay.sink(&mut watcher), stop).await?.clone();
                replay.conclude(&mut record);
                record
            }
        };

        self.update(|state| {
            let current = &mut state.current;
            current.stream = None;
            current.touched.extend(record.events.iter().map(|event| event.id));
            current.run.turns.pop();
            current.run.take_secrets(scratch.secrets);
            state.secrets.extend(&current.run.secrets);
            current.run.turns.push(record);
            current.run.sources.pop();
            current.run.sources.append(&mut scratch.sources);
            if !state.discards_turn {
                (current.run.chat, current.run.database) = (scratch.chat, scratch.database);
            }
        });
        Ok(())
    }
}

impl PlannedTurn {
    /// The clock and the UUID are fixed beforehand, so that a turn can be forked before it has ended.
    pub fn stage(&self, database: Option<Writes>) -> Result<Stage, Fault> {
        let mut options = self.options.clone();
        options.now.get_or_insert_with(ZonedDateTime::now);
        options.uuid.get_or_insert_with(Uuid::new_v4);
        Stage::new(&self.workspace, options, database)
    }
}
