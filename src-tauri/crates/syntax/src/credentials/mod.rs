//! What counts as a credential, both to warn of it and to mask it.

mod scan;
mod written;

pub use scan::{Credential, credentials_in};
pub use written::{WrittenCredential, credentials_of, credentials_of_comments, written_credentials};

/// A name that ends in one of these holds a credential, whatever its value.
const CERTAIN_ENDINGS: [&str; 14] = [
    "authorization",
    "cookie",
    "accesstoken",
    "secret",
    "password",
    "passwd",
    "pwd",
    "apikey",
    "accesskey",
    "appkey",
    "secretkey",
    "privatekey",
    "subscriptionkey",
    "credentials",
];

/// These often have harmless values too, such as `token=true`.
const LIKELY_ENDINGS: [&str; 3] = ["token", "sessionid", "credential"];
const SHORTEST_TOKEN: usize = 6;

/// These are everyday words, so only a value that looks generated counts.
const DOUBTFUL_NAMES: [&str; 8] = ["key", "xkey", "auth", "xauth", "sig", "signature", "session", "xsession"];

/// Tokens that are a place in a list.
const HARMLESS_ENDINGS: [&str; 4] = ["pagetoken", "nexttoken", "continuationtoken", "synctoken"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Certainty {
    Certain,
    Likely,
    Doubtful,
}

fn certainty(name: &str) -> Option<Certainty> {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if ends_in(&CERTAIN_ENDINGS) {
        Some(Certainty::Certain)
    } else if ends_in(&HARMLESS_ENDINGS) {
        None
    } else if ends_in(&LIKELY_ENDINGS) || name == "ak" {
        Some(Certainty::Likely)
    } else if DOUBTFUL_NAMES.contains(&name.as_str()) || name.ends_with("signature") {
        Some(Certainty::Doubtful)
    } else {
        None
    }
}

/// Whether a header, a field or a part of a URL with this name can hold a credential.
pub fn is_secret_name(name: &str) -> bool {
    certainty(name).is_some()
}

/// Whether this value, under this name, is a credential.
pub fn is_credential(name: &str, value: &str) -> bool {
    let value = value.trim();
    match certainty(name) {
        None => false,
        Some(Certainty::Certain) => !value.is_empty(),
        Some(Certainty::Likely) => value.is_ascii() && value.len() >= SHORTEST_TOKEN,
        Some(Certainty::Doubtful) => looks_generated(value),
    }
}

/// As `is_credential`, for a request parameter or a tool's argument. There `key` is a search term or an id.
pub fn is_secret_parameter(name: &str, value: &str) -> bool {
    !name.eq_ignore_ascii_case("key") && is_credential(name, value)
}

/// Unlike a word, a date or a sentence.
pub fn looks_generated(value: &str) -> bool {
    if is_starred_out(value) {
        return true;
    }
    let has_digit = value.contains(|character: char| character.is_ascii_digit());
    let has_letter = value.contains(|character: char| character.is_ascii_alphabetic());
    let shortest = if has_digit && has_letter { 8 } else { 20 };
    value.len() >= shortest && value.chars().all(|character| character.is_ascii_graphic())
}

/// A run keeps its mode files with an asterisk for each byte of a credential.
pub fn is_starred_out(value: &str) -> bool {
    value.len() >= 3 && value.bytes().all(|byte| byte == b'*')
}

/// The credential itself, out of a value such as `Bearer abc`.
pub fn without_scheme(value: &str) -> &str {
    const SCHEMES: [&str; 5] = ["bearer", "basic", "token", "apikey", "appcode"];
    let value = value.trim();
    match value.split_once(' ') {
        Some((scheme, rest)) if SCHEMES.iter().any(|known| scheme.eq_ignore_ascii_case(known)) => rest.trim_start(),
        _ => value,
    }
}
