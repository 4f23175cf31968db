//! Reading JSON that is kept in a text column.

use super::{Args, Function, INT, TEXT, cannot_convert, strict, unsupported};
use crate::{Dialect, SqlValue};
use mode_syntax::Fault;
use serde_json::Value;

pub(super) static FUNCTIONS: &[Function] = &[
    strict("isjson json_valid", 1..=1, INT, |a| {
        let parsed = serde_json::from_str::<Value>(&a.text(0));
        Ok(parsed.is_ok_and(|json| json.is_object() || json.is_array() || !a.is(Dialect::SqlServer)).into())
    }),
    strict("json_value", 2..=2, TEXT, |a| Ok(text(find(a)?.filter(|found| !found.is_object() && !found.is_array())))),
    // The `->>` operator.
    strict("json_text", 2..=2, TEXT, |a| Ok(text(find(a)?))),
];

fn text(found: Option<Value>) -> SqlValue {
    match found {
        None | Some(Value::Null) => SqlValue::Null,
        Some(Value::String(text)) => text.into(),
        Some(other) => other.to_string().into(),
    }
}

/// By a path such as `$.days[0].city`, or by one key or index.
fn find(a: &Args) -> Result<Option<Value>, Fault> {
    let json: Value = serde_json::from_str(&a.text(0)).map_err(|_| cannot_convert(&a.values[0], "JSON"))?;
    let path = a.text(1);
    let steps: Vec<_> = match path.strip_prefix('$') {
        Some(steps) if !steps.contains('*') => steps.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect(),
        None if a.is(Dialect::PostgreSql) => vec![&path],
        _ => return Err(unsupported(format!("'{path}'"))),
    };
    let found = steps.iter().try_fold(&json, |json, step| match json {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => json.get(step.trim_matches('"')),
    });
    Ok(found.cloned())
}
