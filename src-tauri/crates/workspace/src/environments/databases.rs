//! An environment's database. Its address is shared in studio.toml. The grant and the password are each user's own, and
//! belong to that exact address, so neither survives a change to the host, the user or the encryption.

use super::{Environment, EnvironmentDraft, active, find, set_active};
use crate::trust::{self, Permit, Trust};
use crate::{Store, Workspace};
use mode_syntax::{Fault, fault};
use mode_world::secrets::{self, DATABASE_PASSWORD_VARIABLE, Secret, SecretPlace};
use mode_world::server::{Address, Encryption, Parsed, Server};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use std::path::Path;
use ts_rs::TS;

impl Environment {
    pub fn address(&self) -> Result<Option<Address>, Fault> {
        let Some(parsed) = self.database.as_deref().map(Address::parse).transpose()? else { return Ok(None) };
        if parsed.password.is_some() {
            return Err(fault!(
                "shared-secret",
                "没有使用这个环境的数据库：它的地址里写着密码，而 studio.toml 是共享的。请在“设置 → 环境”中重新保存它，密码会移到钥匙串",
                "This environment's database is not used: its address holds a password, and studio.toml is shared. Save it again under Settings → Environments, which moves the password to the keychain"
            ));
        }
        Ok(Some(parsed.address))
    }
}

fn keychain_entry(root: &Path, address: &Address) -> String {
    let digest = hex::encode(Sha256::digest(format!("{}\n{address}", root.display())));
    format!("Password for {} ({})", address.place(), &digest[..32])
}

pub fn is_allowed(store: &Store, root: &Path, address: &Address) -> Result<bool, Fault> {
    Ok(trust::list(store, root)?.contains(&Permit::database(address)))
}

/// The address of the database that is in use in the window. Unlike [`server`], it leaves the keychain alone.
pub fn chosen_address(store: &Store, workspace: &Workspace) -> Result<Option<Address>, Fault> {
    let chosen = active(store, workspace.root())?.and_then(|name| workspace.settings().environments.get(&name));
    let Some(address) = chosen.map(Environment::address).transpose()?.flatten() else { return Ok(None) };
    Ok(is_allowed(store, workspace.root(), &address)?.then_some(address))
}

/// Where the password for an address is kept, if one is.
pub fn password_place(root: &Path, address: &Address) -> Option<SecretPlace> {
    secrets::load(&keychain_entry(root, address)).map(|(_, place)| place)
}

/// The environment's database, if it has one and the user has allowed it.
pub fn server(store: &Store, workspace: &Workspace, name: &str) -> Result<Option<Server>, Fault> {
    let root = workspace.root();
    let Some(address) = find(&workspace.settings().environments, name)?.address()? else { return Ok(None) };
    if !is_allowed(store, root, &address)? {
        return Ok(None);
    }
    let password = secrets::load(&keychain_entry(root, &address)).map(|(password, _)| password);
    with_grants(store, root, address, password).map(Some)
}

/// For `--database`. To name a database on the command line is to allow it.
pub fn server_from_flag(store: &Store, root: &Path, url: &str) -> Result<Server, Fault> {
    let Parsed { address, password, .. } = Address::parse(url)?;
    with_grants(store, root, address, password.or_else(|| Secret::from_variable(DATABASE_PASSWORD_VARIABLE)))
}

fn with_grants(store: &Store, root: &Path, address: Address, password: Option<Secret>) -> Result<Server, Fault> {
    let procedures = Trust::granted(store, root)?.procedures_on(&address);
    Ok(Server::new(address, password).allowing(procedures))
}

/// Takes back the grants for an address, and removes its password.
pub(super) fn forget(store: &Store, root: &Path, address: &Address) -> Result<(), Fault> {
    let granted = trust::list(store, root)?;
    granted.iter().filter(|permit| permit.is_on(address)).try_for_each(|permit| trust::revoke(store, root, permit))?;
    secrets::forget(&keychain_entry(root, address))
}

/// A database as it is being entered. A field that is filled in takes the place of what `url` says.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseDraft {
    /// Any connection string. It may hold the password.
    pub url: String,
    pub user: String,
    /// With none, the one that was saved for this very address is kept.
    #[ts(type = "string")]
    pub password: Secret,
    pub encryption: Option<Encryption>,
    pub authority_file: String,
    pub is_allowed: bool,
}

impl DatabaseDraft {
    pub fn parsed(&self) -> Result<Parsed, Fault> {
        let mut parsed = Address::parse(&self.url)?;
        let filled = |field: &str| Some(field.trim().to_owned()).filter(|text| !text.is_empty());
        let address = &mut parsed.address;
        address.user = filled(&self.user).unwrap_or_else(|| address.user.clone());
        address.authority_file = filled(&self.authority_file).or(address.authority_file.take());
        address.tls = self.encryption.filter(|it| Encryption::choices(address.dialect()).contains(it)).or(address.tls);
        // It is stored as text, and must be what that text says.
        parsed.address = Address::parse(&address.to_string())?.address;
        parsed.password = Some(self.password.clone()).filter(|typed| !typed.is_empty()).or(parsed.password);
        Ok(parsed)
    }

    /// As [`Self::parsed`], for when it is to be used. A relative path would depend on where the studio was started.
    pub(super) fn complete(&self) -> Result<Parsed, Fault> {
        let parsed = self.parsed()?;
        if parsed.address.authority_file.as_ref().is_some_and(|file| Path::new(file).is_relative()) {
            return Err(fault!(
                "bad-database",
                "请写出 CA 证书文件的完整路径",
                "Give the whole path of the authority's file"
            ));
        }
        Ok(parsed)
    }

    /// For a test, which the user has asked for by pressing its button.
    pub fn server(&self, root: &Path) -> Result<Server, Fault> {
        let Parsed { address, password, .. } = self.complete()?;
        let saved = || secrets::load(&keychain_entry(root, &address)).map(|(password, _)| password);
        let password = password.or_else(saved);
        Ok(Server::new(address, password))
    }

    /// Keeps all but the address, which is the environment's to write.
    pub(super) fn save(&self, store: &Store, root: &Path) -> Result<(), Fault> {
        let Parsed { address, password, .. } = self.parsed()?;
        if let Some(password) = password {
            secrets::save(&keychain_entry(root, &address), password);
        }
        let change = if self.is_allowed { trust::grant } else { trust::revoke };
        change(store, root, &Permit::database(&address))
    }

    /// Allows the database and makes it the one in use. Gives the name of its environment: the chosen one, unless that
    /// has another database, and otherwise a new one.
    pub fn connect(&self, store: &Store, workspace: &Workspace) -> Result<String, Fault> {
        let (root, all) = (workspace.root(), &workspace.settings().environments);
        let address = self.parsed()?.address;
        let place_of = |environment: &Environment| {
            environment.database.as_deref().and_then(|url| Address::parse(url).ok()).map(|it| it.address.place())
        };
        let fits = |name: &String| all.get(name).is_some_and(|it| place_of(it).is_none_or(|at| at == address.place()));
        let having_it =
            || all.iter().find(|(_, it)| place_of(it) == Some(address.place())).map(|(name, _)| name.clone());
        let mut draft = match active(store, root)?.filter(fits).or_else(having_it) {
            Some(name) => EnvironmentDraft::unchanged(store, workspace, &name)?,
            None => {
                let stem = if address.database.is_empty() { &address.host } else { &address.database };
                let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} {number}")));
                let name = names.find(|name| !all.contains_key(name)).unwrap_or_default();
                EnvironmentDraft { name, ..EnvironmentDraft::default() }
            }
        };
        draft.database = Some(Self { is_allowed: true, ..self.clone() });
        let name = draft.save(store, workspace)?;
        set_active(store, root, Some(&name))?;
        Ok(name)
    }
}
