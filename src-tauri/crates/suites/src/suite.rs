//! Finds a workspace's scenario files, and reads each into cases.

use crate::case::{Case, Common, at_line};
use crate::check::{Patterns, validate};
use crate::format::{Scenario, read_csv, read_jsonl, read_toml};
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::Workspace;
use std::collections::HashSet;
use std::sync::Arc;
use walkdir::WalkDir;

pub const SCENARIOS_FOLDER: &str = "scenarios";
pub const MAX_CASES: usize = 100_000;

pub struct Suite {
    pub file: String,
    pub description: Option<String>,
    pub cases: Vec<Arc<Case>>,
    /// The files that `cases_from` names.
    included: Vec<String>,
}

/// The files below a folder of the workspace that have one of these endings, in name order.
pub(crate) fn files_under(workspace: &Workspace, folder: &str, endings: &[&str]) -> Vec<String> {
    // Spreadsheets leave `~$name` beside a file that is open.
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with(['.', '~']);
    let entries = WalkDir::new(workspace.root().join(folder)).sort_by_file_name().into_iter().filter_entry(is_shown);
    let names = entries.flatten().filter(|entry| !entry.file_type().is_dir()).filter_map(|entry| {
        let parts = entry.path().strip_prefix(workspace.root()).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    });
    names.filter(|name| endings.contains(&ending(name).as_str())).collect()
}

pub(crate) fn ending(file: &str) -> String {
    file.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default()
}

/// Each case of a CSV or JSONL file, with its line.
pub(crate) fn read_rows(file: &str, text: &str) -> Result<Vec<(u32, Scenario)>, Fault> {
    match ending(file).as_str() {
        "jsonl" | "ndjson" => read_jsonl(file, text),
        _ => read_csv(file, text),
    }
}

impl Suite {
    /// Every file under `scenarios/`, read or not. One that another takes its cases from is not also run alone.
    pub fn all(workspace: &Workspace) -> Vec<(String, Result<Self, Fault>)> {
        let files = files_under(workspace, SCENARIOS_FOLDER, &["toml", "csv", "tsv", "jsonl", "ndjson"]);
        let mut all: Vec<_> = files.into_iter().map(|file| (file.clone(), Self::read(workspace, &file))).collect();
        let included: HashSet<_> = all.iter().flat_map(|(_, suite)| suite).flat_map(|s| s.included.clone()).collect();
        all.retain(|(file, _)| !included.contains(file));
        all
    }

    pub fn read(workspace: &Workspace, file: &str) -> Result<Self, Fault> {
        Self::parse(workspace, file, &workspace.files().read(file)?)
    }

    pub fn parse(workspace: &Workspace, file: &str, text: &str) -> Result<Self, Fault> {
        let name: Arc<str> = file.into();
        let (mut top, mut entries) = (Scenario::default(), Vec::new());
        let placed = |file: &Arc<str>, rows: Vec<(u32, Scenario)>| {
            let file = file.clone();
            rows.into_iter().map(move |(line, case)| ((file.clone(), line), case))
        };
        let is_toml = ending(file) == "toml";
        if is_toml {
            let (own, cases) = read_toml(file, text)?;
            top = own;
            entries.extend(cases.map(|(line, case)| ((name.clone(), line), case)));
            for other in &top.cases_from {
                entries.extend(placed(&other.as_str().into(), read_rows(other, &workspace.files().read(other)?)?));
            }
        } else {
            entries.extend(placed(&name, read_rows(file, text)?));
        }
        let is_single = is_toml && entries.is_empty() && top.cases_from.is_empty();
        let in_file = |fault: Fault| fault.within(Msg::verbatim(file));
        if is_single {
            let (message, turns) = (top.message.take(), std::mem::take(&mut top.turns));
            let own = Scenario { message, turns, description: top.description.clone(), ..Scenario::default() };
            entries.push(((name, 1), own));
        } else if entries.is_empty() {
            return Err(in_file(fault!("no-cases", "文件里没有用例", "The file has no cases")));
        } else if entries.len() > MAX_CASES {
            return Err(in_file(fault!(
                "too-many-cases",
                "用例超过了 {MAX_CASES} 个",
                "It has over {MAX_CASES} cases"
            )));
        }

        let description = top.description.clone();
        let included = top.cases_from.iter().map(|other| other.trim_start_matches("./").into()).collect();
        let (common, patterns) = (Common::of(file, top).map_err(in_file)?, Patterns::default());
        let stem = file.strip_prefix("scenarios/").unwrap_or(file);
        let mut ids = HashSet::new();
        let mut cases = Vec::with_capacity(entries.len());
        for (number, (place, own)) in (1..).zip(entries) {
            let id = match &own.name {
                _ if is_single => stem.into(),
                Some(name) => format!("{stem}#{}", name.0),
                None => format!("{stem}#{number}"),
            };
            let build = || {
                if !ids.insert(id.clone()) {
                    return Err(fault!("bad-case", "已经有一个用例叫 {id}", "There already is a case {id}"));
                }
                let case = common.case(workspace, id, place.clone(), own)?;
                let is_checked = |expect: &&_| number > 1 && common.expect().is_some_and(|e| std::ptr::eq(e, *expect));
                for expect in case.expects().filter(|expect| !is_checked(expect)) {
                    validate(expect, workspace.settings(), &patterns)?;
                }
                Ok(case)
            };
            let located =
                |fault: Fault| if is_single { in_file(fault) } else { fault.within(at_line(&place.0, place.1)) };
            cases.push(Arc::new(build().map_err(located)?));
        }
        Ok(Self { file: file.into(), description, cases, included })
    }
}
