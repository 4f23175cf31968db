//! Keeps keys and cookies out of the trace. The `World` gets them; the event that records the call does not.

use crate::effect::{CommandRequest, Effect, HttpRequest};
pub use mode_syntax::is_secret_name;
use mode_syntax::{Attr, Document, Span, Tag, url_password};

pub const MASK: &str = "***";

pub fn mask_values<'a>(pairs: impl IntoIterator<Item = (&'a String, &'a mut String)>) {
    for (_, value) in pairs.into_iter().filter(|(name, _)| is_secret_name(name)) {
        *value = MASK.into();
    }
}

pub fn mask_headers(headers: &mut [(String, String)]) {
    mask_values(headers.iter_mut().map(|(name, value)| (&*name, value)));
}

/// The values that a query, a body or a command line gives under a credential's name, as slices of it.
fn named_secrets(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let mut secrets: Vec<&str> = Vec::new();
    for name in text.split(|c| !is_word(c)).filter(|name| is_secret_name(name)) {
        let after = text[Span::of(name, text).end as usize..].trim_start_matches(['"', '\'']);
        let assigned = after.trim_start().strip_prefix(['=', ':']);
        let Some(rest) = assigned.or(after.strip_prefix(' ').filter(|_| name.starts_with("--"))).map(str::trim_start)
        else {
            continue;
        };
        let value = match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split(['"', '\'']).next(),
            None => {
                let bare = ["Bearer ", "Basic "].iter().find_map(|scheme| rest.strip_prefix(scheme)).unwrap_or(rest);
                bare.split(|c: char| c.is_whitespace() || "&,}\"'<".contains(c)).next()
            }
        };
        let is_new =
            |value: &&str| secrets.last().is_none_or(|last| Span::of(last, text).end <= Span::of(value, text).start);
        secrets.extend(value.filter(|value| !value.is_empty()).filter(is_new));
    }
    secrets
}

fn mask_named(text: &str) -> String {
    let mut masked = text.to_owned();
    for secret in named_secrets(text).into_iter().rev() {
        masked.replace_range(Span::of(secret, text).range(), MASK);
    }
    masked
}

impl HttpRequest {
    pub fn masked(&self) -> Self {
        let mut masked = self.clone();
        mask_headers(&mut masked.headers);
        mask_values(&mut masked.args);
        if let Some((address, query)) = self.url.split_once('?') {
            masked.url = format!("{address}?{}", mask_named(query));
        }
        if let Ok(mut url) = url::Url::parse(&masked.url)
            && url.password().is_some()
            && url.set_password(Some(MASK)).is_ok()
        {
            masked.url = url.into();
        }
        masked.body = self.body.as_deref().map(mask_named);
        masked
    }
}

impl Effect {
    /// The effect as an event records it, and so as a recording must compare it.
    pub fn masked(&self) -> Self {
        match self {
            Self::Http(request) => Self::Http(request.masked()),
            Self::Command(request) => {
                let mut masked = CommandRequest { written: mask_named(&request.written), ..request.clone() };
                for (index, argument) in masked.argv.iter_mut().enumerate().skip(1) {
                    let before = &request.argv[index - 1];
                    let follows_flag = before.starts_with("--") && !before.contains('=') && is_secret_name(before);
                    *argument = if follows_flag { MASK.into() } else { mask_named(argument) };
                }
                Self::Command(masked)
            }
            Self::Action(request) => {
                let mut request = request.clone();
                mask_values(&mut request.params);
                Self::Action(request)
            }
            other => other.clone(),
        }
    }
}

/// A file's text with the credentials written in it turned into asterisks, one for each byte.
pub fn mask_source(document: &Document) -> String {
    let mut text = document.text().to_owned();
    for span in written_secrets(document) {
        text.replace_range(span.range(), &"*".repeat(span.len()));
    }
    text
}

/// Where a file spells out a credential: in `key`, a header, a form field, a URL, a body or a command.
pub fn written_secrets(document: &Document) -> Vec<Span> {
    let mut values: Vec<&str> = Vec::new();
    for element in document.elements() {
        let raw = |kind| element.given(kind).map(|attribute| attribute.raw());
        match element.tag() {
            Tag::Api | Tag::Tool => {
                let texts = [Attr::Url, Attr::Parameters, Attr::Command].into_iter().filter_map(raw);
                values.extend(texts.flat_map(named_secrets).chain(raw(Attr::Key)));
                values.extend(raw(Attr::Url).and_then(url_password));
            }
            Tag::Body => values.extend(named_secrets(document.slice(element.content()))),
            Tag::Header | Tag::Field if is_secret_name(&element.name()) => values.extend(raw(Attr::Value)),
            _ => {}
        }
    }
    // `Bearer @token` spells out nothing.
    let is_placeholder = |value: &str| value.rsplit([' ', '=']).next().is_some_and(|last| last.starts_with('@'));
    values.into_iter().filter(|value| !is_placeholder(value)).map(|value| Span::of(value, document.text())).collect()
}
