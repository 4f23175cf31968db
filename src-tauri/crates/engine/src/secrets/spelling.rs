//! The ways in which a value is written into a URL, JSON, markup or CSV, so that an echo is found in each of them.

use crate::values::{modified, percent_encode};
use mode_syntax::is_starred_out;
use regex::Regex;
use serde_json::Value;
use std::fmt::Write;

const ESCAPES: [&str; 6] = ["url", "form", "json", "slash", "html", "csv"];
pub(super) const LETTER_CASES: [&str; 2] = ["upper", "lower"];

pub(super) fn is_escape(step: &str) -> bool {
    ESCAPES.contains(&step)
}

/// An escape, a letter case, or a placeholder's modifier. Any other step leaves the text as it is.
pub(super) fn apply(step: &str, text: &str) -> String {
    match step {
        "url" => percent_encode(text),
        "form" => url::form_urlencoded::byte_serialize(text.as_bytes()).collect(),
        "json" => {
            let quoted = Value::from(text).to_string();
            quoted[1..quoted.len() - 1].into()
        }
        "slash" => text.replace('/', "\\/"),
        "html" => html_escape::encode_quoted_attribute(text).into(),
        "csv" => text.replace('"', "\"\""),
        "upper" => text.to_ascii_uppercase(),
        "lower" => text.to_ascii_lowercase(),
        modifier => modified(text, modifier).unwrap_or_else(|| text.into()),
    }
}

/// The cut, or the one or two escapes, that turn a value into the text that was found. With none known, it is restored unescaped.
pub(super) fn steps_to(value: &str, found: &str) -> Vec<String> {
    if value == found {
        return Vec::new();
    } else if value.starts_with(found) {
        return vec![found.chars().count().to_string()];
    }
    let once = ESCAPES.into_iter().map(|escape| vec![escape]);
    let twice = ESCAPES.into_iter().flat_map(|first| ESCAPES.map(|second| vec![first, second]));
    let gives_it = |steps: &Vec<&str>| steps.iter().fold(value.to_owned(), |text, step| apply(step, &text)) == found;
    once.chain(twice).find(gives_it).into_iter().flatten().map(String::from).collect()
}

fn is_never_escaped(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.')
}

/// Finds a value with each of its characters written in any of the ways that servers escape one.
pub(super) struct Escaped {
    pub whole: Regex,
    /// A beginning of it that runs to the end of a text, which may end within an escape.
    pub unfinished: Regex,
}

impl Escaped {
    /// With none, the value is looked for as it is.
    pub fn of(value: &str) -> Option<Self> {
        if value.chars().all(is_never_escaped) || is_starred_out(value) {
            return None;
        }
        let (mut whole, mut unfinished) = (String::new(), String::new());
        for character in value.chars() {
            let (spelt, cut) = match is_never_escaped(character) {
                true => (regex::escape(character.encode_utf8(&mut [0; 4])), "$"),
                false => (any_escape(character), r"(?:[%&\\][%#\\0-9A-Za-z]{0,12})?$"),
            };
            whole += &spelt;
            let _ = write!(unfinished, "(?:{spelt}|{cut})");
        }
        Some(Self { whole: Regex::new(&whole).ok()?, unfinished: Regex::new(&(unfinished + "$")).ok()? })
    }
}

fn any_escape(character: char) -> String {
    let code = character as u32;
    let mut in_url = String::new();
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        let _ = write!(in_url, "%(?:25)?{byte:02x}");
    }
    let mut in_json = String::new();
    for unit in character.encode_utf16(&mut [0; 2]) {
        let _ = write!(in_json, r"\\+u{unit:04x}");
    }
    let own = match character {
        '&' => "|&amp;",
        '<' => "|&lt;",
        '>' => "|&gt;",
        '"' => r#"|&quot;|\\*"\\*""#,
        '\'' => "|&apos;|''",
        ' ' => r"|\+",
        '\n' => r"|\\+n",
        _ => "",
    };
    let itself = regex::escape(character.encode_utf8(&mut [0; 4]));
    format!(r"(?:(?i-u:{in_url}|{in_json}|\\+x{code:02x}|&#0*{code};|&#x0*{code:x};){own}|\\*{itself})")
}
