//! What the settings show. None of it holds a secret, only where one is kept.

use mode_syntax::{Fault, Msg};
use mode_workspace::Store;
use mode_workspace::connections::SavedConnection;
use mode_workspace::environments::{self, Environment};
use mode_world::provider::Preset;
use mode_world::secrets::SecretPlace;
use mode_world::server::{Encryption, Parsed};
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
    /// That of the active environment.
    pub database: Option<ChosenDatabase>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChosenDatabase {
    url: String,
    place: String,
    is_allowed: bool,
}

impl ChosenDatabase {
    /// An address that cannot be read is still shown, so that it can be mended.
    pub fn of(store: &Store, root: &Path, environment: &Environment) -> Result<Option<Self>, Fault> {
        let Some(url) = environment.database.clone() else { return Ok(None) };
        let address = environment.address().ok().flatten();
        let is_allowed = address.as_ref().map_or(Ok(false), |it| environments::is_allowed(store, root, it))?;
        Ok(Some(Self { url, place: address.map(|address| address.place()).unwrap_or_default(), is_allowed }))
    }
}

/// What a database's form amounts to, as it stands.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DatabasePreview {
    product: String,
    place: String,
    user: String,
    is_windows_login: bool,
    encryption: Encryption,
    encryptions: Vec<Encryption>,
    checks_certificate: bool,
    /// Someone on the network could read or alter what is sent.
    is_exposed: bool,
    authority_file: Option<String>,
    /// A password has been typed, or is in the pasted text.
    has_password: bool,
    saved_password: Option<SecretPlace>,
    ignored: Vec<String>,
}

impl DatabasePreview {
    pub fn of(root: &Path, Parsed { address, password, ignored }: Parsed) -> Self {
        let encryption = address.encryption();
        Self {
            product: address.dialect().to_string(),
            place: address.place(),
            is_windows_login: address.is_windows_login,
            encryption,
            encryptions: Encryption::choices(address.dialect()).into(),
            checks_certificate: encryption.checks_certificate(),
            is_exposed: !encryption.checks_certificate() && !address.is_loopback(),
            has_password: password.is_some(),
            saved_password: password.is_none().then(|| environments::password_place(root, &address)).flatten(),
            user: address.user,
            authority_file: address.authority_file,
            ignored,
        }
    }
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
    database: Option<ChosenDatabase>,
}

impl EnvironmentRow {
    pub fn of(store: &Store, root: &Path, name: &str, environment: &Environment) -> Result<Self, Fault> {
        let mut row = Self {
            name: name.to_owned(),
            host_base: environment.host_base.clone().unwrap_or_default(),
            params: environment.params.clone().into_iter().collect(),
            secrets: Vec::new(),
            secrets_were_for: None,
            database: ChosenDatabase::of(store, root, environment)?,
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
