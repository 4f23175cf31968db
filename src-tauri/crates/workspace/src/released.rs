//! Brings a run of the first formats up to masks by value.
//!
//! Those formats had `***` wherever a credential's name stood beside its value, and kept the value everywhere else.

use crate::{Run, Source};
use indexmap::IndexMap;
use mode_engine::secrets::{BLOT, NAMELESS, Secrets, Texts, mask_named};
use mode_engine::{Detail, Effect, Event, Origin, Resolved, TurnRecord};
use mode_syntax::{Element, Names, Project, Text, placeholders};
use percent_encoding::percent_decode_str;
use std::sync::Arc;

impl Run {
    /// Masks each credential that can be recognised in it, and gives its old masks their names.
    pub fn mask_released(&mut self) {
        let mut secrets = Secrets::default();
        let mut distinct: Vec<(Arc<[Source]>, Project)> = Vec::new();
        for (turn, sources) in self.turns.iter_mut().zip(&self.sources) {
            if distinct.last().is_none_or(|(last, _)| last != sources) {
                let project = Source::project(sources);
                secrets = Secrets::of_project(&project).with_values_of(&secrets);
                distinct.push((sources.clone(), project));
            }
            if let Some((_, project)) = distinct.last() {
                learn_from(turn, project, &mut secrets);
            }
            name_old_masks(turn);
        }
        for saved in &mut self.chat.params {
            secrets.learn_parameter(&saved.name, &saved.value);
            name_old_mask(&saved.name, &mut saved.value);
        }
        // The asterisks of the old masks and sources are no values.
        let secrets = Secrets::default().with_values_of(&secrets);
        secrets.mask_all(&mut self.turns);
        secrets.mask_all(&mut self.chat);
        secrets.mask_all(&mut self.database);
        for (old, project) in distinct {
            let starred = Source::all_of(&project, &secrets);
            for sources in self.sources.iter_mut().filter(|sources| **sources == old) {
                sources.clone_from(&starred);
            }
        }
        // The store's upgrade masks the test results that quote this run with them.
        self.secrets = secrets;
    }
}

fn learn_from(turn: &TurnRecord, project: &Project, secrets: &mut Secrets) {
    secrets.learn_input(&turn.input);
    secrets.learn_address(&turn.deployment.host_base);
    for event in &turn.events {
        secrets.learn_parameters(&event.edits);
        for used in &event.placeholders {
            let overridden = used.overrode.iter().map(|(_, value)| value);
            for value in used.value.iter().chain(overridden) {
                secrets.learn_parameter(&used.name, value);
            }
        }
        match &event.detail {
            Detail::Prompt { text, .. } => {
                for piece in &text.0 {
                    if let Origin::Placeholder { name, .. } = &piece.origin {
                        secrets.learn_parameter(name, &piece.text);
                    }
                }
            }
            Detail::Effect { effect: Effect::Sql(request), .. } => {
                for bound in &request.bindings {
                    secrets.learn_parameter(&bound.name, &bound.value.to_string());
                }
            }
            Detail::Effect { effect: effect @ Effect::Http(request), .. } => {
                secrets.learn_parameters(&request.args);
                learn_from_call(event, effect, project, secrets);
            }
            Detail::Effect { effect: effect @ Effect::Command(request), .. } => {
                secrets.learn_parameters(&request.args);
                learn_from_call(event, effect, project, secrets);
            }
            _ => {}
        }
    }
}

/// The event says only that a placeholder's value was masked. The request shows the value, where the file has the name.
fn learn_from_call(event: &Event, effect: &Effect, project: &Project, secrets: &mut Secrets) {
    for used in event.placeholders.iter().filter(|used| used.value.as_deref() == Some(BLOT)) {
        let Some((element, written, offset)) = written_around(used, project) else { continue };
        let sent = match effect {
            Effect::Http(request) => {
                let header = request.headers.iter().find(|(name, _)| *name == element.name()).map(|(_, value)| value);
                match header {
                    Some(value) => format!("{value}\n"),
                    None => format!("{}\n{}\n", request.url, request.body.as_deref().unwrap_or_default()),
                }
            }
            Effect::Command(request) => request.argv.join(" ") + "\n",
            _ => continue,
        };
        let before = match literal_before(written.as_str(), offset) {
            "" if element.tag() == mode_syntax::Tag::Field => format!("{}=", element.name()),
            before => before.to_owned(),
        };
        let next = written.as_str()[offset + 1 + used.name.len()..].chars().next();
        let Some((_, rest)) = sent.split_once(&before) else { continue };
        let ends_value =
            |character: char| Some(character) == next || character.is_whitespace() || "&?".contains(character);
        let value = rest.split(ends_value).next().unwrap_or_default();
        secrets.learn_parameter(&used.name, &percent_decode_str(value).decode_utf8_lossy());
    }
}

/// The attribute or text that holds a placeholder, and the offset of its `@` there.
fn written_around<'p>(used: &Resolved, project: &'p Project) -> Option<(Element<'p>, Text<'p>, usize)> {
    let loc = used.loc.as_ref()?;
    let at = loc.span.start as usize;
    let element = project.file(&loc.file)?.document.element_at(at)?;
    let attribute = element.attributes().find(|attribute| attribute.value_span().touches(at));
    let written = attribute.map_or_else(|| element.text(), |attribute| attribute.text());
    let offset = written.read_offset(at)?;
    let is_there = written.as_str().get(offset + 1..)?.starts_with(&used.name);
    is_there.then_some((element, written, offset))
}

/// What is written between the placeholder before and this one. A command's quotes are not sent.
fn literal_before(written: &str, offset: usize) -> &str {
    let before = &written[..offset];
    let start = placeholders(before, Names::Exact).last().map_or(0, |last| last.span.end as usize);
    before[start..].trim_end_matches('\'')
}

fn name_old_masks(turn: &mut TurnRecord) {
    name_each(&mut turn.input.params);
    for (name, value) in &mut turn.input.headers {
        name_old_mask(name, value);
    }
    for event in &mut turn.events {
        name_each(&mut event.edits);
        let Detail::Effect { effect, .. } = &mut event.detail else { continue };
        match effect {
            Effect::Http(request) => name_each(&mut request.args),
            Effect::Command(request) => name_each(&mut request.args),
            Effect::Action(request) => name_each(&mut request.params),
            Effect::Model(_) | Effect::Sql(_) => {}
        }
        if matches!(effect, Effect::Http(_) | Effect::Command(_)) {
            effect.visit(&mut |text| *text = text.replace(BLOT, NAMELESS));
        }
    }
}

fn name_each(values: &mut IndexMap<String, String>) {
    for (name, value) in values {
        name_old_mask(name, value);
    }
}

fn name_old_mask(name: &str, value: &mut String) {
    if value == BLOT {
        *value = mask_named(name);
    }
}
