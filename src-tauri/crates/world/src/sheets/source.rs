//! Where a sheet's records come from: a text, a file that is read in pieces, or a worksheet.

use super::lines::{Lines, encoding_of};
use super::record::Record;
use super::split::{Splitting, split_aligned, split_bare, split_quoted};
use super::workbook::{Grid, read_workbook};
use encoding_rs::Encoding;
use mode_syntax::{Fault, edge, fault};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A header is looked for, and a separator tried, in this many lines.
const HEAD_LINES: u32 = 200;
const HEAD_BYTES: usize = 1 << 20;

pub struct Sheet {
    worksheet: Option<String>,
    pub(super) body: Body,
}

pub(super) enum Body {
    /// With LF.
    Text(String),
    File(PathBuf, &'static Encoding),
    Grid(Grid),
}

/// By its first bytes, since web applications call any table `.xls`.
pub fn is_workbook(path: &Path) -> bool {
    const SIGNATURES: [[u8; 4]; 2] = [*b"PK\x03\x04", [0xd0, 0xcf, 0x11, 0xe0]];
    let mut start = [0; 4];
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && SIGNATURES.contains(&start)
}

impl Sheet {
    pub fn of_text(text: &str) -> Self {
        Self { worksheet: None, body: Body::Text(edge::to_lf(text.trim_start_matches('\u{feff}')).into_owned()) }
    }

    /// The file, or each of its worksheets that is not empty.
    pub fn open(path: &Path) -> Result<Vec<Self>, Fault> {
        if is_workbook(path) {
            let named = |(name, grid)| Self { worksheet: Some(name), body: Body::Grid(grid) };
            return Ok(read_workbook(path)?.into_iter().map(named).collect());
        }
        let encoding = encoding_of(path).map_err(|error| Fault::io(path, error))?;
        Ok(vec![Self { worksheet: None, body: Body::File(path.into(), encoding) }])
    }

    pub fn worksheet(&self) -> Option<&str> {
        self.worksheet.as_deref()
    }

    pub(super) fn encoding(&self) -> Option<&'static Encoding> {
        match self.body {
            Body::Text(_) => Some(encoding_rs::UTF_8),
            Body::File(_, encoding) => Some(encoding),
            Body::Grid(_) => None,
        }
    }

    pub(super) fn records(&self) -> Result<Records<'_>, Fault> {
        Ok(match &self.body {
            Body::Text(text) => Records::Lines(Lines::of_text(text)),
            Body::File(path, encoding) => Records::Lines(Lines::of_file(path, encoding)?),
            Body::Grid(grid) => Records::Grid(grid, 0),
        })
    }

    /// The first lines of a text, up to some way past line `beyond`. A workbook has none.
    pub(super) fn head(&self, beyond: u32) -> Result<Option<String>, Fault> {
        let Records::Lines(mut lines) = self.records()? else { return Ok(None) };
        let mut head = String::new();
        while lines.number < beyond.saturating_add(HEAD_LINES) && head.len() < HEAD_BYTES {
            let Some(line) = lines.next()? else { break };
            head.extend([line, "\n"]);
        }
        check_is_rows(&head)?;
        Ok(Some(head))
    }

    /// The first lines as they are, with their numbers, from which the user can pick the header.
    pub fn first_lines(&self, count: usize) -> Result<Vec<(u32, String)>, Fault> {
        let (mut records, mut record, mut lines) = (self.records()?, Record::default(), Vec::new());
        while lines.len() < count && records.next(&Splitting::Bare(b'\t'), &mut record)? {
            lines.push((record.line, record.written().chars().take(400).collect()));
        }
        Ok(lines)
    }
}

/// Excel's other formats are texts too, and would be read as one column of markup.
fn check_is_rows(head: &str) -> Result<(), Fault> {
    const OPENINGS: [&str; 7] = ["<?xml", "<html", "<!doctype", "<table", "mime-version:", "id;p", "table\n0,1\n"];
    let start: String = head.trim_start().chars().take(16).collect::<String>().to_ascii_lowercase();
    if OPENINGS.iter().any(|opening| start.starts_with(opening)) {
        return Err(fault!(
            "sheet-format",
            "没有读取：这是网页、XML、SYLK 或 DIF 文件。请用 Excel 打开，另存为 .xlsx 或 CSV",
            "Nothing was read: this is a web page, or an XML, SYLK or DIF file. Open it in Excel, and save it as .xlsx or CSV"
        ));
    }
    if start.contains('\0') {
        return Err(fault!(
            "bad-encoding",
            "没有读取：这不是文本，或是没有 BOM 的 UTF-16。请另存为“CSV UTF-8”",
            "Nothing was read: this is no text, or is UTF-16 without a BOM. Save it as \"CSV UTF-8\""
        ));
    }
    Ok(())
}

#[allow(clippy::large_enum_variant, reason = "one is made for each pass over a sheet")]
pub(super) enum Records<'s> {
    Lines(Lines<'s>),
    /// With the index of the next row.
    Grid(&'s Grid, usize),
}

impl Records<'_> {
    /// Fills `record`, unless the sheet has ended.
    pub fn next(&mut self, splitting: &Splitting, record: &mut Record) -> Result<bool, Fault> {
        let lines = match self {
            Self::Lines(lines) => lines,
            Self::Grid(grid, next) => {
                *next += 1;
                return Ok(grid.fill(*next - 1, record));
            }
        };
        let number = lines.number + 1;
        let Some(line) = lines.next()? else { return Ok(false) };
        record.start(number, line);
        match splitting {
            Splitting::Quoted(separator) => split_quoted(record, *separator, lines)?,
            Splitting::Bare(separator) => split_bare(record, *separator),
            Splitting::Aligned(starts) => split_aligned(record, starts),
            Splitting::Cells => {}
        }
        Ok(true)
    }

    /// Goes to the first record that begins on `line` or below it.
    pub fn skip_to(&mut self, line: u32) -> Result<(), Fault> {
        match self {
            Self::Lines(lines) => while lines.number + 1 < line && lines.next()?.is_some() {},
            Self::Grid(grid, next) => *next = grid.rows_above(line),
        }
        Ok(())
    }
}
