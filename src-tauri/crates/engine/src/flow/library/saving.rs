//! After every reply the library extracts all parameters again, and replaces the saved ones.

use crate::event::{Detail, Finding, ParamState, ParamVerdict};
use crate::flow::extraction::{Extracted, Wanted};
use crate::turn::Turn;
use mode_syntax::{Attr, Fault, Mode, Tag, msg};

impl<'a> Turn<'a> {
    pub(super) async fn extract_after_reply(&mut self, mode: Mode<'a>) -> Result<(), Fault> {
        let wanted: Vec<_> = mode.param_checks().map(|check| Wanted { check, options: check.options() }).collect();
        let Some(block) = mode.find(Tag::ParamChecks).filter(|_| !wanted.is_empty()) else { return Ok(()) };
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
            let found = self.extracted_value(extracted, &verdict.name);
            let found = found.map(|value| (value, msg!("由模型从对话中提取", "Extracted from the conversation")));
            let default = check.value(Attr::Default).map(|value| (value.into(), msg!("默认值", "The default")));
            if let Some((value, reason)) = found.or(default) {
                self.save(&verdict.name, &value);
                verdict = ParamVerdict { value: Some(value), state: ParamState::Unchecked, reason, ..verdict };
            }
            verdicts.push(verdict);
        }
        let lost: Vec<_> = before.keys().filter(|name| !self.values.saved.contains_key(*name)).collect();
        lost.into_iter().for_each(|name| self.remark_lost_parameter(name));
        verdicts
    }
}
