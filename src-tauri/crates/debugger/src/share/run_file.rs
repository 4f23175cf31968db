//! One versioned JSON file that holds a run whole, and replays with no network.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use mode_engine::secrets::{Texts, has_mask, masked_names};
use mode_engine::{Chat, Output, TurnRecord};
use mode_syntax::{Fault, Msg, edge, fault, msg};
use mode_workspace::{ParsedSources, Run, RunKind, Source, Workspace, write_atomically};
use mode_world::database::Writes;
use mode_world::files::read_text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use ts_rs::TS;

const FORMAT: &str = "mode-studio-run";
const VERSION: u32 = 2;
pub const MAX_RUN_FILE_BYTES: usize = 512 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunFile {
    format: String,
    version: u32,
    pub chat: Chat,
    pub turns: Vec<TurnRecord>,
    /// Each version of the mode files, once.
    sources: Vec<Arc<[Source]>>,
    /// For each turn, its entry in `sources`.
    turn_sources: Vec<usize>,
    /// The rows that the run changed.
    #[serde(default)]
    writes: Option<Writes>,
    /// In version 1, the tables that the run wrote to: a SQLite file, in Base64. Reading turns it into `writes`.
    #[serde(default, skip_serializing)]
    database: Option<String>,
}

/// What a run file gives away, for its sender to see first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(rename = "ExportContents")]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub bytes: u32,
    pub files: BTreeSet<String>,
    /// The user's messages.
    pub messages: Vec<String>,
    pub params: BTreeSet<(String, String)>,
    /// Each query, with the number of rows that it gave.
    pub queries: Vec<(String, u32)>,
    /// Each endpoint or command, with the size of its response.
    pub responses: Vec<(String, u32)>,
    pub model_replies: u32,
    /// Each table that the run wrote to, with the number of its rows that the file holds.
    pub written: Vec<(String, u32)>,
    /// The names of the credentials that are masked.
    pub masked: BTreeSet<String>,
}

impl RunFile {
    /// A run holds no credential of its own: they are masked as it is recorded.
    pub fn of(run: &Run) -> Self {
        let mut sources: Vec<Arc<[Source]>> = Vec::new();
        let mut index_of = |files: &Arc<[Source]>| {
            sources.iter().position(|known| known == files).unwrap_or_else(|| {
                sources.push(files.clone());
                sources.len() - 1
            })
        };
        let turn_sources = run.sources.iter().map(&mut index_of).collect();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            chat: run.chat.clone(),
            turns: run.turns.clone(),
            sources,
            turn_sources,
            writes: run.database.clone(),
            database: None,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Refuses to write what could not be read again.
    pub fn write(&self, path: &Path) -> Result<(), Fault> {
        let text = self.to_json();
        let readable = check_size(text.len() as u64).and_then(|()| Self::parse(&text).map(drop));
        let path_name = path.display();
        readable.map_err(|fault| fault.within(msg!("没有写入 {path_name}", "{path_name} was not written")))?;
        write_atomically(path, text.as_bytes())
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        Self::parse(&read_large_text(path)?).map_err(|fault| fault.within(Msg::verbatim(path.display())))
    }

    /// Tells a run file from other JSON, such as exported messages.
    pub fn is_one(text: &str) -> bool {
        Header::of(text).is_some()
    }

    pub fn parse(text: &str) -> Result<Self, Fault> {
        if let Some(Header { version, .. }) = Header::of(text).filter(|header| header.version > VERSION) {
            return Err(fault!(
                "newer-format",
                "这个运行文件是第 {version} 版格式，请升级 Mode Studio",
                "This run file is of format version {version}: upgrade Mode Studio"
            ));
        }
        let unreadable = |cause: &dyn std::fmt::Display| {
            fault!("bad-run-file", "不是完整的运行文件：{cause}", "This is not a whole run file: {cause}")
        };
        let mut file: Self = serde_json::from_str(text).map_err(|error| unreadable(&error))?;
        let has_sources = file.turn_sources.len() == file.turns.len()
            && file.turn_sources.iter().all(|&index| index < file.sources.len());
        if file.format != FORMAT || file.turns.is_empty() || !is_in_order(&file.turns) || !has_sources {
            return Err(unreadable(&"format, turns, turnSources"));
        }
        if let Some(text) = file.database.take() {
            let bytes = BASE64.decode(text).map_err(|error| unreadable(&error))?;
            file.writes = Some(Writes::from_released(&bytes).map_err(|fault| unreadable(&fault))?);
        }
        if file.version == VERSION {
            return Ok(file);
        }
        // Version 1 held every mode file of the workspace, and some credentials.
        let mut run = file.unpack();
        ParsedSources::default().keep_used(&mut run);
        run.mask_released();
        Ok(Self::of(&run))
    }

    /// A run of this workspace, with an id of its own.
    pub fn into_run(self, workspace: &Workspace) -> Run {
        Run {
            id: uuid::Uuid::new_v4().to_string(),
            kind: RunKind::Imported,
            workspace: workspace.root().display().to_string(),
            ..self.unpack()
        }
    }

    fn unpack(self) -> Run {
        Run {
            sources: self.turn_sources.iter().map(|&index| self.sources[index].clone()).collect(),
            database: self.writes,
            chat: self.chat,
            turns: self.turns,
            ..Run::default()
        }
    }

    /// The mode files of the last turn.
    pub fn last_sources(&self) -> &[Source] {
        self.turn_sources.last().map_or(&[], |&index| &self.sources[index])
    }

    pub fn contents(&self) -> Contents {
        let mut contents = Contents {
            bytes: self.to_json().len() as u32,
            files: self.sources.iter().flat_map(|files| files.iter()).map(|file| file.name.to_string()).collect(),
            messages: self.turns.iter().map(|turn| turn.input.message.clone()).collect(),
            ..Contents::default()
        };
        for table in self.writes.iter().flat_map(|writes| &writes.tables) {
            let held = table.rows.values().filter(|change| change.after.is_some());
            contents.written.push((table.name.clone(), held.count() as u32));
        }
        let given =
            self.turns.iter().flat_map(|turn| turn.input.params.clone().into_iter().chain(turn.input.headers.clone()));
        let saved = self.chat.params.iter().map(|param| (param.name.clone(), param.value.clone()));
        contents.params.extend(given.chain(saved).filter(|(_, value)| !has_mask(value)));
        self.turns.clone().visit(&mut |text| contents.masked.extend(masked_names(text)));
        for event in self.turns.iter().flat_map(|turn| &turn.events) {
            match event.output() {
                Some(Output::Model(_)) => contents.model_replies += 1,
                Some(Output::Sql(result)) => contents.queries.push((event.name.clone(), result.rows.rows.len() as u32)),
                Some(Output::Http(response)) => {
                    contents.responses.push((event.name.clone(), response.body.len() as u32))
                }
                Some(Output::Command(result)) => {
                    contents.responses.push((event.name.clone(), result.output.len() as u32))
                }
                _ => {}
            }
        }
        contents
    }
}

/// Ids count up within a turn. Between turns they may leap, where a damaged record was lost.
fn is_in_order(turns: &[TurnRecord]) -> bool {
    let mut next = 0;
    for turn in turns {
        next = turn.events.first().map_or(next, |first| first.id.max(next));
        for event in &turn.events {
            if event.id != next || event.parent.is_some_and(|parent| parent >= next) {
                return false;
            }
            next = next.saturating_add(1);
        }
    }
    true
}

fn check_size(bytes: u64) -> Result<(), Fault> {
    if bytes <= MAX_RUN_FILE_BYTES as u64 {
        return Ok(());
    }
    let limit = MAX_RUN_FILE_BYTES >> 20;
    Err(fault!("too-large", "超过了运行文件 {limit} MB 的上限", "It is over the limit of {limit} MB for a run file"))
}

/// Past the limit for other files, it must be UTF-8, as the studio writes it.
pub(super) fn read_large_text(path: &Path) -> Result<String, Fault> {
    let bytes = path.metadata().map_err(|error| Fault::io(path, error))?.len();
    if edge::check_size(bytes).is_ok() {
        return Ok(read_text(path)?.text);
    }
    check_size(bytes).map_err(|fault| fault.within(Msg::verbatim(path.display())))?;
    let mut text = std::fs::read_to_string(path).map_err(|error| Fault::io(path, error))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl Header {
    fn of(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|header: &Self| header.format == FORMAT)
    }
}
