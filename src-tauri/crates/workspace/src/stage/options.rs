//! What a run is played with, besides its workspace.

use crate::environments::Environment;
use crate::trust::{Permit, Trust};
use crate::{Store, Workspace, connections, environments};
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_engine::secrets::Secrets;
use mode_engine::{Call, Deployment, Effect, TurnRecord};
use mode_syntax::{Fault, ProfileId};
use mode_world::database::SampleData;
use mode_world::http::Login;
use mode_world::provider::Provider;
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
    pub params: IndexMap<String, String>,
    /// Values for the masks of a run that is played again or goes on. They are not parameters of a new request.
    pub secrets: Secrets,
    /// In place of the workspace's sample data.
    pub sample: Option<SampleData>,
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

    /// The same host, parameters, data and stand-ins, with nothing live: no model, endpoint or command.
    pub fn offline(&self) -> Self {
        Self { provider: None, trust: Trust::default(), prefer_live: false, login: None, ..self.clone() }
    }

    /// An environment's host and parameters, with nothing live. So its login is not read.
    pub fn offline_in(workspace: &Workspace, environment: &str) -> Self {
        let Environment { host_base, params, .. } =
            workspace.settings().environments.get(environment).cloned().unwrap_or_default();
        Self { host_base, params, ..Self::default() }
    }

    /// Takes from a recorded turn whatever is not set yet: its clock, UUID, profile, host and model names.
    pub fn pinned_to(self, turn: &TurnRecord) -> Result<Self, Fault> {
        let Deployment { profile, host_base, provider, model, .. } = turn.deployment.clone();
        Ok(Self {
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
