//! The mask that stands for a credential: `[secret:NAME]`, or `[secret:NAME:url]` where its value was escaped.

use super::spelling;
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// What a run of format 1 has where it had `***`. It fits any value, since that format kept no name.
pub const NAMELESS: &str = "[secret]";

/// A mask may itself have been put into a URL, when it stood in for a value that is not at hand.
static MASK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[secret:([^\s\[\]]{1,200})\]|%5Bsecret%3A([A-Za-z0-9_.%-]{1,600}?)%5D").expect("the pattern is valid")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Mask {
    pub name: String,
    /// What was done to the value, in order, such as `md5` and then `url`.
    pub steps: Vec<String>,
}

impl Mask {
    pub fn named(name: &str) -> Self {
        let is_plain = |character: char| character.is_alphanumeric() || "_-./".contains(character);
        Self { name: name.replace(|character| !is_plain(character), "_"), steps: Vec::new() }
    }

    pub fn then(mut self, step: &str) -> Self {
        self.steps.push(step.into());
        self
    }

    /// The masks in a text, each with its place.
    pub fn all_in(text: &str) -> Vec<(Range<usize>, Self)> {
        if !text.contains("secret") {
            return Vec::new();
        }
        let read = |found: regex::Captures<'_>| {
            let mask = match found.get(1) {
                Some(plain) => Self::parse(plain.as_str()),
                None => Self::parse(&percent_decode_str(&found[2]).decode_utf8_lossy()).then("url"),
            };
            (found.get_match().range(), mask)
        };
        MASK.captures_iter(text).map(read).collect()
    }

    /// The mask that is the whole of a text.
    pub fn whole(text: &str) -> Option<Self> {
        let (place, mask) = Self::all_in(text).into_iter().next()?;
        (place.len() == text.len()).then_some(mask)
    }

    fn parse(inside: &str) -> Self {
        let mut parts = inside.split(':').map(String::from);
        Self { name: parts.next().unwrap_or_default(), steps: parts.collect() }
    }

    /// The text that it stands for, given the credential's value.
    pub fn spell(&self, value: &str) -> String {
        self.steps.iter().fold(value.to_owned(), |text, step| spelling::apply(step, &text))
    }

    /// A credential of a file or a login is named after its place, which may move while the value stays.
    pub fn is_named_by_place(&self) -> bool {
        self.name.contains('/')
    }
}

impl std::fmt::Display for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[secret:{}", self.name)?;
        for step in &self.steps {
            write!(f, ":{step}")?;
        }
        f.write_str("]")
    }
}

/// A text with some parts replaced. They are in order, and do not overlap.
pub(super) fn splice(text: &str, replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let mut spliced = String::with_capacity(text.len());
    let mut copied = 0;
    for (place, replacement) in replacements {
        spliced += &text[copied..place.start];
        spliced += &replacement;
        copied = place.end;
    }
    spliced + &text[copied..]
}

pub fn mask_named(name: &str) -> String {
    Mask::named(name).to_string()
}

pub fn has_mask(text: &str) -> bool {
    !Mask::all_in(text).is_empty()
}

/// The text with something else in the place of each mask.
pub fn replace_masks(text: &str, replacement: &str) -> String {
    splice(text, Mask::all_in(text).into_iter().map(|(place, _)| (place, replacement.into())))
}

/// The names of the credentials that are masked in a text.
pub fn masked_names(text: &str) -> impl Iterator<Item = String> + use<> {
    Mask::all_in(text).into_iter().map(|(_, mask)| mask.name)
}

/// A masked text in the form in which two are compared: by the credentials' names, however each was escaped or quoted.
pub fn by_name(text: &str) -> String {
    let plain = |(mut place, mask): (Range<usize>, Mask)| {
        if text[..place.start].ends_with('"') && text[place.end..].starts_with('"') {
            place = place.start - 1..place.end + 1;
        }
        let name = if mask.is_named_by_place() { "…".into() } else { mask.name.to_lowercase() };
        (place, format!("[secret:{name}]"))
    };
    let mut replacements: Vec<_> = Mask::all_in(text).into_iter().map(plain).collect();
    // Two masks may share the quote between them.
    for index in 1..replacements.len() {
        replacements[index].0.start = replacements[index].0.start.max(replacements[index - 1].0.end);
    }
    splice(text, replacements)
}
