//! The helper request that reads parameters out of the conversation.

use crate::effect::{Message, Purpose};
use crate::event::{Detail, Finding, ParamState, ParamVerdict};
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::argument_text;
use mode_syntax::{Attr, Difference, Element, EnumOption, Fault, Mode, ParamCheck, Role, Tag, msg, same_name};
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
    pub fn values(&self) -> impl Iterator<Item = (String, String)> {
        self.0.keys().filter_map(|name| Some((name.clone(), self.get(name)?)))
    }

    /// A blank, a null and the text "null" are no value.
    pub fn get(&self, name: &str) -> Option<String> {
        let value =
            self.0.get(name).or_else(|| self.0.iter().find(|(key, _)| same_name(key, name)).map(|(_, value)| value));
        value
            .map(|value| argument_text(value).trim().to_owned())
            .filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("null"))
    }
}

impl<'a> Turn<'a> {
    /// Nothing for a hole.
    pub(super) async fn extract(
        &mut self,
        at: Element<'a>,
        wanted: &[Wanted<'a>],
    ) -> Result<Option<Result<Extracted, Unreadable>>, Fault> {
        let text = self.extraction_text(wanted);
        let (_, reply) = self.ask_helper(Purpose::Params, at, vec![Message { role: Role::User, text }]).await?;
        Ok(reply.map(|reply| match self.read_json(&reply.text, Value::is_object) {
            Ok((Value::Object(values), _)) => Ok(Extracted(values)),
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
                if !self.profile.has(Difference::Gate) { attribute(Attr::PromptRule) } else { Traced::default() };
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
        let stored = self.chat.messages.iter().filter(|message| !message.skip && !message.text.is_empty());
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

    /// After every reply the library extracts all parameters again, and replaces the saved ones.
    pub(super) async fn extract_after_reply(&mut self, mode: Mode<'a>) -> Result<(), Fault> {
        let wanted: Vec<_> = mode.param_checks().map(|check| Wanted { check, options: check.options() }).collect();
        let Some(block) = mode.find(Tag::ParamChecks).filter(|_| !wanted.is_empty()) else { return Ok(()) };
        let message = msg!(
            "库在每次回复之后再请求一次模型，重新提取全部参数并覆盖已保存的值；promptRule 和 SQL 选项不参与。",
            "After every reply the library asks the model again for all parameters, without promptRule or SQL options, and replaces the saved ones."
        );
        self.library_differs(Difference::Extraction, "params-extracted-again", message, self.tag_loc(block));
        if !self.profile.has(Difference::Gate) {
            return Ok(());
        }
        let id = self.begin("paramChecks", Some(block), Detail::Gate { verdicts: Vec::new(), question: None }).await?;
        let result = match self.extract(*mode, &wanted).await {
            Ok(Some(Ok(extracted))) => {
                let verdicts = self.replace_saved(&wanted, &extracted);
                self.event(id).detail = Detail::Gate { verdicts, question: None };
                Ok(())
            }
            Ok(_) => Ok(()),
            Err(fault) if fault.code == crate::STOPPED => Err(fault),
            // The user already has the reply, so the turn has not failed.
            Err(fault) => {
                let message = msg!("参数未能更新", "The parameters were not updated").because(&fault.message);
                self.record(Finding::new("extraction-failed", message, None));
                Ok(())
            }
        };
        self.end(id, result).await
    }

    fn replace_saved(&mut self, wanted: &[Wanted<'a>], extracted: &Extracted) -> Vec<ParamVerdict> {
        let before = std::mem::take(&mut self.values.saved);
        self.chat.params.clear();
        let mut verdicts = Vec::new();
        for Wanted { check, .. } in wanted {
            let mut verdict = self.missing_verdict("", Some(*check));
            let found = extracted
                .get(&verdict.name)
                .map(|value| (value, msg!("由模型从对话中提取", "Extracted from the conversation")));
            if let Some((value, reason)) =
                found.or(check.value(Attr::Default).map(|value| (value.into(), msg!("默认值", "The default"))))
            {
                self.save(&verdict.name, &value);
                verdict = ParamVerdict { value: Some(value), state: ParamState::Unchecked, reason, ..verdict };
            }
            verdicts.push(verdict);
        }
        let lost: Vec<_> = before.keys().filter(|name| !self.values.saved.contains_key(*name)).collect();
        for name in lost {
            let message = msg!(
                "这次没有提取到 {name}，之前保存的值被清除。",
                "{name} was not extracted this time, so its saved value is gone."
            );
            self.record(Finding::new("param-lost", message, None).about(Difference::Extraction));
        }
        verdicts
    }
}
