//! Finds the values that a URL, a body or a command line gives under a credential's name.

use super::{is_secret_name, without_scheme};
use crate::Span;

/// The value is a slice of the text that was searched. It may still be a placeholder, or harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Credential<'t> {
    pub name: &'t str,
    pub value: &'t str,
    /// The user name in front of a password, as in `user:password`.
    pub user: Option<&'t str>,
}

/// Reads `name=value`, `"name": "value"`, `<name>value</name>`, `--name value`, `-u user:password` and URLs.
pub fn credentials_in(text: &str) -> Vec<Credential<'_>> {
    let is_word = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
    let mut found: Vec<Credential<'_>> = Vec::new();
    let mut read_up_to = 0;
    for word in text.split(|character| !is_word(character)).filter(|word| !word.is_empty()) {
        let span = Span::of(word, text);
        if (span.start as usize) < read_up_to {
            continue;
        }
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        let credential = if let Some(address) = after.strip_prefix("://") {
            url_password(address)
        } else if matches!(word, "-u" | "--user") {
            flag_value(word, after).and_then(user_password)
        } else if is_secret_name(word) {
            let value =
                element_value(before, after).or_else(|| assigned_value(after)).or_else(|| flag_value(word, after));
            value.map(|value| Credential { name: word.trim_start_matches('-'), value, user: None })
        } else {
            None
        };
        if let Some(credential) = credential.filter(|credential| !credential.value.is_empty()) {
            read_up_to = Span::of(credential.value, text).end as usize;
            found.push(credential);
        }
    }
    found
}

/// `address` follows the scheme. Its password may be a placeholder, as in `user:@pwd@host`.
fn url_password(address: &str) -> Option<Credential<'_>> {
    let authority =
        address.split(|character: char| "/?#\"'".contains(character) || character.is_whitespace()).next()?;
    let (user_and_password, _host) = authority.rsplit_once('@')?;
    user_password(user_and_password)
}

fn user_password(text: &str) -> Option<Credential<'_>> {
    let (user, value) = text.split_once(':')?;
    Some(Credential { name: "password", value, user: Some(user) })
}

fn element_value<'t>(before: &str, after: &'t str) -> Option<&'t str> {
    let before_prefix = match before.strip_suffix(':') {
        Some(prefixed) => prefixed.trim_end_matches(|character: char| character.is_ascii_alphanumeric()),
        None => before,
    };
    if !before_prefix.ends_with('<') {
        return None;
    }
    let tag_end = after.find(['>', '<']).filter(|&at| after[at..].starts_with('>') && !after[..at].ends_with('/'))?;
    let content = after[tag_end + 1..].trim_start();
    match content.strip_prefix("<![CDATA[") {
        Some(section) => section.split("]]>").next(),
        None => content.split('<').next().map(without_scheme),
    }
}

fn assigned_value(after: &str) -> Option<&str> {
    // In JSON within a string, the quotes come with backslashes.
    let after_name = after.trim_start_matches(['\\', '"', '\'']).trim_start_matches(' ');
    let value = after_name.strip_prefix(['=', ':'])?;
    Some(leading_value(value))
}

fn flag_value<'t>(flag: &str, after: &'t str) -> Option<&'t str> {
    let value = after.strip_prefix([' ', '=']).filter(|_| flag.starts_with('-'))?;
    Some(leading_value(value)).filter(|value| !value.starts_with("--"))
}

/// A quoted string, or else the text up to a separator.
fn leading_value(text: &str) -> &str {
    let text = text.trim_start_matches(' ');
    if let Some(inside) = text.strip_prefix("\\\"") {
        return without_scheme(inside.split("\\\"").next().unwrap_or(inside));
    }
    if let Some(quote) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) {
        let inside = &text[1..];
        let is_closing = |&(at, _): &(usize, &str)| !inside[..at].ends_with('\\') || inside[..at].ends_with("\\\\");
        let end = inside.match_indices(quote).find(is_closing).map_or(inside.len(), |(at, _)| at);
        return without_scheme(&inside[..end]);
    }
    let bare = without_scheme(text);
    // An object or a list is not itself a credential. What is named inside it is found next.
    let is_separator = |character: char| character.is_whitespace() || "&,;{}\"'<".contains(character);
    let is_list = bare.starts_with('[') && !bare.starts_with("[secret:");
    let end = if is_list { 0 } else { bare.find(is_separator).unwrap_or(bare.len()) };
    &bare[..end]
}
