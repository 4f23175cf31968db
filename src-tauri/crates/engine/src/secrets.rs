//! Keeps keys and cookies out of the trace. The `World` gets them; the event that records the call does not.

use crate::effect::{Effect, HttpRequest};
use mode_syntax::{Attr, Document, Span, Tag};

pub const MASK: &str = "***";

/// Whether a header, query parameter, form field or request parameter of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    let endings = ["authorization", "cookie", "token", "secret", "password", "passwd", "apikey", "accesskey", "appkey"];
    let more = ["secretkey", "privatekey", "subscriptionkey", "signature", "sessionid", "credential", "credentials"];
    endings.iter().chain(&more).any(|ending| name.ends_with(ending))
        || matches!(name.as_str(), "key" | "xkey" | "auth" | "xauth" | "pwd" | "sig" | "session" | "xsession")
}

pub fn mask_values<'a>(pairs: impl IntoIterator<Item = (&'a String, &'a mut String)>) {
    for (_, value) in pairs.into_iter().filter(|(name, _)| is_secret_name(name)) {
        *value = MASK.into();
    }
}

pub fn mask_headers(headers: &mut [(String, String)]) {
    mask_values(headers.iter_mut().map(|(name, value)| (&*name, value)));
}

fn mask_query(query: &str) -> String {
    let mask = |pair: &str| match pair.split_once('=') {
        Some((name, _)) if is_secret_name(name) => format!("{name}={MASK}"),
        _ => pair.into(),
    };
    query.split('&').map(mask).collect::<Vec<_>>().join("&")
}

impl HttpRequest {
    pub fn masked(&self) -> Self {
        let mut masked = self.clone();
        mask_headers(&mut masked.headers);
        mask_values(&mut masked.args);
        if let Some((address, query)) = self.url.split_once('?') {
            masked.url = format!("{address}?{}", mask_query(query));
        }
        if let Ok(mut url) = url::Url::parse(&masked.url)
            && url.password().is_some()
            && url.set_password(Some(MASK)).is_ok()
        {
            masked.url = url.into();
        }
        if self.headers.iter().any(|(_, value)| value.contains("x-www-form-urlencoded")) {
            masked.body = self.body.as_deref().map(mask_query);
        }
        masked
    }
}

impl Effect {
    /// The effect as an event records it, and so as a recording must compare it.
    pub fn masked(&self) -> Self {
        match self {
            Self::Http(request) => Self::Http(request.masked()),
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

/// Where a file spells out a credential: in `key`, a header, a form field or a query.
pub fn written_secrets(document: &Document) -> Vec<Span> {
    let mut values: Vec<&str> = Vec::new();
    for element in document.elements() {
        let raw = |kind| element.given(kind).map(|attribute| attribute.raw());
        match element.tag() {
            Tag::Api | Tag::Tool => {
                let queries = [raw(Attr::Url), raw(Attr::Parameters)].into_iter().flatten();
                let pairs = queries.flat_map(|query| query.split(['?', '&'])).filter_map(|pair| pair.split_once('='));
                values.extend(
                    pairs.filter(|(name, _)| is_secret_name(name.trim_start_matches("amp;"))).map(|(_, value)| value),
                );
                values.extend(raw(Attr::Key));
            }
            Tag::Header | Tag::Field if is_secret_name(&element.name()) => values.extend(raw(Attr::Value)),
            _ => {}
        }
    }
    // `Bearer @token` spells out nothing.
    let is_placeholder = |value: &str| value.rsplit([' ', '=']).next().is_some_and(|last| last.starts_with('@'));
    values.into_iter().filter(|value| !is_placeholder(value)).map(|value| Span::of(value, document.text())).collect()
}
