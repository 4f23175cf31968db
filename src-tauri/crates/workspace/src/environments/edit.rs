//! Adding, changing and removing an environment from the window.

use super::{Environment, active, login, logins, set_active};
use crate::editing::{headless_table, patch, to_value};
use crate::{Store, Workspace};
use mode_syntax::is_secret_parameter;
use mode_syntax::{Fault, fault};
use mode_world::http::{self, Login};
use mode_world::net;
use mode_world::secrets::Secret;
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
}

impl EnvironmentDraft {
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

        workspace.edit_settings(|document| {
            let all = environments_in(document)?;
            if old_name != name
                && let Some(item) = all.remove(old_name)
            {
                all.insert(name, item);
            }
            let place = all.entry(name).or_insert(Item::Table(Table::new()));
            write_changes(place, existing.get(old_name).unwrap_or(&Environment::default()), &environment)
        })?;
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
        let mut environment = Environment { host_base, ..Environment::default() };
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

/// Also removes its secret headers.
pub fn remove(store: &Store, workspace: &Workspace, name: &str) -> Result<(), Fault> {
    workspace.edit_settings(|document| environments_in(document).map(|all| drop(all.remove(name))))?;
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
    if let Some(host_base) = new.host_base.as_deref().filter(|_| old.host_base != new.host_base) {
        patch(place, "host_base", None, &host_base.into())?;
    }
    let table = place.as_table_like_mut().ok_or_else(not_a_table)?;
    if new.host_base.is_none() {
        table.remove("host_base");
    }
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
