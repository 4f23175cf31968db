//! The type of a column. It is text unless every cell agrees on something else, or the user or a script has said.

use super::cells::Cell;
use super::choices::{Choices, ColumnType};
use super::reading::excerpt;
use super::values::{Grouping, Number, flag, is_error, is_null, is_truth, moment};
use mode_sql::Type;
use mode_syntax::{Fault, fault};

/// A way of reading is given up once this many cells, and over a fifth of all, have not fitted it.
const MOST_MISFITS: u32 = 20;
const MOST_EXAMPLES: usize = 4;
/// The years 1990 to 2039, as Excel counts days.
const SERIALS: std::ops::Range<f64> = 32_874.0..51_136.0;
const MAX_SCALE: u8 = 15;

/// How a column's cells become values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Conversion {
    Text,
    Number { point: u8, kind: Type },
    Flag,
    Moment { day_first: bool, has_time: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Example {
    pub line: u32,
    pub text: String,
}

/// How the cells so far have fitted one way of reading them.
#[derive(Clone, Default)]
pub(super) struct Fit {
    pub misfits: u32,
    /// The first that differ from each other.
    pub examples: Vec<Example>,
    pub is_given_up: bool,
}

#[derive(Clone, Default)]
pub(super) struct NumberFit {
    pub fit: Fit,
    scale: u8,
    is_big: bool,
    has_codes: bool,
    pub grouping: Grouping,
    pub grouped: Option<Example>,
    /// A whole number that is written with an exponent, as Excel writes one of twelve digits.
    pub shortened: Option<Example>,
    /// Some cell is no count of days that Excel would show as a date of these decades.
    pub is_no_serial: bool,
}

/// What a column's cells have in common.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub wanted: Option<ColumnType>,
    /// The cells that are not NULL.
    pub filled: u32,
    pub is_written: bool,
    has_unmarked: bool,
    pub error: Option<Example>,
    /// With a point, then with a comma.
    pub numbers: [NumberFit; 2],
    /// A number that is another with a decimal comma.
    pub two_numbers: Option<Example>,
    flags: Fit,
    /// With the month first, then with the day.
    pub moments: [Fit; 2],
    two_moments: Option<Example>,
    has_time: bool,
}

const POINTS: [u8; 2] = *b".,";

fn example(line: u32, text: &str) -> Example {
    Example { line, text: excerpt(text) }
}

/// NULL in any column but one of text, where the cell is kept as it is.
pub(super) fn is_absent(text: &str, choices: &Choices) -> bool {
    is_null(text) || is_error(text) || text == "null" || choices.nulls.iter().flatten().any(|null| null == text)
}

impl Fit {
    fn add(&mut self, fits: bool, line: u32, text: &str, filled: u32) {
        if fits {
            return;
        }
        self.misfits += 1;
        self.is_given_up = self.misfits > MOST_MISFITS && self.misfits > filled / 5;
        if self.examples.len() < MOST_EXAMPLES && self.examples.iter().all(|known| known.text != excerpt(text)) {
            self.examples.push(example(line, text));
        }
    }
}

impl NumberFit {
    fn add(&mut self, number: Option<Number>, line: u32, text: &str, filled: u32) {
        self.fit.add(number.is_some(), line, text, filled);
        let Some(number) = number else { return };
        self.scale = self.scale.max(number.scale);
        self.has_codes |= number.is_code;
        let whole = number.whole();
        self.is_big |= whole.is_some_and(|whole| i32::try_from(whole).is_err());
        self.is_no_serial = self.is_no_serial || !SERIALS.contains(&number.real());
        if number.grouping > self.grouping {
            (self.grouping, self.grouped) = (number.grouping, Some(example(line, text)));
        }
        if number.has_exponent && self.shortened.is_none() && number.real().abs() >= 1e11 {
            self.shortened = Some(example(line, text));
        }
    }

    fn kind(&self) -> Type {
        match self.scale {
            0 if self.is_big => Type::BigInt,
            0 => Type::Int,
            1..=MAX_SCALE => Type::Decimal(self.scale),
            _ => Type::Float,
        }
    }
}

impl Tally {
    pub fn new(wanted: Option<ColumnType>) -> Self {
        let mut tally = Self { wanted, ..Self::default() };
        let rules_out = |kinds: &[ColumnType]| wanted.is_some_and(|wanted| !kinds.contains(&wanted));
        for numbers in &mut tally.numbers {
            numbers.fit.is_given_up = rules_out(&[ColumnType::Number]);
        }
        for moments in &mut tally.moments {
            moments.is_given_up = rules_out(&[ColumnType::Date, ColumnType::DateTime]);
        }
        tally.flags.is_given_up = rules_out(&[ColumnType::Bit]);
        tally
    }

    pub fn add(&mut self, line: u32, cell: Cell, choices: &Choices) {
        let text = if cell.is_exact { cell.text.trim() } else { cell.text };
        self.is_written |= !text.is_empty();
        if is_absent(text, choices) {
            if self.error.is_none() && is_error(text) {
                self.error = Some(example(line, text));
            }
            return;
        }
        self.filled += 1;
        self.has_unmarked |= !cell.is_text;
        if self.numbers.iter().any(|numbers| !numbers.fit.is_given_up) {
            self.add_number(line, text);
        }
        if !self.flags.is_given_up {
            let fits = if self.wanted.is_some() { flag(text).is_some() } else { is_truth(text) };
            self.flags.add(fits, line, text, self.filled);
        }
        if self.moments.iter().any(|moments| !moments.is_given_up) {
            self.add_moment(line, text);
        }
    }

    fn add_number(&mut self, line: u32, text: &str) {
        let mut read = [None; 2];
        for (index, numbers) in self.numbers.iter_mut().enumerate().filter(|(_, it)| !it.fit.is_given_up) {
            let is_the_same =
                read[0].is_some_and(|it: Number| it.scale == 0 && it.grouping == Grouping::None && !it.has_exponent);
            read[index] = if is_the_same { read[0] } else { number(text, POINTS[index], self.wanted.is_some()) };
            numbers.add(read[index], line, text, self.filled);
        }
        if let [Some(with_point), Some(with_comma)] = read
            && with_point.scale != with_comma.scale
        {
            self.two_numbers.get_or_insert_with(|| example(line, text));
        }
    }

    fn add_moment(&mut self, line: u32, text: &str) {
        let read = |day_first| moment_or_serial(text, day_first, self.wanted.is_some());
        let month_first = read(false);
        let is_year_first = text.as_bytes().get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit));
        let day_first = if is_year_first { month_first } else { read(true) };
        self.moments[0].add(month_first.is_some(), line, text, self.filled);
        self.moments[1].add(day_first.is_some(), line, text, self.filled);
        self.has_time = self.has_time || text.contains(':');
        if month_first.zip(day_first).is_some_and(|(one, other)| one != other) {
            self.two_moments.get_or_insert_with(|| example(line, text));
        }
    }

    /// `has_semicolons`: a spreadsheet sets cells apart so where the comma is its decimal sign.
    pub fn decide(&self, name: &str, has_semicolons: bool, choices: &Choices) -> Result<(Type, Conversion), Fault> {
        if self.filled == 0 && self.wanted.is_none() {
            return Ok((Type::Any, Conversion::Text));
        }
        let fits = |fit: &Fit| fit.misfits == 0 && !fit.is_given_up;
        if let Some(index) = self.point(name, has_semicolons, choices)? {
            let numbers = &self.numbers[index];
            let is_marked_text = !self.has_unmarked && numbers.scale == 0;
            let is_text = numbers.has_codes || numbers.grouping == Grouping::Doubtful || is_marked_text;
            if is_text && self.wanted.is_none() {
                return Ok((Type::Text, Conversion::Text));
            }
            return Ok((numbers.kind(), Conversion::Number { point: POINTS[index], kind: numbers.kind() }));
        }
        if fits(&self.flags) {
            return Ok((Type::Bit, Conversion::Flag));
        }
        let orders = [false, true].into_iter().filter(|&order| choices.day_first.is_none_or(|chosen| chosen == order));
        let orders: Vec<bool> = orders.filter(|&day_first| fits(&self.moments[usize::from(day_first)])).collect();
        match (&orders[..], &self.two_moments) {
            ([_, _], Some(Example { line, text })) => Err(fault!(
                "csv-date",
                "第 {line} 行：无法判断 {name} 列的“{text}”是月在前还是日在前；请写成 2026-06-01 的形式，或在「数据」里选择",
                "Line {line}: “{text}” in {name} may have the day or the month first; write dates as 2026-06-01, or say which in Data"
            )),
            (&[day_first, ..], _) => {
                let has_time = self.wanted.map_or(self.has_time, |wanted| wanted == ColumnType::DateTime);
                Ok((if has_time { Type::DateTime } else { Type::Date }, Conversion::Moment { day_first, has_time }))
            }
            _ if matches!(self.wanted, None | Some(ColumnType::Text)) => Ok((Type::Text, Conversion::Text)),
            _ => Err(self.misfit(name, choices)),
        }
    }

    /// Which of the decimal signs makes every cell a number.
    fn point(&self, name: &str, has_semicolons: bool, choices: &Choices) -> Result<Option<usize>, Fault> {
        let fits = self.numbers.each_ref().map(|numbers| numbers.fit.misfits == 0 && !numbers.fit.is_given_up);
        if let Some(index) = choices.decimal_comma.map(usize::from) {
            return Ok(fits[index].then_some(index));
        }
        // A list such as "1,2" is no number, unless something says that commas are decimal signs.
        let allows_comma = has_semicolons || self.wanted.is_some() || self.numbers[1].grouping == Grouping::Sure;
        match (fits, &self.two_numbers) {
            ([true, true], Some(Example { line, text })) if has_semicolons && text.contains('.') => Err(fault!(
                "csv-number",
                "第 {line} 行：无法判断 {name} 列的“{text}”里的点是小数点还是千位分隔符；请在「数据」里选择",
                "Line {line}: the point in “{text}” in {name} may be a decimal sign or set thousands apart; say which in Data"
            )),
            ([_, true], _) if has_semicolons => Ok(Some(1)),
            ([true, _], _) => Ok(Some(0)),
            ([_, true], _) if allows_comma => Ok(Some(1)),
            _ => Ok(None),
        }
    }

    fn misfit(&self, name: &str, choices: &Choices) -> Fault {
        let fit = match self.wanted {
            Some(ColumnType::Number) => &self.numbers[usize::from(choices.decimal_comma == Some(true))].fit,
            Some(ColumnType::Bit) => &self.flags,
            _ => &self.moments[usize::from(choices.day_first == Some(true))],
        };
        let Example { line, text } = fit.examples.first().cloned().unwrap_or(example(0, ""));
        fault!(
            "csv-value",
            "第 {line} 行：“{text}”不符合 {name} 列的类型",
            "Line {line}: “{text}” does not fit the type of {name}"
        )
    }
}

/// A column that is known to hold numbers may have Excel's TRUE for 1.
pub(super) fn number(text: &str, point: u8, is_declared: bool) -> Option<Number> {
    let truth = || flag(text).filter(|_| is_declared && is_truth(text)).map(|truth| if truth { "1" } else { "0" });
    Number::read(text, point).or_else(|| Number::read(truth()?, point))
}

/// A column that is known to hold dates may have Excel's count of days for one.
pub(super) fn moment_or_serial(text: &str, day_first: bool, is_declared: bool) -> Option<jiff::civil::DateTime> {
    moment(text, day_first).or_else(|| Number::read(text, b'.').filter(|_| is_declared)?.as_serial())
}
