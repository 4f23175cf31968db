//! Rows as CSV or TSV. Unlike a sheet of sample data, every cell is kept to the byte, and a message may be unquoted.

use super::rows::{MESSAGE, Row, column_name, is_null, no_column, whole_number};
use mode_syntax::{Fault, fault};
use regex::Regex;
use std::sync::{Arc, LazyLock};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
const NUMBER_COLUMNS: [&str; 3] = ["AIM_ID", "AI_ID", "AIM_NOI"];
/// Titles and the query may stand above the header.
const LINES_ABOVE_HEADER: usize = 50;

/// What a database tool or a chat puts around the rows.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[-+|,;=\s]*|```|\(\d+ ?(?:rows?(?: affected)?|row\(s\) affected|行受影响|个行受到影响)\)|(?:Completion time|完成时间)[:：].*)$")
        .expect("the pattern is valid")
});

struct Table<'t> {
    columns: Arc<[String]>,
    separator: char,
    /// Everything below the header.
    body: &'t str,
    /// The number of the body's first line.
    first_line: usize,
}

/// The number of a line that is no row.
struct BadLine(usize);

pub fn read(text: &str) -> Result<Vec<Row>, Fault> {
    let table = Table::find(text).ok_or_else(|| no_column(MESSAGE))?;
    let rows = table.quoted_rows().or_else(|bad| table.unquoted_rows().ok_or(bad));
    let mut rows = rows.map_err(|BadLine(line)| {
        fault!(
            "bad-row",
            "第 {line} 行不是 AI_CHAT_MSG 的一行。如果消息里有换行、引号或分隔符，请在导出时给文本加引号，或导出为 JSON",
            "Line {line} is not a row of AI_CHAT_MSG. If messages hold line breaks, quotes or the separator, export with quoted text, or as JSON"
        )
    })?;
    if rows.iter().any(has_escaped_curl) {
        rows.iter_mut().flat_map(|row| row.cells.iter_mut()).for_each(|cell| *cell = unescaped(cell).into());
    }
    Ok(rows)
}

impl<'t> Table<'t> {
    fn find(text: &'t str) -> Option<Self> {
        let mut end = 0;
        for (index, line) in text.split_inclusive('\n').take(LINES_ABOVE_HEADER).enumerate() {
            end += line.len();
            for separator in SEPARATORS {
                let columns: Vec<String> = line.split(separator).map(column_name).collect();
                if columns.len() > 1 && columns.iter().any(|name| name == MESSAGE) {
                    return Some(Self {
                        columns: columns.into(),
                        separator,
                        body: &text[end..],
                        first_line: index + 2,
                    });
                }
            }
        }
        None
    }

    fn quoted_rows(&self) -> Result<Vec<Row>, BadLine> {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(self.separator as u8).has_headers(false).flexible(true);
        let mut rows = Vec::new();
        // Reading valid UTF-8 from memory, with rows of any width, has no way to fail.
        for record in reader.from_reader(self.body.as_bytes()).into_records().flatten() {
            let cells: Vec<&str> = record.iter().collect();
            if self.is_row(&cells) {
                rows.push(self.row(&cells));
            } else if !self.is_decoration(&cells) {
                let line = record.position().map_or(1, |position| position.line() as usize);
                return Err(BadLine(self.first_line + line - 1));
            }
        }
        Ok(rows)
    }

    /// SQL Server Management Studio quotes nothing. A message is then whatever the other cells of its row leave.
    fn unquoted_rows(&self) -> Option<Vec<Row>> {
        let mut lines: Vec<&str> = self.body.split_inclusive('\n').collect();
        while lines.last().is_some_and(|line| DECORATION.is_match(line.trim())) {
            lines.pop();
        }
        let (mut rows, mut written) = (Vec::new(), String::new());
        for line in lines.into_iter().skip_while(|line| DECORATION.is_match(line.trim())) {
            if self.begins_row(line)
                && let Some(row) = self.unquoted_row(&written)
            {
                rows.push(row);
                written.clear();
            }
            written += line;
        }
        rows.push(self.unquoted_row(&written)?);
        // A quoted file with one broken row must not pass for an unquoted one.
        let is_quoted = |message: &str| message.starts_with('"') && message.contains(['\n', self.separator]);
        let messages = || rows.iter().filter_map(|row| row.text(MESSAGE));
        let needs_quotes = messages().filter(|message| message.contains(['\n', self.separator])).count();
        (2 * messages().filter(|message| is_quoted(message)).count() <= needs_quotes).then_some(rows)
    }

    fn cells_before_message(&self) -> usize {
        self.columns.iter().position(|name| name == MESSAGE).unwrap_or_default()
    }

    fn begins_row(&self, line: &str) -> bool {
        let before = self.cells_before_message();
        let cells: Vec<&str> = line.splitn(before + 1, self.separator).collect();
        cells.len() > before && self.cells_fit(&cells[..before])
    }

    fn unquoted_row(&self, written: &str) -> Option<Row> {
        let before = self.cells_before_message();
        let written = written.strip_suffix('\n').unwrap_or(written);
        let mut cells: Vec<&str> = written.splitn(before + 1, self.separator).collect();
        let mut rest: Vec<&str> = cells.pop()?.rsplitn(self.columns.len() - before, self.separator).collect();
        rest.reverse();
        cells.extend(rest);
        let only_message_has_lines = cells.iter().enumerate().all(|(at, cell)| at == before || !cell.contains('\n'));
        (cells.len() == self.columns.len() && only_message_has_lines && self.is_row(&cells)).then(|| self.row(&cells))
    }

    fn is_row(&self, cells: &[&str]) -> bool {
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let role_at = self.columns.iter().position(|name| name == "AIM_ROLE").unwrap_or_default();
        width > role_at && width <= self.columns.len() && self.cells_fit(cells) && !self.is_header(cells)
    }

    fn cells_fit(&self, cells: &[&str]) -> bool {
        self.columns.iter().zip(cells).all(|(column, cell)| match column.as_str() {
            "AIM_ROLE" => is_word(cell.trim()),
            name if NUMBER_COLUMNS.contains(&name) => is_null(cell) || whole_number(cell).is_some(),
            _ => true,
        })
    }

    /// Exports that were joined into one file repeat it.
    fn is_header(&self, cells: &[&str]) -> bool {
        let is_heading = |(column, cell): (&String, &&str)| cell.len() < 64 && *column == column_name(cell);
        cells.len() > 1 && self.columns.iter().zip(cells).all(is_heading)
    }

    fn is_decoration(&self, cells: &[&str]) -> bool {
        self.is_header(cells) || DECORATION.is_match(cells.concat().trim())
    }

    fn row(&self, cells: &[&str]) -> Row {
        Row { columns: self.columns.clone(), cells: cells.iter().map(|&cell| cell.into()).collect() }
    }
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
