//! The flags that say what a turn runs against. They override the workspace's settings.

use crate::output::print_notice;
use mode_syntax::{Fault, Msg, ProfileId};
use mode_workspace::connections::{self, ModelFlags};
use mode_workspace::trust::Trust;
use mode_workspace::{StageOptions, Store, Workspace, environments, parse_time};
use mode_world::database::SampleData;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone, Debug)]
pub struct StageFlags {
    /// reference or emp-script-ai [default: the workspace's, or reference]
    #[arg(long)]
    pub profile: Option<ProfileId>,
    /// A request parameter; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    pub params: Vec<(String, String)>,
    /// Sample data in place of the workspace's: an SQL script, a SQLite file, a CSV file, a workbook or a folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub data: Vec<PathBuf>,
    /// A database to read, as sqlserver://, mysql:// or postgresql://USER@HOST:PORT/NAME, or as a JDBC URL. The password is read from MODE_STUDIO_DATABASE_PASSWORD
    #[arg(long, value_name = "URL")]
    pub database: Option<String>,
    /// Allows a stored procedure or function of the database, which --trust does not; may be repeated
    #[arg(long = "allow-procedure", value_name = "NAME")]
    pub procedures: Vec<String>,
    /// Fixes the clock and the time zone, as in 2026-06-02T09:05:07+08:00
    #[arg(long, value_name = "RFC3339")]
    pub now: Option<String>,
    /// The value of @EWA.HOST_BASE
    #[arg(long, value_name = "URL")]
    pub host_base: Option<String>,
    /// One of the environments in studio.toml
    #[arg(long = "env", value_name = "NAME")]
    pub environment: Option<String>,
    /// Allows every HTTP call and command of the file
    #[arg(long)]
    pub trust: bool,
    /// Calls allowed endpoints and commands even where they have a stand-in
    #[arg(long)]
    pub live: bool,
    /// A preset, such as openai_compat, or a connection saved in the window. With none, scripted replies answer
    #[arg(long, value_name = "NAME")]
    pub provider: Option<String>,
    /// The model's name at the provider
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The provider's endpoint. The key is read from MODE_STUDIO_API_KEY
    #[arg(long, value_name = "URL")]
    pub llm_url: Option<String>,
    /// The folder that keeps runs [default: the studio's own]
    #[arg(long, value_name = "DIR")]
    pub store: Option<PathBuf>,
}

pub fn parameter(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

impl StageFlags {
    /// A store that is full or read-only does not stop the command, which must then say so.
    pub fn open_store(&self) -> Result<Store, Fault> {
        let store = Store::open_if_possible(&self.store.clone().unwrap_or_else(mode_workspace::data_dir))?;
        store.notice().iter().for_each(print_notice);
        mode_workspace::sweep_cache();
        Ok(store)
    }

    pub fn options(&self, store: &Store, workspace: &Workspace) -> Result<StageOptions, Fault> {
        let model =
            ModelFlags { provider: self.provider.clone(), model: self.model.clone(), url: self.llm_url.clone() };
        let mut options = StageOptions {
            profile: self.profile,
            provider: connections::from_flags(store, &model)?,
            trust: if self.trust { Trust::All } else { Trust::granted(store, workspace.root())? },
            prefer_live: self.live,
            host_base: self.host_base.clone(),
            login: self.host_base.as_deref().and_then(environments::login_from_variables),
            params: self.params.iter().cloned().collect(),
            now: self.now.as_deref().map(parse_time).transpose()?,
            ..StageOptions::default()
        };
        if let Some(url) = &self.database {
            options = options.with_server(environments::server_from_flag(store, workspace.root(), url)?);
        }
        if let Some(name) = &self.environment {
            options = options.in_environment(store, workspace, name)?;
        }
        options.server = options.server.map(|server| server.allowing(self.procedures.iter().cloned()));
        let dialect = options.dialect.unwrap_or(workspace.settings().dialect);
        options.sample = (!self.data.is_empty()).then(|| SampleData::load(&self.data, dialect)).transpose()?;
        Ok(options)
    }
}

pub fn open_store(folder: Option<&Path>) -> Result<Store, Fault> {
    let store = Store::open(&folder.map_or_else(mode_workspace::data_dir, PathBuf::from))?;
    store.notice().iter().for_each(print_notice);
    Ok(store)
}

/// One thread is enough: a turn mostly waits.
pub fn block_on<T>(work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Fault::new("io", Msg::verbatim(error)))?.block_on(work)
}
