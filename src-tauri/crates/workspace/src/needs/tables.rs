//! The sample data as the user sees it: its tables, how each was read, and their rows.

use crate::{Workspace, name_in};
use mode_sql::{SqlValue, Type};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_world::database::SampleTable;
use mode_world::sheets::{self, Choices, Reading, Sheet};
use serde::Serialize;
use std::path::{MAIN_SEPARATOR, Path};
use ts_rs::TS;

const MOST_ROWS_AT_ONCE: usize = 1000;
const FIRST_LINES: usize = 8;

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SampleView {
    pub tables: Vec<TableView>,
    /// The files that hold something which is in no table.
    pub leftovers: Vec<Leftovers>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableView {
    pub name: String,
    pub file: String,
    /// The editor can open its file.
    pub is_text: bool,
    /// Nothing for a view, and for a table that did not load.
    pub row_count: Option<u32>,
    pub columns: Vec<TableColumn>,
    pub fault: Option<Msg>,
    /// Why its rows cannot be changed in the studio.
    pub read_only: Option<Msg>,
    pub sheet: Option<TableSheet>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableColumn {
    pub name: String,
    pub read_as: Option<sheets::ColumnType>,
    /// Its type is the user's to choose.
    pub is_open: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct TableSheet {
    pub worksheet: Option<String>,
    pub choices: Choices,
    /// Nothing if it did not load.
    pub reading: Option<Reading>,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Leftovers {
    pub file: String,
    pub faults: Vec<Msg>,
    pub passed_over: Vec<PassedStatements>,
}

#[derive(Debug, Serialize, TS)]
pub struct PassedStatements {
    /// Of the first of them.
    pub line: u32,
    pub what: String,
    pub count: u32,
}

/// Cells are texts, since JavaScript would round a long id.
#[derive(Debug, Serialize, TS)]
pub struct TableRows {
    pub rows: Vec<Vec<Option<String>>>,
    pub total: u32,
}

pub(super) fn cell_texts(row: &[SqlValue], kinds: impl Iterator<Item = Type>) -> Vec<Option<String>> {
    row.iter().zip(kinds).map(|(value, kind)| (!value.is_null()).then(|| value.written_as(kind))).collect()
}

impl Workspace {
    pub fn sample_view(&self) -> Result<SampleView, Fault> {
        let catalogue = self.sample_data()?.catalogue()?;
        let mut view = SampleView {
            tables: catalogue.tables.iter().map(|it| self.view_of(it)).collect(),
            ..SampleView::default()
        };
        for passed in &catalogue.passed_over {
            let statements = PassedStatements { line: passed.line, what: passed.what.clone(), count: passed.count };
            view.leftovers_of(name_in(self.root(), &passed.file)).passed_over.push(statements);
        }
        for fault in &catalogue.faults {
            let message = self.without_root(&fault.message);
            let file = message.en.split_once(": ").map_or("", |(file, _)| file).replace(MAIN_SEPARATOR, "/");
            view.leftovers_of(file).faults.push(message);
        }
        Ok(view)
    }

    fn view_of(&self, table: &SampleTable) -> TableView {
        let file = name_in(self.root(), &table.file);
        let reading = table.sheet.as_ref().and_then(|sheet| sheet.reading.as_ref());
        let column = |column: &mode_sql::Column| TableColumn {
            name: column.name.clone(),
            read_as: sheets::ColumnType::of(column.kind),
            is_open: reading.iter().flat_map(|it| &it.columns).any(|it| it.name == column.name && !it.is_defined),
        };
        TableView {
            name: table.name.clone(),
            is_text: is_script(&table.file) || table.sheet.is_some() && !sheets::has_workbook_extension(&table.file),
            row_count: table.row_count.map(|count| count as u32),
            columns: table.columns.iter().map(column).collect(),
            fault: table.fault.as_ref().map(|fault| self.without_root(&fault.message)),
            read_only: why_read_only(table, &file),
            sheet: table.sheet.as_ref().map(|sheet| TableSheet {
                worksheet: sheet.worksheet.clone(),
                choices: self.choices_for(table),
                reading: sheet.reading.clone(),
            }),
            file,
        }
    }

    /// A fault of the sample data names its file by the whole path.
    pub(super) fn without_root(&self, message: &Msg) -> Msg {
        let root = format!("{}{MAIN_SEPARATOR}", self.root().display());
        Msg { zh: message.zh.replace(&root, ""), en: message.en.replace(&root, "") }
    }

    /// Of the rows that have `wanted` in some cell.
    pub fn table_rows(&self, table: &str, wanted: &str, start: usize, count: usize) -> Result<TableRows, Fault> {
        let known = self.sample_table(table)?;
        let page = self.sample_data()?.page(table, wanted, start..start + count.min(MOST_ROWS_AT_ONCE))?;
        let rows = page.rows.iter().map(|row| cell_texts(row, known.columns.iter().map(|column| column.kind)));
        Ok(TableRows { rows: rows.collect(), total: page.total as u32 })
    }

    /// The first lines of a table's sheet as they are written, with their numbers.
    pub fn first_lines(&self, table: &str) -> Result<Vec<(u32, String)>, Fault> {
        sheet_of(&self.sample_table(table)?)?.first_lines(FIRST_LINES)
    }

    /// Keeps what the user has said about a table's sheet, in place of what was said before.
    pub fn choose_reading(&self, table: &str, choices: &Choices) -> Result<(), Fault> {
        self.keep_choices(&self.sheet_name(&self.sample_table(table)?), choices)
    }

    pub(super) fn keep_choices(&self, sheet: &str, choices: &Choices) -> Result<(), Fault> {
        let old = self.settings().sheets.get(sheet);
        if *choices != Choices::default() {
            return self.change_setting(&["sheets", sheet], old, choices);
        }
        let remove = |document: &mut toml_edit::DocumentMut| {
            document.get_mut("sheets").and_then(|all| all.as_table_like_mut()?.remove(sheet));
            Ok(())
        };
        if old.is_some() { self.edit_settings(remove).map(drop) } else { Ok(()) }
    }

    pub(super) fn sample_table(&self, name: &str) -> Result<SampleTable, Fault> {
        let found = self.sample_data()?.catalogue()?.table(name).cloned();
        found.ok_or_else(|| fault!("sql-no-table", "示例数据里没有表 {name}", "The sample data has no table {name}"))
    }

    pub(super) fn choices_for(&self, table: &SampleTable) -> Choices {
        self.settings().sheets.get(&self.sheet_name(table)).cloned().unwrap_or_default()
    }

    /// Its key under `sheets` in the settings, as that is written if it is there.
    fn sheet_name(&self, table: &SampleTable) -> String {
        let worksheet = table.sheet.as_ref().and_then(|sheet| sheet.worksheet.as_deref());
        let is_its = |key: &&String| {
            let (file, named) = sheets::split_name(key);
            named == worksheet && self.files().path(file).is_ok_and(|path| path == table.file)
        };
        let file = name_in(self.root(), &table.file);
        let usual = || worksheet.map_or_else(|| file.clone(), |name| format!("{file}#{name}"));
        self.settings().sheets.keys().find(is_its).cloned().unwrap_or_else(usual)
    }
}

impl SampleView {
    fn leftovers_of(&mut self, file: String) -> &mut Leftovers {
        let at = self.leftovers.iter().position(|known| known.file == file).unwrap_or(self.leftovers.len());
        if at == self.leftovers.len() {
            self.leftovers.push(Leftovers { file, ..Leftovers::default() });
        }
        &mut self.leftovers[at]
    }
}

fn is_script(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sql"))
}

pub(super) fn sheet_of(table: &SampleTable) -> Result<Sheet, Fault> {
    let (name, worksheet) = (&table.name, table.sheet.as_ref().map(|sheet| sheet.worksheet.as_deref()));
    let sheets = if worksheet.is_some() { Sheet::open(&table.file)? } else { Vec::new() };
    let sheet = sheets.into_iter().find(|sheet| Some(sheet.worksheet()) == worksheet);
    sheet.ok_or_else(|| fault!("not-editable", "表 {name} 不是来自表格文件", "The table {name} comes from no sheet"))
}

pub(super) fn why_read_only(table: &SampleTable, file: &str) -> Option<Msg> {
    Some(match &table.sheet {
        Some(sheet) if sheet.worksheet.is_some() => msg!(
            "这里不能修改，以免弄丢工作簿的公式和格式。请在 Excel 里修改 {file}；一保存，这里就会更新。",
            "It cannot be changed here, so that the workbook keeps its formulas and formats. Change {file} in Excel; it is read again when you save."
        ),
        Some(sheet) if sheet.reading.as_ref().is_some_and(|reading| reading.separator.is_none()) => msg!(
            "这里不能修改，因为各列是用空格对齐的。请直接编辑 {file}。",
            "It cannot be changed here, since its columns are lined up with spaces. Edit {file} itself."
        ),
        Some(_) => return None,
        None if is_script(&table.file) => msg!(
            "这里不能修改，因为这些行是脚本生成的。请编辑 {file}，或粘贴更多的行。",
            "It cannot be changed here, since a script makes its rows. Edit {file}, or paste more rows."
        ),
        None => msg!(
            "这里不能修改：{file} 只以只读方式打开。",
            "It cannot be changed here: {file} is only ever opened to be read."
        ),
    })
}
