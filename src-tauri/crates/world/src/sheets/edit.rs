//! Changes one row of a CSV file. Every other line keeps its bytes, and every other cell of the row its spelling.

use super::choices::Choices;
use super::columns::Conversion;
use super::lines::Lines;
use super::record::Record;
use super::source::{Body, Records, Sheet};
use super::split::Splitting;
use super::typed::{Typed, Value, convert};
use super::values::Number;
use super::write::{in_quotes, quoted_if_needed, text_cell};
use encoding_rs::Encoding;
use mode_extract::spreadsheet_text;
use mode_sql::{Column, SqlValue};
use mode_syntax::edge::{self, FileFormat, Unencodable};
use mode_syntax::{Fault, fault};
use std::ops::Range;

/// A column's name, and a value as the user has typed it. Nothing is NULL.
type Typing = (String, Option<String>);

pub enum RowEdit {
    Change { row: Shown, cell: Typing },
    Delete { row: Shown },
    Add { cells: Vec<Typing> },
}

/// A row as the user sees it. A table may be in another order than its file, so the values say which it is.
pub struct Shown {
    pub index: usize,
    pub values: Vec<(String, SqlValue)>,
}

impl Sheet {
    /// The new bytes of its file.
    pub fn edited(&self, edit: &RowEdit, choices: &Choices, defined: &[Column]) -> Result<Vec<u8>, Fault> {
        let typed = Typed::of(self, choices, defined)?;
        let (Body::File(path, encoding), Some(separator)) = (&self.body, typed.layout.splitting.separator()) else {
            return Err(fault!(
                "not-editable",
                "只有 CSV 和 TSV 文件可以在这里修改",
                "Only CSV and TSV files can be changed here"
            ));
        };
        let editor = Editor { typed: &typed, separator };
        let (lines, text) = match edit {
            RowEdit::Delete { row } => editor.find(row).map(|row| (row.line..row.last_line + 1, None))?,
            RowEdit::Change { row, cell } => {
                let row = editor.find(row)?;
                (row.line..row.last_line + 1, Some(editor.rewritten(&row, std::slice::from_ref(cell))?))
            }
            RowEdit::Add { cells } => {
                let mut below = typed.layout.first_line;
                typed.each_row(|row| {
                    below = row.last_line + 1;
                    Ok(())
                })?;
                (below..below, Some(editor.rewritten(&Record::default(), cells)?))
            }
        };
        let bytes = std::fs::read(path).map_err(|error| Fault::io(path, error))?;
        replace_lines(bytes, encoding, lines, text.as_deref())
    }
}

struct Editor<'e> {
    typed: &'e Typed<'e>,
    separator: u8,
}

impl Editor<'_> {
    fn source(&self, name: &str) -> Option<(usize, Conversion)> {
        let mut columns = self.typed.reading.columns.iter();
        columns.position(|column| column.name.eq_ignore_ascii_case(name)).map(|at| self.typed.sources[at])
    }

    fn find(&self, shown: &Shown) -> Result<Record, Fault> {
        let wanted: Vec<_> = shown.values.iter().filter_map(|(name, it)| Some((self.source(name)?, it))).collect();
        let (mut found, mut index) = (None, 0);
        self.typed.each_row(|row| {
            let has = |&(source, wanted): &(_, &SqlValue)| {
                self.typed.value(row, source).is_ok_and(|own| is_same(own, wanted))
            };
            if (found.is_none() || index == shown.index) && wanted.iter().all(has) {
                found = Some(row.clone());
            }
            index += 1;
            Ok(())
        })?;
        found.ok_or_else(|| {
            fault!(
                "no-such-row",
                "没有修改：文件里没有这一行。它可能来自另一个文件，或者文件已经变了",
                "Nothing was changed: the file has no such row. It may come from another file, or the file has changed"
            )
        })
    }

    fn rewritten(&self, row: &Record, typings: &[Typing]) -> Result<String, Fault> {
        let mut cells: Vec<String> = row.places.iter().map(|place| row.text[place.written.clone()].into()).collect();
        cells.resize(cells.len().max(self.typed.layout.width()), String::new());
        for (name, value) in typings {
            let Some((index, conversion)) = self.source(name) else {
                return Err(fault!("not-editable", "文件里没有 {name} 列", "The file has no column {name}"));
            };
            cells[index] = match value {
                Some(text) => self.spelling(name, &edge::to_lf(text), conversion)?,
                None => String::new(),
            };
        }
        // An empty line is no row.
        if cells.iter().all(|cell| matches!(cell.trim(), "" | "\"\"")) {
            self.typed.sources.iter().for_each(|&(index, _)| cells[index] = "NULL".into());
        }
        Ok(cells.join(&char::from(self.separator).to_string()))
    }

    /// The first way to write it that is read back as the value which was typed.
    fn spelling(&self, name: &str, text: &str, conversion: Conversion) -> Result<String, Fault> {
        let typed_cell = super::cells::Cell { text, is_exact: true, is_text: false };
        let as_typed = match conversion {
            Conversion::Number { kind, .. } => Conversion::Number { point: b'.', kind },
            other => other,
        };
        let wanted = convert(typed_cell, as_typed, self.typed.choices).ok_or_else(|| {
            fault!(
                "csv-value",
                "没有修改：“{text}”不符合 {name} 列的类型。如果它是文本，请先修改这一列的类型",
                "Nothing was changed: “{text}” does not fit the type of {name}. If it is text, change the column's type first"
            )
        })?;
        let spellings = match (conversion, &wanted) {
            (Conversion::Text, _) => {
                vec![text_cell(text, self.separator), in_quotes(&spreadsheet_text(text)), spreadsheet_text(text)]
            }
            (_, Value::Null) => vec![String::new()],
            (Conversion::Flag, _) => vec![if wanted == Value::Int(1) { "TRUE" } else { "FALSE" }.into()],
            (Conversion::Number { point, .. }, _) => {
                let plain = Number::read(text.trim(), b'.').map_or_else(|| text.into(), Number::spelt);
                vec![quoted_if_needed(&plain.replace('.', &char::from(point).to_string()), self.separator)]
            }
            (_, Value::Text(moment)) => vec![moment.to_string()],
            _ => Vec::new(),
        };
        let is_read_back = |spelling: &String| {
            let (line, mut cell) = (format!("{spelling}\n"), Record::default());
            let mut records = Records::Lines(Lines::of_text(&line));
            // A bare line break would leave it to the next line to show where the row ends.
            let is_one_cell = records.next(&self.typed.layout.splitting, &mut cell) == Ok(true) && cell.width() == 1;
            let is_safe = !matches!(self.typed.layout.splitting, Splitting::Bare(_)) || !spelling.starts_with('"');
            is_one_cell && is_safe && self.typed.value(&cell, (0, conversion)).is_ok_and(|value| value == wanted)
        };
        spellings.into_iter().find(is_read_back).ok_or_else(|| {
            fault!(
                "not-editable",
                "没有修改：按这个文件的引号写法，这个值无法原样保存（首尾的空格、空文本、换行或分隔符）",
                "Nothing was changed: as this file is quoted, it cannot hold this very value (spaces around it, empty text, a line break or the separator)"
            )
        })
    }
}

/// SQLite gives a whole number in a column of decimals back as a real.
fn is_same(own: Value, wanted: &SqlValue) -> bool {
    match (own, wanted) {
        (Value::Int(own), SqlValue::Real(wanted)) => own as f64 == *wanted,
        (Value::Real(own), SqlValue::Int(wanted)) => own == *wanted as f64,
        (Value::Text(own), SqlValue::Text(wanted)) => *own == **wanted,
        (own, wanted) => SqlValue::from(own).to_string() == wanted.to_string(),
    }
}

/// `lines` count from 1. With no `text`, they are removed.
fn replace_lines(
    mut bytes: Vec<u8>,
    encoding: &'static Encoding,
    lines: Range<u32>,
    text: Option<&str>,
) -> Result<Vec<u8>, Fault> {
    let name = encoding.name();
    let encode = |text: &str| {
        edge::encode(text, FileFormat { encoding: name, bom: false, crlf: false }).map_err(
            |Unencodable { character, .. }| {
                fault!(
                    "unencodable",
                    "没有修改：文件的编码是 {name}，无法表示字符 {character}",
                    "Nothing was changed: the file is in {name}, which cannot hold the character {character}"
                )
            },
        )
    };
    let (feed, carriage_return) = (encode("\n")?, encode("\r")?);
    let (mut line, mut at) = (1, Encoding::for_bom(&bytes).map_or(0, |(_, length)| length));
    let (mut start, mut line_end) = (at, None);
    // No character of a legacy encoding holds the byte of a line end, and UTF-16 is walked by whole units.
    while at < bytes.len() && (line < lines.end || line_end.is_none()) {
        let rest = &bytes[at..];
        let ending = match rest.strip_prefix(&carriage_return[..]) {
            Some(after) => {
                if after.starts_with(&feed) {
                    "\r\n"
                } else {
                    "\r"
                }
            }
            None if rest.starts_with(&feed) => "\n",
            None => "",
        };
        at += ending.len().max(1) * feed.len();
        if !ending.is_empty() {
            (line, line_end) = (line + 1, Some(ending));
            start = if line <= lines.start { at } else { start };
        }
    }
    let (end, line_end) = (at.min(bytes.len()), line_end.unwrap_or("\r\n"));
    let written = match text {
        None => String::new(),
        // The file's last line has no end.
        Some(text) if line < lines.start => {
            start = end;
            format!("{line_end}{text}")
        }
        Some(text) if line < lines.end => text.into(),
        Some(text) => format!("{text}{line_end}"),
    };
    bytes.splice(start..end, encode(&written)?);
    Ok(bytes)
}
