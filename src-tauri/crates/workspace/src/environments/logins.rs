//! An environment's secret headers: values in the keychain, bound to the host they were entered for.

use super::Environment;
use crate::Store;
use mode_syntax::Fault;
use mode_world::http::Login;
use mode_world::net;
use mode_world::secrets::{self, HEADER_VARIABLE_PREFIX, Secret, SecretPlace};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What the store knows of a login: everything but the values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoginRecord {
    pub origin: String,
    pub headers: Vec<String>,
    /// Sets its keychain entries apart from those of other workspaces and environments.
    id: String,
}

impl LoginRecord {
    fn entry(&self, header: &str) -> String {
        format!("{header} for {} ({})", self.origin, self.id)
    }

    pub fn value(&self, header: &str) -> Option<(Secret, SecretPlace)> {
        secrets::load(&self.entry(header))
    }
}

fn key(root: &Path, environment: &str) -> String {
    format!("login:{}\n{environment}", root.display())
}

pub fn login_record(store: &Store, root: &Path, environment: &str) -> Result<Option<LoginRecord>, Fault> {
    store.value(&key(root, environment))
}

/// Nothing, once studio.toml names another host than the one the user entered the secrets for.
pub fn login(store: &Store, root: &Path, name: &str, environment: &Environment) -> Result<Option<Login>, Fault> {
    let record =
        login_record(store, root, name)?.filter(|record| environment.origin().as_ref() == Some(&record.origin));
    Ok(record.map(|record| {
        let headers = record.headers.iter().filter_map(|name| Some((name.clone(), record.value(name)?.0))).collect();
        Login { origin: record.origin, headers }
    }))
}

/// `MODE_STUDIO_SECRET_X_AUTH_TOKEN` becomes `X-AUTH-TOKEN`. The host must come from the user, not from a file.
pub fn login_from_variables(host_base: &str) -> Option<Login> {
    let header = |variable: String| {
        Some((variable.strip_prefix(HEADER_VARIABLE_PREFIX)?.replace('_', "-"), Secret::from_variable(&variable)?))
    };
    let headers: Vec<_> = std::env::vars_os().filter_map(|(name, _)| header(name.into_string().ok()?)).collect();
    let origin = net::origin_of(&net::web_address(host_base).ok()?);
    (!headers.is_empty()).then_some(Login { origin, headers })
}

pub(super) fn save(store: &Store, root: &Path, environment: &str, login: Login) -> Result<(), Fault> {
    let headers = login.headers.iter().map(|(name, _)| name.clone()).collect();
    let record = LoginRecord { origin: login.origin, headers, id: uuid::Uuid::new_v4().to_string() };
    store.set_value(&key(root, environment), &record)?;
    for (name, value) in login.headers {
        secrets::save(&record.entry(&name), value);
    }
    Ok(())
}

pub(super) fn forget(store: &Store, root: &Path, environment: &str) -> Result<(), Fault> {
    let Some(record) = login_record(store, root, environment)? else { return Ok(()) };
    record.headers.iter().try_for_each(|header| secrets::forget(&record.entry(header)))?;
    store.delete_setting(&key(root, environment))
}
