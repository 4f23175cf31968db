//! What the settings show. None of it holds a secret, only where one is kept.

use mode_syntax::{Fault, Msg};
use mode_workspace::Store;
use mode_workspace::connections::SavedConnection;
use mode_workspace::environments::{self, Environment};
use mode_world::provider::Preset;
use mode_world::secrets::SecretPlace;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

/// Names, each with a line of detail.
#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    pub models: Vec<(String, String)>,
    pub active_model: Option<String>,
    pub environments: Vec<(String, String)>,
    pub active_environment: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PresetRow {
    id: &'static str,
    label: Msg,
    base_url: &'static str,
    needs_key: bool,
}

impl PresetRow {
    pub fn of(preset: &Preset) -> Self {
        let [zh, en] = preset.label;
        Self {
            id: preset.id,
            label: Msg::new(zh, en),
            base_url: preset.base_url,
            needs_key: preset.key_variable.is_some(),
        }
    }
}

#[derive(Serialize, TS)]
pub struct ConnectionRow {
    pub saved: SavedConnection,
    pub key: Option<SecretPlace>,
}

#[derive(Serialize, TS)]
pub struct ConnectionList {
    pub presets: Vec<PresetRow>,
    pub rows: Vec<ConnectionRow>,
}

/// What a connection would do if it were saved as it stands.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionPreview {
    pub endpoint: String,
    /// Where the key comes from if none is typed.
    pub key: Option<SecretPlace>,
    pub key_variable: Option<&'static str>,
    pub unencrypted: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EnvironmentRow {
    name: String,
    host_base: String,
    params: Vec<(String, String)>,
    /// A header with no place has to be entered again.
    secrets: Vec<(String, Option<SecretPlace>)>,
    /// The host that the secrets were entered for, if studio.toml now names another.
    secrets_were_for: Option<String>,
}

impl EnvironmentRow {
    pub fn of(store: &Store, root: &Path, name: &str, environment: &Environment) -> Result<Self, Fault> {
        let mut row = Self {
            name: name.to_owned(),
            host_base: environment.host_base.clone().unwrap_or_default(),
            params: environment.params.clone().into_iter().collect(),
            secrets: Vec::new(),
            secrets_were_for: None,
        };
        if let Some(record) = environments::login_record(store, root, name)? {
            let moved = environment.origin().as_ref() != Some(&record.origin);
            let place = |header: &str| record.value(header).map(|(_, place)| place).filter(|_| !moved);
            row.secrets = record.headers.iter().map(|header| (header.clone(), place(header))).collect();
            row.secrets_were_for = moved.then_some(record.origin);
        }
        Ok(row)
    }
}
