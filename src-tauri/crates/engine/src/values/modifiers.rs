//! What the library does to a value because of how its name ends.

use super::{Resolved, Values};
use crate::secrets::Secrets;
use jiff::civil::Time;
use md5::Md5;
use mode_syntax::{Difference, Modifier, ProfileId, Reformat, parse_date, parse_number};
use sha2::{Digest, Sha256};

impl Values {
    /// The value as it is put into a text.
    pub(super) fn lookup_for_text(&self, name: &str, profile: ProfileId) -> Resolved {
        let mut found = self.lookup_under(name, profile);
        if !profile.has(Difference::PlaceholderNames) {
            return found;
        }
        if let Some(value) = &mut found.value {
            if let Some(formatted) = Reformat::of(name).and_then(|format| reformat(value, format)) {
                *value = formatted;
            }
        } else if let Some((base, modifier)) = Modifier::split(name) {
            found = Resolved { name: name.into(), ..self.lookup_under(base, profile) };
            found.value = found
                .value
                .map(|value| Secrets::derived_mask(name, &value).unwrap_or_else(|| modify(&value, modifier)));
        }
        found
    }
}

/// A value after the modifier that is written as `ending`, if there is such a modifier.
pub(crate) fn modified(value: &str, ending: &str) -> Option<String> {
    Modifier::split(&format!(".{ending}")).map(|(_, modifier)| modify(value, modifier))
}

fn modify(value: &str, modifier: Modifier) -> String {
    match modifier {
        Modifier::First(count) => value.chars().take(count).collect(),
        Modifier::Md5 => hex::encode_upper(Md5::digest(value)),
        Modifier::Sha256 => hex::encode_upper(Sha256::digest(value)),
    }
}

/// Nothing for a value that is not of the kind, which then stays as it is.
fn reformat(value: &str, format: Reformat) -> Option<String> {
    let value = value.trim();
    let pattern = match format {
        Reformat::Money => return parse_number(&value.replace(',', "")).map(money),
        Reformat::Date => "%F",
        Reformat::Time => "%T",
        Reformat::DateTime => "%F %T",
    };
    let time = match value.split_once([' ', 'T']) {
        Some((_, time)) => time.parse().ok()?,
        None => Time::midnight(),
    };
    Some(parse_date(value)?.to_datetime(time).strftime(pattern).to_string())
}

fn money(amount: f64) -> String {
    let mut text = format!("{:.2}", amount.abs());
    for at in (1..text.len() - 3).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    if amount < 0.0 { format!("-{text}") } else { text }
}
