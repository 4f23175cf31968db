//! Rows from a sheet. Unlike sample data, every cell is kept to the byte, and a message may be unquoted.

use super::rows::{MESSAGE, Row, column_name, is_null, no_column, whole_number};
use mode_syntax::Fault;
use mode_world::sheets::{Cells, Expected, Guide, Sheet};
use std::path::Path;
use std::sync::Arc;

const NUMBER_COLUMNS: [&str; 3] = ["AIM_ID", "AI_ID", "AIM_NOI"];
const EXPECTED: Expected =
    Expected { known_headings: Some(&known_headings), guide: Some(guide), is_written_by_hand: false };

pub fn read(text: &str) -> Result<Vec<Row>, Fault> {
    let sheet = Sheet::of_text(text);
    if !sheet.has_known_headings(EXPECTED)? {
        return Err(no_column(MESSAGE));
    }
    let Cells { headings, rows, .. } = sheet.cells(EXPECTED)?;
    let columns: Arc<[String]> = headings.iter().map(|heading| column_name(heading)).collect();
    let row = |cells: Vec<String>| Row { columns: columns.clone(), cells: cells.into_iter().map(Box::from).collect() };
    let mut rows: Vec<Row> = rows.into_iter().map(|written| row(written.cells)).collect();
    if rows.iter().any(has_escaped_curl) {
        rows.iter_mut().flat_map(|row| row.cells.iter_mut()).for_each(|cell| *cell = unescaped(cell).into());
    }
    Ok(rows)
}

/// The worksheet that holds messages, as a text that [`read`] takes.
pub fn workbook_text(path: &Path) -> Result<String, Fault> {
    let mut texts = Vec::new();
    for sheet in Sheet::open(path)? {
        if sheet.has_known_headings(EXPECTED)? {
            texts.push(sheet.to_quoted_text(EXPECTED)?);
        }
    }
    // A long export goes on in the next worksheet, under the same header.
    match texts.first().and_then(|first| first.split_inclusive('\n').next()) {
        None => Err(no_column(MESSAGE)),
        Some(header) if texts.iter().all(|text| text.starts_with(header)) => Ok(texts.concat()),
        Some(_) => Err(mode_syntax::fault!(
            "not-messages",
            "没有读取：有几个工作表都含有消息，它们的列却不同。请分别保存",
            "Nothing was read: several worksheets hold messages, with different columns. Save each apart"
        )),
    }
}

fn known_headings(cells: &[String]) -> usize {
    usize::from(cells.len() > 1 && cells.iter().any(|cell| column_name(cell) == MESSAGE))
}

/// SQL Server Management Studio quotes nothing. A message is then whatever the other cells of its row leave.
fn guide(headings: &[String]) -> Guide {
    let columns: Vec<String> = headings.iter().map(|heading| column_name(heading)).collect();
    let check = |column: &String| -> Option<fn(&str) -> bool> {
        match column.as_str() {
            "AIM_ROLE" => Some(|cell| is_word(cell.trim())),
            name if NUMBER_COLUMNS.contains(&name) => Some(|cell| is_null(cell) || whole_number(cell).is_some()),
            _ => None,
        }
    };
    Guide { free_text: columns.iter().position(|name| name == MESSAGE), checks: columns.iter().map(check).collect() }
}

fn is_word(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic)
        && cell.chars().all(|character| character.is_alphanumeric() || character == '_')
}

/// `mysql --batch` and PostgreSQL's `COPY` write a line break as `\n`. A curl line always has some.
fn has_escaped_curl(row: &Row) -> bool {
    row.text(MESSAGE).is_some_and(|text| text.starts_with("curl ") && !text.contains('\n') && text.contains(r"\\\n"))
}

fn unescaped(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    let mut characters = cell.chars();
    while let Some(character) = characters.next() {
        match (character, characters.clone().next()) {
            ('\\', Some(escaped @ ('n' | 'r' | 't' | '\\'))) => {
                characters.next();
                text.push(match escaped {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    _ => '\\',
                });
            }
            _ => text.push(character),
        }
    }
    text
}
