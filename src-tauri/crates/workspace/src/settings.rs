//! `studio.toml`: everything about a workspace that is not Mode XML.

use crate::environments::Environment;
use indexmap::IndexMap;
use mode_engine::Instructions;
use mode_extract::{Checks, Rule, Shape};
use mode_sql::Dialect;
use mode_syntax::{Fault, Loc, Msg, PageSteps, ProfileId, Span, fault, msg};
use mode_world::action::ActionStandIn;
use mode_world::sheets::Choices;
use mode_world::stand_ins::{ApiStandIn, KeptAnswer, QueryStandIn, ScriptedReply, StandIns, scalars};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

pub const SETTINGS_FILE: &str = "studio.toml";
pub(crate) const VERSION: u32 = 1;

/// The settings of a Mode Studio workspace. Paths are relative to it, and must stay inside it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this file's format: 1.
    pub version: Option<u32>,
    /// Whether turns follow the authoring reference or the Java library.
    pub profile: Option<ProfileId>,
    /// The mode files. Unless given, every one in the folder and those below it.
    pub files: Option<Vec<String>>,
    /// The mode or router that a chat starts with. Unless given, the first.
    pub mode: Option<String>,
    /// The value of `@EWA.HOST_BASE`.
    pub host_base: Option<String>,
    /// The database that the SQL is written for.
    pub dialect: Dialect,
    /// Sample data: SQL scripts, SQLite files, CSV files, workbooks, or folders of them.
    pub data: Vec<String>,
    /// How a sheet of the sample data is read, by its file, or as `book.xlsx#Prices` for a worksheet.
    pub sheets: BTreeMap<String, Choices>,
    /// Rules that `check` leaves out.
    pub allow: Vec<String>,
    /// Request parameters that every turn has.
    #[serde(deserialize_with = "scalars")]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    pub params: IndexMap<String, String>,
    /// The steps that the team's page names in its requests, by mode.
    pub page: BTreeMap<String, PageSteps>,
    pub instructions: Instructions,
    pub environments: IndexMap<String, Environment>,
    /// Extraction rules, by name.
    pub extract: IndexMap<String, Rule>,
    /// Checks on a reply, by name.
    pub checks: IndexMap<String, Checks>,
    /// Shapes of structured output, by name.
    pub shapes: IndexMap<String, Shape>,
    /// What actions can search, by name.
    pub sources: IndexMap<String, mode_practice::Source>,
    /// What a snapshot copies of each table, by the table's name.
    pub snapshot: crate::snapshot::Choices,
    replies: Vec<ScriptedReply>,
    apis: Vec<ApiStandIn>,
    queries: Vec<QueryStandIn>,
    actions: IndexMap<String, ActionStandIn>,
    kept: Vec<KeptAnswer>,
}

/// A file of the workspace that cannot be read. The workspace still opens, so that it can be mended.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingsError {
    pub loc: Loc,
    pub fault: Fault,
}

impl SettingsError {
    pub(crate) fn of(file: &str, fault: Fault) -> Self {
        Self { loc: Loc { file: file.into(), span: Span::default() }, fault }
    }

    /// Reads one of a workspace's TOML files.
    pub fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Self> {
        toml::from_str(text).map_err(|error| {
            let range = error.span().unwrap_or_default();
            let line = text[..text.floor_char_boundary(range.start)].matches('\n').count() + 1;
            let message =
                msg!("{file} 第 {line} 行", "{file}, line {line}").because(&Msg::verbatim(error.message().trim()));
            Self {
                loc: Loc { file: file.into(), span: Span::new(range.start, range.end) },
                fault: Fault::new("bad-settings", message),
            }
        })
    }
}

impl Settings {
    pub(crate) fn parse(text: &str) -> Result<(Self, StandIns), SettingsError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let parsed = SettingsError::parse::<Self>(SETTINGS_FILE, text);
        let version = match &parsed {
            Ok(settings) => settings.version,
            Err(_) => toml::from_str::<Versioned>(text).ok().and_then(|found| found.version),
        };
        if let Some(version) = version.filter(|&version| version > VERSION) {
            let fault = fault!(
                "newer-format",
                "studio.toml 是第 {version} 版格式，请升级 Mode Studio",
                "studio.toml is of format version {version}: upgrade Mode Studio"
            );
            return Err(SettingsError::of(SETTINGS_FILE, fault));
        }
        let mut settings = parsed?;
        let stand_ins = StandIns {
            replies: std::mem::take(&mut settings.replies).into(),
            apis: std::mem::take(&mut settings.apis),
            queries: std::mem::take(&mut settings.queries),
            actions: std::mem::take(&mut settings.actions),
            kept: std::mem::take(&mut settings.kept).into(),
        };
        Ok((settings, stand_ins))
    }
}
