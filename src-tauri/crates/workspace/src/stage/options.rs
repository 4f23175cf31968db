//! What a run is played with, besides its workspace.

use crate::environments::Environment;
use crate::trust::{Permit, Trust};
use crate::{Store, Workspace, connections, environments};
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_engine::secrets::Secrets;
use mode_engine::{Answerer, Call, Deployment, Effect, TurnRecord};
use mode_sql::Dialect;
use mode_syntax::{Fault, ProfileId};
use mode_world::database::{QueryMemo, SampleData};
use mode_world::http::Login;
use mode_world::provider::Provider;
use mode_world::server::Server;
use mode_world::stand_ins::StandIns;
use std::sync::Arc;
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
    /// An allowed database. It answers the queries that only read, in place of stand-ins and sample data.
    pub server: Option<Server>,
    /// Where the environment's database is, if the user has yet to allow it.
    pub unallowed_database: Option<String>,
    /// In place of the workspace's: that of the database, also once the run is offline.
    pub dialect: Option<Dialect>,
    pub params: IndexMap<String, String>,
    /// Values for the masks of a run that is played again or goes on. They are not parameters of a new request.
    pub secrets: Secrets,
    /// In place of the workspace's sample data.
    pub sample: Option<SampleData>,
    /// For stages that play the same turn one after another.
    pub query_memo: Option<QueryMemo>,
    /// Tried before the workspace's own.
    pub stand_ins: Arc<StandIns>,
    /// The values of `@ai_provider` and `@ai_model`, when a recording answers in their place.
    pub recorded_model: Option<(String, String)>,
    /// The request is played as it was recorded, whatever step the page sends today.
    pub is_recorded_request: bool,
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

    /// The same host, parameters, data and stand-ins, with nothing live: no model, endpoint, command or database.
    pub fn offline(&self) -> Self {
        let local = self.clone().without_server();
        Self { provider: None, trust: Trust::default(), prefer_live: false, login: None, ..local }
    }

    pub fn with_server(self, server: Server) -> Self {
        Self { dialect: Some(server.address().dialect()), server: Some(server), unallowed_database: None, ..self }
    }

    pub fn without_server(self) -> Self {
        Self { server: None, unallowed_database: None, ..self }
    }

    /// An environment's host and parameters, with nothing live. So its login is not read.
    pub fn offline_in(workspace: &Workspace, environment: &str) -> Self {
        let environment = workspace.settings().environments.get(environment).cloned().unwrap_or_default();
        let dialect = environment.address().ok().flatten().map(|address| address.dialect());
        let Environment { host_base, params, .. } = environment;
        Self { host_base, params, dialect, ..Self::default() }
    }

    /// Takes from a recorded turn whatever is not set yet: its clock, UUID, profile, host and model names.
    pub fn pinned_to(self, turn: &TurnRecord) -> Result<Self, Fault> {
        let Deployment { profile, host_base, provider, model, dialect, .. } = turn.deployment.clone();
        let had_database = turn.events.iter().filter_map(|event| event.effect()).any(|(_, effect, answer)| {
            matches!(effect, Effect::Sql(_))
                && answer.is_some_and(|it| matches!(it.by, Answerer::Live | Answerer::Recording))
        });
        Ok(Self {
            dialect: self.dialect.or(had_database.then_some(dialect)),
            profile: self.profile.or(Some(profile)),
            host_base: self.host_base.or(Some(host_base)),
            recorded_model: Some((provider, model)),
            is_recorded_request: true,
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
        if self.server.is_none()
            && let Some(address) = environment.address()?
        {
            self.server = environments::server(store, workspace, name)?;
            self.unallowed_database = self.server.is_none().then(|| address.place());
            self.dialect = Some(address.dialect());
        }
        Ok(self)
    }

    /// A connected model always is asked, and an allowed call is made when that is preferred.
    pub(super) fn passes_over_stand_in(&self, call: &Call<'_>) -> bool {
        match call.effect {
            Effect::Model(_) => self.provider.is_some(),
            _ => self.prefer_live && Permit::of(call).is_some_and(|permit| self.trust.allows(&permit)),
        }
    }
}
