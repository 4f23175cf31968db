//! What a snapshot would copy with the user's choices. It counts rows, and reads none.

use super::catalogue::Definition;
use super::choices::{Choices, HIGHEST_LIMIT, TableChoice, USUAL_LIMIT, choice_for};
use super::masks::{Mask, holds_password};
use super::survey::Table;
use super::{Snapshot, source::Source};
use mode_sql::ColumnUse;
use mode_syntax::{Fault, Msg, msg, same_name};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotPlan")]
pub struct Plan {
    /// Its address, without a password.
    pub server: String,
    /// Where the rows go, relative to the workspace.
    pub file: String,
    /// The files of the earlier snapshot that have been edited since.
    pub edited_files: Vec<String>,
    pub tables: Vec<PlannedTable>,
    pub notes: Vec<Msg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotFate")]
pub enum Fate {
    Copied,
    Skipped,
    /// The user's own sample data has it.
    Own,
    NotOnServer,
    /// Two tables of the server have its name.
    Ambiguous,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotTable")]
pub struct PlannedTable {
    pub name: String,
    pub fate: Fate,
    /// Why it is not copied, or what will be left out of it.
    pub about: Option<Msg>,
    /// A choice that has to be mended before anything is copied.
    pub problem: Option<Msg>,
    pub is_view: bool,
    /// Those that are copied: what the queries use, and the primary key.
    pub columns: Vec<PlannedColumn>,
    /// Its rows and columns in words, or else its fate.
    pub size: Msg,
    /// Those that meet the filter, counted up to one more than the highest limit. Nothing if that took too long.
    pub rows: Option<u32>,
    pub limit: u32,
    pub filter: String,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "SnapshotColumn")]
pub struct PlannedColumn {
    pub name: String,
    /// Empty if only the choices name it.
    pub declared: String,
    pub mask: Option<Mask>,
}

impl Plan {
    pub fn problem(&self) -> Option<Fault> {
        let named = |table: &PlannedTable| Some(Msg::verbatim(&table.name).because(table.problem.as_ref()?));
        let consequence = msg!("没有复制任何数据", "Nothing was copied");
        self.tables.iter().find_map(named).map(|cause| Fault::new("bad-choice", consequence.because(&cause)))
    }

    /// Each table and column that is masked.
    pub(super) fn masked(&self) -> impl Iterator<Item = (&PlannedTable, &PlannedColumn)> {
        let columns = self.tables.iter().flat_map(|table| table.columns.iter().map(move |column| (table, column)));
        columns.filter(|(_, column)| column.mask.is_some())
    }

    /// A join would otherwise find no rows, and its other side would give the masked values away.
    fn link_masks(&mut self, joins: &[[ColumnUse; 2]]) {
        let is_meant = |used: &ColumnUse, table: &str, column: &str| {
            same_name(&used.name, column) && used.tables.iter().any(|name| same_name(name, table))
        };
        loop {
            let private = self.masked().filter(|(_, column)| column.mask != Some(Mask::Password));
            let private: Vec<_> = private.map(|(table, column)| (table.name.clone(), column.name.clone())).collect();
            let is_private = |used: &ColumnUse| private.iter().any(|(table, column)| is_meant(used, table, column));
            let linked: Vec<&ColumnUse> = joins.iter().filter(|join| join.iter().any(is_private)).flatten().collect();
            let mut has_changed = false;
            for table in &mut self.tables {
                for column in table.columns.iter_mut().filter(|column| column.mask.is_none()) {
                    let is_shown = table.is_view && private.iter().any(|(_, name)| same_name(name, &column.name));
                    if is_shown || linked.iter().any(|used| is_meant(used, &table.name, &column.name)) {
                        (column.mask, has_changed) = (Some(Mask::Linked), true);
                    }
                }
            }
            if !has_changed {
                return;
            }
        }
    }
}

impl Snapshot {
    pub async fn plan(&mut self, choices: &Choices) -> Result<Plan, Fault> {
        let files = self.files()?;
        let own_tables = self.own_tables(&files[0])?;
        let mut plan = Plan {
            server: self.source.address(),
            file: files[0].name.clone(),
            edited_files: files.iter().filter(|file| file.is_edited()).map(|file| file.name.clone()).collect(),
            tables: Vec::new(),
            notes: self.survey.notes.clone(),
        };
        for table in &self.survey.tables {
            let own_file = own_tables.iter().find(|(name, _)| same_name(name, &table.name)).map(|(_, file)| file);
            let mut planned = planned_table(table, &choice_for(choices, &table.name), own_file);
            if planned.fate == Fate::Copied && planned.problem.is_none() {
                count_rows(&mut self.source, table, &mut planned).await?;
            }
            planned.size = size_of_copy(&planned, table);
            plan.tables.push(planned);
        }
        for name in choices.keys().filter(|name| !self.has_table(name)) {
            plan.notes.push(msg!(
                "为 {name} 所做的选择不起作用：没有查询用到这张表",
                "The choices for {name} have no effect: no query uses such a table"
            ));
        }
        plan.link_masks(&self.survey.joins);
        Ok(plan)
    }
}

fn planned_table(table: &Table, choice: &TableChoice, own_file: Option<&String>) -> PlannedTable {
    let (fate, about) = match (own_file, &table.definition) {
        (Some(file), _) => {
            let about =
                msg!("不复制：你自己的 {file} 里已有这张表", "It is not copied: your own {file} has this table");
            (Fate::Own, Some(about))
        }
        (None, Err(reason)) if table.is_on_server => (Fate::Ambiguous, Some(reason.clone())),
        (None, Err(reason)) => (Fate::NotOnServer, Some(reason.clone())),
        (None, Ok(_)) if choice.skip => (Fate::Skipped, None),
        (None, Ok(_)) => (Fate::Copied, None),
    };
    let unknown = Definition::default();
    let definition = table.definition.as_ref().unwrap_or(&unknown);
    let mut planned = PlannedTable {
        name: table.name.clone(),
        fate,
        about,
        problem: None,
        is_view: definition.is_view,
        columns: planned_columns(table, definition, choice),
        size: Msg::default(),
        rows: None,
        limit: choice.limit.unwrap_or(USUAL_LIMIT),
        filter: choice.filter.clone(),
    };
    for name in choice.mask.iter().filter(|name| !definition.columns.iter().any(|it| same_name(&it.name, name))) {
        planned.columns.push(PlannedColumn { name: name.clone(), declared: String::new(), mask: Some(Mask::Chosen) });
        // It may be a slip, or the column may have been renamed. Either way its values would be copied as they are.
        let problem = msg!("要脱敏的列 {name} 不存在", "The column {name}, which is to be masked, does not exist");
        planned.problem = Some(problem).filter(|_| fate == Fate::Copied);
    }
    if planned.limit > HIGHEST_LIMIT {
        planned.problem =
            Some(msg!("行数上限不能超过 {HIGHEST_LIMIT}", "The limit cannot be over {HIGHEST_LIMIT} rows"));
    }
    planned
}

fn size_of_copy(planned: &PlannedTable, table: &Table) -> Msg {
    let copied = planned.columns.iter().filter(|column| !column.declared.is_empty()).count();
    let all = table.definition.as_ref().map_or(0, |definition| definition.columns.len());
    match (planned.fate, planned.rows) {
        (Fate::Skipped, _) => msg!("不复制", "left out"),
        (Fate::Own, _) => msg!("使用你自己的数据", "your own data"),
        (Fate::NotOnServer, _) => msg!("服务器上没有", "not on the server"),
        (Fate::Ambiguous, _) => msg!("有同名的表", "two of this name"),
        (_, None) => msg!("行数未知，{all} 列中的 {copied} 列", "rows not counted, {copied} of {all} columns"),
        (_, Some(rows)) if rows > HIGHEST_LIMIT => {
            msg!(
                "超过 {HIGHEST_LIMIT} 行，{all} 列中的 {copied} 列",
                "over {HIGHEST_LIMIT} rows, {copied} of {all} columns"
            )
        }
        (_, Some(1)) => msg!("1 行，{all} 列中的 {copied} 列", "1 row, {copied} of {all} columns"),
        (_, Some(rows)) => msg!("{rows} 行，{all} 列中的 {copied} 列", "{rows} rows, {copied} of {all} columns"),
    }
}

fn planned_columns(table: &Table, definition: &Definition, choice: &TableChoice) -> Vec<PlannedColumn> {
    let is_needed = |name: &String| table.needs(name) || definition.primary_key().contains(name);
    // A table that is only counted still needs a column.
    let has_none = !definition.columns.iter().any(|column| is_needed(&column.name));
    let copied = definition.columns.iter().enumerate().filter(|(at, it)| is_needed(&it.name) || (has_none && *at == 0));
    let planned = copied.map(|(_, column)| {
        let is_chosen = choice.mask.iter().any(|name| same_name(name, &column.name));
        let mask = holds_password(&column.name, column.kind()).then_some(Mask::Password);
        let mask = mask.or(is_chosen.then_some(Mask::Chosen));
        PlannedColumn { name: column.name.clone(), declared: column.declared.clone(), mask }
    });
    planned.collect()
}

async fn count_rows(source: &mut Source, table: &Table, planned: &mut PlannedTable) -> Result<(), Fault> {
    match source.count(&table.path, &planned.filter).await {
        Ok(count) => planned.rows = count,
        Err(fault) if Source::is_about_query(&fault) => planned.problem = Some(fault.message),
        Err(fault) => return Err(fault),
    }
    let limit = planned.limit;
    if planned.rows.is_some_and(|rows| rows > limit) {
        planned.about = Some(msg!("只复制前 {limit} 行", "Only the first {limit} rows are copied"));
    }
    Ok(())
}
