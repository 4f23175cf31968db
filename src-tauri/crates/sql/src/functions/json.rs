//! Reading JSON that is kept in a text column.

use super::{Args, Function, INT, Outcome, TEXT, cannot_convert, refusal, strict, unsupported};
use crate::{Dialect, SqlValue};
use mode_syntax::{Fault, msg};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::HashMap;

pub(super) static FUNCTIONS: &[Function] = &[
    strict("isjson json_valid", 1..=1, INT, |a| {
        let parsed = serde_json::from_str::<Value>(&a.text(0));
        Ok(parsed.is_ok_and(|json| json.is_object() || json.is_array() || !a.is(Dialect::SqlServer)).into())
    }),
    strict("json_value", 2..=2, TEXT, |a| match find(a)? {
        Some(found) if found.starts_with(['{', '[']) && !a.is(Dialect::MySql) => Ok(SqlValue::Null),
        Some(found) if found != "null" => text(a, found),
        _ => Ok(SqlValue::Null),
    }),
    // The `->>` operator.
    strict("_json_text", 2..=2, TEXT, |a| match find(a)? {
        Some(found) if found != "null" || a.is(Dialect::MySql) => text(a, found),
        _ => Ok(SqlValue::Null),
    }),
];

fn text(a: &Args, found: String) -> Outcome {
    if found.starts_with(['{', '[']) {
        // Each server lays it out in a way of its own.
        return Err(refusal(&msg!("把 JSON 对象或数组取作文本", "Taking a JSON object or array as text")));
    }
    Ok(match serde_json::from_str(&found) {
        Ok(Value::String(text)) => text.into(),
        // MySQL has read the number as a float. The others keep its digits.
        Ok(number) if a.is(Dialect::MySql) => number.to_string().into(),
        _ => found.into(),
    })
}

/// The JSON at a path such as `$.days[0].city`, or at one key or index, as it is written.
fn find(a: &Args) -> Result<Option<String>, Fault> {
    let (source, path) = (a.text(0), a.text(1));
    let json: &RawValue = serde_json::from_str(&source).map_err(|_| cannot_convert(&a.values[0], "JSON"))?;
    let is_plain = !path.contains(['*', '-', '?']) && !path.contains("[last") && !path.contains(" to ");
    let has_quoted_sign = path.split('"').skip(1).step_by(2).any(|key| key.contains(['.', '[', ']']));
    let steps: Vec<_> = match path.strip_prefix('$') {
        Some(steps) if is_plain && !has_quoted_sign => {
            steps.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect()
        }
        None if a.is(Dialect::PostgreSql) && !path.starts_with('-') => vec![&path],
        _ => return Err(unsupported(format!("'{path}'"))),
    };
    let found = steps.iter().try_fold(json, |json, step| match serde_json::from_str::<Vec<&RawValue>>(json.get()) {
        Ok(items) => items.get(step.parse::<usize>().ok()?).copied(),
        Err(_) => serde_json::from_str::<HashMap<String, &RawValue>>(json.get()).ok()?.remove(step.trim_matches('"')),
    });
    Ok(found.map(|found| found.get().to_owned()))
}
