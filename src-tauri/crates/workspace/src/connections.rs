//! Saved providers. They live in the store, so no workspace file can point a key at an address.

use crate::Store;
use mode_syntax::{Fault, fault};
use mode_world::provider::{Connection, Provider, preset};
use mode_world::secrets::{self, Secret, SecretPlace};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const SAVED: &str = "connection:";
const ACTIVE: &str = "active-connection";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SavedConnection {
    pub name: String,
    pub connection: Connection,
}

impl SavedConnection {
    /// Names the origin too, so a key does not follow a connection to another host.
    fn key_name(&self) -> Result<String, Fault> {
        Ok(format!("model {} at {}", self.name, self.connection.origin()?))
    }

    fn saved_key(&self) -> Option<(Secret, SecretPlace)> {
        secrets::load(&self.key_name().ok()?)
    }

    fn environment_key(&self) -> Option<(Secret, SecretPlace)> {
        Some((self.connection.key_from_environment()?, SecretPlace::Environment))
    }

    /// The key that was entered for it, or else the environment's.
    pub fn key(&self) -> Option<(Secret, SecretPlace)> {
        self.saved_key().or_else(|| self.environment_key())
    }

    pub fn provider(&self) -> Result<Provider, Fault> {
        Provider::new(self.connection.clone(), self.key().map(|(key, _)| key))
    }
}

pub fn list(store: &Store) -> Result<Vec<SavedConnection>, Fault> {
    let mut saved: Vec<SavedConnection> = store.values(SAVED)?;
    saved.sort_by_key(|saved| saved.name.to_lowercase());
    Ok(saved)
}

fn find(store: &Store, name: &str) -> Result<Option<SavedConnection>, Fault> {
    store.value(&format!("{SAVED}{name}"))
}

/// A connection as it is being edited: a new one, or a change to the one named `replaces`.
#[derive(Debug, Deserialize, TS)]
pub struct ConnectionDraft {
    pub replaces: Option<String>,
    pub saved: SavedConnection,
    /// Absent keeps the present key, as long as the host stays the same.
    #[ts(type = "string | null")]
    pub key: Option<Secret>,
}

impl ConnectionDraft {
    fn previous(&self, store: &Store) -> Result<Option<SavedConnection>, Fault> {
        self.replaces.as_deref().map_or(Ok(None), |name| find(store, name))
    }

    /// The key that it has if none is typed.
    pub fn standing_key(&self, store: &Store) -> Result<Option<(Secret, SecretPlace)>, Fault> {
        let origin = self.saved.connection.origin()?;
        let same_host = self.previous(store)?.filter(|old| old.connection.origin().is_ok_and(|old| old == origin));
        Ok(same_host.and_then(|old| old.saved_key()).or_else(|| self.saved.environment_key()))
    }

    /// To list its models or test it before it is saved.
    pub fn provider(&self, store: &Store) -> Result<Provider, Fault> {
        let standing = self.standing_key(store)?.map(|(key, _)| key);
        Provider::new(self.saved.connection.clone(), self.key.clone().or(standing))
    }

    pub fn save(&self, store: &Store) -> Result<SavedConnection, Fault> {
        let connection = Provider::new(self.saved.connection.clone(), None)?.connection().clone();
        if connection.model.is_empty() {
            return Err(fault!("no-model-name", "请填写或选择模型", "Type or choose a model"));
        }
        let name = Some(self.saved.name.trim()).filter(|name| !name.is_empty()).unwrap_or(&connection.model).to_owned();
        if self.replaces.as_ref() != Some(&name) && find(store, &name)?.is_some() {
            return Err(fault!(
                "name-taken",
                "已有名为“{name}”的连接",
                "There is already a connection named \"{name}\""
            ));
        }
        let saved = SavedConnection { name, connection };
        let kept = self.standing_key(store)?.filter(|(_, place)| *place != SecretPlace::Environment);
        let (key, previous) = (self.key.clone().or(kept.map(|(key, _)| key)), self.previous(store)?);
        store.set_value(&format!("{SAVED}{}", saved.name), &saved)?;
        let key_name = saved.key_name()?;
        if let Some(key) = key {
            secrets::save(&key_name, key);
        }
        let Some(previous) = previous else { return Ok(saved) };
        if previous.name != saved.name {
            if active_name(store)?.as_ref() == Some(&previous.name) {
                set_active(store, Some(&saved.name))?;
            }
            remove(store, &previous.name)?;
        } else if previous.key_name()? != key_name {
            secrets::forget(&previous.key_name()?)?;
        }
        Ok(saved)
    }
}

/// Also removes its key.
pub fn remove(store: &Store, name: &str) -> Result<(), Fault> {
    let Some(saved) = find(store, name)? else { return Ok(()) };
    secrets::forget(&saved.key_name()?)?;
    if active_name(store)?.as_deref() == Some(name) {
        set_active(store, None)?;
    }
    store.delete_setting(&format!("{SAVED}{name}"))
}

pub fn active_name(store: &Store) -> Result<Option<String>, Fault> {
    Ok(store.value(ACTIVE)?.flatten())
}

pub fn set_active(store: &Store, name: Option<&str>) -> Result<(), Fault> {
    store.set_value(ACTIVE, &name)
}

/// The model chosen in the window. With none, only stand-ins answer.
pub fn active(store: &Store) -> Result<Option<Provider>, Fault> {
    let Some(name) = active_name(store)? else { return Ok(None) };
    find(store, &name)?.map(|saved| saved.provider()).transpose()
}

/// What a command line says about the model.
#[derive(Clone, Debug, Default)]
pub struct ModelFlags {
    /// A saved connection's name, or a preset.
    pub provider: Option<String>,
    pub model: Option<String>,
    pub url: Option<String>,
}

/// With no flag there is no model: a command line never spends money because of a choice made in the window.
pub fn from_flags(store: &Store, flags: &ModelFlags) -> Result<Option<Provider>, Fault> {
    let mut chosen = match (flags.provider.as_deref(), &flags.url, &flags.model) {
        (None, None, None) => return Ok(None),
        (None, None, Some(_)) => {
            return Err(fault!(
                "no-provider",
                "--model 需要与 --provider 或 --llm-url 同用",
                "--model needs --provider or --llm-url"
            ));
        }
        (None, Some(_), _) => unsaved("openai_compat")?,
        (Some(name), Some(_), _) => find(store, name)?.map_or_else(|| unsaved(name), Ok)?,
        (Some(name), None, _) => by_name_or_preset(store, name)?,
    };
    let connection = &mut chosen.connection;
    if let Some(model) = flags.model.as_ref().filter(|model| **model != connection.model) {
        (connection.model, connection.prices) = (model.clone(), None);
    }
    if let Some(url) = &flags.url {
        connection.url.clone_from(url);
    }
    if chosen.name.is_empty() {
        let key = chosen.connection.key_from_environment();
        return Provider::new(chosen.connection, key).map(Some);
    }
    chosen.provider().map(Some)
}

/// For a provider that a workspace file names. `MODE_STUDIO_API_KEY` is left out: it may be another provider's.
pub fn named_by_file(store: &Store, provider: &str, model: Option<&str>) -> Result<Provider, Fault> {
    let chosen = by_name_or_preset(store, provider)?;
    let key =
        chosen.saved_key().map(|(key, _)| key).or_else(|| Secret::from_variable(chosen.connection.key_variable()?));
    let provider = Provider::new(chosen.connection, key)?;
    Ok(match model {
        Some(model) => provider.with_model(model),
        None => provider,
    })
}

fn by_name_or_preset(store: &Store, name: &str) -> Result<SavedConnection, Fault> {
    if let Some(saved) = find(store, name)? {
        return Ok(saved);
    }
    let fresh = unsaved(name)?;
    Ok(list(store)?.into_iter().find(|saved| saved.connection.preset == fresh.connection.preset).unwrap_or(fresh))
}

fn unsaved(preset_id: &str) -> Result<SavedConnection, Fault> {
    let connection = Connection { preset: preset(preset_id)?.id.to_owned(), ..Connection::default() };
    Ok(SavedConnection { name: String::new(), connection })
}
