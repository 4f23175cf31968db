//! A cell's text, and a sheet as texts alone, for a caller that knows what its columns mean.

use super::choices::Choices;
use super::layout::{Expected, Layout};
use super::notes::about_rows;
use super::reading::{Note, SkippedLine};
use super::record::{Form, Record};
use super::source::Sheet;
use super::split::Splitting;
use super::values::is_null;
use super::walk::{Gather, settle};
use mode_extract::spreadsheet_text;
use mode_syntax::Fault;

pub struct Cells {
    /// One for each cell that a row may have. Some may be empty.
    pub headings: Vec<String>,
    /// Every row below the header that is not empty.
    pub rows: Vec<CellsRow>,
    pub skipped: Vec<SkippedLine>,
    pub notes: Vec<Note>,
}

pub struct CellsRow {
    pub line: u32,
    /// Not trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
}

impl Sheet {
    /// Whether one of its first lines has a heading that the caller knows.
    pub fn has_known_headings(&self, expected: Expected) -> Result<bool, Fault> {
        Layout::has_known_headings(self, expected)
    }

    pub fn cells(&self, expected: Expected) -> Result<Cells, Fault> {
        let choices = Choices::default();
        let mut layout = Layout::find(self, &choices, expected, &[])?;
        // People quote as CSV has it.
        layout.quotes_freely |= expected.is_written_by_hand;
        let (mut walk, rows) = settle(self, &mut layout, &choices, !expected.is_written_by_hand, Vec::new)?;
        walk.short_line.take_if(|_| expected.is_written_by_hand);
        let notes = about_rows(self, &layout, &walk, &choices);
        Ok(Cells { headings: layout.headings, rows, skipped: walk.skipped, notes })
    }
}

impl Gather for Vec<CellsRow> {
    fn take(&mut self, layout: &Layout, row: &Record) -> Result<(), Fault> {
        let width = (0..row.width().min(layout.width())).rfind(|&at| !row.cell(at).is_empty()).map_or(0, |at| at + 1);
        let cells = (0..width).map(|index| layout.untrimmed(row, index).into()).collect();
        self.push(CellsRow { line: row.line, cells });
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cell<'r> {
    pub text: &'r str,
    /// It was written so as to be this very text, even if that is empty, or `NULL`.
    pub is_exact: bool,
    /// It is marked as text, even if it is all digits.
    pub is_text: bool,
}

impl Layout {
    /// No tool that writes tabs quotes a cell for nothing, but Management Studio copies `"Best"` as it is.
    fn keeps_needless_quotes(&self, row: &Record, index: usize) -> bool {
        row.form(index) == Form::NeedlesslyQuoted
            && !self.quotes_freely
            && self.splitting == Splitting::Quoted(b'\t')
            // Excel quotes these in any text file.
            && !row.cell(index).contains([',', ';'])
    }

    /// Whether the cell's quotes may be CSV's, or its own.
    pub fn has_doubtful_quotes(&self, row: &Record, index: usize) -> bool {
        let cell = row.cell(index);
        let have_a_use = is_null(cell) || cell.trim() != cell || cell.starts_with('\'');
        row.form(index) == Form::NeedlesslyQuoted
            && !self.quotes_freely
            && (!have_a_use || self.keeps_needless_quotes(row, index))
    }

    fn untrimmed<'r>(&self, row: &'r Record, index: usize) -> &'r str {
        match self.keeps_needless_quotes(row, index) {
            true => &row.text[row.places[index].written.clone()],
            false => row.cell(index),
        }
    }

    pub fn cell<'r>(&self, row: &'r Record, index: usize) -> Cell<'r> {
        let form = row.form(index);
        if form == Form::NeedlesslyQuoted && !self.quotes_freely {
            return Cell { text: self.untrimmed(row, index), is_exact: true, is_text: false };
        }
        let text = trim(row.cell(index));
        if text.starts_with(['\'', '=']) && self.splitting != Splitting::Cells {
            return unguarded(text);
        }
        Cell { text, is_exact: false, is_text: form == Form::Text }
    }
}

/// The same as `str::trim`, which decodes two characters for each cell of a million rows.
fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}

/// Exports keep Excel from spoiling a text by writing `'007` or `="007"`.
fn unguarded(text: &str) -> Cell<'_> {
    let in_formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    if let Some(text) = in_formula.filter(|inside| !inside.contains('"')) {
        return Cell { text, is_exact: false, is_text: true };
    }
    let guarded = text.strip_prefix('\'').filter(|rest| !rest.ends_with('\'') && spreadsheet_text(rest) == text);
    Cell { text: guarded.unwrap_or(text), is_exact: false, is_text: false }
}
