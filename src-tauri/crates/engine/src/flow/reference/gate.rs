//! `validateParams`: a step waits until its parameters are there and of the right type.

use crate::event::{Finding, ParamState, ParamVerdict};
use crate::flow::extraction::Wanted;
use crate::turn::{Turn, undeclared};
use crate::values::ValueSource;
use mode_syntax::{Attr, EnumOption, Fault, Msg, ParamCheck, ParamType, Step, msg};

/// A parameter on its way through the gate.
struct Candidate<'a> {
    wanted: Wanted<'a>,
    verdict: ParamVerdict,
    /// A valid value that was given for this very turn, which extraction may not replace.
    is_firm: bool,
}

impl Candidate<'_> {
    fn offer(&mut self, value: &str, origin: Msg) {
        let kind = self.wanted.check.kind();
        let accepted = kind.accept(value, &self.wanted.options);
        self.verdict.state = if accepted.is_some() { ParamState::Valid } else { ParamState::Invalid };
        self.verdict.reason = match (&accepted, kind) {
            (Some(_), _) => origin,
            (None, ParamType::Int) => origin.because(&msg!("不是整数", "not an integer")),
            (None, ParamType::Date) => origin.because(&msg!("不是有效日期", "not a valid date")),
            (None, _) => origin.because(&msg!("不在可选值之中", "not one of the options")),
        };
        self.verdict.value = accepted.or(Some(value.into()));
    }
}

impl<'a> Turn<'a> {
    /// False when the turn ends here with a question.
    pub(super) async fn pass_gate(&mut self, step: Step<'a>) -> Result<bool, Fault> {
        let names = step.validated_params();
        if names.is_empty() {
            return Ok(true);
        }
        let id = self.begin_gate(step).await?;
        let verdicts = self.check_params(step, &names).await;
        let passed = verdicts.map(|verdicts| self.conclude_gate(verdicts));
        if passed == Ok(false) && !self.has_stored_input() {
            self.store_user_message(self.input.message.clone());
        }
        self.end(id, passed).await
    }

    async fn check_params(&mut self, step: Step<'a>, names: &[String]) -> Result<Vec<ParamVerdict>, Fault> {
        let mut candidates = Vec::new();
        for name in names {
            let check = self.scope()?.param_check(name).ok_or_else(|| undeclared("paramCheck", name))?;
            let wanted = Wanted { check, options: self.options_of(check).await? };
            candidates.push(self.candidate(wanted));
        }
        if candidates.iter().any(|candidate| candidate.verdict.state != ParamState::Valid) {
            let wanted: Vec<_> = candidates.iter().map(|candidate| candidate.wanted.clone()).collect();
            let extracted = self.extract(*step, &wanted).await?.map(Result::unwrap_or_default);
            for candidate in candidates.iter_mut().filter(|candidate| !candidate.is_firm) {
                match extracted.as_ref().map(|found| self.extracted_value(found, &candidate.verdict.name)) {
                    Some(Some(value)) => {
                        candidate.offer(&value, msg!("由模型从对话中提取", "Extracted from the conversation"))
                    }
                    None if candidate.verdict.state != ParamState::Valid => {
                        candidate.verdict.state = ParamState::Unchecked;
                        candidate.verdict.reason = msg!("没有询问模型", "The model was not asked");
                    }
                    _ => {}
                }
            }
        }
        let verdicts: Vec<_> = candidates.into_iter().map(|candidate| candidate.verdict).collect();
        for verdict in verdicts.iter().filter(|verdict| verdict.state == ParamState::Valid) {
            let value = verdict.value.clone().unwrap_or_default();
            self.save(&verdict.name, &value);
            self.values.gate.insert(verdict.name.clone(), value);
        }
        Ok(verdicts)
    }

    fn candidate(&self, wanted: Wanted<'a>) -> Candidate<'a> {
        let check = wanted.check;
        let mut candidate = Candidate { verdict: self.missing_verdict("", Some(check)), wanted, is_firm: false };
        let found = self.values.lookup(&check.name());
        let mut given = found.source.zip(found.value).into_iter().chain(found.overrode);
        if let Some((source, value)) = given.find(|(_, value)| !value.trim().is_empty()) {
            let origin = match source {
                ValueSource::Edited => msg!("在调试器里修改", "Edited in the debugger"),
                ValueSource::Saved | ValueSource::Gate => msg!("之前保存的值", "Saved earlier"),
                _ => msg!("来自请求", "From the request"),
            };
            candidate.offer(&value, origin);
            candidate.is_firm = source != ValueSource::Saved && candidate.verdict.state == ParamState::Valid;
        } else if let Some(default) = check.value(Attr::Default) {
            candidate.offer(&default, msg!("默认值", "The default"));
        }
        candidate
    }

    /// An enum's options: its query's rows, or else its `options`.
    async fn options_of(&mut self, check: ParamCheck<'a>) -> Result<Vec<EnumOption>, Fault> {
        let Some(reference) = check.value(Attr::SqlRef).filter(|_| check.kind() == ParamType::Enum) else {
            return Ok(check.options());
        };
        let cause = match self.run_query(&reference).await {
            Err(fault) if fault.code == crate::STOPPED => return Err(fault),
            Err(fault) => fault.message,
            Ok((_, None)) => return Ok(check.options()),
            Ok((_, Some(crate::SqlResult { rows, .. }))) => {
                let column = |kind| check.value(kind).and_then(|name| rows.column(&name));
                match column(Attr::SqlValueField) {
                    Some(_) if rows.rows.is_empty() => msg!("查询没有结果", "the query has no rows"),
                    Some(key) => {
                        let label = column(Attr::SqlLabelField).unwrap_or(key);
                        let cell =
                            |row: &[_], index: usize| row.get(index).map(ToString::to_string).unwrap_or_default();
                        return Ok(rows
                            .rows
                            .iter()
                            .map(|row| EnumOption { key: cell(row, key), label: cell(row, label) })
                            .collect());
                    }
                    None => {
                        msg!("结果里没有 sqlValueField 所指的列", "the rows lack the column that sqlValueField names")
                    }
                }
            }
        };
        let message = msg!("改用 options 作为可选值", "The options attribute is used instead").because(&cause);
        self.record(Finding::new("enum-fallback", message, self.attribute_loc(*check, Attr::SqlRef)));
        Ok(check.options())
    }
}
