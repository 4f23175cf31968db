//! The calls of endpoints and commands. They give away parameters that no prompt holds, and show a changed address.

use super::answers::{Pairs, path_end};
use super::judge::Judge;
use crate::production::chat::{EndpointCall, SentHttp};
use crate::production::mismatch::{Mismatch, MismatchKind};
use crate::production::pattern::{Part, Pattern};
use mode_engine::{Effect, Event, HttpRequest, Origin, Piece};
use mode_syntax::edge::to_lf;
use mode_syntax::{Api, Attr, Names, msg, placeholders, same_name};
use percent_encoding::percent_decode_str;

impl Judge<'_> {
    /// The call of a prompt has no result in the rows, so it answered nothing, and is known by its prompt's name.
    pub fn pair_prompt_calls(&self, pairs: &mut Pairs) {
        for event in &self.record.events {
            let Some((_, Effect::Http(request), _)) = event.effect() else { continue };
            let Some(prompt) = self.parent(event).filter(|parent| self.is_step_prompt(parent)) else { continue };
            let is_its_call = |(index, call): &(usize, &EndpointCall)| {
                let has_address = call.http.as_ref().is_some_and(|http| path_end(&http.url) == path_end(&request.url));
                let is_named = call.prompt.as_deref().map_or(has_address, |name| same_name(name, &prompt.name));
                is_named && call.result.is_none() && !pairs.endpoint_calls.contains_key(index)
            };
            if let Some((index, _)) = self.turn.endpoint_calls.iter().enumerate().find(is_its_call) {
                pairs.endpoint_calls.insert(index, event.id);
            }
        }
    }

    pub fn compare_call(&mut self, event: Option<&Event>, call: &EndpointCall) {
        let Some((event, (_, effect, _))) = event.and_then(|event| Some((event, event.effect()?))) else { return };
        let Some(api) = event.loc.as_ref().and_then(|loc| self.element_at(loc)).map(Api) else { return };
        let (fits, ours, theirs) = match (effect, &call.http) {
            (Effect::Http(request), Some(sent)) => {
                let ours = http_line(&request.method, &request.url, request.body.as_deref());
                let theirs = http_line(&sent.method, &sent.url, sent.body.as_deref());
                (self.http_fits(event, api, request, sent), ours, theirs)
            }
            (Effect::Http(request), None) => (false, request.url.clone(), call.written.clone()),
            (Effect::Command(request), _) => {
                let (ours, theirs) = (request.argv.join(" "), call.written.trim());
                (self.written_fits(event, &request.written, theirs), ours, theirs.into())
            }
            _ => return,
        };
        self.found.endpoint_calls += 1;
        if !fits && ours != theirs {
            let label = self.label(event.loc.as_ref()).unwrap_or_default();
            let message = msg!("{label} 的调用不同", "The call of {label} differs");
            let mismatch = Mismatch::new(MismatchKind::Call, message, event.loc.clone());
            self.note(call.row, mismatch.quoting(Some(ours), Some(theirs)));
        }
    }

    /// The library pastes a value into an address as it is, where the studio encodes it, so both are compared decoded.
    fn http_fits(&mut self, event: &Event, api: Api<'_>, request: &HttpRequest, sent: &SentHttp) -> bool {
        let mut address = api.value(Attr::Url).unwrap_or_default().into_owned();
        if let Some(parameters) = api.value(Attr::Parameters) {
            address = format!("{address}{}{parameters}", if address.contains('?') { '&' } else { '?' });
        }
        let has_address = self.written_fits(event, &decoded(&address), &decoded(&sent.url));
        let has_body = match (&request.body, sent.body.as_deref().unwrap_or_default()) {
            (None, body) => body.is_empty(),
            (Some(ours), body) if api.body().is_some() => to_lf(ours).trim() == body.trim(),
            (Some(_), form) => self.form_fits(event, api, form),
        };
        request.method == sent.method && has_body && (has_address || decoded(&request.url) == decoded(&sent.url))
    }

    /// In any order, since the library keeps the fields in a map.
    fn form_fits(&mut self, event: &Event, api: Api<'_>, form: &str) -> bool {
        let form = form.replace('+', " ");
        let sent: Vec<_> = form.split('&').filter_map(|pair| pair.split_once('=')).collect();
        let mut fits = sent.iter().all(|(name, _)| api.fields().any(|field| field.name() == decoded(name)));
        for field in api.fields() {
            let value = sent.iter().find(|(name, _)| decoded(name) == field.name()).map(|(_, value)| decoded(value));
            let written = field.value(Attr::Value).unwrap_or_default();
            fits &= value.is_some_and(|value| self.written_fits(event, &written, value.trim()));
        }
        fits
    }

    /// Compares a text of the file, with the values that the event gave its placeholders, and learns the open ones.
    fn written_fits(&mut self, event: &Event, written: &str, sent: &str) -> bool {
        let part = |text: &str, opening| Part { piece: Piece { text: text.into(), origin: Origin::Wording }, opening };
        let (mut pattern, mut copied) = (Pattern::default(), 0);
        for found in placeholders(written, Names::RunOn) {
            let used = event.placeholders.iter().find(|used| used.name == found.name);
            let opening =
                self.opener.opening(found.name, used.and_then(|used| used.source), written.len() == found.span.len());
            pattern.0.push(part(&written[copied..found.span.start as usize], None));
            pattern.0.push(part(used.and_then(|used| used.value.as_deref()).unwrap_or_default(), opening));
            copied = found.span.end as usize;
        }
        pattern.0.push(part(&written[copied..], None));
        let comparison = pattern.compare(sent);
        self.found.captures.extend(comparison.captures);
        comparison.traced.is_some()
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn http_line(method: &str, url: &str, body: Option<&str>) -> String {
    decoded(format!("{method} {url} {}", body.unwrap_or_default()).trim_end())
}
