//! Says where a sheet could have been read another way, and offers that way.

use super::choices::{Choices, ColumnType};
use super::columns::{Conversion, Example, Fit, Tally};
use super::layout::Layout;
use super::reading::{Note, excerpt};
use super::source::{Body, Sheet};
use super::split::Splitting;
use super::values::Grouping;
use super::walk::Walk;
use mode_syntax::{Msg, msg};

pub(super) fn about_rows(sheet: &Sheet, layout: &Layout, walk: &Walk, choices: &Choices) -> Vec<Note> {
    let mut notes = if let Body::Grid(grid) = &sheet.body { grid.notes.clone() } else { Vec::new() };
    if choices.quotes.is_some() {
        return notes;
    }
    let with_quotes = |quotes| Choices { quotes: Some(quotes), ..choices.clone() };
    let as_csv = || msg!("按 CSV 的引号规则读", "Read quotes as CSV does");
    let as_bare = || msg!("按 SSMS 的写法读", "Read it as SSMS writes it");
    if let Some(line) = walk.joined_line {
        let message = msg!(
            "第 {line} 行与其后的行被合成了一行：看起来有一个值换了行，却没有加引号。",
            "Line {line} and what follows it are read as one row: a value seems to hold a line break without quotes."
        );
        notes.push(Note::new("joined-lines", message).or(as_csv(), with_quotes(true)));
    }
    if let Some(line) = walk.short_line {
        let message = msg!(
            "第 {line} 行的值比表头少，缺的按 NULL 读。",
            "Line {line} has fewer values than the header, and the rest are read as NULL."
        );
        notes.push(Note::new("short-row", message).or(msg!("就是这样", "That is right"), with_quotes(true)));
    }
    if let Some(line) = walk.long_line {
        let message = msg!(
            "第 {line} 行的值可能错了位：它的分隔符比别的行多。",
            "The values of line {line} may be in the wrong columns: it has more separators than other lines."
        );
        notes.push(Note::new("long-row", message).or(msg!("就是这样", "That is right"), with_quotes(true)));
    }
    if let Some(line) = walk.swallowing_line {
        let message = msg!(
            "第 {line} 行有一个带引号的值跨了几行，而那几行本身也像是数据行。",
            "A quoted value on line {line} takes in the next lines, which look like rows of their own."
        );
        notes.push(Note::new("quoted-rows", message).or(as_bare(), with_quotes(false)));
    }
    if let Some((line, cell)) = &walk.needless_quotes {
        let is_kept = layout.splitting == Splitting::Quoted(b'\t') && !cell.contains([',', ';']);
        let cell = excerpt(cell);
        let kept = msg!(
            "第 {line} 行：{cell} 的引号被当作值的一部分。",
            "Line {line}: the quotes of {cell} are kept in the value."
        );
        let dropped = msg!(
            "第 {line} 行：{cell} 的引号没有算作值的一部分。",
            "Line {line}: the quotes of {cell} are left out of the value."
        );
        let note = Note::new("quotes", if is_kept { kept } else { dropped });
        notes.push(note.or(as_csv(), with_quotes(true)).or(as_bare(), with_quotes(false)));
    }
    notes
}

/// A column, and what was decided about it.
pub(super) struct Decided<'d> {
    pub name: &'d str,
    pub tally: &'d Tally,
    pub conversion: Conversion,
    pub choices: &'d Choices,
    /// The line of the sheet's first row, and the line below that row.
    pub first_row: (u32, u32),
}

impl Decided<'_> {
    pub fn notes(&self) -> Vec<Note> {
        let name = self.name;
        let error = self.tally.error.as_ref().map(|Example { line, text }| {
            let message =
                msg!("第 {line} 行：{name} 列的 {text} 按 NULL 读。", "Line {line}: {text} in {name} is read as NULL.");
            Note::new("error-cell", message)
        });
        let guessed =
            [self.nearly_typed(), self.groups(), self.serials()].map(|it| it.filter(|_| self.tally.wanted.is_none()));
        [error, self.shortened()].into_iter().chain(guessed).flatten().collect()
    }

    fn with_type(&self, kind: ColumnType) -> Choices {
        self.choices.with_type(self.name, kind)
    }

    fn as_text(&self, note: Note) -> Note {
        note.or(msg!("它是文本", "It is text"), self.with_type(ColumnType::Text))
    }

    fn as_number(&self, note: Note) -> Note {
        note.or(msg!("它是数字", "It is a number"), self.with_type(ColumnType::Number))
    }

    /// One `n/a`, or a row of units, among numbers or dates.
    fn nearly_typed(&self) -> Option<Note> {
        let Tally { numbers, moments, filled, .. } = self.tally;
        let has_decimal_comma =
            numbers[1].fit.misfits == 0 && !numbers[1].fit.is_given_up && numbers[0].fit.misfits > 0;
        if self.conversion != Conversion::Text || has_decimal_comma && self.choices.decimal_comma.is_none() {
            return self.decimal_commas().filter(|_| self.conversion == Conversion::Text);
        }
        let fits = [&numbers[0].fit, &numbers[1].fit, &moments[0], &moments[1]];
        let (index, fit): (usize, &Fit) =
            fits.into_iter().enumerate().filter(|(_, fit)| !fit.is_given_up).min_by_key(|(_, fit)| fit.misfits)?;
        let Example { line, text } = fit.examples.first().filter(|_| 2 * fit.misfits <= *filled)?;
        let name = self.name;
        let Msg { zh, en } = if index < 2 { msg!("数字", "numbers") } else { msg!("日期", "dates") };
        let message = msg!(
            "{name} 列按文本读：其中多数是{zh}，但第 {line} 行是“{text}”。",
            "{name} is read as text: it mostly holds {en}, but line {line} has “{text}”."
        );
        let mut note = Note::new("nearly-typed", message);
        if *line == self.first_row.0 && fit.misfits == 1 {
            let choices = Choices { first_row: Some(self.first_row.1), ..self.choices.clone() };
            note = note.or(msg!("第 {line} 行不是数据", "Line {line} is no row"), choices);
        }
        if !text.contains(|character: char| character.is_ascii_digit()) {
            let mut choices = self.choices.clone();
            choices.nulls.get_or_insert_default().push(text.clone());
            note = note.or(msg!("“{text}”表示 NULL", "“{text}” means NULL"), choices);
        }
        Some(self.as_text(note))
    }

    fn decimal_commas(&self) -> Option<Note> {
        let (name, Example { line, text }) = (self.name, self.tally.numbers[0].fit.examples.first()?);
        let message = msg!(
            "{name} 列按文本读：第 {line} 行的“{text}”可能是一串值，也可能是小数。",
            "{name} is read as text: “{text}” on line {line} may be a list, or have a decimal comma."
        );
        let choices = Choices { decimal_comma: Some(true), ..self.choices.clone() };
        Some(self.as_text(
            Note::new("list-or-number", message).or(msg!("逗号是小数点", "The comma is a decimal sign"), choices),
        ))
    }

    fn groups(&self) -> Option<Note> {
        let (name, numbers) = (self.name, &self.tally.numbers[0]);
        let Example { line, text } = numbers.grouped.as_ref().filter(|_| numbers.fit.misfits == 0)?;
        let message = match (self.conversion, numbers.grouping) {
            (Conversion::Text, Grouping::Doubtful) => msg!(
                "{name} 列按文本读：第 {line} 行的“{text}”可能是一串编号，也可能是一个数。",
                "{name} is read as text: “{text}” on line {line} may be a list of ids, or one number."
            ),
            (Conversion::Number { point: b'.', .. }, Grouping::Likely) => msg!(
                "{name} 列按数字读：第 {line} 行“{text}”里的逗号被当作千位分隔符。",
                "{name} is read as numbers: the comma in “{text}” on line {line} is taken to set thousands apart."
            ),
            (Conversion::Number { point: b',', .. }, _) if self.choices.decimal_comma.is_none() => msg!(
                "{name} 列按数字读：第 {line} 行“{text}”里的逗号被当作小数点。",
                "{name} is read as numbers: the comma in “{text}” on line {line} is taken for a decimal sign."
            ),
            _ => return None,
        };
        Some(self.as_text(self.as_number(Note::new("list-or-number", message))))
    }

    fn serials(&self) -> Option<Note> {
        let Conversion::Number { point, .. } = self.conversion else { return None };
        let name = self.name;
        if self.tally.numbers[usize::from(point == b',')].is_no_serial || self.tally.filled == 0 {
            return None;
        }
        let message = msg!(
            "{name} 列按数字读，但它们可能是 Excel 用天数表示的日期。",
            "{name} is read as numbers, but they may be dates as Excel counts them."
        );
        let note = Note::new("date-serials", message)
            .or(msg!("它是日期", "It is a date"), self.with_type(ColumnType::Date))
            .or(msg!("它是日期和时间", "It is a date and time"), self.with_type(ColumnType::DateTime));
        Some(self.as_number(note))
    }

    fn shortened(&self) -> Option<Note> {
        let name = self.name;
        let Example { line, text } = self.tally.numbers.iter().find_map(|numbers| numbers.shortened.as_ref())?;
        let message = msg!(
            "第 {line} 行：{name} 列的 {text} 可能已丢了位数。Excel 存 CSV 时会这样缩写长数字；请改用工作簿本身，或把这一列设为文本。",
            "Line {line}: {text} in {name} may have lost digits. Excel shortens long numbers so in CSV; use the workbook itself, or format the column as text."
        );
        Some(Note::new("lost-digits", message))
    }
}
