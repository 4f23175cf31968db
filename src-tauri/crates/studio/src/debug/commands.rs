use super::{breakpoints, breakpoints_key};
use crate::chat::{offline_options, session};
use crate::{Studio, commands};
use indexmap::IndexMap;
use mode_debugger::highlight::{self, Syntax, TokenClass};
use mode_debugger::view::{Details, EditorMarks, RequestChoice, RequestView, Viewer};
use mode_debugger::{LivePrompt, LiveQuery};
use mode_engine::EventId;
use mode_sql::Rows;
use mode_syntax::{Fault, Loc, fault};
use mode_workspace::connections;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BreakpointsView {
    locs: Vec<Loc>,
    on_finding: bool,
    on_error: bool,
    muted: bool,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum BreakpointEdit {
    /// Any offset in the line, in the editor's units.
    Line {
        file: String,
        offset: usize,
    },
    OnFinding,
    OnError,
    Muted,
    Clear,
}

/// Held from reading the breakpoints to storing them, since commands run side by side.
#[derive(Default)]
struct Editing(Mutex<()>);

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LiveRequest {
    file: Option<String>,
    /// In the editor's units.
    offset: usize,
    mode: Option<String>,
    message: String,
    params: IndexMap<String, String>,
    step: Option<String>,
    is_later_turn: bool,
}

fn view<T>(studio: &Arc<Studio>, look: impl FnOnce(&Viewer<'_>) -> T) -> Result<T, Fault> {
    let workspace = studio.workspace()?;
    Ok(session(studio).read(|current| look(&Viewer::new(&current.run, &workspace))))
}

commands!(
    /// Nothing if the run has been replaced by one without this event.
    async fn event_details(studio: &Arc<Studio>, event: EventId) -> Result<Option<Details>, Fault> {
        view(studio, |viewer| viewer.details(event))
    }

    /// The event whose request this one makes or goes into, and all the requests of its turn.
    async fn requests_at(studio: &Arc<Studio>, event: EventId) -> Result<(Option<EventId>, Vec<RequestChoice>), Fault> {
        view(studio, |viewer| viewer.requests_at(event))
    }

    async fn request_of(studio: &Arc<Studio>, event: EventId) -> Result<Option<RequestView>, Fault> {
        view(studio, |viewer| viewer.request_of(event))
    }

    async fn event_marks(studio: &Arc<Studio>, event: EventId) -> Result<EditorMarks, Fault> {
        view(studio, |viewer| viewer.marks(event))
    }

    /// The library's three tables, as they were at an event.
    async fn chat_tables(studio: &Arc<Studio>, event: EventId) -> Result<Vec<(String, Rows)>, Fault> {
        let run = session(studio).read(|current| current.run.clone());
        let chat = mode_debugger::chat_at(&run, event, &*studio.workspace()?).await?;
        Ok(chat.tables().into_iter().map(|(name, rows)| (name.into(), rows)).collect())
    }

    async fn keep_as_stand_in(studio: &Arc<Studio>, event: EventId) -> Result<(), Fault> {
        let workspace = studio.workspace()?;
        session(studio).read(|current| mode_debugger::keep_answer(&current.run, event, &workspace))
    }

    async fn colour_code(_: &Arc<Studio>, text: String, syntax: Syntax) -> Result<Vec<(TokenClass, String)>, Fault> {
        Ok(highlight::tokens(&text, syntax))
    }

    async fn list_breakpoints(studio: &Arc<Studio>) -> Result<BreakpointsView, Fault> {
        let all = breakpoints(studio)?;
        let locs = all.locs(studio.workspace()?.project());
        Ok(BreakpointsView { locs, on_finding: all.on_finding, on_error: all.on_error, muted: all.muted })
    }

    async fn edit_breakpoints(studio: &Arc<Studio>, edit: BreakpointEdit) -> Result<(), Fault> {
        let editing = studio.state::<Editing>();
        let _editing = editing.0.lock();
        let mut all = breakpoints(studio)?;
        match edit {
            BreakpointEdit::Line { file, offset } => {
                let (workspace, line) = (studio.workspace()?, studio.byte_offset(&file, offset)?);
                let not_modes = || fault!("not-a-mode-file", "{file} 不是模式文件", "{file} is not a mode file");
                all.toggle(workspace.project().file(&file).ok_or_else(not_modes)?, line)?;
            }
            BreakpointEdit::OnFinding => all.on_finding ^= true,
            BreakpointEdit::OnError => all.on_error ^= true,
            BreakpointEdit::Muted => all.muted ^= true,
            BreakpointEdit::Clear => all.clear(),
        }
        studio.store().set_value(&breakpoints_key(studio)?, &all)?;
        session(studio).set_breakpoints(all);
        Ok(())
    }

    /// What the step under the cursor would send. It calls no model, endpoint or command.
    async fn live_prompt(studio: &Arc<Studio>, request: LiveRequest) -> Result<LivePrompt, Fault> {
        let workspace = studio.workspace()?;
        let file = request.file.as_deref().filter(|file| workspace.project().file(file).is_some());
        let run = session(studio).read(mode_debugger::Current::finished_turns);
        let active = connections::active_name(studio.store())?;
        let model = connections::list(studio.store())?.into_iter().find(|saved| Some(&saved.name) == active.as_ref());
        let mut options = offline_options(studio, &workspace)?;
        options.recorded_model = model.map(|saved| (saved.connection.preset, saved.connection.model));
        let mut params = session(studio).supplied_parameters();
        params.extend(request.params);
        let query = LiveQuery {
            cursor: file.zip(file.map(|file| studio.byte_offset(file, request.offset)).transpose()?),
            mode: request.mode.as_deref(),
            message: &request.message,
            params,
            step: request.step.as_deref(),
            asks_model: options.recorded_model.is_some(),
            asks_database: matches!(
                mode_workspace::environments::chosen_address(studio.store(), &workspace),
                Ok(Some(_))
            ),
            is_later_turn: request.is_later_turn,
            run: Some(&run),
            label: studio.lang().pick("〔用户的消息〕", "[the user's message]"),
        };
        mode_debugger::live_prompt(&workspace, &options, query).await
    }
);
