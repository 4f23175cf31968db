//! What the user has allowed a workspace to call or start. It is kept in the store, out of the workspace's reach.

use crate::Store;
use mode_engine::secrets::{LOGIN, Secrets, Texts, by_name};
use mode_engine::{Call, CommandRequest, Effect, HttpRequest, Output};
use mode_syntax::{Fault, fault};
use mode_world::http::{self, Login};
use mode_world::server::Address;
use mode_world::{command, net};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::Path;
use ts_rs::TS;

/// One thing that can be allowed. Any difference makes it another, which is asked about anew.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Permit {
    /// `address` has no query. `name` tells apart the APIs that share a page and differ only in theirs.
    Endpoint { name: String, method: String, address: String },
    /// `program` is there because a placeholder may supply it.
    Command {
        written: String,
        program: String,
        /// Of the command's own text, where `written` has a mask in it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        digest: Option<String>,
    },
    /// To read a database, as this user and with this encryption.
    Database { address: String },
    /// To run a stored procedure there, or a function or view that might act outside its transaction.
    Procedure { address: String, name: String },
}

impl Permit {
    /// A grant is stored, so it names a credential in a path or a command, and holds for any value of it.
    pub fn of(call: &Call<'_>) -> Option<Self> {
        match call.effect {
            Effect::Http(request) => Some(Self::endpoint(request, call.secrets)),
            Effect::Command(request) => Some(Self::command(request, call.secrets)),
            _ => None,
        }
    }

    pub fn endpoint(request: &HttpRequest, secrets: &Secrets) -> Self {
        let address = match net::web_address(&request.url) {
            Ok(url) => net::origin_of(&url) + &by_name(&secrets.mask(url.path())),
            Err(_) => secrets.mask(&request.url),
        };
        Self::Endpoint { name: request.name.to_lowercase(), method: request.method.clone(), address }
    }

    pub fn command(request: &CommandRequest, secrets: &Secrets) -> Self {
        let written = by_name(&secrets.mask(&request.written));
        let digest = (written != request.written).then(|| hex::encode(Sha256::digest(&request.written)));
        Self::Command { written, program: request.argv.first().cloned().unwrap_or_default(), digest }
    }

    pub fn database(address: &Address) -> Self {
        Self::Database { address: address.to_string() }
    }

    pub fn procedure(address: &Address, name: &str) -> Self {
        Self::Procedure { address: address.to_string(), name: name.to_lowercase() }
    }

    pub(crate) fn is_on(&self, database: &Address) -> bool {
        matches!(self, Self::Database { address } | Self::Procedure { address, .. } if *address == database.to_string())
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Endpoint { method, address, .. } => format!("{method} {address}"),
            Self::Command { written, program, .. } if written.contains(program.as_str()) => written.clone(),
            Self::Command { written, program, .. } => format!("{written} ({program})"),
            Self::Database { address } => address.clone(),
            Self::Procedure { address, name } => format!("{name} ({address})"),
        }
    }

    pub fn refusal(&self) -> Fault {
        let what = self.summary();
        fault!(
            "not-trusted",
            "尚未允许 {what}。请提供模拟数据，或在窗口中允许，或加上 --trust",
            "{what} has not been allowed. Give it a stand-in, allow it in the window, or pass --trust"
        )
    }
}

fn address_of(url: &url::Url) -> String {
    net::origin_of(url) + url.path()
}

#[derive(Clone, Debug)]
pub enum Trust {
    /// `--trust`: every endpoint and command that the workspace's files name.
    All,
    Only(Vec<Permit>),
}

impl Default for Trust {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl Trust {
    pub fn granted(store: &Store, root: &Path) -> Result<Self, Fault> {
        list(store, root).map(Self::Only)
    }

    /// Allows one more thing, without storing that.
    pub fn with(mut self, permit: Permit) -> Self {
        if let Self::Only(permits) = &mut self {
            permits.push(permit);
        }
        self
    }

    pub fn allows(&self, permit: &Permit) -> bool {
        match self {
            Self::All => matches!(permit, Permit::Endpoint { .. } | Permit::Command { .. }),
            Self::Only(permits) => permits.contains(permit),
        }
    }

    pub fn procedures_on(&self, database: &Address) -> Vec<String> {
        let Self::Only(permits) = self else { return Vec::new() };
        let name = |permit: &Permit| match permit {
            Permit::Procedure { name, .. } if permit.is_on(database) => Some(name.clone()),
            _ => None,
        };
        permits.iter().filter_map(name).collect()
    }

    /// Makes a live call, if it is allowed. A redirect may stay on that server, or go to another allowed endpoint.
    pub async fn send(&self, request: &HttpRequest, secrets: &Secrets, login: Option<&Login>) -> Output {
        let origin = net::web_address(&request.url).map(|url| net::origin_of(&url));
        let is_logins_server = login.is_some_and(|login| origin.as_ref() == Ok(&login.origin));
        if let Err(fault) = self.admit(&Permit::endpoint(request, secrets), request, secrets, is_logins_server) {
            return Output::Missing(fault);
        }
        let may_follow = |verb: &str, target: &url::Url| {
            let is_target = |permit: &Permit| matches!(permit, Permit::Endpoint { method, address, .. } if method == verb && *address == address_of(target));
            net::web_address(&request.url).is_ok_and(|first| first.origin() == target.origin())
                || matches!(self, Self::Only(permits) if permits.iter().any(is_target))
        };
        http::send(request, login, &may_follow).await.map_or_else(Output::Failed, Output::Http)
    }

    /// Starts a command in the workspace's folder, if it is allowed.
    pub async fn run(&self, request: &CommandRequest, secrets: &Secrets, root: &Path) -> Output {
        if let Err(fault) = self.admit(&Permit::command(request, secrets), request, secrets, false) {
            return Output::Missing(fault);
        }
        command::run(request, root).await.map_or_else(Output::Failed, Output::Command)
    }

    /// What every live call must pass: it is allowed, has no mask in it, and takes no login to another place.
    fn admit(
        &self,
        permit: &Permit,
        request: &(impl Texts + Clone),
        secrets: &Secrets,
        is_logins_server: bool,
    ) -> Result<(), Fault> {
        if !self.allows(permit) {
            return Err(permit.refusal());
        }
        secrets.require_values(request)?;
        if is_logins_server { Ok(()) } else { keep_login_at_home(request, secrets) }
    }
}

/// An echo of the environment's cookie may have found its way into a tool's arguments.
pub(crate) fn keep_login_at_home(request: &(impl Texts + Clone), secrets: &Secrets) -> Result<(), Fault> {
    match secrets.held_by(request).iter().find_map(|name| name.strip_prefix(LOGIN)) {
        Some(header) => Err(fault!(
            "login-elsewhere",
            "这次调用没有发出：它带有环境的敏感请求头 {header} 的值，而那个值只发给它所属的服务器",
            "This call was not made: it holds the value of the environment's secret header {header}, which goes only to its own server"
        )),
        None => Ok(()),
    }
}

/// The line break keeps a folder's grants apart from those of the folders within it.
fn prefix(root: &Path) -> String {
    format!("trust:{}\n", root.display())
}

/// A row for each grant, so that the window and a command line never overwrite each other's.
fn key(root: &Path, permit: &Permit) -> String {
    prefix(root) + &serde_json::json!(permit).to_string()
}

pub fn list(store: &Store, root: &Path) -> Result<Vec<Permit>, Fault> {
    store.values(&prefix(root))
}

pub fn grant(store: &Store, root: &Path, permit: &Permit) -> Result<(), Fault> {
    store.set_value(&key(root, permit), permit)
}

pub fn revoke(store: &Store, root: &Path, permit: &Permit) -> Result<(), Fault> {
    store.delete_setting(&key(root, permit))
}
