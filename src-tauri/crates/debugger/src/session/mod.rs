//! The chat that the user is working on: it plays turns, pauses them, asks for what is missing, and forks.

mod fork;
mod play;
mod question;
mod watcher;
mod world;

pub(crate) use fork::workspace_for;
pub use question::{Question, QuestionKind, Reply};
pub use watcher::{Pause, PauseReason, Stepping};

use crate::Breakpoints;
use indexmap::IndexMap;
use mode_engine::secrets::Secrets;
use mode_engine::{EventId, TurnInput};
use mode_syntax::{Fault, Loc, Msg, Project, fault};
use mode_workspace::{Run, StageOptions, Store, Workspace};
use parking_lot::Mutex;
use play::{Plan, PlannedTurn};
use question::Resolution;
use serde::Serialize;
use std::collections::HashSet;
use std::sync::Arc;
use tokio::sync::{oneshot, watch};
use ts_rs::TS;

/// What a turn is played with.
#[derive(Clone)]
pub struct Setup {
    pub workspace: Workspace,
    pub store: Arc<Store>,
    pub options: StageOptions,
    /// Someone is there: breakpoints are heeded, and what is missing is asked for.
    pub is_attended: bool,
    pub starts_paused: bool,
}

/// What has arrived of the reply being streamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(rename = "ReplyStream")]
pub struct Stream {
    pub event: EventId,
    pub text: String,
    pub reasoning: String,
    /// Why nothing has arrived yet, if the call had to wait.
    pub wait: Option<Msg>,
}

#[derive(Default)]
pub struct Current {
    /// A turn that is playing is already its last, with the events so far. `chat` is then as that turn found it.
    pub run: Run,
    pub is_playing: bool,
    pub stream: Option<Stream>,
    pub pause: Option<Pause>,
    pub question: Option<Question>,
    /// Goes up when events are replaced, not only added to.
    pub epoch: u32,
    /// The events that began or changed in this epoch, in order.
    pub touched: Vec<EventId>,
}

impl Current {
    /// The run without the turn that is playing.
    pub fn finished_turns(&self) -> Run {
        let mut run = self.run.clone();
        if self.is_playing && run.turns.len() > run.chat.turns as usize {
            run.turns.pop();
            run.sources.pop();
        }
        run
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Not sent again until `catch_up` is called, so a slow reader gets changes in batches.
    Changed,
    /// A stand-in or a parameter was written to the workspace.
    FilesChanged,
}

#[derive(Default)]
struct State {
    current: Current,
    is_noticed: bool,
    breakpoints: Breakpoints,
    /// The source being played, and where the breakpoints are in it.
    project: Project,
    stops: Vec<Loc>,
    /// Pause at the next event that is no deeper than this.
    stop_depth: Option<u32>,
    resume: Option<oneshot::Sender<()>>,
    resolve: Option<oneshot::Sender<Resolution>>,
    /// The turn being stopped is about to be played again in its place.
    discards_turn: bool,
    /// The turn being played may call what is live.
    is_live: bool,
    /// Parameters given in answer to a question.
    supplied: IndexMap<String, String>,
    /// The credentials met since the workspace was opened, for the masks of a stored run that is forked or goes on.
    secrets: Secrets,
    /// Parameters and actions that the user has chosen to do without.
    waived: HashSet<(QuestionKind, String)>,
    /// The user has chosen to do without whatever data is missing.
    skips_data: bool,
}

pub struct Session {
    state: Mutex<State>,
    /// Held while turns play.
    playing: tokio::sync::Mutex<()>,
    stopping: watch::Sender<bool>,
    notify: Box<dyn Fn(Notice) + Send + Sync>,
}

impl Session {
    pub fn new(notify: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let (state, playing) = Default::default();
        Self { state, playing, stopping: watch::Sender::new(false), notify: Box::new(notify) }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Current) -> T) -> T {
        read(&self.state.lock().current)
    }

    /// As `read`, for the one reader who gets `Notice::Changed`.
    pub fn catch_up<T>(&self, read: impl FnOnce(&Current) -> T) -> T {
        let mut state = self.state.lock();
        state.is_noticed = false;
        read(&state.current)
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        let was_noticed = std::mem::replace(&mut state.is_noticed, true);
        drop(state);
        if !was_noticed {
            (self.notify)(Notice::Changed);
        }
        result
    }

    /// The parameters that the user gave when a turn asked for them. The next message is sent with them too.
    pub fn supplied_parameters(&self) -> IndexMap<String, String> {
        self.state.lock().supplied.clone()
    }

    /// They apply at once, also to a turn that is playing.
    pub fn set_breakpoints(&self, breakpoints: Breakpoints) {
        let mut state = self.state.lock();
        state.stops = breakpoints.stops(&state.project);
        state.breakpoints = breakpoints;
    }

    /// Makes a run the current one. `Run::default()` stands for a chat that has not begun.
    pub async fn open(&self, run: Run) {
        let _playing = self.take_over().await;
        self.update(|state| {
            let secrets = &state.secrets;
            state.supplied.retain(|_, value| secrets.mask(value) != *value);
            state.replace_run(run);
        });
    }

    /// Plays the next turn of the current run, and saves it.
    pub async fn send(&self, setup: Setup, input: TurnInput) -> Result<(), Fault> {
        let busy = |_| fault!("busy", "上一轮还没有结束", "The last turn has not ended yet");
        let _playing = self.playing.try_lock().map_err(busy)?;
        let base =
            self.read(|current| current.run.id.is_empty()).then(|| Run::new(&setup.workspace, None)).transpose()?;
        let turn = PlannedTurn { input, workspace: setup.workspace.clone(), options: setup.options.clone() };
        self.play(&setup, Plan { base, turns: vec![turn], replayed: None, is_live: true }).await
    }

    /// Goes on from a pause. While the turn runs, `Stepping::Into` pauses it at the next event.
    pub fn resume(&self, stepping: Stepping) {
        self.update(|state| {
            let depth = state.current.pause.take().map_or(u32::MAX, |pause| pause.depth);
            state.stop_depth = stepping.stop_depth(depth);
            state.resume.take().map(|resume| resume.send(()))
        });
    }

    /// Ends the turn at once, even in mid-stream. What had happened is kept.
    pub fn stop(&self) {
        self.stopping.send_replace(true);
    }

    async fn take_over(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.stop();
        self.playing.lock().await
    }
}

impl State {
    fn replace_run(&mut self, run: Run) {
        self.current = Current { run, epoch: self.current.epoch + 1, ..Current::default() };
    }
}
