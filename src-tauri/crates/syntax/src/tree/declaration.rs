//! The grammar of `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`, to which Java's parser holds strictly.

pub(super) fn is_valid_declaration(written: &str) -> bool {
    let Some(mut rest) = written.strip_prefix("<?xml").and_then(|rest| rest.strip_suffix("?>")) else { return false };
    let version = take_value(&mut rest, "version");
    let encoding = take_value(&mut rest, "encoding");
    let standalone = take_value(&mut rest, "standalone");
    matches!(version, Some("1.0" | "1.1"))
        && encoding.is_none_or(is_encoding_name)
        && matches!(standalone, None | Some("yes" | "no"))
        && rest.trim_ascii().is_empty()
}

/// Moves past ` name="value"`, if that comes next.
fn take_value<'t>(rest: &mut &'t str, name: &str) -> Option<&'t str> {
    let spaced = Some(rest.trim_ascii_start()).filter(|trimmed| trimmed.len() < rest.len())?;
    let quoted = spaced.strip_prefix(name)?.trim_ascii_start().strip_prefix('=')?.trim_ascii_start();
    let quote = quoted.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let (value, after) = quoted[1..].split_once(quote)?;
    *rest = after;
    Some(value)
}

fn is_encoding_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}
