//! Finds the files of a workspace's suites, and those that look like cases but cannot be read as such.

use crate::format::{Column, ColumnMap, Table};
use mode_debugger::share::RunFile;
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::{SETTINGS_FILE, Workspace};
use mode_world::files::{Files, read_text};
use mode_world::sheets::{Sheet, has_workbook_extension};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use walkdir::WalkDir;

pub const SHEET_ENDINGS: [&str; 9] = ["csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods", "jsonl", "ndjson"];
const OTHER_DATA_ENDINGS: [&str; 9] = ["json", "yaml", "yml", "parquet", "arrow", "gz", "zip", "et", "numbers"];

/// The files below a folder of the workspace, in name order. A folder that cannot be entered is listed as if a file.
pub fn files_under(workspace: &Workspace, folder: &str) -> Vec<String> {
    let (root, folder) = (workspace.root(), workspace.root().join(folder));
    // Spreadsheets leave `~$name` beside a file that is open.
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with(['.', '~']);
    let mut names = Vec::new();
    for entry in WalkDir::new(&folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = match &entry {
            Ok(entry) => Some(entry.path()).filter(|_| !entry.file_type().is_dir()),
            Err(error) => error.path().filter(|path| path.exists()),
        };
        if let Some(within) = path.and_then(|path| path.strip_prefix(root).ok()) {
            names.push(within.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"));
        }
    }
    names
}

pub fn ending(file: &str) -> String {
    file.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default()
}

/// A file's name as `files_under` gives it, however a scenario has written it.
pub fn normal_name(written: &str) -> String {
    written.replace('\\', "/").trim_start_matches("./").into()
}

/// Refuses a kind of file that holds cases in a form that is not read.
pub(crate) fn check_kind(file: &str) -> Result<(), Fault> {
    match OTHER_DATA_ENDINGS.contains(&ending(file).as_str()) {
        true => Err(unread_kind().within(Msg::verbatim(file))),
        false => Ok(()),
    }
}

fn unread_kind() -> Fault {
    fault!(
        "unreadable-cases",
        "其中的用例不会运行，因为只读取 .toml、.csv、.tsv、.xlsx、.xls 和 .jsonl 文件。请另存为其中一种，或把它移出 scenarios/",
        "Any cases in it cannot run, since only .toml, .csv, .tsv, .xlsx, .xls and .jsonl files are read. Save it as one of those, or move it out of scenarios/"
    )
}

/// A file of cases, before its columns are looked at.
pub(crate) enum GoldenSet {
    Text(Arc<str>),
    Workbook(Vec<Sheet>),
}

impl GoldenSet {
    /// A text is read as the editor holds it.
    pub fn in_workspace(files: &Files, file: &str) -> Result<Self, Fault> {
        check_kind(file)?;
        match has_workbook_extension(Path::new(file)) {
            true => Self::at(&files.path(file)?, file),
            false => files.read(file).map(Self::Text),
        }
    }

    pub fn at(path: &Path, name: &str) -> Result<Self, Fault> {
        check_kind(name)?;
        match has_workbook_extension(path) {
            true => Sheet::open(path).map(Self::Workbook).map_err(|fault| fault.within(Msg::verbatim(name))),
            false => Ok(Self::Text(read_text(path)?.text.into())),
        }
    }

    pub fn table(&self, file: &str, map: &ColumnMap) -> Result<Table, Fault> {
        match self {
            Self::Workbook(sheets) => Table::of_sheets(file, sheets, map),
            Self::Text(text) if matches!(&*ending(file), "jsonl" | "ndjson") => Table::of_jsonl(file, text),
            Self::Text(text) => Table::of_csv(file, text, map),
        }
    }
}

/// Why a file that is neither a scenario nor a sheet may not be passed over, if it may not.
pub(crate) fn unread_cases(workspace: &Workspace, file: &str) -> Option<Fault> {
    if workspace.root().join(file).is_dir() {
        let fault = fault!(
            "unreadable-cases",
            "其中的用例不会运行，因为这个文件夹是链接，或无法打开",
            "Any cases in it cannot run, since this folder is a link, or cannot be opened"
        );
        return Some(fault.within(Msg::verbatim(file)));
    }
    let text = || workspace.files().read(file).unwrap_or_default();
    match ending(file).as_str() {
        "json" if RunFile::parse(&text()).is_ok() => None,
        "txt" | "tab" | "md" if begins_with_header(&text()) => Some(unread_kind().within(Msg::verbatim(file))),
        _ => check_kind(file).err(),
    }
}

fn begins_with_header(text: &str) -> bool {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let mut cells = first_line.split(['\t', ',', ';', '|']);
    cells.any(|cell| Column::named(cell.trim_matches('"')) == Some(Column::Message))
}

/// Every text in the workspace's scenarios and stand-ins, and so the name of each snapshot or response that they use.
pub(crate) fn named_files(workspace: &Workspace, scenarios: &[String]) -> HashSet<String> {
    let stand_ins = files_under(workspace, "stand-ins");
    let files = scenarios.iter().chain(&stand_ins).map(String::as_str).chain([SETTINGS_FILE]);
    let mut pending: Vec<toml::Value> = (files.filter(|file| ending(file) == "toml"))
        .filter_map(|file| toml::from_str(&workspace.files().read(file).ok()?).ok())
        .collect();
    let mut named = HashSet::new();
    while let Some(value) = pending.pop() {
        match value {
            toml::Value::String(text) => named.extend([normal_name(&text)]),
            toml::Value::Array(items) => pending.extend(items),
            toml::Value::Table(table) => pending.extend(table.into_iter().map(|(_, value)| value)),
            _ => {}
        }
    }
    named
}
