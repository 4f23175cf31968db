//! From lines to cells. The `csv` crate is no help here: it forgets which cells were quoted, and where they are.

use super::lines::{Lines, MAX_ROW_BYTES, too_long};
use super::record::{Form, Place, Record};
use mode_syntax::{Fault, fault};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Splitting {
    /// As RFC 4180 has it.
    Quoted(u8),
    /// As Management Studio saves a grid: nothing is quoted, whatever a cell holds.
    Bare(u8),
    /// As it saves results as text: columns begin at these characters.
    Aligned(Vec<usize>),
    /// A workbook's cells are apart already.
    Cells,
}

impl Splitting {
    pub fn separator(&self) -> Option<u8> {
        match *self {
            Self::Quoted(separator) | Self::Bare(separator) => Some(separator),
            _ => None,
        }
    }
}

/// Splits a record that holds one line. A quoted cell may take in more of `lines`.
pub(super) fn split_quoted(record: &mut Record, separator: u8, lines: &mut Lines) -> Result<(), Fault> {
    let (mut start, mut has_doubled_quotes) = (0, false);
    loop {
        let is_opened = record.text.as_bytes().get(start) == Some(&b'"');
        let closed = if is_opened { closing_quote(record, start, separator, lines)? } else { None };
        let end = match closed {
            Some((closing, end)) => {
                let inside = &record.text.as_bytes()[start + 1..closing];
                let is_needed = memchr::memchr3(separator, b'"', b'\n', inside).is_some();
                has_doubled_quotes |= is_needed && inside.contains(&b'"');
                let form = if is_needed { Form::Quoted } else { Form::NeedlesslyQuoted };
                record.places.push(Place { written: start..end, value: start + 1..closing, form });
                end
            }
            None => {
                let end = cell_end(record, start, separator);
                record.push(start..end, Form::Plain);
                end
            }
        };
        if end == record.text.len() {
            break;
        }
        start = end + 1;
    }
    if has_doubled_quotes {
        undouble_quotes(record);
    }
    Ok(())
}

fn cell_end(record: &Record, start: usize, separator: u8) -> usize {
    let rest = &record.text.as_bytes()[start..];
    // Most cells are too short for `memchr` to pay.
    start + rest.iter().position(|&byte| byte == separator).unwrap_or(rest.len())
}

/// Where the quote is, and where the cell ends. Nothing for `"Best" hotel`, whose quotes are text.
fn closing_quote(
    record: &mut Record,
    opening: usize,
    separator: u8,
    lines: &mut Lines,
) -> Result<Option<(usize, usize)>, Fault> {
    let (line, mut at) = (record.last_line, opening + 1);
    loop {
        let bytes = record.text.as_bytes();
        let Some(quote) = memchr::memchr(b'"', &bytes[at..]).map(|found| at + found) else {
            at = bytes.len();
            if at > MAX_ROW_BYTES {
                return Err(too_long(record.line));
            }
            record.go_on(lines.next()?.ok_or_else(|| unclosed(line))?);
            continue;
        };
        if bytes.get(quote + 1) == Some(&b'"') {
            at = quote + 2;
            continue;
        }
        let end = cell_end(record, quote, separator);
        return match bytes[quote + 1..end].iter().all(|&byte| byte == b' ') {
            true => Ok(Some((quote, end))),
            false if record.last_line == line => Ok(None),
            false => Err(unclosed(line)),
        };
    }
}

fn unclosed(line: u32) -> Fault {
    fault!("csv-quote", "第 {line} 行的引号没有闭合", "A quote on line {line} is never closed")
}

fn undouble_quotes(record: &mut Record) {
    let Record { text, places, .. } = record;
    for place in places.iter_mut().filter(|place| place.form == Form::Quoted) {
        let (start, mut rest) = (text.len(), place.value.clone());
        while let Some(found) = text[rest.clone()].find('"') {
            text.extend_from_within(rest.start..=rest.start + found);
            rest.start += found + 2;
        }
        text.extend_from_within(rest);
        place.value = start..text.len();
    }
}

pub(super) fn split_bare(record: &mut Record, separator: u8) {
    record.places.clear();
    let mut start = 0;
    while start <= record.text.len() {
        let end = cell_end(record, start, separator);
        record.push(start..end, Form::Plain);
        start = end + 1;
    }
}

/// Gives one cell all that the row has beyond `width` cells, separators and all.
pub(super) fn take_up_slack(record: &mut Record, column: usize, width: usize) {
    let surplus = record.width().saturating_sub(width);
    let Some(end) = record.places.get(column + surplus).map(|last| last.written.end) else { return };
    record.places.drain(column + 1..=column + surplus);
    let place = &mut record.places[column];
    (place.written.end, place.value.end) = (end, end);
}

/// Leaves the line as one cell if a value runs over the edge of its column.
pub(super) fn split_aligned(record: &mut Record, starts: &[usize]) {
    // Management Studio counts as .NET does.
    let mut units = 0;
    let mut cuts = vec![0];
    for (at, character) in record.text.char_indices() {
        if starts.get(cuts.len()) == Some(&units) {
            cuts.push(at);
        }
        units += character.len_utf16();
    }
    if !cuts[1..].iter().all(|&cut| record.text[..cut].ends_with(' ')) {
        cuts.truncate(1);
    }
    cuts.push(record.text.len());
    for cell in cuts.windows(2) {
        let length = record.text[cell[0]..cell[1]].trim_end_matches(' ').len();
        record.push(cell[0]..cell[0] + length, Form::Plain);
    }
}
