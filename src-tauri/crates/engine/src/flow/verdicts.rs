//! A gate's event: the verdict on each parameter, and the question that asks for those that are lacking.

use crate::event::{Detail, ParamState, ParamVerdict};
use crate::turn::Turn;
use mode_syntax::{Attr, Fault, ParamCheck, Step, msg};

impl<'a> Turn<'a> {
    pub(super) async fn begin_gate(&mut self, step: Step<'a>) -> Result<u32, Fault> {
        let loc = self.attribute_loc(*step, Attr::ValidateParams);
        self.begin_at(&step.validated_params().join(", "), loc, Detail::Gate { verdicts: Vec::new(), question: None })
            .await
    }

    /// Fills in the open gate event, and asks the user for whatever is lacking.
    pub(super) fn conclude_gate(&mut self, verdicts: Vec<ParamVerdict>) -> bool {
        let lacking =
            verdicts.iter().filter(|verdict| matches!(verdict.state, ParamState::Missing | ParamState::Invalid));
        let labels: Vec<&str> = lacking.map(|verdict| verdict.label.as_str()).collect();
        let [before, between, after] = self.question_labels();
        let question = (!labels.is_empty()).then(|| format!("{before}{}{after}", labels.join(between)));
        if let Some(question) = &question {
            self.answer(question.clone(), self.current_id(), true);
        }
        let passed = question.is_none();
        self.current().detail = Detail::Gate { verdicts, question };
        passed
    }

    pub(super) fn missing_verdict(&self, name: &str, check: Option<ParamCheck<'a>>) -> ParamVerdict {
        ParamVerdict {
            name: check.map_or(name.into(), |check| check.name().into()),
            label: check.map_or(name.into(), |check| check.label().into()),
            value: None,
            state: ParamState::Missing,
            reason: msg!("没有值", "No value"),
            loc: check.and_then(|check| self.tag_loc(*check)),
        }
    }
}
