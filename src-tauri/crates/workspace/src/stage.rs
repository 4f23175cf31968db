//! The `World` of a workspace: its stand-ins first, then its sample data, then whatever is live and allowed.

mod options;
mod server;
mod stand_ins;

pub use options::StageOptions;
pub use server::{Route, STAYED_LOCAL};

use crate::Workspace;
use async_trait::async_trait;
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_engine::secrets::{Secrets, has_mask};
use mode_engine::{Answer, Answerer, Call, Chat, Deployment, Effect, Host, Output, SqlRequest, TurnInput, World};
use mode_syntax::Fault;
use mode_world::action::Carried;
use mode_world::database::{RunDatabase, Writes};
use mode_world::net;
use mode_world::provider::Provider;
use mode_world::stand_ins::play_reply;
use parking_lot::Mutex;
use std::sync::OnceLock;
use uuid::Uuid;

/// Serves one chat.
pub struct Stage {
    workspace: Workspace,
    options: StageOptions,
    deployment: Deployment,
    secrets: Secrets,
    /// What the chat had written before.
    snapshot: Option<Writes>,
    database: OnceLock<Result<RunDatabase, Fault>>,
    carried: Carried,
    lacking_grants: Mutex<Vec<String>>,
}

impl Stage {
    pub fn new(workspace: &Workspace, options: StageOptions, snapshot: Option<Writes>) -> Result<Self, Fault> {
        if let Some(error) = workspace.settings_error() {
            return Err(error.fault.clone());
        }
        let workspace = &options.dialect.map_or_else(|| workspace.clone(), |dialect| workspace.with_dialect(dialect));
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
        let mut secrets = workspace.secrets().clone();
        secrets.learn_address(&deployment.host_base);
        secrets.extend(&options.secrets);
        secrets.learn_parameters(&options.params);
        options.login.iter().for_each(|login| login.teach(&mut secrets));
        Ok(Self {
            secrets,
            workspace: workspace.clone(),
            options,
            deployment,
            snapshot,
            database: OnceLock::new(),
            carried: Carried::default(),
            lacking_grants: Mutex::default(),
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
        let mut params: IndexMap<_, _> = under.map(|(name, value)| (name.clone(), value.clone())).collect();
        for (name, value) in input.params {
            // A recorded mask gives way to a value.
            if !has_mask(&value) || !params.contains_key(&name) {
                params.insert(name, value);
            }
        }
        input.params = params;
        if input.mode.is_empty() {
            input.mode = self.workspace.default_mode()?;
        }
        Ok(input)
    }

    /// The completed input as it may be shown before a turn has masked it.
    pub fn shown_input(&self, input: TurnInput) -> Result<TurnInput, Fault> {
        let input = self.complete_input(input)?;
        let mut secrets = self.secrets.clone();
        secrets.learn_input(&input);
        Ok(secrets.masked(&input))
    }

    /// The credentials that are known before a turn begins.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub fn database(&self) -> Result<&RunDatabase, Fault> {
        self.database_with(&self.secrets)
    }

    /// It is opened on first use, when the masks in what the chat has written are restored.
    fn database_with(&self, secrets: &Secrets) -> Result<&RunDatabase, Fault> {
        let open = || {
            let sample = self.options.sample.clone().map_or_else(|| self.workspace.sample_data(), Ok)?;
            let database = RunDatabase::new(sample, secrets.restored(&self.snapshot));
            let database = database.with_memo(self.options.query_memo.clone());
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

    /// Answers from stand-ins and sample data alone, whatever else the options allow.
    pub async fn perform_offline(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        self.perform_with(call, &self.options.offline(), host).await
    }

    async fn perform_with(&self, call: &Call<'_>, options: &StageOptions, host: &mut dyn Host) -> Answer {
        let mut answer = self.answer(call, options, host).await.unwrap_or_else(Answer::missing);
        if let Output::Sql(result) = &mut answer.output
            && let Some(doubt) = result.order_doubt.take()
        {
            host.finding(mode_engine::Finding::new("order-in-doubt", doubt, call.loc.cloned()));
        }
        let is_from_sample = matches!(answer.by, Answerer::SampleData | Answerer::Nobody);
        if let (Effect::Sql(_), true, Some(Ok(database))) = (call.effect, is_from_sample, self.database.get())
            && let Some(fault) = database.sample_faults().first()
        {
            let doubt = mode_syntax::msg!("示例数据可能缺少表或行", "The sample data may lack tables or rows");
            host.finding(mode_engine::Finding::new("sample-incomplete", doubt.because(&fault.message), None));
        }
        if let (Effect::Sql(request), true, Some(Ok(database))) = (call.effect, is_from_sample, self.database.get()) {
            for doubt in database.sheet_doubts(request) {
                host.finding(mode_engine::Finding::new("sheet-in-doubt", doubt, None));
            }
        }
        answer
    }

    /// Hands over an answer that is already known. A reply that was to be streamed arrives as one does.
    pub async fn deliver(&self, call: &Call<'_>, answer: Answer, host: &mut dyn Host) -> Answer {
        if let (Effect::Model(request), Output::Model(reply)) = (call.effect, &answer.output)
            && request.stream
        {
            play_reply(reply, self.options.pace, host).await;
        }
        answer
    }

    async fn query(&self, call: &Call<'_>, request: &SqlRequest, chat: Chat) -> Result<Answer, Fault> {
        let (owned, now) = (request.clone(), call.now.clone());
        let run = move |database: &RunDatabase| Ok(database.query(&owned, &chat, &now));
        let output = self.database_with(call.secrets)?.on_thread(run).await?;
        // A mask may be written, since it is restored with the rest of the run. It would find the wrong rows.
        let has_only_written =
            matches!(&output, Output::Sql(result) if result.changed > 0 && result.rows.rows.is_empty());
        if !has_only_written && !matches!(output, Output::Missing(_)) {
            call.secrets.require_values(request)?;
        }
        Ok(answered(output, Answerer::SampleData))
    }

    async fn answer(&self, call: &Call<'_>, options: &StageOptions, host: &mut dyn Host) -> Result<Answer, Fault> {
        if !matches!(call.effect, Effect::Sql(_))
            && !options.passes_over_stand_in(call)
            && let Some(answer) = self.stand_in_answer(call, host).await?
        {
            return Ok(answer);
        }
        let StageOptions { provider, trust, login, .. } = options;
        let answer = match call.effect {
            Effect::Model(request) => match provider {
                Some(provider) => {
                    call.secrets.require_values(request)?;
                    Answer::new(Output::Model(provider.complete(request, host).await), Answerer::Live)
                }
                None => Answer::missing(stand_ins::no_reply(request)),
            },
            Effect::Sql(request) => return self.answer_query(call, request, options, host).await,
            Effect::Action(request) => Answer::missing(stand_ins::no_action(&request.name)),
            Effect::Http(request) => answered(trust.send(request, call.secrets, login.as_ref()).await, Answerer::Live),
            Effect::Command(request) => {
                answered(trust.run(request, call.secrets, self.workspace.root()).await, Answerer::Live)
            }
        };
        Ok(self.with_misfit(call, answer))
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
        self.perform_with(call, &self.options, host).await
    }
}
