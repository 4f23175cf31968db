//! Finds, from a sheet's first lines, how its cells are set apart, which line is its header, and where its rows begin.

use super::choices::Choices;
use super::lines::Lines;
use super::reading::{SkippedLine, excerpt};
use super::record::{Form, Record};
use super::source::{Records, Sheet};
use super::split::Splitting;
use super::values::{is_code_or_list, is_null, is_typed};
use mode_syntax::{Fault, fault};
use regex::Regex;
use std::cmp::Reverse;
use std::sync::LazyLock;

/// The last wins a tie.
const SEPARATORS: [u8; 4] = *b"|,;\t";
const TRIAL_ROWS: usize = 50;
pub(super) const FENCE: &str = "```";

/// What Management Studio, sqlcmd, mysql, psql and SQL*Plus write below a result.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:\(\d+ ?(?:rows?(?: affected)?|row\(s\) affected|行受影响|个?行受到影响|行记录)\)|(?:Completion time|完成时间)[:：] ?\d{4}-.*|\d+ rows? (?:in set.*|selected\.)|Time: [\d.]+ ms.*)$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// What a caller knows of a sheet before it is read.
#[derive(Clone, Copy, Default)]
pub struct Expected<'e> {
    /// Counts the headings that it knows in a row. The first row with the most is the header.
    pub known_headings: Option<&'e CountHeadings<'e>>,
    /// From the headings, how to tell a row from the rest of a cell.
    pub guide: Option<fn(&[String]) -> Guide>,
    /// People write it, and no database tool, so a short line is a short row.
    pub is_written_by_hand: bool,
}

type CountHeadings<'e> = dyn Fn(&[String]) -> usize + 'e;
type Check = fn(&str) -> bool;

#[derive(Clone, Default)]
pub struct Guide {
    /// The one column that may hold separators and line breaks without quotes.
    pub free_text: Option<usize>,
    /// By column, what its cell must pass in every row.
    pub checks: Vec<Option<Check>>,
}

#[derive(Clone)]
pub(super) struct Layout {
    pub splitting: Splitting,
    pub header: Option<Record>,
    /// One for each cell that a row may have. Some may be empty.
    pub headings: Vec<String>,
    pub first_line: u32,
    /// Its tool quotes cells that do not need it, so quotes say nothing about a cell.
    pub quotes_freely: bool,
    pub is_fenced: bool,
    /// The caller's.
    pub guide: Option<Guide>,
    /// How many cells at the start of the first row are numbers or dates.
    pub typed_lead: usize,
    pub above: Vec<SkippedLine>,
}

impl Layout {
    /// `defined` names the columns of a sheet that turns out to have no header.
    pub fn find(sheet: &Sheet, choices: &Choices, expected: Expected, defined: &[String]) -> Result<Self, Fault> {
        let head = sheet.head(choices.header.max(choices.first_row).unwrap_or(0))?;
        let trial = Trial { sheet, head: head.as_deref(), choices };
        let (splitting, known_line) = trial.splitting(expected)?;
        let all = trial.records(&splitting)?;
        let records: Vec<&Record> = all.iter().filter(|record| !is_decoration(record)).collect();
        let header = match choices.header.or(known_line) {
            Some(0) => None,
            Some(line) => Some(*records.iter().find(|record| record.line == line).ok_or_else(|| no_header_on(line))?),
            None => find_header(&records, expected, defined)?,
        };
        let first_whole = || first_whole(&records).map_or(1, |at| records[at].line);
        let below_header =
            header.map_or_else(|| if choices.header.is_some() { 1 } else { first_whole() }, |it| it.last_line + 1);
        let mut first_line = choices.first_row.unwrap_or(0).max(below_header);
        if all.iter().any(|record| record.line == first_line && (is_rule(record) || is_opening(record))) {
            first_line += 1;
        }
        let first_row = records.iter().find(|record| record.line >= first_line);
        let width = header.or(first_row.copied()).ok_or_else(no_header)?.width();
        let mut headings: Vec<String> = match header {
            Some(header) => header.trimmed_cells().map(String::from).collect(),
            None if defined.len() == width => defined.into(),
            None => Vec::new(),
        };
        headings.resize(width, String::new());
        let is_above = |record: &&Record| record.line < first_line && header.is_none_or(|it| it.line != record.line);
        let is_quoted = |record: &Record, at| record.form(at) == Form::NeedlesslyQuoted;
        let has_quoted = |record: &Record| (0..width).any(|at| is_quoted(record, at));
        let layout = Self {
            header: header.cloned(),
            first_line,
            quotes_freely: choices.quotes == Some(true)
                || header.map_or_else(|| first_row.is_some_and(|row| is_quoted(row, 0)), has_quoted),
            is_fenced: all.iter().filter(is_above).any(|record| record.written().starts_with(FENCE)),
            guide: expected.guide.map(|guide| guide(&headings)),
            typed_lead: first_row.map_or(0, |row| row.trimmed_cells().take_while(|cell| is_typed(cell)).count()),
            above: all.iter().filter(is_above).map(skipped).collect(),
            splitting,
            headings,
        };
        layout.check_is_split()?;
        Ok(layout)
    }

    pub fn has_known_headings(sheet: &Sheet, expected: Expected) -> Result<bool, Fault> {
        let head = sheet.head(0)?;
        Ok(Trial { sheet, head: head.as_deref(), choices: &Choices::default() }.splitting(expected)?.1.is_some())
    }

    pub fn width(&self) -> usize {
        self.headings.len()
    }

    /// Excel's “Formatted Text” has nothing to show where one column ends, and leaves no space after a full one.
    fn check_is_split(&self) -> Result<(), Fault> {
        match &self.headings[..] {
            [only] if only.contains("  ") && self.splitting != Splitting::Cells => Err(fault!(
                "sheet-format",
                "没有读取：各列是用空格对齐的，无法确定每一列在哪里结束。请另存为 CSV 或 .xlsx",
                "Nothing was read: the columns are lined up with spaces, so it is unclear where each ends. Save it as CSV or .xlsx"
            )),
            _ => Ok(()),
        }
    }
}

pub(super) fn skipped(record: &Record) -> SkippedLine {
    SkippedLine { line: record.line, text: excerpt(record.written().trim_end_matches(['\t', ',', ';', ' '])) }
}

fn no_header() -> Fault {
    fault!("csv-empty", "没有找到表头", "There is no header row")
}

fn no_header_on(line: u32) -> Fault {
    fault!(
        "csv-empty",
        "第 {line} 行不能作为表头：那里没有内容",
        "Line {line} cannot be the header: nothing begins there"
    )
}

/// A sheet's first records, split in each of the ways that it might be.
struct Trial<'t> {
    sheet: &'t Sheet,
    head: Option<&'t str>,
    choices: &'t Choices,
}

impl Trial<'_> {
    /// Those that are not empty.
    fn records(&self, splitting: &Splitting) -> Result<Vec<Record>, Fault> {
        let mut source = match self.head {
            Some(head) => Records::Lines(Lines::of_text(head)),
            None => self.sheet.records()?,
        };
        let wanted = TRIAL_ROWS + self.choices.header.max(self.choices.first_row).unwrap_or(0) as usize;
        let (mut records, mut record) = (Vec::new(), Record::default());
        while records.len() < wanted {
            match source.next(splitting, &mut record) {
                Ok(true) if record.filled_width() > 0 => records.push(record.clone()),
                Ok(true) => {}
                Ok(false) => break,
                // The quote may close below the head. If it does not, the walk over the rows says so.
                Err(_) => {
                    let line = self.head.and_then(|head| head.lines().nth(record.line as usize - 1));
                    record.start(record.line, line.unwrap_or_default());
                    super::split::split_bare(&mut record, splitting.separator().unwrap_or_default());
                    records.push(record);
                    break;
                }
            }
        }
        Ok(records)
    }

    /// With the line on which the caller knows the most headings, if there is one.
    fn splitting(&self, expected: Expected) -> Result<(Splitting, Option<u32>), Fault> {
        let candidates = self.candidates()?;
        let (mut by_headings, mut by_shape) = (Vec::new(), Vec::new());
        for (index, splitting) in candidates.iter().enumerate() {
            let mut records = self.records(splitting)?;
            records.retain(|record| !is_decoration(record) && Some(record.line) >= self.choices.header);
            for record in &records {
                let cells = || record.trimmed_cells().map(String::from).collect::<Vec<_>>();
                let known = expected.known_headings.map_or(0, |count| count(&cells()));
                by_headings.extend((known > 0).then_some((known, Reverse(record.line), index)));
            }
            by_shape.extend(fitness(&records).map(|fitness| (fitness, index)));
        }
        let split_ones: Vec<usize> = by_shape.iter().map(|(_, index)| *index).collect();
        let (index, line) = match by_headings.into_iter().max() {
            Some((_, Reverse(line), index)) => (index, Some(line)),
            None => (by_shape.into_iter().max().map_or(candidates.len() - 1, |(_, index)| index), None),
        };
        // One column has no separator, but a spreadsheet quotes its commas all the same.
        let is_single = candidates.len() > 1 && !split_ones.contains(&index);
        let is_quoted = |record: &Record| record.form(0) == Form::Quoted;
        let with_commas = self.delimited(b',');
        if is_single && self.records(&with_commas)?.iter().all(|record| record.width() == 1 || is_quoted(record)) {
            return Ok((with_commas, line));
        }
        Ok((candidates[index].clone(), line))
    }

    fn delimited(&self, separator: u8) -> Splitting {
        if self.choices.quotes == Some(false) { Splitting::Bare(separator) } else { Splitting::Quoted(separator) }
    }

    fn candidates(&self) -> Result<Vec<Splitting>, Fault> {
        let Some(head) = self.head else { return Ok(vec![Splitting::Cells]) };
        let named = match head.as_bytes() {
            [b's', b'e', b'p', b'=', separator, b'\n', ..] => Some(char::from(*separator)),
            _ => None,
        };
        Ok(match self.choices.separator.or(named) {
            Some(separator) if separator.is_ascii() && !['"', '\n', '\r'].contains(&separator) => {
                vec![self.delimited(separator as u8)]
            }
            Some(other) => {
                return Err(fault!("csv-separator", "{other} 不能用作分隔符", "{other} cannot be a separator"));
            }
            None => match aligned_starts(head) {
                Some(starts) => vec![Splitting::Aligned(starts)],
                None => SEPARATORS.map(|separator| self.delimited(separator)).into(),
            },
        })
    }
}

/// Where the runs of dashes begin that underline the first line.
fn aligned_starts(head: &str) -> Option<Vec<usize>> {
    let mut lines = head.lines().filter(|line| !line.trim().is_empty() && !line.starts_with(FENCE));
    let rule = lines.nth(1)?.trim_end();
    let is_rule = rule.starts_with('-') && rule.contains("- -") && rule.bytes().all(|byte| b"- ".contains(&byte));
    is_rule.then(|| [0].into_iter().chain(rule.match_indices(" -").map(|(at, _)| at + 1)).collect())
}

/// How well a separator splits the records, if it does at all.
fn fitness(records: &[Record]) -> Option<(bool, usize, usize, usize)> {
    // A spreadsheet writes every row as wide as the table, while a decimal comma is only in some cells.
    let (width, count) = commonest(records.iter().map(|record| record.width()));
    let split = records.iter().filter(|record| record.filled_width() > 1).count();
    let first_width = records.first()?.width();
    // A sign in a few cells of a single column separates nothing.
    let is_separator = first_width > 1 || 2 * split >= records.len() && count > 1;
    is_separator.then_some((first_width > 1 && first_width >= width && 2 * split >= records.len(), split, count, width))
}

fn usual_width(records: &[&Record]) -> usize {
    commonest(records.iter().map(|record| record.filled_width())).0
}

/// The commonest width above one, and how many records have it.
fn commonest(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let widths: Vec<_> = widths.filter(|width| *width > 1).collect();
    let counted = widths.iter().map(|&width| (width, widths.iter().filter(|&&other| other == width).count()));
    counted.max_by_key(|&(width, count)| (count, Reverse(width))).unwrap_or((1, 0))
}

fn is_mostly_filled(record: &Record, width: usize) -> bool {
    // pandas gives its index no heading.
    let has_index = record.cell(0).is_empty() && record.filled_width() == 2;
    2 * record.trimmed_cells().filter(|cell| !cell.is_empty()).count() > width || has_index && width == 2
}

/// Titles and notes above the header are narrower than the table.
fn first_whole(records: &[&Record]) -> Option<usize> {
    let width = usual_width(records);
    // A title such as “Exported:, today” can be as wide as sparse rows are.
    let is_label = |record: &Record| record.cell(0).trim_end().ends_with([':', '：']);
    let is_whole = |record: &Record| record.filled_width() >= width && is_mostly_filled(record, width);
    let first = records.iter().position(|record| is_whole(record))?;
    let has_more = |at: usize| at + 1 < records.len() && records[at + 1].filled_width() > records[first].filled_width();
    Some(if is_label(records[first]) && has_more(first) { first + 1 } else { first })
}

/// Nothing if the sheet begins with a row, and `defined` names its columns.
fn find_header<'r>(
    records: &[&'r Record],
    expected: Expected,
    defined: &[String],
) -> Result<Option<&'r Record>, Fault> {
    let whole = first_whole(records).or((!records.is_empty()).then_some(0)).ok_or_else(no_header)?;
    // A header that leaves the last columns unnamed is narrower too, but it touches the table, and holds only words.
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && !cell.ends_with([':', '：']);
    let is_short_header = |record: &Record| {
        record.line + 1 == records[whole].line
            && is_mostly_filled(record, usual_width(records))
            && record.trimmed_cells().all(is_word)
    };
    let at = whole.checked_sub(1).filter(|&above| is_short_header(records[above])).unwrap_or(whole);
    let header = records[at];
    let is_row = looks_like_a_row(header, &records[at + 1..]);
    if is_row && defined.len() == header.width() {
        return Ok(None);
    }
    if is_row && !expected.is_written_by_hand && expected.guide.is_none() {
        let (line, text) = (header.line, skipped(header).text);
        return Err(fault!(
            "csv-no-header",
            "似乎没有表头：第 {line} 行（{text}）像是数据。请带上列名重新导出（SSMS：“复制或保存结果时包括列标题”），或在「数据」里给各列命名",
            "There seems to be no header: line {line} ({text}) looks like a row. Export it with the names of its columns (in SSMS: \"Include column headers when copying or saving the results\"), or name them in Data"
        ));
    }
    Ok(Some(header))
}

/// A heading is no number, date or NULL, unless the headings are years or months.
fn looks_like_a_row(header: &Record, below: &[&Record]) -> bool {
    let cells: Vec<&str> = header.trimmed_cells().collect();
    let typed: Vec<&str> = cells.iter().copied().filter(|cell| is_typed(cell)).collect();
    let is_period = |cell: &&str| {
        cell.get(..4).and_then(|year| year.parse().ok()).is_some_and(|year: u16| (1990..2100).contains(&year))
    };
    let are_periods = typed.len() > 1 && typed.iter().all(is_period) && typed.is_sorted_by(|a, b| a < b);
    let is_typed_below = |at: usize| {
        let mut filled = below.iter().map(|row| row.cell(at).trim()).filter(|cell| !is_null(cell)).peekable();
        filled.peek().is_some() && filled.all(|cell| is_typed(cell) && !is_code_or_list(cell))
    };
    let is_word_over_values = |&at: &usize| !is_null(cells[at]) && !is_typed(cells[at]) && is_typed_below(at);
    let repeats_periods = || below.iter().any(|row| row.trimmed_cells().filter(is_period).count() >= typed.len());
    let values = if are_periods && !repeats_periods() { 0 } else { typed.len() };
    let nulls = cells.iter().filter(|cell| **cell == "NULL").count();
    values + nulls > (0..cells.len()).filter(is_word_over_values).count()
}

/// A line that a tool has added to the rows.
fn is_decoration(record: &Record) -> bool {
    is_rule(record) || is_summary(record.written()) || record.written().starts_with(FENCE) || is_opening(record)
}

fn is_opening(record: &Record) -> bool {
    record.line == 1 && record.written().starts_with("sep=") && record.written().len() == 5
}

pub(super) fn is_summary(line: &str) -> bool {
    let line = line.trim();
    // In a sheet of one column, this is asked of every row.
    (line.ends_with([')', '.']) || line.contains([':', '：'])) && SUMMARY.is_match(line)
}

pub(super) fn is_rule(record: &Record) -> bool {
    let line = record.written();
    line.contains("---") && line.bytes().all(|byte| b"-+|:,; \t".contains(&byte))
        || record.line <= 2
            && line.contains("--")
            && record.trimmed_cells().all(|cell| cell.bytes().all(|byte| byte == b'-'))
}
