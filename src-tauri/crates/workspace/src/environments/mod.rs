//! Named environments. Addresses and parameters are shared in studio.toml; secret headers and passwords are each user's own.

mod databases;
mod edit;
mod logins;

pub use databases::{DatabaseDraft, chosen_address, is_allowed, password_place, server, server_from_flag};
pub use edit::{EnvironmentDraft, remove};
pub use logins::{LoginRecord, login, login_from_variables, login_record};

use crate::Store;
use indexmap::IndexMap;
use mode_syntax::{Fault, fault};
use mode_world::net;
use mode_world::stand_ins::scalars;
use serde::Deserialize;
use std::path::Path;

/// A deployment of the host application, such as test or production.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// The value of `@EWA.HOST_BASE`, such as `https://test.example.com/app`.
    pub host_base: Option<String>,
    /// The database that answers queries, as a URL without its password. It is used only once you have allowed it.
    pub database: Option<String>,
    /// Request parameters, laid over the workspace's own.
    #[serde(deserialize_with = "scalars")]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    pub params: IndexMap<String, String>,
}

impl Environment {
    pub fn origin(&self) -> Option<String> {
        Some(net::origin_of(&net::web_address(self.host_base.as_deref()?).ok()?))
    }
}

pub fn find<'a>(environments: &'a IndexMap<String, Environment>, name: &str) -> Result<&'a Environment, Fault> {
    environments.get(name).ok_or_else(|| {
        let known: Vec<_> = environments.keys().collect();
        fault!(
            "unknown-environment",
            "studio.toml 中没有名为“{name}”的环境。现有：{known:?}",
            "studio.toml has no environment named \"{name}\". It has {known:?}"
        )
    })
}

fn active_key(root: &Path) -> String {
    format!("active-environment:{}", root.display())
}

/// The name chosen in the window. studio.toml may have lost it since.
pub fn active(store: &Store, root: &Path) -> Result<Option<String>, Fault> {
    Ok(store.value(&active_key(root))?.flatten())
}

pub fn set_active(store: &Store, root: &Path, name: Option<&str>) -> Result<(), Fault> {
    store.set_value(&active_key(root), &name)
}
