//! Brings a sheet of cases into a workspace, once the user has said what its doubtful columns are.

use crate::discovery::GoldenSet;
use crate::format::{Column, ColumnMap, Scenario, VERSION};
use crate::outcome::excerpt;
use crate::suite::{SCENARIOS_FOLDER, Suite};
use crate::writing::{free_name, to_toml, write_inside};
use mode_syntax::{Fault, Msg};
use mode_workspace::Workspace;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

const SAMPLE_CELLS: usize = 2;
const SAMPLE_CHARACTERS: usize = 60;

/// A sheet's columns, and what each is taken for.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SheetPreview {
    pub path: String,
    pub rows: u32,
    pub columns: Vec<SheetColumn>,
    pub notices: Vec<Msg>,
    /// A column is unknown or would not be checked, or something would be left out.
    pub needs_choice: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct SheetColumn {
    pub heading: String,
    pub samples: Vec<String>,
    /// The name of one of `choices`. Absent where the user has to say.
    pub meaning: Option<String>,
    pub choices: Vec<ColumnChoice>,
}

#[derive(Debug, Serialize, TS)]
pub struct ColumnChoice {
    pub name: String,
    pub label: Msg,
}

/// The name of a sheet that may be anywhere, and its cases.
fn read_sheet(path: &Path) -> Result<(String, GoldenSet), Fault> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let written = GoldenSet::at(path, &name)?;
    Ok((name, written))
}

impl SheetPreview {
    pub fn of(path: &Path) -> Result<Self, Fault> {
        let ((name, written), unmapped) = (read_sheet(path)?, ColumnMap::new());
        let table = written.table(&name, &unmapped)?;
        let meanings = table.columns(&unmapped);
        let mut columns = Vec::new();
        let mut has_clash = false;
        for (index, (heading, meaning)) in table.headings.iter().zip(&meanings).enumerate() {
            let samples = table.cells(index).take(SAMPLE_CELLS).map(|cell| excerpt(cell, SAMPLE_CHARACTERS));
            has_clash |= *meaning == Some(Column::Message) && meanings[..index].contains(meaning);
            let as_param = match meaning {
                Some(param @ Column::Param(_)) => param.clone(),
                _ => Column::Param(heading.clone()),
            };
            let choices = Column::choices().cloned().chain([as_param]);
            columns.push(SheetColumn {
                heading: heading.clone(),
                samples: samples.collect(),
                // Only the user knows whether an answer is a phrase to look for, or one for a judge to compare.
                meaning: meaning.as_ref().filter(|meaning| **meaning != Column::Reference).map(Column::name),
                choices: choices.map(|choice| ColumnChoice { name: choice.name(), label: choice.label() }).collect(),
            });
        }
        let notices = table.notices(&unmapped);
        let needs_choice = has_clash || !notices.is_empty() || columns.iter().any(|column| column.meaning.is_none());
        Ok(Self { path: path.display().to_string(), rows: table.row_count() as u32, columns, notices, needs_choice })
    }
}

/// Reads a golden set into a new file of the workspace. Gives its name, and how many cases it has.
pub fn import_golden_set(
    workspace: &Workspace,
    path: &Path,
    mode: Option<String>,
    columns: ColumnMap,
) -> Result<(String, usize), Fault> {
    let (name, written) = read_sheet(path)?;
    let mut set = Scenario { version: Some(VERSION), mode, ..Scenario::default() };
    Suite::check_sheet(workspace, &name, &written, Scenario { columns: columns.clone(), ..set.clone() })?;
    let table = written.table(&name, &columns)?;
    let count = table.row_count();
    match name_in_scenarios(workspace, path) {
        // A copy would run beside the sheet, so the sheet stays the one place for its cases.
        Some(sheet) => (set.cases_from, set.columns) = (vec![sheet], columns),
        None => set.cases = table.into_cases(&columns)?.into_iter().map(|(_, case)| case).collect(),
    }
    let stem = free_name(workspace, SCENARIOS_FOLDER, &path.file_stem().unwrap_or_default().to_string_lossy());
    let file = format!("{SCENARIOS_FOLDER}/{stem}.toml");
    write_inside(workspace, &file, &to_toml(&set)?)?;
    Ok((file, count))
}

fn name_in_scenarios(workspace: &Workspace, path: &Path) -> Option<String> {
    let path = workspace.files().path(path.to_str()?).ok()?;
    let within = path.strip_prefix(workspace.root()).ok().filter(|within| within.starts_with(SCENARIOS_FOLDER))?;
    Some(within.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}
