//! One row of a sheet as it is written. It is filled again for each row, so that reading allocates nothing.

use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Record {
    pub line: u32,
    pub last_line: u32,
    /// The row as written, and after it any value that is spelt otherwise than it is written.
    pub text: String,
    pub written_length: usize,
    pub places: Vec<Place>,
}

#[derive(Clone)]
pub(super) struct Place {
    pub written: Range<usize>,
    pub value: Range<usize>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Plain,
    /// It holds a separator, a quote or a line break.
    Quoted,
    /// It would be the same cell without its quotes, so a tool quotes every cell, or they mean something.
    NeedlesslyQuoted,
    /// A workbook holds it as text, beside other cells that it holds as numbers.
    Text,
}

impl Record {
    pub fn start(&mut self, line: u32, written: &str) {
        (self.line, self.last_line, self.written_length) = (line, line, written.len());
        self.text.clear();
        self.text.push_str(written);
        self.places.clear();
    }

    /// Takes in the next line, before the row is split.
    pub fn go_on(&mut self, written: &str) {
        self.text.push('\n');
        self.text.push_str(written);
        (self.last_line, self.written_length) = (self.last_line + 1, self.text.len());
    }

    pub fn push(&mut self, range: Range<usize>, form: Form) {
        self.places.push(Place { written: range.clone(), value: range, form });
    }

    pub fn written(&self) -> &str {
        &self.text[..self.written_length]
    }

    /// Empty past the end of the row.
    pub fn cell(&self, index: usize) -> &str {
        self.places.get(index).map_or("", |place| &self.text[place.value.clone()])
    }

    pub fn form(&self, index: usize) -> Form {
        self.places.get(index).map_or(Form::Plain, |place| place.form)
    }

    pub fn width(&self) -> usize {
        self.places.len()
    }

    /// Without the empty cells at its end.
    pub fn filled_width(&self) -> usize {
        (0..self.width()).rfind(|&index| !self.cell(index).trim().is_empty()).map_or(0, |last| last + 1)
    }

    /// Up to its last cell that is not empty.
    pub fn trimmed_cells(&self) -> impl Iterator<Item = &str> {
        (0..self.filled_width()).map(|index| self.cell(index).trim())
    }
}
