//! The helper request that reads parameters out of the conversation.

use crate::effect::{Message, Purpose};
use crate::event::Finding;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::argument_text;
use mode_syntax::{Attr, Difference, Element, EnumOption, Fault, ParamCheck, Role, msg, same_name};
use serde_json::{Map, Value};

#[derive(Clone)]
pub(super) struct Wanted<'a> {
    pub check: ParamCheck<'a>,
    pub options: Vec<EnumOption>,
}

/// The flat object that a model answered with.
#[derive(Default)]
pub(super) struct Extracted(pub Map<String, Value>);

/// An answer with no JSON object in it.
pub(super) struct Unreadable;

/// How many of the latest messages the model is shown.
const CONVERSATION_LENGTH: usize = 30;

impl Extracted {
    /// The object under a key, or an empty one.
    pub fn nested(&self, key: &str) -> Self {
        Self(self.0.get(key).and_then(Value::as_object).cloned().unwrap_or_default())
    }

    /// Whether its `RST` is true.
    pub fn says_yes(&self) -> bool {
        let verdict = self.0.iter().find(|(key, _)| same_name(key, "RST"));
        verdict.is_some_and(|(_, value)| argument_text(value).trim().eq_ignore_ascii_case("true"))
    }
}

impl<'a> Turn<'a> {
    /// A blank, a null and the text "null" are no value.
    pub(super) fn extracted_value(&self, extracted: &Extracted, name: &str) -> Option<String> {
        let loosely = || extracted.0.iter().find(|(key, _)| self.profile.same_spelling(key, name));
        let (key, value) = extracted.0.get_key_value(name).or_else(loosely)?;
        let text = self.values.text_of(key, value).trim().to_owned();
        (!text.is_empty() && !text.eq_ignore_ascii_case("null")).then_some(text)
    }

    /// Each name that has a value.
    pub(super) fn texts_of(&self, extracted: &Extracted) -> Vec<(String, String)> {
        extracted.0.keys().filter_map(|name| Some((name.clone(), self.extracted_value(extracted, name)?))).collect()
    }

    /// Saves the parameters of a hidden step's reply, but for those that are objects.
    pub(super) fn save_hidden_params(&mut self, params: &Extracted) {
        for (name, value) in self.texts_of(params).into_iter().filter(|(_, value)| !value.starts_with('{')) {
            self.chat.save_param(&name, &value, "validate");
            self.values.gate.shift_remove(&name);
            self.values.saved.insert(name, value);
        }
    }

    /// The object in an answer. Under both profiles there may be prose around it.
    fn read_extracted(&mut self, reply: &str) -> Option<Value> {
        if self.profile.has(Difference::Extraction) {
            self.read_as_library(&reply[reply.find('{')?..])
        } else {
            self.find_json(reply, Value::is_object).ok()
        }
    }

    /// Nothing for a hole.
    pub(super) async fn extract(
        &mut self,
        at: Element<'a>,
        wanted: &[Wanted<'a>],
    ) -> Result<Option<Result<Extracted, Unreadable>>, Fault> {
        let text = self.extraction_text(wanted);
        let (_, reply) = self.ask_helper(Purpose::Params, at, vec![Message { role: Role::User, text }]).await?;
        Ok(reply.map(|reply| match self.read_extracted(&reply.text) {
            Some(Value::Object(values)) => Ok(Extracted(values)),
            _ => {
                let message = msg!(
                    "模型的回答里没有 JSON 对象，未提取到任何参数。",
                    "The model's answer has no JSON object, so nothing was extracted."
                );
                self.record(Finding::new("unreadable-json", message, None));
                Err(Unreadable)
            }
        }))
    }

    fn extraction_text(&self, wanted: &[Wanted<'a>]) -> Traced {
        let labels = self.labels();
        let mut text = self.extraction_instructions();
        text.push_wording(format!("\n{}\n", self.time_line()));
        for Wanted { check, options } in wanted {
            let attribute = |kind| Self::verbatim(&self.written_attribute(**check, kind));
            let rule =
                if !self.profile.has(Difference::Extraction) { attribute(Attr::PromptRule) } else { Traced::default() };
            let options: Vec<_> = options.iter().map(|option| format!("{}={}", option.key, option.label)).collect();
            let options = (!options.is_empty())
                .then(|| Traced::new(labels.options.to_owned() + &options.join(", "), Origin::Wording));
            text.push_wording("\n- ");
            text.append(attribute(Attr::Name));
            text.push_wording(format!(" ({}): ", check.kind().name()));
            text.append(Traced::join(
                [attribute(Attr::Des), rule].into_iter().chain(options).filter(|part| !part.is_blank()),
                "; ",
            ));
        }
        text.push_wording(format!("\n\n{}", labels.conversation));
        let stored = self.chat.messages.iter().filter(|message| message.is_visible() && !message.text.is_empty());
        let current = (!self.has_stored_input()).then(|| (Role::User, Traced::new(&self.input.message, Origin::User)));
        let older = (stored.clone().count() + usize::from(current.is_some())).saturating_sub(CONVERSATION_LENGTH);
        let lines = stored.skip(older).map(|message| (message.role, message.traced())).chain(current);
        let line = |(role, said): (Role, Traced)| Traced::join([Traced::new(role.name(), Origin::Wording), said], ": ");
        text.append(Traced::join(lines.map(line), "\n"));
        text
    }

    pub(super) fn has_stored_input(&self) -> bool {
        self.chat
            .messages
            .iter()
            .rev()
            .take_while(|message| message.turn == self.chat.turns)
            .any(|message| message.by_user)
    }
}
