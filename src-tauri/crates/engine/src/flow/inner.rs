//! What a hidden step's reply can do: save parameters, or end the turn.

use super::extraction::Extracted;
use crate::event::{EventId, ParamState, ParamVerdict};
use crate::turn::Turn;
use crate::values::argument_text;
use mode_syntax::{Difference, Fault, Step, msg, parse_number};
use serde_json::{Map, Value};

impl<'a> Turn<'a> {
    /// False when the turn ends here.
    pub(super) async fn heed_inner_reply(
        &mut self,
        step: Step<'a>,
        reply: &str,
        event: EventId,
    ) -> Result<bool, Fault> {
        let message = msg!(
            "库不把隐藏步骤的回复留在历史里，后面的步骤看不到它。",
            "The library does not keep a hidden reply, so later steps do not see it."
        );
        self.library_differs(Difference::HiddenReplyForgotten, "hidden-reply-forgotten", message, self.tag_loc(*step));
        let Ok((Value::Object(object), is_plain)) = self.read_json(reply, Value::is_object) else { return Ok(true) };
        if !is_plain {
            let message = msg!(
                "库只认纯 JSON：这条回复的 params、RST 和 validateParams 都被忽略。",
                "The library takes only plain JSON: it ignores this reply's params and RST, and skips validateParams."
            );
            self.library_loses(Difference::HiddenJson, "wrapped-json", message, self.tag_loc(*step));
            if self.profile.has(Difference::HiddenJson) {
                return Ok(true);
            }
        }
        let (params, people, top) = (nested(&object, "params"), nested(&object, "people"), Extracted(object));
        if !self.profile.has(Difference::Gate) {
            self.save_inner_params(&params);
        }
        let passes = top.get("RST").is_some_and(|verdict| verdict.eq_ignore_ascii_case("true"));
        if let Some(message) = top.0.get("message").map(argument_text).filter(|text| !passes && !text.is_empty()) {
            self.answer(message, event, true);
            return Ok(false);
        }
        if !self.profile.has(Difference::Gate) {
            return Ok(true);
        }
        if !step.validated_params().is_empty() {
            let id = self.begin_gate(step).await?;
            let places = [&top, &people, &params];
            let passed =
                self.conclude_gate(step.validated_params().iter().map(|name| self.presence(name, &places)).collect());
            if !self.end(id, Ok(passed)).await? {
                return Ok(false);
            }
        }
        // The library takes the values only once they have passed, and takes a travel tool's raw answer for `params`.
        let is_raw =
            params.0.is_empty() && ["people", "departure_date", "cities"].iter().any(|key| top.0.contains_key(*key));
        let given = if is_raw { &top } else { &params };
        self.save_inner_params(given);
        self.values.gate.extend(given.values().chain(nested(&given.0, "people").values()));
        Ok(true)
    }

    fn save_inner_params(&mut self, params: &Extracted) {
        for (name, value) in params.values().filter(|(_, value)| !value.starts_with('{')) {
            self.chat.save_param(&name, &value, "validate");
            self.values.gate.shift_remove(&name);
            self.values.saved.insert(name, value);
        }
    }

    /// The library's check: there, and neither blank nor zero.
    fn presence(&self, name: &str, places: &[&Extracted]) -> ParamVerdict {
        let verdict = self.missing_verdict(name, self.mode.and_then(|mode| mode.param_check(name)));
        match places.iter().filter_map(|place| place.get(name)).find(|value| parse_number(value) != Some(0.0)) {
            Some(value) => {
                let reason = msg!("来自隐藏步骤的回复，未检查类型", "From the hidden reply; its type is not checked");
                ParamVerdict { value: Some(value), state: ParamState::Unchecked, reason, ..verdict }
            }
            None => verdict,
        }
    }
}

fn nested(object: &Map<String, Value>, key: &str) -> Extracted {
    Extracted(object.get(key).and_then(Value::as_object).cloned().unwrap_or_default())
}
