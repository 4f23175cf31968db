//! Puts a file's sheets into SQLite. One thread reads the values while this one inserts them, many rows a statement.

use super::choices::{Choices, SheetChoices};
use super::has_workbook_extension;
use super::reading::Reading;
use super::source::Sheet;
use super::typed::{Typed, Value};
use crate::database::Sqlite;
use mode_sql::{Column, Database, quoted, table_definition};
use mode_syntax::{Fault, Msg, fault, msg};
use rusqlite::Statement;
use rusqlite::types::{ToSqlOutput, ValueRef};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};

const VALUES_IN_A_STATEMENT: usize = 512;
const STATEMENTS_IN_A_BATCH: usize = 32;
const BATCH_TEXT_BYTES: usize = 4 << 20;

pub(crate) struct LoadedSheet {
    pub table: String,
    pub worksheet: Option<String>,
    /// Nothing for a worksheet that was left out, since another sheet has filled its table.
    pub outcome: Option<Result<Reading, Fault>>,
}

/// A sheet that cannot be loaded leaves nothing behind, and stops no other. `filled` are the tables that have a sheet
/// already: a workbook often lies beside the CSV file that was saved from it, and must not double its rows.
pub(crate) fn load(sqlite: &mut Sqlite, path: &Path, choices: &SheetChoices, filled: &[String]) -> Vec<LoadedSheet> {
    let is_taken = |table: &str| has_workbook_extension(path) && filled.iter().any(|it| it.eq_ignore_ascii_case(table));
    let sheets = match Sheet::open(path) {
        Ok(sheets) => sheets,
        Err(fault) => {
            let table = choices.of(path, None).table.unwrap_or_else(|| table_name(path, None, 0, 1));
            return vec![LoadedSheet { outcome: (!is_taken(&table)).then_some(Err(fault)), table, worksheet: None }];
        }
    };
    let load_one = |(index, sheet): (usize, &Sheet)| {
        let (worksheet, choices) = (sheet.worksheet(), choices.of(path, sheet.worksheet()));
        let table = choices.table.clone().unwrap_or_else(|| table_name(path, worksheet, index, sheets.len()));
        let is_wanted = choices.table.is_some() || !is_taken(&table);
        let outcome = is_wanted.then(|| sqlite.atomically(|sqlite| load_sheet(sqlite, sheet, &table, &choices)));
        let named = |fault: Fault| worksheet.iter().fold(fault, |fault, name| fault.within(Msg::verbatim(name)));
        LoadedSheet { table, worksheet: worksheet.map(String::from), outcome: outcome.map(|it| it.map_err(named)) }
    };
    sheets.iter().enumerate().map(load_one).collect()
}

/// After the file, unless that has several worksheets with names of their own.
fn table_name(path: &Path, worksheet: Option<&str>, index: usize, count: usize) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_default = |name: &str| ["Sheet", "工作表"].contains(&name.trim_end_matches(|it: char| it.is_ascii_digit()));
    let name = match worksheet.filter(|_| count > 1) {
        Some(name) if !is_default(name) => name.trim().into(),
        Some(name) if index > 0 => format!("{stem}_{name}"),
        _ => stem.into_owned(),
    };
    name.strip_prefix("dbo.").unwrap_or(&name).into()
}

fn load_sheet(sqlite: &mut Sqlite, sheet: &Sheet, table: &str, choices: &Choices) -> Result<Reading, Fault> {
    let defined = sqlite.columns(table)?;
    let typed = Typed::of(sheet, choices, defined.as_deref().unwrap_or_default())?;
    let columns = &typed.reading.columns;
    if defined.is_none() {
        let columns: Vec<_> = columns.iter().map(|column| Column::new(&column.name, column.kind)).collect();
        sqlite.batch(&table_definition(table, false, &columns))?;
    } else if let Some(name) = columns.iter().find(|column| !column.is_defined).map(|column| &column.name) {
        return Err(fault!(
            "csv-header",
            "表 {table} 已由别的文件定义，其中没有 {name} 列",
            "Another file has defined the table {table}, and it has no column {name}"
        ));
    }
    insert_rows(sqlite, table, &typed)?;
    Ok(typed.reading)
}

#[derive(Default)]
struct Batch {
    lines: Vec<u32>,
    /// Row after row.
    values: Vec<Stored>,
    text: String,
}

enum Stored {
    Null,
    Int(i64),
    Real(f64),
    Text(Range<usize>),
}

fn insert_rows(sqlite: &Sqlite, table: &str, typed: &Typed) -> Result<(), Fault> {
    let width = typed.sources.len();
    let rows_at_once = (VALUES_IN_A_STATEMENT / width.max(1)).max(1);
    let names: Vec<_> = typed.reading.columns.iter().map(|column| quoted(&column.name)).collect();
    let prepare = |rows: usize| {
        let values = vec![format!("({})", vec!["?"; width].join(",")); rows].join(",");
        let sql = format!("INSERT INTO main.{} ({}) VALUES {values}", quoted(table), names.join(", "));
        sqlite.connection.prepare(&sql).map_err(|error| sqlite.fault(error))
    };
    let (mut many, mut one) = (prepare(rows_at_once)?, prepare(1)?);
    std::thread::scope(|scope| {
        let (sender, batches) = sync_channel(2);
        let reader = scope.spawn(move || send_batches(typed, rows_at_once * STATEMENTS_IN_A_BATCH, &sender));
        for batch in batches {
            for (lines, values) in batch.lines.chunks(rows_at_once).zip(batch.values.chunks(rows_at_once * width)) {
                match (lines.len() == rows_at_once).then(|| execute(&mut many, values, &batch.text)) {
                    Some(Ok(())) => continue,
                    // The statement has changed nothing, and one row at a time shows which is at fault.
                    Some(Err(error)) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::ConstraintViolation) => {
                    }
                    Some(Err(error)) => return Err(sqlite.fault(error)),
                    None => {}
                }
                for (line, row) in lines.iter().zip(values.chunks(width)) {
                    let on_line = |error| sqlite.fault(error).within(msg!("第 {line} 行", "Line {line}"));
                    execute(&mut one, row, &batch.text).map_err(on_line)?;
                }
            }
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn send_batches(typed: &Typed, rows_in_a_batch: usize, sender: &SyncSender<Batch>) -> Result<(), Fault> {
    // The receiver only goes away with a fault of its own.
    let send = |batch: Batch| sender.send(batch).map_err(|_| Fault::new("stopped", Msg::default()));
    let mut batch = Batch::default();
    typed.each_row(|row| {
        batch.lines.push(row.line);
        for &source in &typed.sources {
            let stored = match typed.value(row, source)? {
                Value::Null => Stored::Null,
                Value::Int(number) => Stored::Int(number),
                Value::Real(number) => Stored::Real(number),
                Value::Text(text) => {
                    batch.text.push_str(&text);
                    Stored::Text(batch.text.len() - text.len()..batch.text.len())
                }
            };
            batch.values.push(stored);
        }
        if batch.lines.len() < rows_in_a_batch && batch.text.len() < BATCH_TEXT_BYTES {
            return Ok(());
        }
        let (values, text) = (Vec::with_capacity(batch.values.len()), String::with_capacity(batch.text.len()));
        send(std::mem::replace(&mut batch, Batch { lines: Vec::new(), values, text }))
    })?;
    send(batch)
}

fn execute(statement: &mut Statement, values: &[Stored], text: &str) -> rusqlite::Result<()> {
    for (index, value) in values.iter().enumerate() {
        let value = match value {
            Stored::Null => ValueRef::Null,
            Stored::Int(number) => ValueRef::Integer(*number),
            Stored::Real(number) => ValueRef::Real(*number),
            Stored::Text(range) => ValueRef::Text(&text.as_bytes()[range.clone()]),
        };
        statement.raw_bind_parameter(index + 1, ToSqlOutput::Borrowed(value))?;
    }
    statement.raw_execute().map(drop)
}
