//! The rows below a header. A tool's own lines are listed, and a row that was broken over lines is put together.

use super::choices::Choices;
use super::layout::{FENCE, Layout, is_rule, is_summary, skipped};
use super::lines::{MAX_ROW_BYTES, too_long};
use super::reading::SkippedLine;
use super::record::{Form, Record};
use super::source::{Records, Sheet};
use super::split::{Splitting, split_bare, take_up_slack};
use super::values::{is_null, is_typed};
use mode_syntax::{Fault, fault};

const MOST_SKIPPED_LISTED: usize = 100;

/// What one pass over the rows met. Each line is the first of its kind.
#[derive(Default)]
pub(super) struct Walk {
    pub row_count: u32,
    pub skipped: Vec<SkippedLine>,
    /// A row with fewer cells than the header.
    pub short_line: Option<u32>,
    /// A row with more, all of them empty, where other rows have none.
    pub long_line: Option<u32>,
    /// A row that goes on in the next line without quotes.
    pub joined_line: Option<u32>,
    /// A quoted cell that holds what looks like another row.
    pub swallowing_line: Option<u32>,
    /// A cell with quotes that it does not need, where the header has none.
    pub needless_quotes: Option<(u32, String)>,
    /// Some cell had to be quoted, and was.
    has_quoted_cells: bool,
    has_exact_rows: bool,
    /// Some line that was joined to the one before could not have begun a row.
    has_sure_join: bool,
    /// Some row had too few cells until a line was joined to it.
    has_completing_join: bool,
}

/// What a pass over the rows gathers.
pub(super) trait Gather {
    fn take(&mut self, layout: &Layout, row: &Record) -> Result<(), Fault>;
}

/// Walks the rows as quoted, and if they do not fit that, as bare. `layout` is left as the way that was kept.
pub(super) fn settle<G: Gather>(
    sheet: &Sheet,
    layout: &mut Layout,
    choices: &Choices,
    may_be_bare: bool,
    start: impl Fn() -> G,
) -> Result<(Walk, G), Fault> {
    let pass = |layout: &Layout| {
        let mut gathered = start();
        walk(sheet, layout, |row| gathered.take(layout, row)).map(|walk| (walk, gathered))
    };
    let quoted = pass(layout);
    let Splitting::Quoted(separator) = layout.splitting else { return quoted };
    let is_suspect = match &quoted {
        _ if !may_be_bare || choices.quotes.is_some() || layout.quotes_freely || layout.width() == 1 => false,
        Err(_) if layout.guide.is_some() => true,
        Err(fault) => fault.code == "csv-quote" && separator == b'\t',
        Ok((walk, _)) => layout.guide.is_none() && walk.short_line.is_some() && !walk.has_quoted_cells,
    };
    let bare_layout = Layout { splitting: Splitting::Bare(separator), ..layout.clone() };
    let Some(bare) = is_suspect.then(|| pass(&bare_layout).ok()).flatten() else { return quoted };
    if quoted.is_ok() && !bare.0.has_sure_join {
        return match bare.0.joined_line {
            Some(line) if layout.typed_lead == 0 && bare.0.has_completing_join => Err(fault!(
                "csv-short",
                "无法确定第 {line} 行是少了几个值，还是其中一个值换了行（SSMS 不给这样的值加引号）。请导出时给文本加引号，或在「数据」里选择引号的读法",
                "It is unclear whether line {line} lacks some values, or one of its values goes on in the next line (SSMS does not quote those). Export it with quoted text, or say in Data how it is quoted"
            )),
            _ => quoted,
        };
    }
    *layout = bare_layout;
    Ok(bare)
}

pub(super) fn walk(
    sheet: &Sheet,
    layout: &Layout,
    take: impl FnMut(&Record) -> Result<(), Fault>,
) -> Result<Walk, Fault> {
    let mut records = sheet.records()?;
    records.skip_to(layout.first_line)?;
    let mut walker = Walker { layout, take, walk: Walk { skipped: layout.above.clone(), ..Walk::default() } };
    match layout.splitting {
        Splitting::Bare(separator) => walker.bare_rows(records, separator)?,
        _ => walker.whole_rows(records)?,
    }
    walker.walk.long_line = walker.walk.long_line.filter(|_| walker.walk.has_exact_rows);
    Ok(walker.walk)
}

struct Walker<'w, F> {
    layout: &'w Layout,
    take: F,
    walk: Walk,
}

impl<F: FnMut(&Record) -> Result<(), Fault>> Walker<'_, F> {
    fn whole_rows(&mut self, mut records: Records) -> Result<(), Fault> {
        let (width, mut record) = (self.layout.width(), Record::default());
        while records.next(&self.layout.splitting, &mut record)? {
            let filled = record.filled_width();
            if filled == 0 {
                continue;
            }
            if (filled == 1 || record.width() != width) && self.is_tools_line(&record) || self.is_header(&record) {
                self.skip(&record);
                continue;
            }
            if filled > width || !self.passes_checks(&record, width) {
                return Err(self.misfit(&record, filled));
            }
            match record.width().cmp(&width) {
                std::cmp::Ordering::Equal => self.walk.has_exact_rows = true,
                std::cmp::Ordering::Greater => self.walk.long_line = self.walk.long_line.or(Some(record.line)),
                std::cmp::Ordering::Less => self.note_short(&record)?,
            }
            if record.places.iter().any(|place| matches!(place.form, Form::Quoted | Form::NeedlesslyQuoted)) {
                self.note_quotes(&record);
            }
            self.walk.row_count += 1;
            (self.take)(&record)?;
        }
        Ok(())
    }

    fn note_short(&mut self, record: &Record) -> Result<(), Fault> {
        let line = record.line;
        // A row whose last cells are empty still has the spaces before them.
        if let Splitting::Aligned(starts) = &self.layout.splitting
            && (record.width() == 1 || record.written().encode_utf16().count() + 1 < starts[starts.len() - 1])
            && record.written().encode_utf16().count() != starts[starts.len() - 1]
        {
            return Err(fault!(
                "csv-width",
                "第 {line} 行没有与表头下的横线对齐，可能有值换了行。请把结果保存为 CSV 或网格",
                "Line {line} is not lined up with the dashes under the header, perhaps since a value holds a line break. Save the results from the grid instead"
            ));
        }
        self.walk.short_line.get_or_insert(line);
        Ok(())
    }

    fn note_quotes(&mut self, record: &Record) {
        for (index, place) in record.places.iter().enumerate() {
            self.walk.has_quoted_cells |= place.form == Form::Quoted;
            if self.walk.needless_quotes.is_none() && self.layout.has_doubtful_quotes(record, index) {
                self.walk.needless_quotes = Some((record.line, record.text[place.written.clone()].into()));
            }
        }
        let Some(separator) = self.layout.splitting.separator().filter(|_| record.last_line > record.line) else {
            return;
        };
        let mut line = Record::default();
        let is_row = |written: &str| {
            line.start(0, written);
            split_bare(&mut line, separator);
            self.begins_row(&line) && (self.layout.typed_lead > 0 || line.width() == self.layout.width())
        };
        if self.layout.width() > 1 && !self.layout.quotes_freely && record.written().lines().skip(1).any(is_row) {
            self.walk.swallowing_line.get_or_insert(record.line);
        }
    }

    /// A row goes on until it has all its cells, and the next line begins as a row does.
    fn bare_rows(&mut self, mut records: Records, separator: u8) -> Result<(), Fault> {
        let (mut line, mut row) = (Record::default(), Record::default());
        // Empty lines and a tool's own, which belong to the row only if more of it follows.
        let mut held: Vec<Record> = Vec::new();
        let mut quoting = Quoting::default();
        while records.next(&self.layout.splitting, &mut line)? {
            if line.written().trim().is_empty() || self.is_summary_or_fence(&line) || self.is_header(&line) {
                held.push(line.clone());
                continue;
            }
            let is_whole = row.line > 0 && self.is_whole(&mut row, separator);
            let begins_row = self.begins_row(&line);
            if row.line == 0 || is_whole && begins_row {
                self.end_row(&mut row, &mut held, &mut quoting)?;
                std::mem::swap(&mut row, &mut line);
                continue;
            }
            // A line by itself below an empty one is more likely a footnote.
            self.walk.has_sure_join |= !begins_row && self.layout.typed_lead > 0 && (!is_whole || held.is_empty());
            self.walk.has_completing_join |= !is_whole;
            self.walk.joined_line.get_or_insert(row.line);
            held.drain(..).for_each(|between| row.go_on(between.written()));
            row.go_on(line.written());
            if row.text.len() > MAX_ROW_BYTES || row.last_line - row.line > MOST_LINES_IN_A_ROW {
                return Err(too_long(row.line));
            }
        }
        if row.line > 0 && !self.is_whole(&mut row, separator) {
            return Err(self.misfit(&row, row.width()));
        }
        self.end_row(&mut row, &mut held, &mut quoting)?;
        // A quoted file with one broken row must not pass for a bare one.
        match self.layout.guide.is_some() && 2 * quoting.found > quoting.needed {
            true => Err(self.misfit(&row, row.width())),
            false => Ok(()),
        }
    }

    fn end_row(&mut self, row: &mut Record, held: &mut Vec<Record>, quoting: &mut Quoting) -> Result<(), Fault> {
        held.drain(..).filter(|line| line.filled_width() > 0).for_each(|line| self.skip(&line));
        if row.filled_width() == 0 {
            return Ok(());
        }
        if row.width() != self.layout.width() {
            return Err(self.misfit(row, row.width()));
        }
        let separator = char::from(self.layout.splitting.separator().unwrap_or_default());
        for cell in (0..row.width()).map(|index| row.cell(index)).filter(|cell| cell.contains(['\n', separator])) {
            quoting.needed += 1;
            quoting.found += usize::from(cell.starts_with('"'));
        }
        self.walk.row_count += 1;
        (self.take)(row)
    }

    /// Splits it anew if it has grown.
    fn is_whole(&self, row: &mut Record, separator: u8) -> bool {
        let width = self.layout.width();
        if row.last_line > row.line {
            split_bare(row, separator);
        }
        let Some(free_text) = self.layout.guide.as_ref().and_then(|guide| guide.free_text) else {
            return row.width() >= width;
        };
        take_up_slack(row, free_text, width);
        let is_one_line = |index: usize| index == free_text || !row.cell(index).contains('\n');
        row.width() == width && (0..width).all(is_one_line) && self.passes_checks(row, width)
    }

    fn begins_row(&self, line: &Record) -> bool {
        if let Some(free_text) = self.layout.guide.as_ref().and_then(|guide| guide.free_text) {
            return line.width() > free_text && self.passes_checks(line, free_text);
        }
        let lead = self.layout.typed_lead.min(self.layout.width() - 1);
        let is_value = |index| is_typed(line.cell(index).trim()) || index > 0 && is_null(line.cell(index).trim());
        self.layout.width() == 1 || line.width() > lead.max(1) && (0..lead).all(is_value)
    }

    /// In its first `count` cells.
    fn passes_checks(&self, row: &Record, count: usize) -> bool {
        let checks = self.layout.guide.iter().flat_map(|guide| guide.checks.iter().take(count).enumerate());
        checks.into_iter().all(|(index, check)| check.is_none_or(|check| check(row.cell(index))))
    }

    fn misfit(&self, row: &Record, found: usize) -> Fault {
        let (line, named) = (row.line, self.layout.width());
        match self.layout.guide {
            Some(_) => fault!(
                "bad-row",
                "第 {line} 行与表头的各列对不上。如果值里有换行、引号或分隔符，请在导出时给文本加引号",
                "Line {line} does not fit the columns of the header. If values hold line breaks, quotes or the separator, export with quoted text"
            ),
            None => fault!(
                "csv-width",
                "第 {line} 行有 {found} 个值，表头却有 {named} 列；每一列都要有表头，含分隔符的值要加引号",
                "Line {line} has {found} values, but the header names {named} columns; every column needs a heading, and a value with the separator in it needs quotes"
            ),
        }
    }

    fn is_summary_or_fence(&self, line: &Record) -> bool {
        line.filled_width() == 1 && (is_summary(line.cell(0)) || self.layout.is_fenced && line.cell(0).trim() == FENCE)
            || line.width() == 1 && is_summary(line.written())
    }

    fn is_tools_line(&self, line: &Record) -> bool {
        let is_border = line.width() < self.layout.width() && line.written().starts_with("+-") && is_rule(line);
        is_border || self.is_summary_or_fence(line) || is_summary(line.written())
    }

    /// Exports that were joined into one file repeat it, each perhaps with its BOM.
    fn is_header(&self, row: &Record) -> bool {
        let headings = &self.layout.headings;
        let is_heading =
            |(index, heading): (usize, &String)| row.cell(index).trim_start_matches('\u{feff}').trim() == heading;
        self.layout.header.is_some() && headings.len() > 1 && headings.iter().enumerate().all(is_heading)
    }

    fn skip(&mut self, line: &Record) {
        if self.walk.skipped.len() < MOST_SKIPPED_LISTED {
            self.walk.skipped.push(skipped(line));
        }
    }
}

/// A bare row is split again for each line that may begin the next, so its lines have a limit.
const MOST_LINES_IN_A_ROW: u32 = 20_000;

/// Of the cells that hold a separator or a line break, how many begin with a quote.
#[derive(Default)]
struct Quoting {
    needed: usize,
    found: usize,
}
