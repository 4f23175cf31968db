//! What one cell is: NULL, a flag, a number or a date. The plain spellings are read without allocating.

use jiff::ToSpan;
use jiff::civil::{DateTime, date};
use mode_practice::words::narrow;
use mode_sql::functions::parse_datetime;

/// A spreadsheet keeps 15 digits, so anything longer is a code, not a quantity.
const MAX_DIGITS: usize = 15;
/// A float that is printed in full has up to this many.
const MAX_FLOAT_DIGITS: usize = 17;
const CURRENCIES: [char; 5] = ['¥', '￥', '$', '€', '£'];
/// No number or date is longer.
const LONGEST_VALUE: usize = 128;

/// Database tools write NULL out, and spreadsheets leave it empty.
pub fn is_null(cell: &str) -> bool {
    matches!(cell, "" | "NULL" | "\\N" | "(NULL)" | "[NULL]" | "(null)" | "<null>")
}

pub(super) fn is_error(cell: &str) -> bool {
    matches!(cell, "#N/A" | "#DIV/0!" | "#VALUE!" | "#REF!" | "#NUM!" | "#NAME?" | "#NULL!")
}

/// In a column that is known to hold flags, as the tools spell them.
pub fn flag(cell: &str) -> Option<bool> {
    const YES: [&str; 12] = ["1", "-1", "1.0", "true", "t", "y", "yes", "是", "真", "\u{1}", "b'1'", "0x01"];
    const NO: [&str; 11] = ["0", "0.0", "false", "f", "n", "no", "否", "假", "\0", "b'0'", "0x00"];
    let is_among = |spellings: &[&str]| spellings.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling));
    (is_among(&YES) || is_among(&NO)).then(|| is_among(&YES))
}

/// The only flags that can be nothing else.
pub(super) fn is_truth(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false")
}

/// A number or a date in some spelling.
pub(super) fn is_typed(cell: &str) -> bool {
    [b'.', b','].iter().any(|&point| Number::read(cell, point).is_some())
        || [false, true].iter().any(|&day_first| moment(cell, day_first).is_some())
}

pub(super) fn is_code_or_list(cell: &str) -> bool {
    Number::read(cell, b'.').is_some_and(|number| number.is_code || number.grouping == Grouping::Doubtful)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Number {
    /// All its digits, with its sign.
    digits: i128,
    /// How many of them are after the point.
    pub scale: u8,
    /// Leading zeros, a plus sign or many digits mark a code or a telephone number.
    pub is_code: bool,
    pub grouping: Grouping,
    pub has_exponent: bool,
}

/// How sure it is that the marks in a number set its thousands apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grouping {
    #[default]
    None,
    /// `101,102` is as likely a list.
    Doubtful,
    /// `1,234`
    Likely,
    /// `1,000`, `1,234.5` and `¥101,102`
    Sure,
}

impl Number {
    pub fn read(cell: &str, point: u8) -> Option<Self> {
        match Self::plain(cell.as_bytes(), point) {
            None if cell.len() <= LONGEST_VALUE && !cell.starts_with(char::is_alphabetic) => Self::dressed(cell, point),
            plain => plain,
        }
    }

    /// Digits, perhaps with a minus and a point.
    fn plain(cell: &[u8], point: u8) -> Option<Self> {
        let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
        let whole = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let fraction = match &unsigned[whole..] {
            [] if whole > 0 => &[],
            [first, fraction @ ..] if *first == point && !fraction.is_empty() => fraction,
            _ => return None,
        };
        if whole + fraction.len() > 38 || !fraction.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let all = unsigned[..whole].iter().chain(fraction);
        let digits = all.fold(0, |digits: i128, digit| digits * 10 + i128::from(digit - b'0'));
        let is_too_fine = whole + fraction.len() > MAX_FLOAT_DIGITS
            && digits.to_string().trim_end_matches('0').len() > MAX_FLOAT_DIGITS;
        Some(Self {
            digits: if unsigned.len() < cell.len() { -digits } else { digits },
            scale: fraction.len() as u8,
            is_code: whole > MAX_DIGITS || whole > 1 && unsigned[0] == b'0' || is_too_fine,
            ..Self::default()
        })
    }

    /// With a currency, groups, an exponent or wide characters.
    fn dressed(cell: &str, point: u8) -> Option<Self> {
        let cell: String = cell.chars().map(narrow).map(|it| if it == '−' { '-' } else { it }).collect();
        let point_sign = char::from(point);
        // A code such as 1E5 has no sign there.
        if ["E+", "e+", "e-0", "E-0"].iter().any(|it| cell.contains(it))
            || cell.contains(point_sign) && cell.contains(['E', 'e'])
        {
            let value: f64 = cell.replace(point_sign, ".").parse().ok()?;
            let number = Self::plain(value.to_string().as_bytes(), b'.')?;
            return (point == b'.' || !cell.contains('.')).then_some(Self { has_exponent: true, ..number });
        }
        let bare = cell.replacen(CURRENCIES, "", 1);
        let is_inside = |at: usize| at > 1 && cell[at..].chars().count() > 1;
        if cell.find(CURRENCIES).is_some_and(is_inside) {
            return None;
        }
        // Accountants put a negative amount in brackets.
        let bracketed = bare.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let (sign, unsigned) = match (bracketed.filter(|_| bare != cell), bare.trim()) {
            (Some(inside), _) => ("-", inside),
            (_, bare) => bare.strip_prefix('-').map_or(("", bare), |rest| ("-", rest)),
        };
        let (has_plus, unsigned) = unsigned.strip_prefix('+').map_or((false, unsigned), |rest| (true, rest));
        let (whole, fraction) = unsigned.split_at(unsigned.find(point_sign).unwrap_or(unsigned.len()));
        let mark = if point == b'.' { ',' } else { '.' };
        let groups: Vec<_> = whole.trim().split([mark, '\u{a0}', '\u{202f}']).collect();
        let is_sure = bare != cell || !fraction.is_empty() || !sign.is_empty() || !whole.contains(mark);
        let grouping = match &groups[..] {
            [_] => Grouping::None,
            [first, rest @ ..] if !(1..=3).contains(&first.len()) || rest.iter().any(|it| it.len() != 3) => {
                return None;
            }
            [_, rest @ ..] if is_sure || rest.iter().any(|group| group.starts_with('0')) => Grouping::Sure,
            [first, ..] if first.len() < 3 => Grouping::Likely,
            _ => Grouping::Doubtful,
        };
        let number = Self::plain(format!("{sign}{}{fraction}", groups.concat()).as_bytes(), point)?;
        Some(Self { grouping, is_code: number.is_code || has_plus, ..number })
    }

    pub fn whole(self) -> Option<i64> {
        i64::try_from(self.digits).ok().filter(|_| self.scale == 0)
    }

    pub fn fits_a_float(self) -> bool {
        self.digits.unsigned_abs() < 10_u128.pow(MAX_DIGITS as u32) && usize::from(self.scale) <= MAX_DIGITS
    }

    pub fn real(self) -> f64 {
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        match POWERS.get(usize::from(self.scale)) {
            // Both are exact as floats, so the quotient is the nearest one.
            Some(power) if self.digits.unsigned_abs() < 1 << 53 => self.digits as i64 as f64 / power,
            _ => format!("{}e-{}", self.digits, self.scale).parse().unwrap_or_default(),
        }
    }

    /// In digits and a point alone.
    pub fn spelt(self) -> String {
        let scale = usize::from(self.scale);
        let digits = format!("{:0width$}", self.digits.unsigned_abs(), width = scale + 1);
        let (whole, fraction) = digits.split_at(digits.len() - scale);
        format!("{}{whole}{}{fraction}", if self.digits < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" })
    }

    /// The moment that Excel means by this many days, for the years 1927 to 2173.
    pub fn as_serial(self) -> Option<DateTime> {
        let days = Some(self.real()).filter(|days| (10_000.0..100_000.0).contains(days))?;
        let seconds = (days * 86_400.0).round() as i64;
        date(1899, 12, 30).at(0, 0, 0, 0).checked_add(seconds.seconds()).ok()
    }
}

pub(super) fn moment(cell: &str, day_first: bool) -> Option<DateTime> {
    if let Some(moment) = plain_moment(cell.as_bytes()) {
        return Some(moment);
    }
    if cell.len() > LONGEST_VALUE || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Chinese Windows puts the half of the day before the time.
    let half = [("上午", "AM"), ("下午", "PM")].into_iter().find(|(chinese, _)| cell.contains(chinese));
    match half {
        Some((chinese, english)) => {
            parse_datetime(&format!("{} {english}", cell.replace(chinese, "").trim()), day_first)
        }
        None => parse_datetime(cell, day_first),
    }
}

/// `2026-06-01`, `2026-06-01 09:30:00` or `2026-06-01 09:30:00.120`, which is also how the sample data holds them.
pub(super) fn plain_moment(cell: &[u8]) -> Option<DateTime> {
    let two = |at: usize| match cell[at..at + 2] {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => Some(((tens - b'0') * 10 + ones - b'0') as i8),
        _ => None,
    };
    let (cell, milliseconds) = match cell {
        [seconds @ .., b'.', _, _, last @ b'0'..=b'9'] if seconds.len() == 19 => {
            (seconds, i32::from(two(20)?) * 10 + i32::from(last - b'0'))
        }
        _ => (cell, 0),
    };
    let (hour, minute, second) = match cell {
        [_, _, _, _, b'-', _, _, b'-', _, _] => (0, 0, 0),
        [_, _, _, _, b'-', _, _, b'-', _, _, b' ', _, _, b':', _, _, b':', _, _] => (two(11)?, two(14)?, two(17)?),
        _ => return None,
    };
    let year = i16::from(two(0)?) * 100 + i16::from(two(2)?);
    DateTime::new(year, two(5)?, two(8)?, hour, minute, second, milliseconds * 1_000_000).ok()
}
