//! How a value comes to be known as a credential: by its name, or by where a mode file sends it.

use super::mask::Mask;
use super::{LOGIN, Secrets, Texts, has_mask};
use crate::effect::Effect;
use crate::record::TurnInput;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use indexmap::IndexMap;
use mode_syntax::{
    Builtin, Credential, Modifier, Names, Project, credentials_in, is_credential, is_secret_parameter, same_name,
    without_scheme, written_credentials,
};
use percent_encoding::percent_decode_str;
use std::collections::HashSet;
use std::sync::Arc;

/// A shorter cookie is more likely a user name or a preference, which the data may rightly repeat.
const SHORTEST_SESSION_COOKIE: usize = 16;

#[derive(Default)]
pub(super) struct Places {
    /// Each placeholder that fills a credential's header, field or flag.
    filled: Vec<Filled>,
    /// `api/header`, in small letters, for each place where a file sends a credential.
    sending: HashSet<String>,
}

struct Filled {
    placeholder: String,
    place: String,
}

impl Places {
    /// Whether a text is a placeholder that had no value, and so went out as it was written.
    pub(super) fn is_unfilled(&self, text: &str) -> bool {
        let Some(placeholder) = text.strip_prefix('@') else { return false };
        self.filled.iter().any(|filled| same_name(&filled.placeholder, without_modifier(placeholder)))
    }
}

fn without_modifier(placeholder: &str) -> &str {
    Modifier::split(placeholder).map_or(placeholder, |(base, _)| base)
}

fn place_name(owner: &str, name: &str) -> String {
    format!("{owner}/{name}")
}

impl Secrets {
    /// Those that the files spell out, and the knowledge of which placeholders supply others.
    pub fn of_project(project: &Project) -> Self {
        let mut secrets = Self::default();
        let mut places = Places::default();
        for written in project.files.iter().flat_map(|file| written_credentials(&file.document)) {
            let name = place_name(&written.owner, &written.name);
            match written.placeholder() {
                Some(placeholder) if Builtin::find(placeholder, Names::RunOn).is_some() => continue,
                Some(placeholder) => {
                    let placeholder = without_modifier(placeholder).into();
                    places.filled.push(Filled { placeholder, place: written.name.clone() });
                }
                None => secrets.add_with_parts(&name, &written.value),
            }
            places.sending.insert(name.to_lowercase());
        }
        Self { places: Arc::new(places), ..secrets }
    }

    /// Whether a parameter is a credential: by its own name, or by that of a place that it fills.
    pub fn is_secret(&self, name: &str, value: &str) -> bool {
        let fills_secret_place =
            |filled: &Filled| same_name(&filled.placeholder, name) && is_secret_parameter(&filled.place, value);
        is_secret_parameter(name, value) || self.places.filled.iter().any(fills_secret_place)
    }

    /// Looks at a request parameter, a saved one or a tool's argument.
    pub fn learn_parameter(&mut self, name: &str, value: &str) {
        if self.is_secret(name, value) && !has_mask(value) {
            self.add_with_parts(name, value);
        }
    }

    pub fn learn_parameters<'p>(&mut self, parameters: impl IntoIterator<Item = (&'p String, &'p String)>) {
        for (name, value) in parameters {
            self.learn_parameter(name, value);
        }
    }

    /// Takes from some parameters the values that masks call for, whatever their names are.
    pub(crate) fn learn_lacking<T: Texts + Clone>(&mut self, masked: &T, parameters: &IndexMap<String, String>) {
        if parameters.is_empty() {
            return;
        }
        for lacking in self.lacking_in(masked) {
            let given = parameters.iter().find(|(name, _)| same_name(&Mask::named(name).name, &lacking));
            if let Some((_, value)) = given.filter(|(_, value)| !has_mask(value)) {
                self.supply(&lacking, value);
            }
        }
    }

    /// Takes the value that a mask of this name stands for.
    pub fn supply(&mut self, name: &str, value: &str) {
        self.add_with_parts(name, value);
    }

    /// Looks at a request's parameters and headers.
    pub fn learn_input(&mut self, input: &TurnInput) {
        self.learn_parameters(&input.params);
        for (name, value) in input.headers.iter().filter(|(name, value)| is_credential(name, value) && !has_mask(value))
        {
            self.add_with_parts(name, value);
        }
    }

    /// An environment's secret header is a credential, whatever it is called.
    pub fn learn_login(&mut self, header: &str, value: &str) {
        self.add_with_parts(&format!("{LOGIN}{header}"), value);
    }

    /// Looks at the host base, which may have a password in it.
    pub fn learn_address(&mut self, address: &str) {
        for credential in credentials_in(address).into_iter().filter(|found| is_credential(found.name, found.value)) {
            self.add_sent(&place_name("host", credential.name), credential);
        }
    }

    /// Looks at a placeholder's value. `@token.8` or `@token.md5` gives away a credential, or does its work.
    pub(crate) fn learn_use(&mut self, placeholder: &str, value: &str) {
        match placeholder.rsplit_once('.').filter(|(base, _)| self.value_of(base).is_some()) {
            Some((base, step)) => self.add_as(Mask::named(base).then(&step.to_ascii_lowercase()), value),
            None => self.learn_parameter(placeholder, value),
        }
    }

    /// What a modifier makes of a mask: the mask of what it would have made of the value.
    pub(crate) fn derived_mask(placeholder: &str, value: &str) -> Option<String> {
        let (_, step) = placeholder.rsplit_once('.')?;
        Some(Mask::whole(value)?.then(&step.to_ascii_lowercase()).to_string())
    }

    /// Looks at a call, where a credential may have been put together from several parts.
    pub(crate) fn learn_call(&mut self, effect: &Effect) {
        match effect {
            Effect::Http(request) => {
                let headers = request.headers.iter().map(|(name, value)| Credential { name, value, user: None });
                let in_body = request.body.iter().flat_map(|body| credentials_in(body));
                self.learn_sent(&request.name, credentials_in(&request.url).into_iter().chain(headers).chain(in_body));
            }
            Effect::Command(request) => self.learn_sent(&request.name, credentials_in(&request.argv.join(" "))),
            Effect::Model(_) | Effect::Sql(_) | Effect::Action(_) => {}
        }
    }

    fn learn_sent<'t>(&mut self, owner: &str, sent: impl IntoIterator<Item = Credential<'t>>) {
        for credential in sent {
            let name = place_name(owner, credential.name);
            let is_expected = self.places.sending.contains(&name.to_lowercase());
            if is_expected && is_secret_parameter(credential.name, credential.value) {
                self.add_sent(&name, credential);
            }
        }
    }

    fn add_sent(&mut self, name: &str, Credential { value, user, .. }: Credential<'_>) {
        let is_known = Mask::whole(&self.mask(without_scheme(value))).is_some();
        if !is_known {
            self.add_with_parts(name, value);
        }
        // The client sends `user:password` as a Basic header, which the server may echo.
        if let Some(user) = user.filter(|_| !has_mask(value)) {
            let pair = format!("{}:{}", percent_decoded(user), percent_decoded(value));
            self.add(&format!("{name}.basic"), &BASE64.encode(pair));
        }
    }

    /// A server may echo a whole header, one cookie of it, or what it decodes to.
    fn add_with_parts(&mut self, name: &str, whole: &str) {
        let value = without_scheme(whole);
        self.add(name, value);
        if name.to_ascii_lowercase().ends_with("cookie") {
            for (cookie, part) in value.split(';').filter_map(|pair| pair.trim().split_once('=')) {
                if part.len() >= SHORTEST_SESSION_COOKIE || is_credential(cookie, part) {
                    self.add(&format!("{name}.{cookie}"), part);
                }
            }
        }
        if let Some(password) = basic_password(value) {
            self.add(&format!("{name}.password"), &password);
        }
        let unescaped = serde_json::from_str(&format!("\"{value}\"")).unwrap_or_else(|_| value.to_owned());
        let decoded = percent_decoded(&unescaped);
        if decoded != value {
            self.add(&format!("{name}.decoded"), &decoded);
        }
    }
}

fn percent_decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8().map_or_else(|_| text.into(), String::from)
}

fn basic_password(value: &str) -> Option<String> {
    let pair = String::from_utf8(BASE64.decode(value).ok()?).ok()?;
    let (_, password) = pair.split_once(':').filter(|_| !pair.contains(char::is_control))?;
    Some(password.into())
}
