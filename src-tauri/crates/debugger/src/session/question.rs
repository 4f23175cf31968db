//! What a turn asks the user when it meets something missing, and what they may reply.

use super::{Notice, Session, Setup};
use crate::Change;
use crate::change::{AnswerForm, Supplied};
use indexmap::IndexMap;
use mode_engine::secrets::Secrets;
use mode_engine::{Answer, Call, Effect, Event, EventId, Output, Purpose};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::trust::{self, Permit};
use mode_workspace::{Route, Stage, StageOptions};
use mode_world::net;
use mode_world::server::Server;
use mode_world::stand_ins::{Asked, Misfit, Scope, StandIns};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum QuestionKind {
    Model,
    Query,
    Endpoint,
    Command,
    Action,
    Parameters,
}

impl QuestionKind {
    pub(super) fn of(effect: &Effect) -> Self {
        match effect {
            Effect::Model(_) => Self::Model,
            Effect::Sql(_) => Self::Query,
            Effect::Http(_) => Self::Endpoint,
            Effect::Command(_) => Self::Command,
            Effect::Action(_) => Self::Action,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "RunQuestion")]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub event: EventId,
    pub kind: QuestionKind,
    pub reason: Msg,
    pub form: Option<AnswerForm>,
    pub parameters: Vec<String>,
    /// They are credentials that the run has masked. Their values are used, and written nowhere.
    pub is_secret: bool,
    /// It is of the kind that skipping missing data does away with.
    pub is_for_data: bool,
    /// The request or the command line that calling it live would send or start, or the database that would be asked.
    pub live_call: Option<String>,
    /// The stored procedures and functions that asking the database would allow.
    pub procedures: Vec<String>,
    /// It cannot be called until the workspace says which server it runs on.
    pub lacks_host: bool,
    /// The request has changed since the answer in `form` was given.
    pub is_stale: bool,
    /// An answer was kept for another question about the same thing.
    pub misfit: Option<Misfit>,
    #[serde(skip)]
    #[ts(skip)]
    asked: Option<Asked>,
    /// To mask an answer that is kept.
    #[serde(skip)]
    #[ts(skip)]
    secrets: Secrets,
    /// What calling it live would allow.
    #[serde(skip)]
    #[ts(skip)]
    permits: Vec<Permit>,
}

impl Question {
    pub(super) fn for_effect(call: &Call<'_>, reason: Msg, old: Option<&Answer>, stage: &Stage) -> Self {
        let project = stage.workspace().project();
        let effect = call.secrets.masked(call.effect);
        let is_unset = |url: &str| {
            net::web_address(url).is_ok_and(|url| url.domain().is_some_and(|name| name.ends_with(".invalid")))
        };
        let (live_call, lacks_host) = match &effect {
            Effect::Http(request) => (Some(format!("{} {}", request.method, request.url)), is_unset(&request.url)),
            Effect::Command(request) => (Some(request.argv.join(" ")), false),
            _ => (None, false),
        };
        // What is chosen for a request before the fork point must not restart the fork.
        let misfit = stage.misfit(call).filter(|_| old.is_none());
        let reason = match (&effect, old) {
            _ if let Some(misfit) = &misfit => misfit.reason.clone(),
            (
                Effect::Http(mode_engine::HttpRequest { name, .. })
                | Effect::Command(mode_engine::CommandRequest { name, .. }),
                None,
            ) => {
                msg!(
                    "{name} 没有得到结果：没有匹配的模拟数据，也没有发起真实调用。",
                    "No stand-in fits this call of {name}, and it has not been called live."
                )
            }
            _ => reason,
        };
        let mut form = AnswerForm::of(&effect, old.map(|old| &old.output));
        if old.is_none() && matches!(&effect, Effect::Model(request) if request.purpose == Purpose::Params) {
            let checks = project.mode(call.mode).into_iter().flat_map(|mode| mode.param_checks());
            form.text = format!("{:#}", checks.map(|check| (check.name(), "")).collect::<serde_json::Value>());
        }
        Self {
            event: call.event,
            kind: QuestionKind::of(&effect),
            reason,
            form: Some(form),
            parameters: Vec::new(),
            is_secret: false,
            is_for_data: false,
            live_call,
            procedures: Vec::new(),
            lacks_host,
            is_stale: old.is_some(),
            misfit,
            asked: Some(Asked::of(call)),
            secrets: call.secrets.clone(),
            permits: Permit::of(call).into_iter().collect(),
        }
    }

    /// Offers the user's database for a query that it would answer. A fork's own stage has none.
    pub(super) fn offering(mut self, server: Option<&Server>, call: &Call<'_>, stage: &Stage) -> Self {
        if let (Some(server), Effect::Sql(request)) = (server, call.effect)
            && stage.route(request) == Route::Server
        {
            self.live_call = Some(server.address().place());
            self.procedures = stage.lacking_grants();
            self.permits = self.procedures.iter().map(|name| Permit::procedure(server.address(), name)).collect();
        }
        self
    }

    /// A turn is of no use without the model. A changed request, or an answer that nearly fits, calls for a decision.
    fn is_for_missing_data(&self) -> bool {
        self.kind != QuestionKind::Model && !self.is_stale && !self.is_secret && self.misfit.is_none()
    }

    pub(super) fn for_parameters(event: &Event, parameters: Vec<String>) -> Self {
        let name = &event.name;
        let names = parameters.iter().map(|name| format!("@{name}")).collect::<Vec<_>>().join(", ");
        let reason = msg!("{name} 用到 {names}，但没有提供值。", "{name} uses {names}, and no value was given.");
        Self::for_values(event.id, reason, parameters)
    }

    pub(super) fn for_credentials(call: &Call<'_>) -> Self {
        let lacking: Vec<String> = call.secrets.lacking_in(call.effect).into_iter().collect();
        let names = lacking.join(", ");
        let reason = msg!(
            "这次调用需要 {names} 的值。密钥不随运行记录保存，请再提供一次。",
            "This call needs the value of {names}. A run does not keep credentials, so give it again."
        );
        Self { is_secret: true, ..Self::for_values(call.event, reason, lacking) }
    }

    fn for_values(event: EventId, reason: Msg, parameters: Vec<String>) -> Self {
        Self {
            event,
            kind: QuestionKind::Parameters,
            reason,
            form: None,
            parameters,
            is_secret: false,
            is_for_data: false,
            live_call: None,
            procedures: Vec::new(),
            lacks_host: false,
            is_stale: false,
            misfit: None,
            asked: None,
            secrets: Secrets::default(),
            permits: Vec::new(),
        }
    }
}

/// `keeps` writes the answer to the workspace, so that the question does not come again.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[ts(rename = "QuestionReply")]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Reply {
    Supply {
        answer: Supplied,
        keeps: bool,
    },
    /// Keeps the answer for more than this one question, and goes on with it.
    KeepWidely {
        answer: Supplied,
        scope: Scope,
    },
    /// Takes up what the question's misfit offers.
    Reuse,
    /// An empty value leaves the parameter undefined.
    Parameters {
        values: IndexMap<String, String>,
        keeps: bool,
    },
    /// Asks the connected model, or makes the call. With `always`, that endpoint or command is allowed from now on.
    Live {
        always: bool,
        keeps: bool,
    },
    /// Sets the workspace's host base, and builds the request again.
    Host {
        address: String,
    },
    /// Builds the request again, now that a database has been connected.
    Connected,
    KeepOld,
    Skip,
}

pub(super) enum Resolution {
    Supplied { output: Box<Output>, keeps: bool },
    Live { options: Box<StageOptions>, keeps: bool },
    Credentials(IndexMap<String, String>),
    KeepOld,
    Skip,
}

impl Session {
    pub(super) async fn ask(&self, mut question: Question) -> Resolution {
        question.is_for_data = question.is_for_missing_data();
        if question.is_for_data && self.state.lock().skips_data {
            return Resolution::Skip;
        }
        let (resolve, resolved) = oneshot::channel();
        self.update(|state| (state.current.question, state.resolve) = (Some(question), Some(resolve)));
        resolved.await.unwrap_or(Resolution::Skip)
    }

    /// From now on, missing rows, responses, actions and parameters are left as holes, or are asked for again.
    pub fn set_skips_data(&self, skips: bool) {
        self.update(|state| {
            state.skips_data = skips;
            if skips && state.current.question.take_if(|question| question.is_for_data).is_some() {
                // Whoever waits takes the closed channel for a skip.
                state.resolve = None;
            }
        });
    }

    pub(super) fn is_waived(&self, kind: QuestionKind, name: &str) -> bool {
        self.state.lock().waived.contains(&(kind, name.into()))
    }

    /// A reply that is refused leaves the question open. One that rebuilds the request returns when the turn ends.
    pub async fn reply(&self, mut setup: Setup, reply: Reply) -> Result<(), Fault> {
        let asked = self.read(|current| {
            let question = current.question.clone()?;
            Some((current.run.event(question.event)?.effect()?.1.clone(), question))
        });
        let (effect, question) = asked.ok_or_else(no_question)?;
        let resolution = match reply {
            Reply::Supply { answer, keeps } => Resolution::Supplied { output: answer.output(&effect)?.into(), keeps },
            Reply::KeepWidely { answer, scope } => {
                let output = question.secrets.masked(&answer.output(&effect)?);
                let mut stand_ins = StandIns::keeping(question.asked.ok_or_else(no_question)?, &output)?;
                stand_ins.kept.iter_mut().for_each(|kept| kept.scope = scope);
                return self.keep_and_go_on(setup, &stand_ins, question.event).await;
            }
            Reply::Reuse => {
                let misfit = question.misfit.filter(|misfit| misfit.reuse.is_some()).ok_or_else(no_question)?;
                let stand_ins = StandIns { kept: vec![misfit.reused].into(), ..StandIns::default() };
                return self.keep_and_go_on(setup, &stand_ins, question.event).await;
            }
            Reply::Live { always, keeps } => {
                Resolution::Live { options: allow(setup, &question, always)?.into(), keeps }
            }
            Reply::Connected => return self.rebuild_request(setup, question.event).await,
            Reply::KeepOld => Resolution::KeepOld,
            Reply::Skip => {
                let action = if let Effect::Action(action) = effect { Some(action.name) } else { None };
                let names = question.parameters.into_iter().chain(action);
                self.state.lock().waived.extend(names.map(|name| (question.kind, name)));
                Resolution::Skip
            }
            Reply::Parameters { mut values, .. } if question.is_secret => {
                values.retain(|name, value| !value.trim().is_empty() && question.parameters.contains(name));
                if values.is_empty() { Resolution::Skip } else { Resolution::Credentials(values) }
            }
            Reply::Parameters { values, keeps } => {
                self.take_parameters(&setup, &question, values, keeps)?;
                return self.rebuild_request(setup, question.event).await;
            }
            Reply::Host { address } => {
                let address = address.trim().trim_end_matches('/');
                net::web_address(address)?;
                setup.workspace.set_setting(&["host_base"], &address)?;
                (self.notify)(Notice::FilesChanged);
                setup.options.host_base = Some(address.into());
                return self.rebuild_request(setup, question.event).await;
            }
        };
        self.update(|state| {
            state.current.question = None;
            state.resolve.take().map(|resolve| resolve.send(resolution).is_ok())
        });
        Ok(())
    }

    fn take_parameters(
        &self,
        setup: &Setup,
        question: &Question,
        mut values: IndexMap<String, String>,
        keeps: bool,
    ) -> Result<(), Fault> {
        values.retain(|name, value| !value.is_empty() && question.parameters.contains(name));
        let secrets = setup.workspace.secrets();
        for (name, value) in values.iter().filter(|(name, value)| keeps && !secrets.is_secret(name, value)) {
            setup.workspace.set_setting(&["params", name], value)?;
            (self.notify)(Notice::FilesChanged);
        }
        let mut state = self.state.lock();
        let blank = question.parameters.iter().filter(|name| !values.contains_key(*name));
        state.waived.extend(blank.map(|name| (QuestionKind::Parameters, name.clone())));
        state.supplied.extend(values);
        Ok(())
    }

    /// The turn goes on in a snapshot that has the new stand-ins, so that its later calls find them too.
    async fn keep_and_go_on(&self, setup: Setup, stand_ins: &StandIns, event: EventId) -> Result<(), Fault> {
        let workspace = setup.workspace.keep_stand_ins(stand_ins)?;
        (self.notify)(Notice::FilesChanged);
        self.rebuild_request(Setup { workspace, ..setup }, event).await
    }

    async fn rebuild_request(&self, setup: Setup, event: EventId) -> Result<(), Fault> {
        let starts_paused = self.state.lock().stop_depth.is_some();
        self.fork(Setup { starts_paused, ..setup }, event, Change::Rerun, false).await
    }
}

fn no_question() -> Fault {
    fault!("no-question", "没有等待回答的问题", "No question is waiting")
}

/// The options under which this one effect may go live.
fn allow(setup: Setup, question: &Question, always: bool) -> Result<StageOptions, Fault> {
    let Setup { workspace, store, mut options, .. } = setup;
    match question.kind {
        QuestionKind::Query if options.server.is_none() => {
            return Err(fault!("no-database", "还没有连接数据库", "No database is connected"));
        }
        QuestionKind::Query => {}
        QuestionKind::Model if options.provider.is_some() => {}
        _ if question.permits.is_empty() => return Err(fault!("no-model", "还没有连接模型", "No model is connected")),
        _ => {}
    }
    for permit in &question.permits {
        if always {
            trust::grant(&store, workspace.root(), permit)?;
        }
        options.trust = options.trust.with(permit.clone());
    }
    Ok(options)
}
