//! Reads a workspace's scenario files into cases.

use crate::case::{Case, Common, at_line};
use crate::check::{Patterns, validate};
use crate::discovery::{GoldenSet, SHEET_ENDINGS, ending, files_under, named_files, normal_name, unread_cases};
use crate::format::{Scenario, read_toml, sheets_of};
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::Workspace;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

pub const SCENARIOS_FOLDER: &str = "scenarios";
pub const MAX_CASES: usize = 100_000;

pub struct Suite {
    pub file: String,
    pub description: Option<String>,
    pub cases: Vec<Arc<Case>>,
    /// The files that `cases_from` names.
    included: Vec<String>,
}

/// A case as it is written.
struct Entry {
    file: Arc<str>,
    line: u32,
    own: Scenario,
}

/// What a file and its sheets hold.
#[derive(Default)]
struct Contents {
    top: Scenario,
    entries: Vec<Entry>,
    notices: Vec<Msg>,
}

impl Contents {
    fn add(&mut self, file: &str, cases: Vec<(u32, Scenario)>) {
        let file: Arc<str> = file.into();
        self.entries.extend(cases.into_iter().map(|(line, own)| Entry { file: file.clone(), line, own }));
    }

    /// Gives the sheet's headings.
    fn add_sheet(&mut self, file: &str, set: &GoldenSet) -> Result<Vec<String>, Fault> {
        let table = set.table(file, &self.top.columns)?;
        if table.row_count() == 0 {
            return Err(no_cases().within(Msg::verbatim(file)));
        }
        let headings = table.headings.clone();
        self.notices.extend(table.notices(&self.top.columns));
        let cases = table.into_cases(&self.top.columns)?;
        self.add(file, cases);
        Ok(headings)
    }

    fn of_toml(workspace: &Workspace, file: &str, text: &str) -> Result<Self, Fault> {
        let (top, cases) = read_toml(file, text)?;
        let mut contents = Self { top, ..Self::default() };
        contents.add(file, cases);
        let mut headings = Vec::new();
        for sheet in contents.top.cases_from.clone() {
            headings.extend(contents.add_sheet(&sheet, &GoldenSet::in_workspace(workspace.files(), &sheet)?)?);
        }
        if let Some(heading) = contents.top.columns.keys().find(|heading| !headings.contains(heading)) {
            let fault = fault!(
                "unknown-column",
                "columns 里有“{heading}”，但 cases_from 的文件里没有这一列",
                "columns names \"{heading}\", but no file of cases_from has that column"
            );
            return Err(fault.within(Msg::verbatim(file)));
        }
        Ok(contents)
    }
}

fn no_cases() -> Fault {
    fault!("no-cases", "文件里没有用例", "The file has no cases")
}

impl Suite {
    /// Every file under `scenarios/` that holds cases, read or not. One that another takes its cases from is not also
    /// run alone.
    pub fn all(workspace: &Workspace) -> Vec<(String, Result<Self, Fault>)> {
        let files = files_under(workspace, SCENARIOS_FOLDER);
        let (mut all, mut included) = (Vec::new(), HashSet::new());
        for file in files.iter().filter(|file| ending(file) == "toml") {
            let suite = Self::read(workspace, file);
            let sheets = match &suite {
                Ok(suite) => suite.included.clone(),
                // Read without the scenario's columns, its sheets would hide its mistake behind their own.
                Err(_) => sheets_of(&workspace.files().read(file).unwrap_or_default()),
            };
            included.extend(sheets.iter().map(|sheet| normal_name(sheet)));
            all.push((file.clone(), suite));
        }
        let named = LazyCell::new(|| named_files(workspace, &files));
        for file in files.iter().filter(|file| ending(file) != "toml" && !included.contains(*file)) {
            if SHEET_ENDINGS.contains(&ending(file).as_str()) {
                all.push((file.clone(), Self::read(workspace, file)));
            } else if let Some(fault) = unread_cases(workspace, file).filter(|_| !named.contains(file)) {
                all.push((file.clone(), Err(fault)));
            }
        }
        all.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
        all
    }

    pub fn read(workspace: &Workspace, file: &str) -> Result<Self, Fault> {
        Self::written_in(workspace, file, &GoldenSet::in_workspace(workspace.files(), file)?)
    }

    pub fn parse(workspace: &Workspace, file: &str, text: &str) -> Result<Self, Fault> {
        Self::written_in(workspace, file, &GoldenSet::Text(text.into()))
    }

    fn written_in(workspace: &Workspace, file: &str, written: &GoldenSet) -> Result<Self, Fault> {
        let mut contents = Contents::default();
        match written {
            GoldenSet::Text(text) if ending(file) == "toml" => contents = Contents::of_toml(workspace, file, text)?,
            _ => drop(contents.add_sheet(file, written)?),
        }
        Self::of(workspace, file, contents)
    }

    /// Finds the mistakes in a sheet's cases, and names them by its lines.
    pub(crate) fn check_sheet(workspace: &Workspace, file: &str, set: &GoldenSet, top: Scenario) -> Result<(), Fault> {
        let mut contents = Contents { top, ..Contents::default() };
        contents.add_sheet(file, set)?;
        Self::of(workspace, file, contents).map(drop)
    }

    fn of(workspace: &Workspace, file: &str, contents: Contents) -> Result<Self, Fault> {
        let Contents { mut top, mut entries, notices } = contents;
        let in_file = |fault: Fault| fault.within(Msg::verbatim(file));
        let is_single = entries.is_empty();
        if is_single {
            let (message, turns) = (top.message.take(), std::mem::take(&mut top.turns));
            let own = Scenario { message, turns, description: top.description.clone(), ..Scenario::default() };
            entries.push(Entry { file: file.into(), line: 1, own });
        } else if entries.len() > MAX_CASES {
            let fault = fault!("too-many-cases", "用例超过了 {MAX_CASES} 个", "It has over {MAX_CASES} cases");
            return Err(in_file(fault));
        }

        let (description, included) = (top.description.clone(), top.cases_from.clone());
        let (common, patterns) = (Common::of(file, top, notices).map_err(in_file)?, Patterns::default());
        let stem = file.strip_prefix("scenarios/").unwrap_or(file);
        let mut ids = HashSet::new();
        let mut cases = Vec::with_capacity(entries.len());
        for (number, Entry { file: written_in, line, own }) in (1..).zip(entries) {
            let id = match &own.name {
                _ if is_single => stem.into(),
                Some(name) => format!("{stem}#{}", name.0),
                None => format!("{stem}#{number}"),
            };
            let build = || {
                if !ids.insert(id.clone()) {
                    return Err(fault!("bad-case", "已经有一个用例叫 {id}", "There already is a case {id}"));
                }
                let case = common.case(workspace, id, (written_in.clone(), line), own)?;
                let is_checked = |expect: &&_| number > 1 && common.expect().is_some_and(|e| std::ptr::eq(e, *expect));
                for expect in case.expects().filter(|expect| !is_checked(expect)) {
                    validate(expect, workspace.settings(), &patterns)?;
                }
                Ok(case)
            };
            let located =
                |fault: Fault| if is_single { in_file(fault) } else { fault.within(at_line(&written_in, line)) };
            cases.push(Arc::new(build().map_err(located)?));
        }
        Ok(Self { file: file.into(), description, cases, included })
    }
}
