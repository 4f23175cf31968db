//! The `World` of a workspace: its stand-ins first, then its sample data, then whatever is live and allowed.

use crate::trust::{Permit, Trust};
use crate::{Store, Workspace, connections, environments};
use async_trait::async_trait;
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_engine::{
    ActionRequest, Answer, Answerer, Call, CommandResult, Deployment, Effect, Host, HttpRequest, HttpResponse,
    ModelRequest, Output, SqlRequest, SqlResult, TurnInput, TurnRecord, World,
};
use mode_syntax::{Fault, ProfileId, fault};
use mode_world::action::{Carried, Workbench};
use mode_world::database::{RunDatabase, SampleData, Writes};
use mode_world::http::Login;
use mode_world::net;
use mode_world::provider::Provider;
use mode_world::stand_ins::{ApiStandIn, StandIns, play_reply};
use std::sync::{Arc, OnceLock};
use uuid::Uuid;

/// What is laid over a workspace's settings for a run. By default nothing is live.
#[derive(Clone, Default)]
pub struct StageOptions {
    pub profile: Option<ProfileId>,
    /// With none, scripted replies answer.
    pub provider: Option<Provider>,
    pub trust: Trust,
    /// Allowed endpoints and commands are called even where they have a stand-in.
    pub prefer_live: bool,
    pub host_base: Option<String>,
    pub login: Option<Login>,
    pub params: IndexMap<String, String>,
    /// In place of the workspace's sample data.
    pub sample: Option<SampleData>,
    /// Tried before the workspace's own.
    pub stand_ins: Arc<StandIns>,
    /// The values of `@ai_provider` and `@ai_model`, when a recording answers in their place.
    pub recorded_model: Option<(String, String)>,
    pub now: Option<ZonedDateTime>,
    pub uuid: Option<Uuid>,
    /// Scripted replies stream at so many characters a second; otherwise they arrive at once.
    pub pace: Option<u32>,
}

impl StageOptions {
    /// The model, environment and trust that the user has chosen in the window.
    pub fn chosen(store: &Store, workspace: &Workspace) -> Result<Self, Fault> {
        let (provider, trust) = (connections::active(store)?, Trust::granted(store, workspace.root())?);
        let options = Self { provider, trust, ..Self::default() };
        match environments::active(store, workspace.root())?
            .filter(|name| workspace.settings().environments.contains_key(name))
        {
            Some(name) => options.in_environment(store, workspace, &name),
            None => Ok(options),
        }
    }

    /// Takes from a recorded turn whatever is not set yet: its clock, UUID, profile, host and model names.
    pub fn pinned_to(self, turn: &TurnRecord) -> Result<Self, Fault> {
        let Deployment { profile, host_base, provider, model, .. } = turn.deployment.clone();
        Ok(Self {
            profile: self.profile.or(Some(profile)),
            host_base: self.host_base.or(Some(host_base)),
            recorded_model: Some((provider, model)),
            now: Some(self.now.map_or_else(|| crate::parse_time(&turn.now), Ok)?),
            uuid: self.uuid.or(turn.uuid.parse().ok()),
            ..self
        })
    }

    /// Takes from a named environment whatever is not set yet.
    pub fn in_environment(mut self, store: &Store, workspace: &Workspace, name: &str) -> Result<Self, Fault> {
        let environment = environments::find(&workspace.settings().environments, name)?;
        self.host_base = self.host_base.or(environment.host_base.clone());
        self.params = environment.params.clone().into_iter().chain(self.params).collect();
        if self.login.is_none() {
            self.login = environments::login(store, workspace.root(), name, environment)?;
        }
        Ok(self)
    }
}

/// Serves one chat.
pub struct Stage {
    workspace: Workspace,
    options: StageOptions,
    deployment: Deployment,
    /// What the chat had written before.
    snapshot: Option<Writes>,
    database: OnceLock<Result<RunDatabase, Fault>>,
    carried: Carried,
}

impl Stage {
    pub fn new(workspace: &Workspace, options: StageOptions, snapshot: Option<Writes>) -> Result<Self, Fault> {
        if let Some(error) = workspace.settings_error() {
            return Err(error.fault.clone());
        }
        let settings = workspace.settings();
        let mut deployment = Deployment {
            profile: options.profile.unwrap_or(workspace.profile()),
            dialect: settings.dialect,
            instructions: settings.instructions.clone(),
            ..Deployment::default()
        };
        if let Some(host_base) = options.host_base.as_ref().or(settings.host_base.as_ref()) {
            net::web_address(host_base)?;
            deployment.host_base.clone_from(host_base);
        }
        let connected =
            options.provider.as_ref().map(Provider::connection).map(|to| (to.preset.clone(), to.model.clone()));
        if let Some(names) = options.recorded_model.clone().or(connected) {
            (deployment.provider, deployment.model) = names;
        }
        Ok(Self {
            workspace: workspace.clone(),
            options,
            deployment,
            snapshot,
            database: OnceLock::new(),
            carried: Carried::default(),
        })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn options(&self) -> &StageOptions {
        &self.options
    }

    pub fn deployment(&self) -> &Deployment {
        &self.deployment
    }

    /// An input with the workspace's and the options' parameters under its own, and the default mode if it names none.
    pub fn complete_input(&self, mut input: TurnInput) -> Result<TurnInput, Fault> {
        let under = self.workspace.settings().params.iter().chain(&self.options.params);
        input.params = under.map(|(name, value)| (name.clone(), value.clone())).chain(input.params).collect();
        if input.mode.is_empty() {
            input.mode = self.workspace.default_mode()?;
        }
        Ok(input)
    }

    pub fn database(&self) -> Result<&RunDatabase, Fault> {
        let open = || {
            let sample = self.options.sample.clone().map_or_else(|| self.workspace.sample_data(), Ok)?;
            let database = RunDatabase::new(sample, self.snapshot.clone());
            Ok(if self.options.now.is_some() { database } else { database.with_running_clock() })
        };
        self.database.get_or_init(open).as_ref().map_err(Fault::clone)
    }

    /// All that the chat has written so far.
    pub fn snapshot(&self) -> Option<Writes> {
        match self.database.get() {
            Some(Ok(database)) => database.snapshot(),
            _ => self.snapshot.clone(),
        }
    }

    fn stand_in<'s, T>(&'s self, find: impl Fn(&'s StandIns) -> Option<&'s T>) -> Option<&'s T> {
        find(&self.options.stand_ins).or_else(|| find(self.workspace.stand_ins()))
    }

    /// Sample data that does not load is reported here, as missing, and not as a failure of the action.
    async fn workbench(&self, call: &Call<'_>) -> Result<Workbench<'_>, Fault> {
        let now = call.now.clone();
        self.database()?.on_thread(move |database| database.load(&now)).await?;
        let settings = self.workspace.settings();
        Ok(Workbench {
            files: self.workspace.files(),
            actions: &self.workspace.stand_ins().actions,
            rules: &settings.extract,
            shapes: &settings.shapes,
            sources: &settings.sources,
            database: self.database()?,
            carried: &self.carried,
        })
    }

    async fn model(&self, call: &Call<'_>, request: &ModelRequest, host: &mut dyn Host) -> Result<Answer, Fault> {
        if let Some(provider) = &self.options.provider {
            return Ok(Answer::new(Output::Model(provider.complete(request, host).await), Answerer::Live));
        }
        let Some(scripted) = self.stand_in(|stand_ins| stand_ins.reply(call, request)) else {
            let (name, kind) = (&request.name, request.purpose.name());
            return Ok(Answer::missing(fault!(
                "no-reply",
                "这条消息在 {name}（{kind}）没有对应的脚本回复。请连接模型，或提供一条回复",
                "No scripted reply fits this message at {name} ({kind}). Connect a model, or supply the reply"
            )));
        };
        let reply = scripted.reply(self.workspace.files())?;
        if request.stream {
            play_reply(&reply, self.options.pace, host).await;
        }
        Ok(Answer::new(Output::Model(reply), Answerer::StandIn))
    }

    async fn query(&self, call: &Call<'_>, request: &SqlRequest, host: &mut dyn Host) -> Result<Answer, Fault> {
        Ok(match self.stand_in(|stand_ins| stand_ins.query(request)) {
            Some(fixed) => {
                let rows = fixed.rows(self.workspace.files())?;
                Answer::new(Output::Sql(SqlResult { rows, ..SqlResult::default() }), Answerer::StandIn)
            }
            None => {
                let (request, chat, now) = (request.clone(), host.chat().clone(), call.now.clone());
                let run = move |database: &RunDatabase| Ok(database.query(&request, &chat, &now));
                answered(self.database()?.on_thread(run).await?, Answerer::SampleData)
            }
        })
    }

    /// What stands in for an endpoint or a command, unless it is to be called live.
    fn api_stand_in(&self, call: &Call<'_>, name: &str, args: &IndexMap<String, String>) -> Option<&ApiStandIn> {
        let is_allowed = || Permit::of(call.effect).is_some_and(|permit| self.options.trust.allows(&permit));
        self.stand_in(|stand_ins| stand_ins.api(name, args)).filter(|_| !(self.options.prefer_live && is_allowed()))
    }

    async fn respond(
        &self,
        api: &ApiStandIn,
        call: &Call<'_>,
        request: &HttpRequest,
        host: &mut dyn Host,
    ) -> Result<HttpResponse, Fault> {
        let Some(script) = &api.script else { return api.response(self.workspace.files()) };
        match self.workbench(call).await?.answer_api(script, request, call, host).await {
            Output::Http(response) => Ok(response),
            Output::Failed(fault) | Output::Missing(fault) => Err(fault),
            _ => Ok(HttpResponse::default()),
        }
    }

    async fn action(&self, call: &Call<'_>, request: &ActionRequest, host: &mut dyn Host) -> Result<Answer, Fault> {
        let name = &request.name;
        Ok(match self.stand_in(|stand_ins| stand_ins.action(name)) {
            Some(action) => {
                answered(self.workbench(call).await?.act(action, request, call, host).await, Answerer::StandIn)
            }
            None => Answer::missing(fault!("no-action", "动作 {name} 没有替身", "The action {name} has no stand-in")),
        })
    }

    async fn answer(&self, call: &Call<'_>, host: &mut dyn Host) -> Result<Answer, Fault> {
        let StageOptions { trust, login, .. } = &self.options;
        Ok(match call.effect {
            Effect::Model(request) => self.model(call, request, host).await?,
            Effect::Sql(request) => self.query(call, request, host).await?,
            Effect::Action(request) => self.action(call, request, host).await?,
            Effect::Http(request) => match self.api_stand_in(call, &request.name, &request.args) {
                Some(api) => {
                    Answer::new(Output::Http(self.respond(api, call, request, host).await?), Answerer::StandIn)
                }
                None => answered(trust.send(request, login.as_ref()).await, Answerer::Live),
            },
            Effect::Command(request) => match self.api_stand_in(call, &request.name, &request.args) {
                Some(api) => {
                    let as_call = HttpRequest {
                        name: request.name.clone(),
                        args: request.args.clone(),
                        ..HttpRequest::default()
                    };
                    let output = self.respond(api, call, &as_call, host).await?.body;
                    Answer::new(Output::Command(CommandResult { status: Some(0), output }), Answerer::StandIn)
                }
                None => answered(trust.run(request, self.workspace.root()).await, Answerer::Live),
            },
        })
    }
}

fn answered(output: Output, by: Answerer) -> Answer {
    match output {
        Output::Missing(fault) => Answer::missing(fault),
        output => Answer::new(output, by),
    }
}

#[async_trait]
impl World for Stage {
    fn now(&self) -> ZonedDateTime {
        self.options.now.clone().unwrap_or_else(ZonedDateTime::now)
    }

    fn uuid(&self) -> Uuid {
        self.options.uuid.unwrap_or_else(Uuid::new_v4)
    }

    /// A stand-in that cannot be read is a missing one, never a failure that the turn would pass on to the model.
    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        self.answer(call, host).await.unwrap_or_else(Answer::missing)
    }
}
