//! Text functions. Positions count characters from 1.

use super::logic::fold;
use super::{Args, BIT, Function, INT, MANY, Outcome, TEXT, check_length, lenient, like, strict};
use crate::{Collation, Dialect, SqlValue};
use mode_syntax::{Fault, fault, msg};

pub(super) static FUNCTIONS: &[Function] = &[
    strict("len", 1..=1, INT, |a| count(a.text(0).trim_end_matches(' ').encode_utf16().count())),
    strict("length", 1..=1, INT, |a| {
        count(if a.is(Dialect::MySql) { a.text(0).len() } else { a.text(0).chars().count() })
    }),
    strict("char_length character_length", 1..=1, INT, |a| count(a.text(0).chars().count())),
    strict("octet_length", 1..=1, INT, |a| count(a.text(0).len())),
    strict("upper ucase", 1..=1, TEXT, |a| Ok(each_letter(&a.text(0), char::to_uppercase).into())),
    strict("lower lcase", 1..=1, TEXT, |a| Ok(each_letter(&a.text(0), char::to_lowercase).into())),
    strict("trim btrim", 1..=2, TEXT, |a| trim(a, true, true)),
    strict("ltrim", 1..=2, TEXT, |a| trim(a, true, false)),
    strict("rtrim", 1..=2, TEXT, |a| trim(a, false, true)),
    strict("left", 2..=2, TEXT, |a| Ok(slice(&a.text(0), 0, side_length(a)?).into())),
    strict("right", 2..=2, TEXT, right),
    strict("substring substr mid", 2..=3, TEXT, substring),
    strict("charindex locate position", 2..=3, INT, |a| find(a, 0, 1, a.int_or(2, 1)?)),
    strict("instr strpos", 2..=2, INT, |a| find(a, 1, 0, 1)),
    strict("patindex", 2..=2, INT, |a| count(like::position(&a.text(1), &a.text(0), a.manner)?)),
    strict("like", 2..=3, BIT, like),
    strict("ilike", 2..=3, BIT, |a| {
        let lowered: Vec<_> = (0..a.values.len()).map(|index| a.text(index).to_lowercase().into()).collect();
        like(&Args { values: &lowered, manner: a.manner })
    }),
    strict("regexp_like", 2..=2, BIT, |a| {
        Ok(like::search(&a.text(0), &a.text(1), a.manner.collation.ignores_case())?.into())
    }),
    strict("_regexp_ilike", 2..=2, BIT, |a| Ok(like::search(&a.text(0), &a.text(1), true)?.into())),
    strict("regexp_matches", 2..=2, BIT, regexp_matches),
    strict("replace", 2..=3, TEXT, replace),
    lenient("stuff", 4..=4, TEXT, stuff),
    strict("reverse", 1..=1, TEXT, |a| Ok(a.text(0).chars().rev().collect::<String>().into())),
    strict("replicate repeat", 2..=2, TEXT, |a| repeat(a, &a.text(0), a.int(1)?)),
    strict("space", 1..=1, TEXT, |a| repeat(a, " ", a.int(0)?)),
    strict("lpad", 2..=3, TEXT, |a| pad(a, true)),
    strict("rpad", 2..=3, TEXT, |a| pad(a, false)),
    strict("_join_text", 2..=2, TEXT, |a| join(a, 0, "")),
    lenient("concat", 1..=MANY, TEXT, |a| {
        if a.is(Dialect::MySql) && a.values.iter().any(SqlValue::is_null) { Ok(SqlValue::Null) } else { join(a, 0, "") }
    }),
    lenient("concat_ws", 2..=MANY, TEXT, |a| {
        if a.has(0) || a.is(Dialect::SqlServer) { join(a, 1, &a.text(0)) } else { Ok(SqlValue::Null) }
    }),
    strict("nchar chr", 1..=1, TEXT, |a| Ok(character(a.int(0)?))),
    strict("char", 1..=1, TEXT, |a| match a.int(0)? {
        code @ 0..128 => Ok(character(code)),
        ..0 | 256.. if a.is(Dialect::SqlServer) => Ok(SqlValue::Null),
        // It depends on the server's code page.
        code => Err(super::unsupported(format!("CHAR({code})"))),
    }),
    // MySQL cuts it at a length that the server's settings give.
    strict("_short_list", 1..=1, TEXT, |a| match a.text(0).len() {
        ..=1024 => Ok(a.values[0].clone()),
        _ => Err(super::refusal(&msg!("超过 1,024 字节的 GROUP_CONCAT", "A GROUP_CONCAT of more than 1,024 bytes"))),
    }),
    strict("ascii", 1..=1, INT, |a| match (a.text(0).chars().next(), a.manner.dialect) {
        (None, Dialect::SqlServer) => Ok(SqlValue::Null),
        // It depends on the server's code page.
        (Some(c), Dialect::SqlServer) if !c.is_ascii() => Err(super::unsupported(format!("ASCII('{c}')"))),
        (_, Dialect::MySql) => count(a.text(0).bytes().next().unwrap_or(0).into()),
        (first, _) => count(first.map_or(0, |c| c as usize)),
    }),
    strict("unicode", 1..=1, INT, |a| Ok(a.text(0).chars().next().map(|c| i64::from(u32::from(c))).into())),
    strict("substring_index", 3..=3, TEXT, substring_index),
    strict("split_part", 3..=3, TEXT, split_part),
    strict("find_in_set", 2..=2, INT, |a| {
        let (wanted, list) = (fold(&a.text(0), a.manner.collation), fold(&a.text(1), a.manner.collation));
        let found = list.split(',').position(|item| item == wanted).filter(|_| !list.is_empty());
        count(found.map_or(0, |index| index + 1))
    }),
    // The rows of STRING_SPLIT, as a JSON array for SQLite's json_each.
    strict("_split", 2..=2, TEXT, |a| {
        Ok(serde_json::Value::from_iter(a.text(0).split(&*a.text(1))).to_string().into())
    }),
    strict("_xml_unescape", 1..=1, TEXT, |a| {
        Ok(a.text(0).replace("&#x0D;", "\r").replace("&gt;", ">").replace("&lt;", "<").replace("&amp;", "&").into())
    }),
    strict("_xml_escape", 1..=1, TEXT, |a| {
        Ok(a.text(0).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\r', "&#x0D;").into())
    }),
];

fn count(number: usize) -> Outcome {
    Ok(SqlValue::Int(number as i64))
}

fn character(code: i64) -> SqlValue {
    u32::try_from(code).ok().and_then(char::from_u32).map(String::from).into()
}

/// No server makes two letters of one, as Unicode does of `ß`.
fn each_letter<I: ExactSizeIterator<Item = char>>(text: &str, change: fn(char) -> I) -> String {
    text.chars().map(|c| if change(c).len() == 1 { change(c).next().unwrap_or(c) } else { c }).collect()
}

fn offset(text: &str, chars: i64) -> usize {
    text.char_indices().nth(chars.max(0) as usize).map_or(text.len(), |(at, _)| at)
}

fn slice(text: &str, skip: i64, take: i64) -> &str {
    let rest = &text[offset(text, skip)..];
    &rest[..offset(rest, take)]
}

fn negative_length() -> Fault {
    fault!("sql-arguments", "截取的长度不能是负数", "The length of a part of a text cannot be negative")
}

fn side_length(a: &Args) -> Result<i64, Fault> {
    match (a.int(1)?, a.manner.dialect) {
        (..0, Dialect::SqlServer) => Err(negative_length()),
        (length @ ..0, Dialect::PostgreSql) => Ok((a.text(0).chars().count() as i64 + length).max(0)),
        (length, _) => Ok(length.max(0)),
    }
}

fn right(a: &Args) -> Outcome {
    let text = a.text(0);
    Ok(slice(&text, text.chars().count() as i64 - side_length(a)?, i64::MAX).into())
}

fn substring(a: &Args) -> Outcome {
    let (text, start, length) = (a.text(0), a.int(1)?, a.int_or(2, i64::MAX)?);
    if a.is(Dialect::MySql) {
        let skip = if start < 0 { text.chars().count() as i64 + start } else { start - 1 };
        return Ok(if skip < 0 { "" } else { slice(&text, skip, length) }.into());
    }
    if length < 0 {
        return Err(negative_length());
    }
    // Positions before the first character use up part of the length.
    let skip = start.saturating_sub(1);
    Ok(slice(&text, skip, length + skip.min(0)).into())
}

fn trim(a: &Args, start: bool, end: bool) -> Outcome {
    let (text, unwanted) = (a.text(0), if a.has(1) { a.text(1) } else { " ".into() });
    let (mut rest, whole) = (&*text, a.is(Dialect::MySql) && !unwanted.is_empty());
    if start {
        rest =
            if whole { rest.trim_start_matches(&*unwanted) } else { rest.trim_start_matches(|c| unwanted.contains(c)) };
    }
    if end {
        rest = if whole { rest.trim_end_matches(&*unwanted) } else { rest.trim_end_matches(|c| unwanted.contains(c)) };
    }
    Ok(rest.into())
}

fn find(a: &Args, needle: usize, haystack: usize, start: i64) -> Outcome {
    let prepared = |index| fold(&a.text(index), a.manner.collation);
    let (needle, haystack) = (prepared(needle), prepared(haystack));
    let is_outside = start < 1 || start > haystack.chars().count() as i64 + 1;
    if needle.is_empty() && a.is(Dialect::SqlServer) || is_outside && a.is(Dialect::MySql) {
        return count(0);
    }
    let from = offset(&haystack, start.saturating_sub(1));
    count(haystack[from..].find(&*needle).map_or(0, |at| haystack[..from + at].chars().count() + 1))
}

fn like(a: &Args) -> Outcome {
    let default_escape = (!a.is(Dialect::SqlServer)).then_some('\\');
    let escape = if a.has(2) { a.text(2).chars().next() } else { default_escape };
    Ok(like::matches(&a.text(0), &a.text(1), escape, a.manner)?.into())
}

/// HSQLDB's function, which tests the whole text.
fn regexp_matches(a: &Args) -> Outcome {
    if a.is(Dialect::PostgreSql) {
        return Err(super::unsupported("REGEXP_MATCHES"));
    }
    Ok(like::search(&a.text(0), &format!("^(?:{})$", a.text(1)), false)?.into())
}

fn replace(a: &Args) -> Outcome {
    let (text, from, to) = (a.text(0), a.text(1), if a.has(2) { a.text(2) } else { "".into() });
    if from.is_empty() {
        return Ok((&*text).into());
    }
    // Only SQL Server's REPLACE follows the collation.
    let collation = if a.is(Dialect::SqlServer) { a.manner.collation } else { Collation::Binary };
    let (haystack, needle) = (fold(&text, collation), fold(&from, collation));
    let (mut result, mut original) = (String::new(), text.chars());
    for (index, between) in haystack.split(&needle).enumerate() {
        if index > 0 {
            original.by_ref().take(needle.chars().count()).for_each(drop);
            result += &to;
        }
        result.extend(original.by_ref().take(between.chars().count()));
        check_length(result.len())?;
    }
    Ok(result.into())
}

fn stuff(a: &Args) -> Outcome {
    let (text, start, length) = (a.text(0), a.int_or(1, 0)?, a.int_or(2, -1)?);
    if start < 1 || length < 0 || start > text.chars().count() as i64 {
        return Ok(SqlValue::Null);
    }
    let after = slice(&text, length.saturating_add(start - 1), i64::MAX);
    Ok([slice(&text, 0, start - 1), &a.text(3), after].concat().into())
}

fn repeat(a: &Args, text: &str, times: i64) -> Outcome {
    if times < 0 && a.is(Dialect::SqlServer) {
        return Ok(SqlValue::Null);
    }
    let times = times.max(0) as usize;
    check_length(text.len().saturating_mul(times))?;
    Ok(text.repeat(times).into())
}

fn pad(a: &Args, in_front: bool) -> Outcome {
    let (text, length, filler) = (a.text(0), a.int(1)?.max(0), if a.has(2) { a.text(2) } else { " ".into() });
    if a.int(1)? < 0 && a.is(Dialect::MySql) {
        return Ok(SqlValue::Null);
    }
    check_length(length as usize)?;
    let kept = slice(&text, 0, length);
    let padding: String = filler.chars().cycle().take(length as usize - kept.chars().count()).collect();
    Ok(if in_front { padding + kept } else { kept.to_owned() + &padding }.into())
}

pub(super) fn join(a: &Args, from: usize, separator: &str) -> Outcome {
    let parts: Vec<_> = (from..a.values.len()).filter(|&index| a.has(index)).map(|index| a.text(index)).collect();
    check_length(parts.iter().map(|part| part.len() + separator.len()).sum())?;
    Ok(parts.join(separator).into())
}

fn substring_index(a: &Args) -> Outcome {
    let (text, separator, wanted) = (a.text(0), a.text(1), a.int(2)?);
    let parts: Vec<_> = text.split(&*separator).collect();
    let taken = if separator.is_empty() { 0 } else { parts.len().min(wanted.unsigned_abs() as usize) };
    Ok(if wanted < 0 { &parts[parts.len() - taken..] } else { &parts[..taken] }.join(&*separator).into())
}

fn split_part(a: &Args) -> Outcome {
    let (text, separator, wanted) = (a.text(0), a.text(1), a.int(2)?);
    let parts: Vec<_> = if separator.is_empty() { vec![&*text] } else { text.split(&*separator).collect() };
    let index = if wanted < 0 { parts.len() as i64 + wanted } else { wanted - 1 };
    Ok(usize::try_from(index).ok().and_then(|index| parts.get(index).copied()).unwrap_or_default().into())
}
