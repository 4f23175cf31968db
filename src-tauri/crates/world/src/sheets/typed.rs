//! A sheet as a table. One pass over its rows finds the types, and another gives the values.

use super::cells::Cell;
use super::choices::{Choices, ColumnType};
use super::columns::{Conversion, Tally, is_absent, moment_or_serial, number};
use super::layout::{Expected, Layout};
use super::notes::{Decided, about_rows};
use super::reading::{ColumnReading, Reading};
use super::record::Record;
use super::source::Sheet;
use super::values::{Number, flag, is_error, is_null, plain_moment};
use super::walk::{Gather, settle, walk};
use mode_sql::functions::{date_text, datetime_text};
use mode_sql::{Column, Rows, SqlValue, Type};
use mode_syntax::{Fault, fault};
use std::borrow::Cow;

/// A sheet whose header and types are known.
pub(super) struct Typed<'s> {
    pub sheet: &'s Sheet,
    pub layout: Layout,
    pub choices: &'s Choices,
    /// For each column of the reading, which cell of a row it is, and how that is read.
    pub sources: Vec<(usize, Conversion)>,
    pub reading: Reading,
}

#[derive(Debug, PartialEq)]
pub(super) enum Value<'r> {
    Null,
    Int(i64),
    Real(f64),
    Text(Cow<'r, str>),
}

struct Tallies<'c> {
    columns: Vec<Tally>,
    first_row: Option<(u32, u32)>,
    choices: &'c Choices,
}

impl Gather for Tallies<'_> {
    fn take(&mut self, layout: &Layout, row: &Record) -> Result<(), Fault> {
        self.first_row.get_or_insert((row.line, row.last_line + 1));
        for (index, tally) in self.columns.iter_mut().enumerate() {
            tally.add(row.line, layout.cell(row, index), self.choices);
        }
        Ok(())
    }
}

impl Sheet {
    /// `defined` are the columns of its table, if a script has made that.
    pub fn reading(&self, choices: &Choices, defined: &[Column]) -> Result<Reading, Fault> {
        Ok(Typed::of(self, choices, defined)?.reading)
    }

    pub fn rows(&self, choices: &Choices) -> Result<Rows, Fault> {
        let (reading, rows) = self.first_rows(choices, &[], usize::MAX)?;
        Ok(Rows { columns: reading.columns.into_iter().map(|column| column.name).collect(), rows })
    }

    pub fn first_rows(
        &self,
        choices: &Choices,
        defined: &[Column],
        most: usize,
    ) -> Result<(Reading, Vec<Vec<SqlValue>>), Fault> {
        let typed = Typed::of(self, choices, defined)?;
        let mut rows = Vec::new();
        typed.each_row(|row| {
            if rows.len() < most {
                rows.push(typed.values(row)?);
            }
            Ok(())
        })?;
        Ok((typed.reading, rows))
    }
}

impl<'s> Typed<'s> {
    pub fn of(sheet: &'s Sheet, choices: &'s Choices, defined: &[Column]) -> Result<Self, Fault> {
        let definition = |name: &str| defined.iter().find(|column| column.name.eq_ignore_ascii_case(name));
        let known_headings = |cells: &[String]| cells.iter().filter(|cell| definition(cell).is_some()).count();
        let expected = Expected { known_headings: Some(&known_headings), ..Expected::default() };
        let defined_names: Vec<String> = defined.iter().map(|column| column.name.clone()).collect();
        let mut layout = Layout::find(sheet, choices, expected, &defined_names)?;
        let names = names(&layout, choices)?;
        let wanted = |name: &String| definition(name).and_then(|it| ColumnType::of(it.kind)).or(choices.type_of(name));
        let start =
            || Tallies { columns: names.iter().map(wanted).map(Tally::new).collect(), first_row: None, choices };
        let (walk, tallies) = settle(sheet, &mut layout, choices, true, start)?;

        let mut reading = Reading {
            encoding: sheet.encoding().map(|encoding| encoding.name().into()),
            separator: layout.splitting.separator().map(char::from),
            header_line: layout.header.as_ref().map(|header| header.line),
            row_count: walk.row_count,
            notes: about_rows(sheet, &layout, &walk, choices),
            skipped: walk.skipped,
            columns: Vec::new(),
        };
        let mut sources = Vec::new();
        for (index, (name, tally)) in names.iter().zip(&tallies.columns).enumerate() {
            if *name == unnamed(index) && layout.headings[index].is_empty() && !tally.is_written {
                continue;
            }
            if reading.columns.iter().any(|column| column.name.eq_ignore_ascii_case(name)) {
                return Err(fault!("csv-header", "表头中有两列都叫 {name}", "The header has two columns named {name}"));
            }
            let (kind, mut conversion) = tally.decide(name, reading.separator == Some(';'), choices)?;
            let defined_kind = definition(name).map(|column| column.kind);
            if let Conversion::Number { kind, .. } = &mut conversion {
                *kind = defined_kind.filter(|kind| kind.is_number()).unwrap_or(*kind);
            }
            let first_row = tallies.first_row.unwrap_or_default();
            reading.notes.extend(Decided { name, tally, conversion, choices, first_row }.notes());
            reading.columns.push(ColumnReading {
                name: name.clone(),
                place: index as u32,
                kind: defined_kind.unwrap_or(kind),
                read_as: ColumnType::of(kind),
                is_defined: defined_kind.is_some(),
            });
            sources.push((index, conversion));
        }
        Ok(Self { sheet, layout, choices, sources, reading })
    }

    pub fn each_row(&self, take: impl FnMut(&Record) -> Result<(), Fault>) -> Result<(), Fault> {
        match walk(self.sheet, &self.layout, take)?.row_count == self.reading.row_count {
            true => Ok(()),
            false => Err(changed()),
        }
    }

    pub fn values(&self, row: &Record) -> Result<Vec<SqlValue>, Fault> {
        self.sources.iter().map(|&source| self.value(row, source).map(SqlValue::from)).collect()
    }

    pub fn value<'r>(&self, row: &'r Record, (index, conversion): (usize, Conversion)) -> Result<Value<'r>, Fault> {
        convert(self.layout.cell(row, index), conversion, self.choices).ok_or_else(changed)
    }
}

fn changed() -> Fault {
    fault!("changed-on-disk", "文件在读取过程中被修改了", "The file changed while it was being read")
}

fn unnamed(index: usize) -> String {
    format!("column{}", index + 1)
}

fn names(layout: &Layout, choices: &Choices) -> Result<Vec<String>, Fault> {
    let chosen = choices.names.as_deref().unwrap_or_default();
    let (given, width) = (chosen.len(), layout.width());
    if given > width {
        return Err(fault!(
            "csv-header",
            "给了 {given} 个列名，表里却只有 {width} 列",
            "{given} names are given, but the sheet has {width} columns"
        ));
    }
    let name = |(index, heading): (usize, &String)| {
        let name = chosen.get(index).into_iter().chain([heading]).find(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| unnamed(index))
    };
    Ok(layout.headings.iter().enumerate().map(name).collect())
}

pub(super) fn convert<'r>(cell: Cell<'r>, conversion: Conversion, choices: &Choices) -> Option<Value<'r>> {
    let text = if cell.is_exact { cell.text.trim() } else { cell.text };
    Some(match conversion {
        Conversion::Text if !cell.is_exact && (is_null(text) || is_error(text)) => Value::Null,
        Conversion::Text => Value::Text(cell.text.into()),
        _ if is_absent(text, choices) => Value::Null,
        Conversion::Flag => Value::Int(flag(text)?.into()),
        Conversion::Number { point, kind } => held(number(text, point, true)?, kind)?,
        Conversion::Moment { has_time, .. }
            if has_time == (text.len() > 10) && plain_moment(text.as_bytes()).is_some() =>
        {
            Value::Text(text.strip_suffix(".000").unwrap_or(text).into())
        }
        Conversion::Moment { day_first, has_time } => {
            let moment = moment_or_serial(text, day_first, true)?;
            Value::Text(if has_time { datetime_text(moment) } else { date_text(moment) }.into())
        }
    })
}

/// As a column of that type holds it.
fn held(number: Number, kind: Type) -> Option<Value<'static>> {
    Some(match (kind, number.whole()) {
        (Type::Numeric, _) => Value::Text(number.spelt().into()),
        (Type::Float, _) => Value::Real(number.real()),
        (Type::Decimal(_), _) if number.fits_a_float() => Value::Real(number.real()),
        (_, Some(whole)) if !matches!(kind, Type::Decimal(_)) => Value::Int(whole),
        _ => match SqlValue::decimal(&number.spelt())? {
            SqlValue::Int(whole) => Value::Int(whole),
            SqlValue::Real(real) => Value::Real(real),
            digits => Value::Text(digits.to_string().into()),
        },
    })
}

impl From<Value<'_>> for SqlValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Int(number) => number.into(),
            Value::Real(number) => number.into(),
            Value::Text(text) => text.into_owned().into(),
        }
    }
}
