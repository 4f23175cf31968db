//! CSV as spreadsheets save it, and rows as a database tool copies them.

use super::cells::{Cells, typed_column};
use mode_sql::{Column, Rows, SqlValue};
use mode_syntax::{Fault, edge, fault};
use std::cmp::Reverse;

/// The last wins a tie.
const SEPARATORS: [u8; 4] = *b"|,;\t";
/// A header is looked for, and a separator tried, on this many rows.
const TRIAL_ROWS: usize = 50;
const FENCE: &str = "```";
/// A last line that an unclosed quote would swallow.
const END_MARK: &str = "\u{1}";

/// Reads delimited text with a header row. Numbers and dates are recognised column by column.
pub fn read_rows(text: &str) -> Result<Rows, Fault> {
    let (columns, rows) = Sheet::read(text)?.typed(&[])?;
    Ok(Rows { columns: columns.into_iter().map(|column| column.name).collect(), rows })
}

/// Reads delimited text with nothing converted, for a caller that knows what headings to expect. `known_headings` counts
/// them in a row. The first row with the most is the header, and where no row has any, the table's shape decides.
pub fn read_cells(text: &str, known_headings: impl Fn(&[String]) -> usize) -> Result<Sheet, Fault> {
    let text = edge::to_lf(text.trim_start_matches('\u{feff}'));
    let (named, text) = named_separator(&text);
    let mut best: Option<(usize, Reverse<u64>, u8)> = None;
    for separator in SEPARATORS.into_iter().filter(|&separator| named.is_none_or(|named| named == separator)) {
        for record in records(text, separator).take(TRIAL_ROWS) {
            let (known, line) = (known_headings(&record.cells), Reverse(record.line));
            if known > 0 && best.is_none_or(|(most, first, _)| (known, line) >= (most, first)) {
                best = Some((known, line, separator));
            }
        }
    }
    match best {
        Some((_, Reverse(line), separator)) => {
            Sheet::split(text, separator, |records| records.iter().position(|record| record.line == line))
        }
        None => Sheet::split(text, named.unwrap_or_else(|| guess_separator(text)), find_header),
    }
}

pub struct Sheet {
    separator: u8,
    /// As wide as the widest record. A column may have an empty heading.
    pub header: Vec<String>,
    /// Every row below the header that is not empty.
    pub records: Vec<Record>,
    /// The lines above the header that are not empty.
    pub title_lines: Vec<u64>,
}

pub struct Record {
    pub line: u64,
    /// Without the empty ones at the end.
    pub cells: Vec<String>,
    /// With them. A spreadsheet writes every row as wide as the table.
    written_width: usize,
}

impl Sheet {
    pub(super) fn read(text: &str) -> Result<Self, Fault> {
        read_cells(text, |_| 0)
    }

    fn split(text: &str, separator: u8, header_in: impl Fn(&[Record]) -> Option<usize>) -> Result<Self, Fault> {
        let mut records: Vec<_> = records(&format!("{text}\n{END_MARK}"), separator).collect();
        if let Some(Record { line, .. }) = records.pop().filter(|last| last.cells != [END_MARK]) {
            return Err(fault!("csv-quote", "第 {line} 行的引号没有闭合", "A quote on line {line} is never closed"));
        }
        remove_fence(&mut records);
        let at = header_in(&records).ok_or_else(|| fault!("csv-empty", "没有找到表头", "There is no header row"))?;
        let title_lines = records.drain(..at).map(|record| record.line).collect();
        let Record { cells: mut header, written_width: named, .. } = records.remove(0);
        if let Some(Record { line, cells, .. }) = records.iter().find(|record| record.cells.len() > named) {
            let found = cells.len();
            return Err(fault!(
                "csv-width",
                "第 {line} 行有 {found} 个值，表头却只有 {named} 列；每一列都要有表头，含分隔符的值要加引号",
                "Line {line} has {found} values, but the header names {named} columns; every column needs a heading, and a value with the separator in it needs quotes"
            ));
        }
        let widest = records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
        header.resize(widest.max(header.len()), String::new());
        Ok(Self { separator, header, records, title_lines })
    }

    /// A column that is among the `defined` takes its type from there.
    pub(super) fn typed(self, defined: &[Column]) -> Result<(Vec<Column>, Vec<Vec<SqlValue>>), Fault> {
        let mut columns: Vec<Column> = Vec::new();
        let mut rows = vec![Vec::with_capacity(self.header.len()); self.records.len()];
        for (index, name) in self.header.iter().enumerate() {
            let cells =
                self.records.iter().map(|record| (record.line, record.cells.get(index).map_or("", String::as_str)));
            let cells = Cells { column: name, decimal_comma: self.separator == b';', cells: cells.collect() };
            if name.is_empty() && cells.cells.iter().all(|(_, cell)| cell.is_empty()) {
                continue;
            }
            let name = if name.is_empty() { format!("column{}", index + 1) } else { name.clone() };
            if columns.iter().any(|column| column.name.eq_ignore_ascii_case(&name)) {
                return Err(fault!("csv-header", "表头中有两列都叫 {name}", "The header has two columns named {name}"));
            }
            let given = defined.iter().find(|column| column.name.eq_ignore_ascii_case(&name)).map(|column| column.kind);
            let (kind, values) = typed_column(&cells, given)?;
            rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
            columns.push(Column::new(name, kind));
        }
        Ok((columns, rows))
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Reading valid UTF-8 from memory, with rows of any width, has no way to fail.
    reader.into_records().flatten().filter_map(|record| {
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // The reader gives the place where it began to look, which is before any empty lines.
        let position = record.position()?;
        let empty_lines = text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        Some(Record { line: position.line() + empty_lines as u64, cells, written_width: record.len() })
    })
}

/// The separator that a first line `sep=;` names, and the text without it. The line's end stays, so lines keep their numbers.
fn named_separator(text: &str) -> (Option<u8>, &str) {
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\n', ..] => (Some(*separator), &text[5..]),
        _ => (None, text),
    }
}

/// Rows copied from a chat come in a Markdown fence, which opens the text, or else the table below some prose.
fn remove_fence(records: &mut Vec<Record>) {
    let table = records.iter().position(|record| record.cells.len() > 1).unwrap_or(0);
    let is_fence = |record: &Record| matches!(&record.cells[..], [only] if only.starts_with(FENCE));
    let mut places = [0, table.saturating_sub(1)].into_iter();
    let Some(opening) = places.find(|&at| records.get(at).is_some_and(is_fence)) else { return };
    records.remove(opening);
    if let Some(closing) = records.iter().rposition(|record| record.cells == [FENCE]) {
        records.remove(closing);
    }
}

/// Titles and notes above the header are narrower than the table.
fn find_header(records: &[Record]) -> Option<usize> {
    let width = usual_width(&records[..records.len().min(TRIAL_ROWS)]).0;
    let is_mostly_filled = |record: &Record| 2 * record.cells.iter().filter(|cell| !cell.is_empty()).count() > width;
    let first_whole = records.iter().position(|record| record.cells.len() >= width && is_mostly_filled(record))?;
    // A header that leaves the last columns unnamed is narrower too, but it touches the table, and holds only words.
    let is_word = |cell: &String| cell.starts_with(char::is_alphabetic) && !cell.ends_with([':', '：']);
    let is_short_header = |record: &Record| {
        record.line + 1 == records[first_whole].line && is_mostly_filled(record) && record.cells.iter().all(is_word)
    };
    let above = first_whole.checked_sub(1).filter(|&above| is_short_header(&records[above]));
    Some(above.unwrap_or(first_whole))
}

/// The commonest width above one, and how many records have it.
fn usual_width(records: &[Record]) -> (usize, usize) {
    let count = |width| records.iter().filter(|record| record.cells.len() == width).count();
    let widths = records.iter().map(|record| record.cells.len()).filter(|width| *width > 1);
    widths.map(|width| (width, count(width))).max_by_key(|&(width, count)| (count, Reverse(width))).unwrap_or((1, 0))
}

fn guess_separator(text: &str) -> u8 {
    let score = |separator: u8| {
        let records: Vec<_> = records(text, separator).take(TRIAL_ROWS).collect();
        let (width, count) = usual_width(&records);
        let split = records.iter().filter(|record| record.cells.len() > 1).count();
        // A sign in a few cells of a single column separates nothing.
        (records.first()?.cells.len() > 1 || 2 * split >= records.len() && count > 1).then_some((split, count, width))
    };
    SEPARATORS
        .into_iter()
        .filter_map(|separator| Some((score(separator)?, separator)))
        .max_by_key(|(score, _)| *score)
        .map_or(b'\t', |(_, separator)| separator)
}
