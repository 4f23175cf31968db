//! A workbook's cells, spelt as a clean CSV file would have them, so that the rest of the reader is the same for both.

use super::reading::Note;
use super::record::{Form, Record};
use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Ods, Reader, Sheets, Xls, Xlsb, Xlsx, open_workbook};
use mode_syntax::{Fault, Msg, edge, fault, msg};
use std::fmt::{Display, Write};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// A workbook is held in memory, and its archive can hide a thousand times its size.
const MAX_CELLS: usize = 20_000_000;
const MAX_TEXT_BYTES: usize = 512 << 20;
const MAX_COLUMNS: u32 = 16_384;
/// Excel keeps 15 digits of a number.
const FIRST_INEXACT: f64 = 1e15;

type Workbook = Sheets<BufReader<File>>;

#[derive(Default)]
pub(super) struct Grid {
    text: String,
    /// Those that are not empty, by row and column.
    cells: Vec<GridCell>,
    /// The index of each row's first cell.
    rows: Vec<usize>,
    width: u32,
    has_numbers: bool,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy)]
struct GridCell {
    row: u32,
    column: u16,
    is_text: bool,
    start: u32,
    end: u32,
}

/// Each worksheet that is not empty, with its name.
pub(super) fn read_workbook(path: &Path) -> Result<Vec<(String, Grid)>, Fault> {
    edge::check_size(path.metadata().map_err(|error| Fault::io(path, error))?.len())?;
    let mut workbook = open(path)?;
    let listed = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let names: Vec<String> = listed.map(|sheet| sheet.name.clone()).collect();
    let mut grids = Vec::new();
    for name in names {
        let grid = Grid::read(&mut workbook, &name).map_err(|fault| fault.within(Msg::verbatim(&name)))?;
        if !grid.cells.is_empty() {
            grids.push((name, grid));
        }
    }
    match grids.is_empty() {
        true => Err(fault!("csv-empty", "工作簿里没有任何内容", "The workbook is empty")),
        false => Ok(grids),
    }
}

/// By what the file holds, whatever it is called.
fn open(path: &Path) -> Result<Workbook, Fault> {
    let first_error = match open_workbook::<Xlsx<_>, _>(path) {
        Ok(workbook) if !workbook.sheets_metadata().is_empty() => return Ok(Sheets::Xlsx(workbook)),
        Ok(_) => "no worksheets".into(),
        Err(error) => error.to_string(),
    };
    let other = open_workbook::<Xls<_>, _>(path).map(Sheets::Xls).ok();
    let other = other.or_else(|| open_workbook::<Xlsb<_>, _>(path).map(Sheets::Xlsb).ok());
    let other = other.or_else(|| open_workbook::<Ods<_>, _>(path).map(Sheets::Ods).ok());
    other.ok_or_else(|| unreadable(first_error))
}

fn unreadable(error: impl Display) -> Fault {
    fault!(
        "bad-workbook",
        "无法作为 Excel 工作簿读取；它可能已损坏、设有密码，或是别的压缩包（{error}）",
        "It cannot be read as an Excel workbook; it may be damaged, have a password, or be some other archive ({error})"
    )
}

impl Grid {
    fn read(workbook: &mut Workbook, name: &str) -> Result<Self, Fault> {
        let mut grid = Self::default();
        let merged = match workbook {
            Sheets::Xlsx(workbook) => {
                grid.read_xlsx(workbook, name)?;
                workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?
            }
            Sheets::Xls(xls) => {
                let merged = xls.merge_cells_by_sheet_name(name).map_err(unreadable)?;
                grid.read_range(workbook, name)?;
                merged
            }
            _ => grid.read_range(workbook, name).map(|()| Vec::new())?,
        };
        grid.cells.sort_by_key(GridCell::place);
        grid.fill_down(&merged)?;
        let starts_row = |&at: &usize| at == 0 || grid.cells[at - 1].row != grid.cells[at].row;
        grid.rows = (0..grid.cells.len()).filter(starts_row).collect();
        Ok(grid)
    }

    fn read_xlsx(&mut self, workbook: &mut Xlsx<BufReader<File>>, name: &str) -> Result<(), Fault> {
        let styles = workbook.worksheet_style(name).map_err(unreadable)?;
        let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                let address = address(cell.pos);
                return Err(fault!(
                    "sheet-formula",
                    "{address} 的公式还没有算出值。请用 Excel 打开这个工作簿，再保存一次",
                    "The formula in {address} has no value yet. Open the workbook in Excel, and save it again"
                ));
            }
            let format = styles.get(cell.pos).and_then(|style| style.number_format.as_ref());
            self.add(cell.pos, &cell.value.into(), format.map_or("", |format| &format.format_code))?;
        }
        Ok(())
    }

    fn read_range(&mut self, workbook: &mut Workbook, name: &str) -> Result<(), Fault> {
        let range = workbook.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, it)| self.add((top + row as u32, left + column as u32), it, ""))
    }

    fn add(&mut self, (row, column): (u32, u32), value: &Data, format: &str) -> Result<(), Fault> {
        let start = self.text.len();
        // Writing to a `String` cannot fail.
        let _ = match value {
            Data::Empty => Ok(()),
            Data::String(text) => self.text.write_str(&edge::to_lf(text)),
            Data::Float(number) => write_number(&mut self.text, *number, format),
            Data::DateTime(moment) => write_moment(&mut self.text, moment),
            Data::Bool(truth) => self.text.write_str(if *truth { "TRUE" } else { "FALSE" }),
            other => write!(self.text, "{other}"),
        };
        if self.text.len() == start {
            return Ok(());
        }
        if matches!(value, Data::Float(number) if number.abs() >= FIRST_INEXACT) && self.notes.is_empty() {
            let (address, number) = (address((row, column)), &self.text[start..]);
            let message = msg!(
                "{address} 的 {number} 可能已不是原来的值：Excel 只保留数字的前 15 位。请把这一列设为文本后重新填入。",
                "{number} in {address} may not be what was entered: Excel keeps 15 digits of a number. Format the column as text, and fill it again."
            );
            self.notes.push(Note::new("lost-digits", message));
        }
        self.has_numbers |= matches!(value, Data::Float(_) | Data::Int(_));
        self.width = self.width.max(column.saturating_add(1));
        let is_text = matches!(value, Data::String(_));
        self.push(GridCell { row, column: column as u16, is_text, start: start as u32, end: self.text.len() as u32 })
    }

    fn push(&mut self, cell: GridCell) -> Result<(), Fault> {
        if self.cells.len() == MAX_CELLS || self.text.len() > MAX_TEXT_BYTES || self.width > MAX_COLUMNS {
            let megabytes = MAX_TEXT_BYTES >> 20;
            return Err(fault!(
                "too-large",
                "工作表超过了 {MAX_CELLS} 个单元格或 {megabytes} MB 的上限。请另存为 CSV",
                "The worksheet is over the limit of {MAX_CELLS} cells or {megabytes} MB. Save it as CSV"
            ));
        }
        self.cells.push(cell);
        Ok(())
    }

    /// A value that is merged over several rows belongs to each. One merged across columns is a title, or one value.
    fn fill_down(&mut self, merged: &[Dimensions]) -> Result<(), Fault> {
        let (own, last_row) = (self.cells.len(), self.cells.last().map_or(0, |cell| cell.row));
        for area in merged {
            let Ok(at) = self.cells[..own].binary_search_by_key(&area.start, GridCell::place) else { continue };
            for row in area.start.0.saturating_add(1)..=area.end.0.min(last_row) {
                // A row that has nothing of its own is only there to make the merged cell taller.
                if self.cells[..own].binary_search_by_key(&row, |cell| cell.row).is_ok() {
                    self.push(GridCell { row, ..self.cells[at] })?;
                }
            }
        }
        // The copies come first, since Excel hides whatever else a merged area holds.
        self.cells.rotate_left(own);
        self.cells.sort_by_key(GridCell::place);
        self.cells.dedup_by_key(|cell| cell.place());
        Ok(())
    }

    pub fn rows_above(&self, line: u32) -> usize {
        self.rows.partition_point(|&first| self.cells[first].row + 1 < line)
    }

    /// With the row at `index` among those that are not empty, if there is one.
    pub fn fill(&self, index: usize, record: &mut Record) -> bool {
        let Some(&first) = self.rows.get(index) else { return false };
        let end = self.rows.get(index + 1).copied().unwrap_or(self.cells.len());
        let mut cells = self.cells[first..end].iter().peekable();
        record.start(self.cells[first].row + 1, "");
        for column in 0..self.width {
            let start = record.text.len();
            let cell = cells.next_if(|cell| u32::from(cell.column) == column);
            record.text.push_str(cell.map_or("", |cell| &self.text[cell.start as usize..cell.end as usize]));
            // Some programs write every cell as text, which then says nothing about it.
            let is_text = self.has_numbers && cell.is_some_and(|cell| cell.is_text);
            record.push(start..record.text.len(), if is_text { Form::Text } else { Form::Plain });
            record.text.push('\t');
        }
        record.written_length = record.text.len();
        true
    }
}

impl GridCell {
    fn place(&self) -> (u32, u32) {
        (self.row, self.column.into())
    }
}

/// As in `B7`.
fn address((row, column): (u32, u32)) -> String {
    let (mut letters, mut rest) = (String::new(), u64::from(column) + 1);
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{}", u64::from(row) + 1)
}

/// With the zeros that its format shows, as in `007` and `10.50`. A format that shows fewer digits rounds nothing.
fn write_number(text: &mut String, number: f64, format: &str) -> std::fmt::Result {
    // Excel shows 0.1 + 0.2 as 0.3.
    let shown = if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
    if !format.is_empty() && format.bytes().all(|byte| byte == b'0') && shown >= 0.0 && shown.fract() == 0.0 {
        return write!(text, "{shown:0width$}", width = format.len());
    }
    let start = text.len();
    write!(text, "{shown}")?;
    let after_point = format.split_once("0.").filter(|_| !format.contains(['%', 'E'])).unwrap_or_default().1;
    let wanted = after_point.bytes().take_while(|&byte| byte == b'0').count();
    let written = text[start..].split_once('.').map_or(0, |(_, fraction)| fraction.len());
    if written == 0 && wanted > 0 {
        text.push('.');
    }
    text.extend(std::iter::repeat_n('0', wanted.saturating_sub(written)));
    Ok(())
}

fn write_moment(text: &mut String, moment: &ExcelDateTime) -> std::fmt::Result {
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return write!(text, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    write!(text, "{year:04}-{month:02}-{day:02}")?;
    match (hour, minute, second, millisecond) {
        (0, 0, 0, 0) => Ok(()),
        (.., 0) => write!(text, " {hour:02}:{minute:02}:{second:02}"),
        _ => write!(text, " {hour:02}:{minute:02}:{second:02}.{millisecond:03}"),
    }
}
