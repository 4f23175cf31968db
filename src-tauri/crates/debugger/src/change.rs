//! What the user may put in place of an answer, and keeping the answer that an event got.

use crate::row_text;
use mode_engine::{
    ActionResult, CommandResult, Detail, Effect, Event, EventId, HttpResponse, ModelReply, Origin, Output, Purpose,
    SqlResult, Traced,
};
use mode_sql::Rows;
use mode_syntax::{Fault, fault};
use mode_workspace::{Run, Workspace};
use mode_world::stand_ins::{Asked, StandIns, nothing_to_keep};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[ts(rename = "RunChange")]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Change {
    /// Nothing but today's text of the files.
    Rerun,
    /// For the rest of the turn.
    Parameter {
        name: String,
        value: String,
    },
    Answer(Supplied),
    Fault {
        fault: InjectedFault,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum InjectedFault {
    Timeout,
    ServerError,
    BrokenJson,
}

/// An answer as the user types or pastes it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, TS)]
#[ts(rename = "SuppliedAnswer")]
pub struct Supplied {
    pub text: String,
    pub status: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AnswerKind {
    Reply,
    ToolChoice,
    Rows,
    Response,
    Output,
    ActionText,
}

/// An answer laid out for editing: the one that was given, or else a pattern to fill in.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct AnswerForm {
    pub kind: AnswerKind,
    pub name: String,
    pub text: String,
    pub status: Option<u16>,
    pub faults: Vec<InjectedFault>,
}

impl AnswerForm {
    pub(crate) fn of(effect: &Effect, given: Option<&Output>) -> Self {
        use InjectedFault::{BrokenJson, ServerError, Timeout};
        let all = vec![Timeout, ServerError, BrokenJson];
        let (kind, name, pattern, faults) = match effect {
            Effect::Model(request) => {
                let (kind, pattern) = match request.purpose {
                    Purpose::Tools => (AnswerKind::ToolChoice, r#"[{"tool": "none", "args": {}}]"#),
                    Purpose::Route => (AnswerKind::Reply, r#"{"mode": ""}"#),
                    _ => (AnswerKind::Reply, if request.json_object { "{}" } else { "" }),
                };
                (kind, &request.name, pattern.into(), all)
            }
            Effect::Sql(request) => {
                let columns = mode_sql::inspect(&request.text, request.dialect).ok().and_then(|shape| shape.columns);
                let header = columns.map(|columns| row_text::write(&Rows { columns, rows: Vec::new() }));
                (AnswerKind::Rows, &request.name, header.unwrap_or_default(), vec![Timeout])
            }
            Effect::Http(request) => (AnswerKind::Response, &request.name, String::new(), all),
            Effect::Command(request) => (AnswerKind::Output, &request.name, String::new(), vec![Timeout, BrokenJson]),
            Effect::Action(request) => (AnswerKind::ActionText, &request.name, String::new(), vec![Timeout]),
        };
        let status = if let Some(Output::Http(response)) = given { response.status } else { 200 };
        let status = (kind == AnswerKind::Response).then_some(status);
        Self { kind, name: name.clone(), text: given.and_then(text_of).unwrap_or(pattern), status, faults }
    }
}

fn text_of(output: &Output) -> Option<String> {
    match output {
        Output::Model(reply) => Some(reply.text.clone()),
        Output::Http(response) => Some(response.body.clone()),
        Output::Sql(result) => Some(row_text::write(&result.rows)),
        Output::Command(result) => Some(result.output.clone()),
        Output::Action(result) => Some(result.text.to_string()),
        Output::Failed(_) | Output::Missing(_) | Output::Hole => None,
    }
}

impl Supplied {
    pub(crate) fn output(&self, effect: &Effect) -> Result<Output, Fault> {
        let text = self.text.clone();
        Ok(match effect {
            Effect::Model(_) => Output::Model(ModelReply::of(text)),
            Effect::Http(_) => {
                let status = self.status.unwrap_or(200);
                if !(100..600).contains(&status) {
                    return Err(fault!("bad-status", "{status} 不是 HTTP 状态码", "{status} is not an HTTP status"));
                }
                Output::Http(HttpResponse { status, body: text, ..HttpResponse::default() })
            }
            Effect::Sql(_) => Output::Sql(SqlResult { rows: row_text::read(&text)?, ..SqlResult::default() }),
            Effect::Command(_) => Output::Command(CommandResult { status: Some(0), output: text.trim().into() }),
            Effect::Action(_) => {
                Output::Action(ActionResult { text: Traced::new(text, Origin::User), written: Vec::new() })
            }
        })
    }
}

impl Change {
    /// Refuses a change that could have no effect.
    pub fn validate(&self) -> Result<(), Fault> {
        match self {
            Self::Parameter { name, .. } if name.trim().trim_start_matches('@').is_empty() => {
                Err(fault!("no-name", "请填写参数的名称", "Give the parameter's name"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn output(&self, effect: &Effect, given: Option<&Output>) -> Result<Option<Output>, Fault> {
        let supplied = match self {
            Self::Rerun | Self::Parameter { .. } => return Ok(None),
            Self::Answer(supplied) => supplied.clone(),
            Self::Fault { fault: InjectedFault::Timeout } => {
                return Ok(Some(Output::Failed(fault!(
                    "timeout",
                    "超时（在调试器里注入）",
                    "Timed out (injected in the debugger)"
                ))));
            }
            Self::Fault { fault: InjectedFault::ServerError } if matches!(effect, Effect::Http(_)) => {
                Supplied { text: "Internal Server Error".into(), status: Some(500) }
            }
            Self::Fault { fault: InjectedFault::ServerError } => {
                let fault = fault!(
                    "server-error",
                    "服务器返回 500（在调试器里注入）",
                    "The server answered 500 (injected in the debugger)"
                );
                return Ok(Some(Output::Failed(fault)));
            }
            Self::Fault { fault: InjectedFault::BrokenJson } => {
                let whole = given.and_then(text_of).filter(|text| text.len() > 4 && text.starts_with(['{', '[']));
                let whole = whole.unwrap_or_else(|| r#"{"RST": true, "data": [{"id": 1, "name": "first"}]}"#.into());
                Supplied { text: whole[..whole.floor_char_boundary(whole.len() / 2)].into(), status: None }
            }
        };
        supplied.output(effect).map(Some)
    }
}

/// The effect whose answer an event rests on: its own, or the one that it made for it.
pub(crate) fn answered_at<'r>(run: &'r Run, event: &'r Event) -> Option<&'r Event> {
    let wants_model = match event.detail {
        Detail::Effect { .. } => return Some(event),
        Detail::ToolCheck { .. } | Detail::Gate { .. } | Detail::Route { .. } => true,
        Detail::Tool { .. } | Detail::Prompt { .. } => false,
        _ => return None,
    };
    children(run, event.id).find(|child| child.effect().is_some() && (!wants_model || child.model_request().is_some()))
}

/// Events are numbered as they begin, so those within one follow it directly.
pub(crate) fn descendants(run: &Run, id: EventId) -> impl Iterator<Item = &Event> {
    let later = (id + 1..).map_while(|next| run.event(next));
    later.take_while(move |event| event.parent.is_some_and(|parent| parent >= id))
}

pub(crate) fn children(run: &Run, id: EventId) -> impl Iterator<Item = &Event> {
    descendants(run, id).filter(move |event| event.parent == Some(id))
}

/// Writes the answer that an event got to the workspace, as a stand-in.
pub fn keep_answer(run: &Run, id: EventId, workspace: &Workspace) -> Result<(), Fault> {
    let event = answered_at(run, crate::rewind::event_of(run, id)?).ok_or_else(nothing_to_keep)?;
    let turn = run.turns.iter().find(|turn| turn.event(id).is_some()).ok_or_else(nothing_to_keep)?;
    let (asked, output) = Asked::recorded(turn, event).zip(event.output()).ok_or_else(nothing_to_keep)?;
    workspace.keep_stand_ins(&StandIns::keeping(asked, output)?).map(drop)
}
