use super::update::{ChatUpdate, Position};
use super::{PACE, session, setup};
use crate::{Studio, commands};
use mode_debugger::share::RunFile;
use mode_debugger::{Change, Reply, Stepping};
use mode_engine::{EventId, TurnInput};
use mode_syntax::Fault;
use mode_workspace::Run;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use ts_rs::TS;

/// Sent once, and again only after `chatUpdate` was called.
#[derive(Serialize, TS)]
pub struct ChatChanged;

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SendManner {
    Run,
    /// Pauses at the first step.
    Debug,
    /// Stand-ins only, at once, with no pause and no question.
    Offline,
}

/// What the message box offers for a mode.
#[derive(Default, Serialize, TS)]
pub struct ModeInputs {
    steps: Vec<String>,
    /// The names and descriptions of its `paramCheck`s.
    parameters: Vec<(String, String)>,
}

commands!(
    type Events = (ChatChanged);

    async fn chat_update(studio: &Arc<Studio>, known: Option<Position>) -> Result<ChatUpdate, Fault> {
        Ok(session(studio).catch_up(|current| ChatUpdate::of(current, known)))
    }

    async fn mode_inputs(studio: &Arc<Studio>, mode: String) -> Result<ModeInputs, Fault> {
        let workspace = studio.workspace()?;
        let inputs = workspace.project().mode(&mode).map(|mode| ModeInputs {
            steps: mode.steps().map(|step| step.name().into()).collect(),
            parameters: mode.param_checks().map(|check| (check.name().into(), check.label().into())).collect(),
        });
        Ok(inputs.unwrap_or_default())
    }

    /// Returns when the turn has ended.
    async fn send_message(studio: &Arc<Studio>, input: TurnInput, manner: SendManner) -> Result<(), Fault> {
        let setup = setup(studio, manner != SendManner::Offline, manner == SendManner::Debug)?;
        session(studio).send(setup, input).await
    }

    async fn resume_turn(studio: &Arc<Studio>, stepping: Stepping) -> Result<(), Fault> {
        session(studio).resume(stepping);
        Ok(())
    }

    async fn stop_turn(studio: &Arc<Studio>) -> Result<(), Fault> {
        session(studio).stop();
        Ok(())
    }

    async fn answer_question(studio: &Arc<Studio>, reply: Reply) -> Result<(), Fault> {
        session(studio).reply(setup(studio, true, false)?, reply).await
    }

    /// Whether missing data is left as a hole, instead of being asked for.
    async fn skip_missing_data(studio: &Arc<Studio>, skips: bool) -> Result<(), Fault> {
        session(studio).set_skips_data(skips);
        Ok(())
    }

    /// Goes on from an event with a change. Returns when the turn has ended.
    async fn fork_run(
        studio: &Arc<Studio>,
        event: EventId,
        change: Change,
        live: bool,
        pauses: bool,
    ) -> Result<(), Fault> {
        change.validate()?;
        session(studio).fork(setup(studio, true, pauses)?, event, change, live).await
    }

    async fn new_chat(studio: &Arc<Studio>) -> Result<(), Fault> {
        session(studio).open(Run::default()).await;
        Ok(())
    }

    /// A new chat whose parent is the current one.
    async fn new_child_chat(studio: &Arc<Studio>) -> Result<(), Fault> {
        let (session, mut child) = (session(studio), Run::new(&*studio.workspace()?, None)?);
        child.chat = child.chat.child_of(session.read(|current| current.run.chat.clone()));
        session.open(child).await;
        Ok(())
    }

    async fn open_run(studio: &Arc<Studio>, id: String) -> Result<(), Fault> {
        let session = session(studio);
        if session.read(|current| current.run.id != id) {
            session.open(studio.store().run(&id)?).await;
        }
        Ok(())
    }

    /// Replays a run file of the workspace as a new chat. Returns when it has ended.
    async fn play_recording(studio: &Arc<Studio>, file: String, paced: bool) -> Result<(), Fault> {
        let mut setup = setup(studio, false, false)?;
        setup.options.pace = paced.then_some(PACE);
        let run = RunFile::read(&setup.workspace.files().path(&file)?)?.into_run(&setup.workspace);
        session(studio).replay(setup, run).await
    }
);
