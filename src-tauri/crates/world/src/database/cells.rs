//! The type of a spreadsheet's column, and its values. A column is text unless every cell agrees on something else.

use mode_practice::words::narrow;
use mode_sql::functions::{date_text, datetime_text, parse_datetime};
use mode_sql::{SqlValue, Type};
use mode_syntax::{Fault, fault};

/// A spreadsheet keeps 15 digits, so anything longer is a code, not a quantity.
const MAX_DIGITS: usize = 15;

pub(super) struct Cells<'a> {
    pub column: &'a str,
    /// Where `;` separates the cells, `,` is usually the decimal sign.
    pub decimal_comma: bool,
    /// With the line that each is on.
    pub cells: Vec<(u64, &'a str)>,
}

type Typed = (Type, Vec<SqlValue>);

impl Cells<'_> {
    /// Database tools write NULL out, and spreadsheets leave it empty.
    fn filled(&self) -> impl Iterator<Item = (u64, &str)> {
        self.cells.iter().copied().filter(|(_, cell)| !is_null(cell))
    }

    fn each(&self, mut read: impl FnMut(&str) -> Option<SqlValue>) -> Option<Vec<SqlValue>> {
        self.cells.iter().map(|(_, cell)| if is_null(cell) { Some(SqlValue::Null) } else { read(cell) }).collect()
    }
}

fn is_null(cell: &str) -> bool {
    matches!(cell, "" | "NULL" | "\\N" | "#N/A" | "#DIV/0!" | "#VALUE!" | "#REF!" | "#NUM!" | "#NAME?")
}

pub(super) fn typed_column(cells: &Cells, given: Option<Type>) -> Result<Typed, Fault> {
    let texts = || (Type::Text, cells.each(|cell| Some(cell.into())).unwrap_or_default());
    let Some((line, first)) = cells.filled().next() else { return Ok((Type::Any, texts().1)) };
    let found = match given {
        None | Some(Type::Any) => match numbers(cells, false).or_else(|| truths(cells)) {
            None => dates(cells, false)?,
            found => found,
        },
        Some(kind) if kind.is_number() => numbers(cells, true).or_else(|| truths(cells)),
        Some(kind) if kind.is_date() => dates(cells, kind == Type::DateTime)?,
        Some(_) => return Ok(texts()),
    };
    match (found, given) {
        (Some(found), _) => Ok(found),
        (None, None | Some(Type::Any)) => Ok(texts()),
        (None, Some(kind)) => {
            let fits = |cell| {
                if kind.is_date() { parse_datetime(cell, false).is_some() } else { number(cell, '.', true).is_some() }
            };
            let (line, cell) = cells.filled().find(|(_, cell)| !fits(cell)).unwrap_or((line, first));
            let column = cells.column;
            Err(fault!(
                "csv-value",
                "第 {line} 行：“{cell}”不符合 {column} 列的类型",
                "Line {line}: “{cell}” does not fit the type of {column}"
            ))
        }
    }
}

fn truths(cells: &Cells) -> Option<Typed> {
    let values = cells.each(|cell| cell.to_ascii_lowercase().parse::<bool>().ok().map(SqlValue::from))?;
    Some((Type::Bit, values))
}

fn numbers(cells: &Cells, declared: bool) -> Option<Typed> {
    let points = if cells.decimal_comma { [',', '.'] } else { ['.', ','] };
    // A list such as "1,2" is no number, unless the file's separator says that commas are decimal signs.
    points[..if cells.decimal_comma || declared { 2 } else { 1 }].iter().find_map(|point| {
        let mut scale = 0;
        let values = cells.each(|cell| {
            let (value, digits) = number(cell, *point, declared)?;
            scale = scale.max(digits);
            Some(value)
        })?;
        Some((if scale == 0 { Type::Int } else { Type::Decimal(scale as u8) }, values))
    })
}

/// The value, and its digits after the point. Leading zeros and a plus sign mark a code or a telephone number.
pub(super) fn number(cell: &str, point: char, declared: bool) -> Option<(SqlValue, usize)> {
    let cell = &cell.chars().map(narrow).collect::<String>();
    // As a spreadsheet writes an exponent. A code such as 1E5 has no sign there.
    if cell.contains("E+") || cell.contains("E-") && cell.contains(point) {
        let plain = cell.replace(point, ".").parse::<f64>().ok()?.to_string();
        return number(&plain, '.', declared);
    }
    let (sign, unsigned) = cell.strip_prefix(['-', '−']).map_or(("", &**cell), |rest| ("-", rest));
    let unsigned = unsigned.trim_matches(['¥', '￥', '$', '€', '£']).trim();
    let (whole, fraction) = unsigned.split_once(point).unwrap_or((unsigned, ""));
    let groups: Vec<_> = whole.split([if point == '.' { ',' } else { '.' }, '\u{a0}', '\u{202f}']).collect();
    let well_grouped =
        groups.len() == 1 || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let is_code = whole.len() > MAX_DIGITS || whole.len() > 1 && whole.starts_with('0') || unsigned.ends_with(point);
    if !well_grouped || is_code && !declared || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let value = match fraction {
        "" => SqlValue::Int(format!("{sign}{whole}").parse().ok()?),
        _ => SqlValue::Real(format!("{sign}{whole}.{fraction}").parse().ok()?),
    };
    Some((value, fraction.len().min(MAX_DIGITS)))
}

fn dates(cells: &Cells, with_time: bool) -> Result<Option<Typed>, Fault> {
    let with_time = with_time || cells.filled().any(|(_, cell)| cell.contains(':'));
    let text = if with_time { datetime_text } else { date_text };
    let read = |day_first| cells.each(|cell| parse_datetime(cell, day_first).map(|moment| text(moment).into()));
    let values = match (read(false), read(true)) {
        (Some(month_first), Some(day_first)) => {
            if let Some(at) = month_first.iter().zip(&day_first).position(|(one, other)| one != other) {
                let ((line, cell), column) = (cells.cells[at], cells.column);
                return Err(fault!(
                    "csv-date",
                    "第 {line} 行：无法判断 {column} 列的“{cell}”是月在前还是日在前；请写成 2026-06-01 的形式",
                    "Line {line}: “{cell}” in {column} may have the day or the month first; write dates as 2026-06-01"
                ));
            }
            Some(month_first)
        }
        (month_first, day_first) => month_first.or(day_first),
    };
    Ok(values.map(|values| (if with_time { Type::DateTime } else { Type::Date }, values)))
}
