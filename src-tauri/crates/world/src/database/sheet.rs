//! CSV as spreadsheets save it, and rows as a database tool copies them.

use super::cells::{Cells, number, typed_column};
use mode_sql::{Column, Rows, SqlValue};
use mode_syntax::{Fault, edge, fault};

/// The last wins a tie.
const SEPARATORS: [u8; 4] = *b"|,;\t";
/// A header is looked for, and a separator tried, on this many rows.
const TRIAL_ROWS: usize = 50;
const TOTAL_LABELS: [&str; 6] = ["total", "grand total", "sum", "合计", "总计", "汇总"];
/// A last line that an unclosed quote would swallow.
const END_MARK: &str = "\u{1}";

/// Reads delimited text with a header row. Numbers and dates are recognised column by column.
pub fn read_rows(text: &str) -> Result<Rows, Fault> {
    let (columns, rows) = Sheet::read(text)?.typed(&[])?;
    Ok(Rows { columns: columns.into_iter().map(|column| column.name).collect(), rows })
}

/// A row's line, and its cells as written.
pub type NumberedCells = (u64, Vec<String>);

/// The header and the rows, each as wide as the header, with nothing converted.
pub fn read_cells(text: &str) -> Result<(Vec<String>, Vec<NumberedCells>), Fault> {
    let Sheet { header, records, .. } = Sheet::read(text)?;
    let padded = |Record { line, mut cells }| {
        cells.resize(header.len(), String::new());
        (line, cells)
    };
    let rows = records.into_iter().map(padded).collect();
    Ok((header, rows))
}

pub(super) struct Sheet {
    separator: u8,
    header: Vec<String>,
    records: Vec<Record>,
}

struct Record {
    line: u64,
    /// Without the empty ones at the end.
    cells: Vec<String>,
}

impl Sheet {
    pub fn read(text: &str) -> Result<Self, Fault> {
        let text = &*edge::to_lf(text.trim_start_matches('\u{feff}'));
        let (separator, text) = match text.as_bytes() {
            [b's', b'e', b'p', b'=', separator, b'\n', ..] => (*separator, &text[5..]),
            _ => (guess_separator(text), text),
        };
        let mut records: Vec<_> = records(&format!("{text}\n{END_MARK}"), separator).collect();
        if let Some(Record { line, .. }) = records.pop().filter(|last| last.cells != [END_MARK]) {
            return Err(fault!("csv-quote", "第 {line} 行的引号没有闭合", "A quote on line {line} is never closed"));
        }
        // Rows copied from a chat come in a Markdown fence.
        records.retain(|record| !matches!(&record.cells[..], [only] if only.starts_with("```")));
        // Titles and notes above the header are narrower than the table.
        let width = usual_width(&records[..records.len().min(TRIAL_ROWS)]).0;
        let is_header = |record: &Record| {
            record.cells.len() >= width && 2 * record.cells.iter().filter(|cell| !cell.is_empty()).count() > width
        };
        let at = records
            .iter()
            .position(is_header)
            .ok_or_else(|| fault!("csv-empty", "没有找到表头", "There is no header row"))?;
        let header = records.drain(..=at).next_back().map(|record| record.cells).unwrap_or_default();
        if let Some(Record { line, cells }) = records.iter().find(|record| record.cells.len() > header.len()) {
            let (found, named) = (cells.len(), header.len());
            return Err(fault!(
                "csv-width",
                "第 {line} 行有 {found} 个值，表头却只有 {named} 列；含分隔符的值要加引号",
                "Line {line} has {found} values, but the header names {named} columns; a value with the separator in it needs quotes"
            ));
        }
        if ends_with_total(&records, separator) {
            records.pop();
        }
        Ok(Self { separator, header, records })
    }

    /// A column that is among the `defined` takes its type from there.
    pub fn typed(self, defined: &[Column]) -> Result<(Vec<Column>, Vec<Vec<SqlValue>>), Fault> {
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
        Some(Record { line: record.position().map_or(0, csv::Position::line), cells })
    })
}

/// A last row that calls itself a total, and holds the sum of a column.
fn ends_with_total(records: &[Record], separator: u8) -> bool {
    let Some((last, above)) = records.split_last() else { return false };
    let is_label =
        |cell: &String| TOTAL_LABELS.iter().any(|label| cell.trim_end_matches([':', '：']).eq_ignore_ascii_case(label));
    let value = |record: &Record, index: usize| {
        let cell = record.cells.get(index)?;
        let (value, _) = number(cell, if separator == b';' { ',' } else { '.' }, true)?;
        value.to_string().parse::<f64>().ok()
    };
    let is_sum = |index| {
        let sum: f64 = above.iter().filter_map(|record| value(record, index)).sum();
        value(last, index).is_some_and(|total| (total - sum).abs() < 0.005)
    };
    last.cells.iter().any(is_label) && (0..last.cells.len()).any(is_sum)
}

/// The commonest width above one, and how many records have it.
fn usual_width(records: &[Record]) -> (usize, usize) {
    let count = |width| records.iter().filter(|record| record.cells.len() == width).count();
    let widths = records.iter().map(|record| record.cells.len()).filter(|width| *width > 1);
    widths
        .map(|width| (width, count(width)))
        .max_by_key(|&(width, count)| (count, std::cmp::Reverse(width)))
        .unwrap_or((1, 0))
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
