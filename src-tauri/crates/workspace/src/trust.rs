//! What the user has allowed a workspace to call or start. It is kept in the store, out of the workspace's reach.

use crate::Store;
use mode_engine::{CommandRequest, Effect, HttpRequest, Output};
use mode_syntax::{Fault, fault};
use mode_world::http::{self, Login};
use mode_world::{command, net};
use serde::{Deserialize, Serialize};
use std::path::Path;
use ts_rs::TS;

/// One thing that can be allowed. Any difference makes it another, which is asked about anew.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Permit {
    /// `address` has no query. `name` tells apart the APIs that share a page and differ only in theirs.
    Endpoint { name: String, method: String, address: String },
    /// `program` is there because a placeholder may supply it.
    Command { written: String, program: String },
}

impl Permit {
    pub fn of(effect: &Effect) -> Option<Self> {
        match effect {
            Effect::Http(request) => Some(Self::endpoint(request)),
            Effect::Command(request) => Some(Self::command(request)),
            _ => None,
        }
    }

    pub fn endpoint(request: &HttpRequest) -> Self {
        let address = net::web_address(&request.url).map_or_else(|_| request.url.clone(), |url| address_of(&url));
        Self::Endpoint { name: request.name.to_lowercase(), method: request.method.clone(), address }
    }

    pub fn command(request: &CommandRequest) -> Self {
        Self::Command { written: request.written.clone(), program: request.argv.first().cloned().unwrap_or_default() }
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Endpoint { method, address, .. } => format!("{method} {address}"),
            Self::Command { written, program } if written.contains(program.as_str()) => written.clone(),
            Self::Command { written, program } => format!("{written} ({program})"),
        }
    }

    pub fn refusal(&self) -> Fault {
        let what = self.summary();
        fault!(
            "not-trusted",
            "尚未允许 {what}。请提供替身，或在窗口中允许，或加上 --trust",
            "{what} has not been allowed. Give it a stand-in, allow it in the window, or pass --trust"
        )
    }
}

fn address_of(url: &url::Url) -> String {
    net::origin_of(url) + url.path()
}

#[derive(Clone, Debug)]
pub enum Trust {
    /// `--trust`: whatever the workspace's files name.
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
            Self::All => true,
            Self::Only(permits) => permits.contains(permit),
        }
    }

    /// Makes a live call, if it is allowed. A redirect may stay on that server, or go to another allowed endpoint.
    pub async fn send(&self, request: &HttpRequest, login: Option<&Login>) -> Output {
        let permit = Permit::endpoint(request);
        if !self.allows(&permit) {
            return Output::Missing(permit.refusal());
        }
        let may_follow = |verb: &str, target: &url::Url| {
            let is_target = |permit: &Permit| matches!(permit, Permit::Endpoint { method, address, .. } if method == verb && *address == address_of(target));
            net::web_address(&request.url).is_ok_and(|first| first.origin() == target.origin())
                || matches!(self, Self::Only(permits) if permits.iter().any(is_target))
        };
        http::send(request, login, &may_follow).await.map_or_else(Output::Failed, Output::Http)
    }

    /// Starts a command in the workspace's folder, if it is allowed.
    pub async fn run(&self, request: &CommandRequest, root: &Path) -> Output {
        let permit = Permit::command(request);
        if !self.allows(&permit) {
            return Output::Missing(permit.refusal());
        }
        command::run(request, root).await.map_or_else(Output::Failed, Output::Command)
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
