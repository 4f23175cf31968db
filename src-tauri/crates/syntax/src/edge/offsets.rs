//! Byte offsets to and from lines, columns and UTF-16 units.

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Converts the offsets of one text. Whatever lies outside it, or inside a character, moves to the nearest boundary.
pub struct Offsets<'t> {
    text: &'t str,
    lines: LineIndex,
    /// The UTF-16 offset at which each line starts.
    wide_starts: Vec<usize>,
}

impl<'t> Offsets<'t> {
    pub fn new(text: &'t str) -> Self {
        let starts = text.split('\n').scan(0, |at, line| Some(std::mem::replace(at, *at + utf16_len(line) + 1)));
        Self { text, lines: LineIndex::new(text), wide_starts: starts.collect() }
    }

    /// For the editor, which counts UTF-16 units from the start of the text.
    pub fn to_utf16(&self, offset: usize) -> usize {
        let position = self.to_utf16_position(offset);
        self.wide_starts[position.line as usize] + position.column as usize
    }

    pub fn from_utf16(&self, offset: usize) -> usize {
        let line = self.wide_starts.partition_point(|&start| start <= offset) - 1;
        let column = u32::try_from(offset - self.wide_starts[line]).unwrap_or(u32::MAX);
        self.from_utf16_position(Position { line: line as u32, column })
    }

    /// For the language server.
    pub fn to_utf16_position(&self, offset: usize) -> Position {
        self.position(offset, WideEncoding::Utf16)
    }

    pub fn from_utf16_position(&self, position: Position) -> usize {
        let Some(line) = self.lines.line(position.line) else { return self.text.len() };
        let content = self.text[line].trim_end_matches('\n').len() as u32;
        let wide = WideLineCol { line: position.line, col: position.column.min(content) };
        let column = self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(content, |found| found.col.min(content));
        self.text.floor_char_boundary(usize::from(line.start()) + column as usize)
    }

    /// For people: the column counts characters.
    pub fn to_char_position(&self, offset: usize) -> Position {
        self.position(offset, WideEncoding::Utf32)
    }

    fn position(&self, offset: usize, encoding: WideEncoding) -> Position {
        let narrow @ LineCol { line, col } = self.lines.line_col((self.text.floor_char_boundary(offset) as u32).into());
        Position { line, column: self.lines.to_wide(encoding, narrow).map_or(col, |wide| wide.col) }
    }
}

pub fn utf16_len(text: &str) -> usize {
    text.bytes().map(|byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum()
}

/// Finds the positions of offsets that come in ascending order, with no index and in one pass over the text.
pub struct LineWalk<'t> {
    text: &'t str,
    offset: usize,
    position: Position,
}

impl<'t> LineWalk<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0, position: Position { line: 0, column: 0 } }
    }

    /// The column counts characters. An offset before the last one is right too, but starts the walk again.
    pub fn to(&mut self, offset: usize) -> Position {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let mut passed = &self.text[self.offset..offset];
        if let Some(last) = memchr::memrchr(b'\n', passed.as_bytes()) {
            let lines = memchr::memchr_iter(b'\n', passed.as_bytes()).count() as u32;
            self.position = Position { line: self.position.line + lines, column: 0 };
            passed = &passed[last + 1..];
        }
        self.position.column += passed.chars().count() as u32;
        self.offset = offset;
        self.position
    }

    /// The position of a later offset, without walking on to it.
    pub fn peek(&self, offset: usize) -> Position {
        Self { ..*self }.to(offset)
    }
}
