//! Adding, changing and removing an environment from the window.

use super::{DatabaseDraft, Environment, active, databases, find, login, logins, set_active};
use crate::editing::{headless_table, patch, to_value};
use crate::{Store, Workspace};
use mode_syntax::is_secret_parameter;
use mode_syntax::{Fault, fault};
use mode_world::http::{self, Login};
use mode_world::net;
use mode_world::secrets::Secret;
use mode_world::server::Address;
use serde::Deserialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};
use ts_rs::TS;

/// An environment as it is being edited: a new one, or a change to the one named `replaces`.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EnvironmentDraft {
    pub replaces: Option<String>,
    pub name: String,
    pub host_base: String,
    pub params: Vec<(String, String)>,
    /// An empty value keeps the present one, as long as the host stays the same.
    #[ts(type = "Array<[string, string]>")]
    pub secrets: Vec<(String, Secret)>,
    #[serde(default)]
    pub database: Option<DatabaseDraft>,
}

impl EnvironmentDraft {
    /// An environment as it stands, but for its database.
    pub(super) fn unchanged(store: &Store, workspace: &Workspace, name: &str) -> Result<Self, Fault> {
        let environment = find(&workspace.settings().environments, name)?;
        let headers = login(store, workspace.root(), name, environment)?.unwrap_or_default().headers;
        Ok(Self {
            replaces: Some(name.to_owned()),
            name: name.to_owned(),
            host_base: environment.host_base.clone().unwrap_or_default(),
            params: environment.params.clone().into_iter().collect(),
            secrets: headers,
            database: None,
        })
    }

    /// Gives its name. Nothing is written unless all of it is valid.
    pub fn save(&self, store: &Store, workspace: &Workspace) -> Result<String, Fault> {
        let (root, existing) = (workspace.root(), &workspace.settings().environments);
        let name = self.name.trim();
        let old_name = self.replaces.as_deref().unwrap_or(name);
        if name.is_empty() {
            return Err(fault!("no-name", "请给环境起个名称", "Give the environment a name"));
        }
        if self.replaces.as_deref() != Some(name) && existing.contains_key(name) {
            return Err(fault!(
                "name-taken",
                "已有名为“{name}”的环境",
                "There is already an environment named \"{name}\""
            ));
        }
        let environment = self.environment()?;
        let new_login = self.login(&environment, login(store, root, old_name, &environment)?)?;

        let dialect = environment.address()?.as_ref().map(Address::dialect);

        workspace.edit_settings(|document| {
            // The queries are written for whichever database answers them.
            if let Some(dialect) = dialect.filter(|&dialect| dialect != workspace.settings().dialect) {
                patch(document.as_item_mut(), "dialect", None, &to_value(&dialect)?)?;
            }
            let all = environments_in(document)?;
            if old_name != name
                && let Some(item) = all.remove(old_name)
            {
                all.insert(name, item);
            }
            let place = all.entry(name).or_insert(Item::Table(Table::new()));
            write_changes(place, existing.get(old_name).unwrap_or(&Environment::default()), &environment)
        })?;
        forget_database(store, workspace, old_name, environment.address()?)?;
        self.database.iter().try_for_each(|database| database.save(store, root))?;
        logins::forget(store, root, old_name)?;
        if let Some(login) = new_login {
            logins::save(store, root, name, login)?;
        }
        if active(store, root)?.as_deref() == Some(old_name) {
            set_active(store, root, Some(name))?;
        }
        Ok(name.to_owned())
    }

    fn environment(&self) -> Result<Environment, Fault> {
        let host_base = Some(self.host_base.trim().to_owned()).filter(|host| !host.is_empty());
        if host_base.as_deref().map(net::web_address).transpose()?.is_some_and(|url| url.password().is_some()) {
            return Err(shared_secret("host_base"));
        }
        let database = self.database.as_ref().map(DatabaseDraft::complete).transpose()?;
        let database = database.map(|parsed| parsed.address.to_string());
        let mut environment = Environment { host_base, database, ..Environment::default() };
        for (name, value) in self.params.iter().map(|(name, value)| (name.trim(), value)) {
            if name.is_empty() && value.is_empty() {
                continue;
            } else if is_secret_parameter(name, value) {
                return Err(shared_secret(name));
            } else if name.is_empty() || environment.params.insert(name.to_owned(), value.clone()).is_some() {
                return Err(fault!(
                    "bad-name",
                    "参数名“{name}”为空或重复",
                    "The parameter name \"{name}\" is empty or repeated"
                ));
            }
        }
        Ok(environment)
    }

    fn login(&self, environment: &Environment, present: Option<Login>) -> Result<Option<Login>, Fault> {
        let present = present.unwrap_or_default().headers;
        let mut headers = Vec::new();
        for (name, typed) in self.secrets.iter().filter(|(name, value)| !(name.is_empty() && value.is_empty())) {
            let name = name.trim();
            let kept = || present.iter().find(|(old, _)| old == name).map(|(_, value)| value);
            let value = Some(typed).filter(|typed| !typed.is_empty()).or_else(kept).ok_or_else(|| {
                fault!("no-secret", "请填写 {name} 在这台主机上的值", "Enter the value of {name} for this host")
            })?;
            let value = value.without_header_name(name);
            http::check_secret_header(name, &value)?;
            headers.push((name.to_owned(), value));
        }
        if headers.is_empty() {
            return Ok(None);
        }
        let origin = environment.origin().ok_or_else(|| {
            fault!("no-host", "敏感请求头需要一个服务器地址", "Secret headers need a host base to belong to")
        })?;
        Ok(Some(Login { origin, headers }))
    }
}

/// Forgets the database that an environment had, unless it keeps it or another environment has it too.
fn forget_database(store: &Store, workspace: &Workspace, name: &str, kept: Option<Address>) -> Result<(), Fault> {
    let all = &workspace.settings().environments;
    let address_of = |environment: &Environment| environment.address().ok().flatten();
    let Some(old) = all.get(name).and_then(address_of) else { return Ok(()) };
    let mut in_use = all.iter().filter(|(other, _)| *other != name).filter_map(|(_, it)| address_of(it)).chain(kept);
    if in_use.any(|address| address == old) { Ok(()) } else { databases::forget(store, workspace.root(), &old) }
}

/// Also removes its secret headers, and its database's password and grants.
pub fn remove(store: &Store, workspace: &Workspace, name: &str) -> Result<(), Fault> {
    workspace.edit_settings(|document| environments_in(document).map(|all| drop(all.remove(name))))?;
    forget_database(store, workspace, name, None)?;
    logins::forget(store, workspace.root(), name)?;
    if active(store, workspace.root())?.as_deref() == Some(name) {
        set_active(store, workspace.root(), None)?;
    }
    Ok(())
}

fn environments_in(document: &mut DocumentMut) -> Result<&mut dyn TableLike, Fault> {
    headless_table(document.as_table_mut(), "environments").as_table_like_mut().ok_or_else(not_a_table)
}

/// What did not change stays as its author wrote it.
fn write_changes(place: &mut Item, old: &Environment, new: &Environment) -> Result<(), Fault> {
    for (key, old, new) in [("host_base", &old.host_base, &new.host_base), ("database", &old.database, &new.database)] {
        match new {
            _ if old == new => {}
            Some(text) => patch(place, key, None, &text.as_str().into())?,
            None => drop(place.as_table_like_mut().ok_or_else(not_a_table)?.remove(key)),
        }
    }
    let table = place.as_table_like_mut().ok_or_else(not_a_table)?;
    if old.params == new.params {
        return Ok(());
    }
    if new.params.is_empty() {
        table.remove("params");
        return Ok(());
    }
    table.entry("params").or_insert(Item::Value(InlineTable::new().into()));
    patch(place, "params", Some(&to_value(&old.params)?), &to_value(&new.params)?)
}

fn not_a_table() -> Fault {
    fault!("bad-settings", "studio.toml 中的环境不是表", "An environment in studio.toml is not a table")
}

fn shared_secret(name: &str) -> Fault {
    fault!(
        "shared-secret",
        "{name} 看起来含有密钥，而 studio.toml 是共享的。请改用敏感请求头",
        "{name} looks like it holds a secret, and studio.toml is shared. Use a secret header instead"
    )
}
