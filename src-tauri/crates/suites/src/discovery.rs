//! Finds the files of a workspace's suites, and those that look like cases but cannot be read as such.

use crate::format::{Column, ColumnMap, Table};
use mode_debugger::share::RunFile;
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::{SETTINGS_FILE, Workspace};
use std::collections::HashSet;
use walkdir::WalkDir;

pub const SHEET_ENDINGS: [&str; 4] = ["csv", "tsv", "jsonl", "ndjson"];
const WORKBOOK_ENDINGS: [&str; 7] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "et", "numbers"];
const OTHER_DATA_ENDINGS: [&str; 7] = ["json", "yaml", "yml", "parquet", "arrow", "gz", "zip"];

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
    let ending = ending(file);
    let fault = if WORKBOOK_ENDINGS.contains(&ending.as_str()) {
        fault!(
            "unreadable-cases",
            "其中的用例不会运行，因为无法读取工作簿。请把每个工作表另存为 CSV，并且不要把工作簿留在 scenarios/ 里",
            "Its cases cannot run, since workbooks are not read. Save each sheet as CSV, and keep the workbook outside scenarios/"
        )
    } else if OTHER_DATA_ENDINGS.contains(&ending.as_str()) {
        unread_kind()
    } else {
        return Ok(());
    };
    Err(fault.within(Msg::verbatim(file)))
}

fn unread_kind() -> Fault {
    fault!(
        "unreadable-cases",
        "其中的用例不会运行，因为只读取 .toml、.csv、.tsv 和 .jsonl 文件。请另存为其中一种，或把它移出 scenarios/",
        "Any cases in it cannot run, since only .toml, .csv, .tsv and .jsonl files are read. Save it as one of those, or move it out of scenarios/"
    )
}

pub(crate) fn read_table(file: &str, text: &str, map: &ColumnMap) -> Result<Table, Fault> {
    match ending(file).as_str() {
        "jsonl" | "ndjson" => Table::of_jsonl(file, text),
        _ => Table::of_csv(file, text, map),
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
