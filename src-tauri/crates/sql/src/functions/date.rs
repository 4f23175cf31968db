//! Date arithmetic and the parts of a date.

use super::calendar::{EPOCH, add_days, date_text, datetime_text, time_text};
use super::{Args, FLOAT, Function, INT, Outcome, Returns, TEXT, lenient, overflow, picture, strict, unsupported};
use crate::{Dialect, SqlValue, Type};
use jiff::Span;
use jiff::civil::{Date, DateTime};
use mode_syntax::Fault;

const DATE: Returns = Returns::Always(Type::Date);
const DATETIME: Returns = Returns::Always(Type::DateTime);

pub(super) static FUNCTIONS: &[Function] = &[
    strict("dateadd timestampadd", 3..=3, Returns::LikeArgument(2), dateadd),
    // A unit, a number of them and a time of day. MySQL's time runs on past midnight.
    strict("_time_add", 3..=3, Returns::Always(Type::Time), |a| {
        let (unit, time) = (unit(&a.text(0))?, a.datetime(2)?);
        let result = add(time, unit, a.int(1)?)?;
        if unit < Unit::Hour || a.is(Dialect::MySql) && result.date() != time.date() || a.float(1)?.fract() != 0.0 {
            return Err(unsupported(format!("TIME '{}' + {} {}", a.text(2), a.text(1), a.text(0))));
        }
        Ok(time_text(result).into())
    }),
    strict("_add_days", 2..=2, Returns::LikeArgument(0), |a| {
        Ok(like_input(a, 0, add_days(a.datetime(0)?, a.float(1)?)?))
    }),
    strict("datediff datediff_big", 3..=3, INT, |a| {
        let unit = unit(&a.text(0))?;
        Ok((boundaries(unit, a.datetime(2)?) - boundaries(unit, a.datetime(1)?)).into())
    }),
    strict("timestampdiff", 3..=3, INT, timestampdiff),
    strict("datepart date_part", 2..=2, INT, |a| part(a, &a.text(0), 1)),
    strict("datename", 2..=2, TEXT, |a| {
        match unit(&a.text(0))? {
            // The login's language decides: a Chinese server gives 06 and 星期一.
            Unit::Month | Unit::Weekday => Err(unsupported(format!("DATENAME({}, …)", a.text(0)))),
            _ => Ok(part(a, &a.text(0), 1)?.to_string().into()),
        }
    }),
    strict("year", 1..=1, INT, |a| part(a, "year", 0)),
    strict("quarter", 1..=1, INT, |a| part(a, "quarter", 0)),
    strict("month", 1..=1, INT, |a| part(a, "month", 0)),
    strict("day dayofmonth", 1..=1, INT, |a| part(a, "day", 0)),
    strict("hour", 1..=1, INT, |a| part(a, "hour", 0)),
    strict("minute", 1..=1, INT, |a| part(a, "minute", 0)),
    strict("second", 1..=1, INT, |a| part(a, "second", 0)),
    strict("dayofweek", 1..=1, INT, |a| part(a, "weekday", 0)),
    strict("dayofyear", 1..=1, INT, |a| part(a, "dayofyear", 0)),
    strict("weekday", 1..=1, INT, |a| Ok(i64::from(a.datetime(0)?.weekday().to_monday_zero_offset()).into())),
    strict("date", 1..=1, DATE, |a| Ok(date_text(a.datetime(0)?).into())),
    strict("_datetime", 1..=1, DATETIME, |a| Ok(datetime_text(a.datetime(0)?).into())),
    strict("_day_number", 1..=1, FLOAT, |a| Ok((a.datetime(0)?.duration_since(EPOCH).as_secs_f64() / 86_400.0).into())),
    strict("eomonth last_day", 1..=2, DATE, |a| {
        Ok(date_text(add(a.datetime(0)?, Unit::Month, a.int_or(1, 0)?)?.last_of_month()).into())
    }),
    strict("datefromparts make_date", 3..=3, DATE, |a| {
        let text = SqlValue::Text(format!("{:04}-{}-{}", a.int(0)?, a.int(1)?, a.int(2)?));
        Ok(date_text(super::calendar::read(&text, a.manner.dialect)?).into())
    }),
    strict("datetrunc date_trunc", 2..=2, DATETIME, datetrunc),
    lenient("isdate", 1..=1, INT, |a| Ok(super::parse_datetime(&a.text(0), false).is_some().into())),
    strict("date_format", 2..=2, TEXT, |a| Ok(picture::mysql_date(a.datetime(0)?, &a.text(1))?.into())),
    strict("to_char", 2..=2, TEXT, |a| match a.values[0] {
        SqlValue::Text(_) => Ok(picture::postgres_date(a.datetime(0)?, &a.text(1))?.into()),
        _ => Err(unsupported("TO_CHAR(number)")),
    }),
];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Unit {
    Year,
    Quarter,
    Month,
    Week,
    IsoWeek,
    DayOfYear,
    Weekday,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

fn unit(name: &str) -> Result<Unit, Fault> {
    Ok(match name.to_ascii_lowercase().as_str() {
        "year" | "years" | "yy" | "yyyy" => Unit::Year,
        "quarter" | "qq" | "q" => Unit::Quarter,
        "month" | "months" | "mon" | "mons" | "mm" | "m" => Unit::Month,
        "week" | "weeks" | "wk" | "ww" => Unit::Week,
        "iso_week" | "isowk" | "isoww" => Unit::IsoWeek,
        "dayofyear" | "doy" | "dy" | "y" => Unit::DayOfYear,
        "weekday" | "dw" | "w" => Unit::Weekday,
        "day" | "days" | "dd" | "d" => Unit::Day,
        "hour" | "hours" | "hh" => Unit::Hour,
        "minute" | "minutes" | "min" | "mins" | "mi" | "n" => Unit::Minute,
        "second" | "seconds" | "sec" | "secs" | "ss" | "s" => Unit::Second,
        "millisecond" | "milliseconds" | "ms" => Unit::Millisecond,
        _ => return Err(unsupported(format!("DATEPART {name}"))),
    })
}

impl Unit {
    fn months(self) -> Option<i64> {
        match self {
            Self::Year => Some(12),
            Self::Quarter => Some(3),
            Self::Month => Some(1),
            _ => None,
        }
    }

    fn millis(self) -> i64 {
        match self {
            Self::Week | Self::IsoWeek => 7 * 86_400_000,
            Self::Hour => 3_600_000,
            Self::Minute => 60_000,
            Self::Second => 1000,
            Self::Millisecond => 1,
            _ => 86_400_000,
        }
    }
}

fn add(moment: DateTime, unit: Unit, count: i64) -> Result<DateTime, Fault> {
    let span = match unit.months() {
        Some(months) => Span::new().try_months(count.saturating_mul(months)),
        None => Span::new().try_milliseconds(count.saturating_mul(unit.millis())),
    };
    span.and_then(|span| moment.checked_add(span)).map_err(|_| overflow())
}

/// A date without a time stays one, if the result is still midnight.
fn like_input(a: &Args, index: usize, result: DateTime) -> SqlValue {
    let date_only = matches!(&a.values[index], SqlValue::Text(text) if !text.contains(':'));
    if date_only && result == result.start_of_day() { date_text(result) } else { datetime_text(result) }.into()
}

fn dateadd(a: &Args) -> Outcome {
    if !a.is(Dialect::SqlServer) && a.float(1)?.fract() != 0.0 {
        return Err(unsupported(format!("INTERVAL {} {}", a.text(1), a.text(0))));
    }
    let unit = unit(&a.text(0))?;
    let result = add(a.datetime(2)?, unit, a.int(1)?)?;
    Ok(if unit >= Unit::Hour { datetime_text(result).into() } else { like_input(a, 2, result) })
}

/// Whether a unit of DATEADD or INTERVAL is less than a day.
pub(crate) fn is_within_a_day(name: &str) -> bool {
    unit(name).is_ok_and(|unit| unit >= Unit::Hour)
}

fn month_number(moment: DateTime) -> i64 {
    i64::from(moment.year()) * 12 + i64::from(moment.month()) - 1
}

/// DATEDIFF counts the boundaries crossed, not the time passed. Weeks begin on Sunday.
fn boundaries(unit: Unit, moment: DateTime) -> i64 {
    let since_a_sunday = moment.duration_since(EPOCH).as_millis() as i64 + 86_400_000;
    unit.months()
        .map_or_else(|| since_a_sunday.div_euclid(unit.millis()), |months| month_number(moment).div_euclid(months))
}

/// MySQL's function counts whole units.
fn timestampdiff(a: &Args) -> Outcome {
    let (unit, from, to) = (unit(&a.text(0))?, a.datetime(1)?, a.datetime(2)?);
    let Some(months) = unit.months() else {
        return Ok((to.duration_since(from).as_millis() as i64 / unit.millis()).into());
    };
    let (early, late, sign) = if from <= to { (from, to, 1) } else { (to, from, -1) };
    let unfinished = (late.day(), late.time()) < (early.day(), early.time());
    Ok((sign * (month_number(late) - month_number(early) - i64::from(unfinished)) / months).into())
}

fn part(a: &Args, name: &str, index: usize) -> Outcome {
    let moment = a.datetime(index)?;
    let sunday_zero = |moment: DateTime| i16::from(moment.weekday().to_sunday_zero_offset());
    if name.eq_ignore_ascii_case("dow") {
        return Ok(i64::from(sunday_zero(moment)).into());
    }
    let number: i16 = match unit(name)? {
        Unit::Year => moment.year(),
        Unit::Quarter => ((moment.month() + 2) / 3).into(),
        Unit::Month => moment.month().into(),
        Unit::Week if a.is(Dialect::MySql) => (moment.day_of_year() + 6 - sunday_zero(moment)) / 7,
        Unit::Week if a.is(Dialect::SqlServer) => {
            (moment.day_of_year() - 1 + sunday_zero(moment.first_of_year())) / 7 + 1
        }
        Unit::Week | Unit::IsoWeek => moment.iso_week_date().week().into(),
        Unit::DayOfYear => moment.day_of_year(),
        Unit::Weekday => sunday_zero(moment) + 1,
        Unit::Day => moment.day().into(),
        Unit::Hour => moment.hour().into(),
        Unit::Minute => moment.minute().into(),
        Unit::Second if a.is(Dialect::PostgreSql) => {
            let micros = i64::from(moment.second()) * 1_000_000 + i64::from(moment.subsec_nanosecond() / 1000);
            return Ok((micros as f64 / 1e6).into());
        }
        Unit::Second => moment.second().into(),
        Unit::Millisecond if a.is(Dialect::SqlServer) => moment.millisecond(),
        Unit::Millisecond => return Err(unsupported(format!("EXTRACT({name})"))),
    };
    Ok(i64::from(number).into())
}

fn datetrunc(a: &Args) -> Outcome {
    let (unit, moment) = (unit(&a.text(0))?, a.datetime(1)?);
    let start = match unit.months() {
        Some(months) => {
            let month = (moment.month() - 1) / months as i8 * months as i8 + 1;
            Date::new(moment.year(), month, 1).map_err(|_| overflow())?.at(0, 0, 0, 0)
        }
        None => {
            // Day 0 is a Monday, and SQL Server's weeks begin a day before it.
            let shift = if unit == Unit::Week && a.is(Dialect::SqlServer) { 86_400_000 } else { 0 };
            let excess = (moment.duration_since(EPOCH).as_millis() as i64 + shift).rem_euclid(unit.millis());
            let whole_millis = moment.with().subsec_nanosecond(i32::from(moment.millisecond()) * 1_000_000).build();
            add(whole_millis.map_err(|_| overflow())?, Unit::Millisecond, -excess)?
        }
    };
    Ok(datetime_text(start).into())
}
