//! What a request sends besides its messages.

use super::judge::Judge;
use crate::production::chat::{ModelCall, SentRequest};
use crate::production::mismatch::{Mismatch, MismatchKind};
use mode_engine::{Event, ModelRequest, Purpose};
use mode_syntax::{Attr, Element, Tag, msg};

impl Judge<'_> {
    pub fn compare_settings(&mut self, event: &Event, ours: &ModelRequest, call: &ModelCall, sent: &SentRequest) {
        let asker = event.loc.as_ref().and_then(|loc| self.element_at(loc)).unwrap_or(*self.mode);
        let mode = if asker.tag() == Tag::Mode { asker } else { *self.mode };
        let is_step = ours.purpose == Purpose::Reply;
        let mut differing: Vec<(Element<'_>, Attr, Option<String>, Option<String>)> = Vec::new();
        let mut compare = |element, attribute, ours: Option<String>, theirs: Option<String>| {
            if ours != theirs {
                differing.push((element, attribute, ours, theirs));
            }
        };
        let number = |value: Option<f64>| value.map(|value| value.to_string());
        let flag = |value: bool| Some(value.to_string());
        compare(mode, Attr::Temperature, number(ours.temperature), number(sent.temperature));
        compare(mode, Attr::TopP, number(ours.top_p), number(sent.top_p));
        let format = |is_json: bool| is_json.then(|| "json_object".to_owned());
        compare(mode, Attr::ResponseFormat, format(ours.json_object), format(sent.json_object));
        // Most providers' formats have no place for it.
        compare(mode, Attr::EnableSearch, flag(ours.enable_search), flag(sent.enable_search || ours.enable_search));

        // `ai_stream` changes how a reply is asked for and not how it is read, so against the step it ruins the reply.
        let is_ruined = call.reply.text.is_empty() || call.reply.text.starts_with("data:");
        let step_reads_it = self.mode.step(&ours.name).is_some_and(|step| step.streams() == sent.stream);
        let may_be_asked = is_step && (step_reads_it || is_ruined) && self.opener.learnt.value("ai_stream").is_none();
        if ours.stream != sent.stream && may_be_asked {
            self.found.settings.push(("ai_stream", sent.stream.to_string()));
        }
        compare(asker, Attr::Stream, flag(ours.stream), flag(sent.stream));
        if let Some(thinking) =
            sent.thinking.filter(|&thinking| thinking != ours.thinking && ours.purpose != Purpose::Tools)
        {
            self.found.settings.extend(is_step.then(|| ("ai_thinking", thinking.to_string())));
            compare(mode, Attr::Thinking, flag(ours.thinking), flag(thinking));
        }
        if let Some(budget) = sent.thinking_budget.filter(|&budget| is_step && Some(budget) != ours.thinking_budget) {
            self.found.settings.push(("ai_thinking_budget", budget.to_string()));
        }

        for (element, attribute, ours, theirs) in differing {
            let span = element.attribute(attribute).map_or(element.start_tag(), |written| written.span());
            let loc = self.project.file_of(element).map(|file| file.loc(span));
            let (name, label) = (attribute.name(), self.label(loc.as_ref()).unwrap_or_default());
            let message = msg!("{label} 的 {name} 不同", "The {name} of {label} differs");
            self.note(call.row, Mismatch::new(MismatchKind::Setting, message, loc).quoting(ours, theirs));
        }
    }
}
