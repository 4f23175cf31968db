//! What the library does to a value because of how its name ends.

use super::{Resolved, ValueSource, Values};
use crate::secrets::Secrets;
use md5::Md5;
use mode_syntax::{Builtin, Difference, Modifier, Names, ProfileId, Reformat, edge, parse_number};
use sha2::{Digest, Sha256};

impl Values {
    /// The value as it is put into a text.
    pub(crate) fn lookup_for_text(&self, name: &str, profile: ProfileId) -> Resolved {
        let mut found = self.lookup_under(name, profile);
        if !profile.has(Difference::PlaceholderNames) {
            return found;
        }
        let Some(value) = &found.value else { return self.modified_under(name, profile).unwrap_or(found) };
        if found.source == Some(ValueSource::Builtin) && Builtin::find(name, Names::RunOn) == Some(Builtin::SysDate) {
            // The first word of a Java date's text.
            found.value = Some(self.now.strftime("%a").to_string());
        } else if let Some(formatted) = Reformat::of(name).and_then(|format| reformat(value, format)) {
            found.value = Some(formatted);
        }
        found
    }

    /// The value as it is bound in a query, where both profiles know the modifiers.
    pub(crate) fn lookup_modified(&self, name: &str) -> Resolved {
        let found = self.lookup(name);
        if found.value.is_some() { found } else { self.modified_under(name, self.profile).unwrap_or(found) }
    }

    /// Nothing if the name does not end in a modifier.
    fn modified_under(&self, name: &str, profile: ProfileId) -> Option<Resolved> {
        let (base, modifier) = Modifier::split(name)?;
        let found = self.lookup_under(base, profile);
        let change = |value: &str| Secrets::derived_mask(name, value).unwrap_or_else(|| modify(value, modifier));
        Some(Resolved { name: name.into(), value: found.value.as_deref().map(change), ..found })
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

/// The length of `2026-07-01`. A shorter value is left as it is.
const SHORTEST_DATE: usize = 10;

/// Nothing for a value that stays as it is. A date is never parsed, only cut into words.
fn reformat(value: &str, format: Reformat) -> Option<String> {
    let spaced = value.replace('T', " ");
    let mut words = spaced.split(' ');
    let (date, time) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    match format {
        Reformat::Money => parse_number(&value.trim().replace(',', "")).map(money),
        _ if edge::utf16_len(value) < SHORTEST_DATE => None,
        Reformat::Date => Some(date.into()),
        Reformat::Time => Some(time.into()),
        Reformat::DateTime => Some(format!("{date} {time}")),
    }
}

fn money(amount: f64) -> String {
    let mut text = format!("{:.2}", amount.abs());
    for at in (1..text.len() - 3).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    if amount < 0.0 { format!("-{text}") } else { text }
}
