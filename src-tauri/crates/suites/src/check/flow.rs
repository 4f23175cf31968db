//! Expectations of the way a turn went: its route, steps, tools, parameters, findings and spending.

use super::{About, Checker, listed};
use crate::format::Expect;
use crate::trace;
use mode_engine::{Detail, Event, argument_text};
use mode_syntax::{Msg, msg, same_name};
use serde_json::Value;

impl Checker<'_> {
    pub(super) fn flow(&mut self, expect: &Expect) {
        self.route(expect);
        if let Some(wanted) = &expect.steps {
            let ran: Vec<_> = trace::steps(self.turn).collect();
            self.in_order("steps", msg!("运行的步骤", "The steps"), wanted.iter().map(String::as_str), &ran, None);
        }
        if let Some(wanted) = &expect.tools {
            let called: Vec<_> =
                trace::tools_without_repeats(self.turn, &expect.allowed_repeats).map(|(event, _)| event).collect();
            let check = self.last_event(|event| matches!(event.detail, Detail::ToolCheck { .. }));
            let names = wanted.iter().map(|tool| tool.name.as_str());
            self.in_order("tools", msg!("调用的工具", "The tools called"), names, &called, check);
            self.arguments(expect);
        }
        self.params(expect);
        self.ending(expect);
        if let Some(wanted) = &expect.findings {
            self.findings(wanted, &expect.allowed_findings);
        }
    }

    /// What can be said of a turn that was cut short, and may be why it was.
    pub(super) fn way_to_failure(&mut self, expect: &Expect) {
        if self.turn.outcome.mode.is_some() {
            self.route(expect);
        }
        self.arguments(expect);
    }

    fn route(&mut self, expect: &Expect) {
        let ran = self.turn.outcome.mode.as_deref().unwrap_or_default();
        if let Some(wanted) = expect.route.as_ref().filter(|wanted| !same_name(wanted, ran)) {
            let event = self.last_event(|event| matches!(event.detail, Detail::Route { .. }));
            let message = msg!("应运行模式 {wanted}，实为 {ran}", "The mode was to be {wanted}, but was {ran}");
            self.miss(About("route", event), message);
        }
    }

    fn in_order<'w>(
        &mut self,
        key: &'static str,
        what: Msg,
        wanted: impl ExactSizeIterator<Item = &'w str> + Clone,
        found: &[&Event],
        otherwise: Option<u32>,
    ) {
        let agreeing = wanted.clone().zip(found).take_while(|(name, event)| same_name(name, &event.name)).count();
        if agreeing < wanted.len().max(found.len()) {
            let event = found.get(agreeing).map(|event| event.id).or(otherwise).or(found.last().map(|event| event.id));
            let (wanted, found) = (listed(wanted), listed(found.iter().map(|event| &event.name)));
            self.miss(
                About(key, event),
                what.because(&msg!("应为 {wanted}，实为 {found}", "expected {wanted}, found {found}")),
            );
        }
    }

    fn arguments(&mut self, expect: &Expect) {
        let called = trace::tools_without_repeats(self.turn, &expect.allowed_repeats);
        let pairs = expect.tools.iter().flatten().zip(called);
        for (tool, (event, args)) in pairs.take_while(|(tool, (event, _))| same_name(&tool.name, &event.name)) {
            for (name, value) in &tool.args {
                let (tool, given) = (&event.name, args.get(name).map(argument_text));
                if given.as_ref().is_some_and(|given| self.is_value(value, given)) {
                    continue;
                }
                let value = self.shown(value);
                let message = match given.map(|given| self.shown(&given)) {
                    Some(given) => msg!(
                        "工具 {tool} 的参数 {name} 应为 {value:?}，实为 {given:?}",
                        "The argument {name} of {tool} was to be {value:?}, but was {given:?}"
                    ),
                    None => {
                        let all = Value::Object(self.masked.secrets.masked(args));
                        msg!("工具 {tool} 没有得到参数 {name}，只有 {all}", "{tool} got no argument {name}, only {all}")
                    }
                };
                self.miss(About("tools", Some(event.id)), message);
            }
        }
    }

    fn params(&mut self, expect: &Expect) {
        let saved = &self.run.chat.params;
        for (name, value) in &expect.params {
            let found = saved.iter().find(|param| same_name(&param.name, name)).map(|param| &param.value);
            if found.is_some_and(|found| self.is_value(value, found)) {
                continue;
            }
            let value = self.shown(value);
            let message = match found.map(|found| self.shown(found)) {
                Some(found) => msg!(
                    "保存的参数 {name} 应为 {value:?}，实为 {found:?}",
                    "The saved parameter {name} was to be {value:?}, but is {found:?}"
                ),
                None => {
                    let all = listed(saved.iter().map(|param| &param.name));
                    msg!(
                        "参数 {name} 没有保存。已保存的有 {all}",
                        "The parameter {name} is not saved. Those saved are {all}"
                    )
                }
            };
            self.miss(About("params", self.gate()), message);
        }
    }

    fn gate(&self) -> Option<u32> {
        self.last_event(|event| matches!(event.detail, Detail::Gate { .. }))
    }

    fn ending(&mut self, expect: &Expect) {
        let outcome = &self.turn.outcome;
        if expect.asks.is_some_and(|asks| asks != outcome.is_question) {
            let message = match outcome.reply.as_ref().filter(|_| outcome.is_question) {
                Some(question) => {
                    let question = self.shown(question);
                    msg!("不应向用户提问，却问了 {question:?}", "The user was not to be asked, but was: {question:?}")
                }
                None => msg!("应向用户提问，却没有", "The user was to be asked for a parameter, but was not"),
            };
            self.miss(About("asks", self.gate()), message);
        }
        if let Some(wanted) = expect.complete.filter(|&wanted| wanted != outcome.complete_html.is_some()) {
            let judged = self.turn.events.iter().rev().find_map(|event| match &event.detail {
                Detail::Complete(completion) => Some((event.id, completion.reason.as_ref())),
                _ => None,
            });
            let message = match (wanted, judged) {
                (false, _) => msg!("complete 不应触发，却触发了", "complete was not to fire, but did"),
                (true, Some((_, Some(reason)))) => msg!("complete 没有触发", "complete did not fire").because(reason),
                (true, _) => msg!("complete 没有触发", "complete did not fire"),
            };
            self.miss(About("complete", judged.map(|(event, _)| event)), message);
        }
    }

    fn findings(&mut self, wanted: &[String], allowed: &[String]) {
        let found = || trace::findings(self.turn);
        let (unwanted, codes): (Vec<_>, Vec<_>) = (
            found()
                .filter(|(_, finding)| !wanted.contains(&finding.code) && !allowed.contains(&finding.code))
                .collect(),
            found().map(|(_, finding)| &finding.code).collect(),
        );
        for (event, finding) in unwanted {
            let code = &finding.code;
            let heading = msg!("有意料之外的警告 {code}", "There is an unexpected finding, {code}");
            self.miss(About("findings", Some(event.id)), heading.because(&finding.message));
        }
        for code in wanted.iter().filter(|code| !codes.contains(code)) {
            self.miss(
                About("findings", None),
                msg!("应有警告 {code}，却没有", "There was to be a finding {code}, but is none"),
            );
        }
    }

    pub(super) fn budgets(&mut self, expect: &Expect) {
        if expect.max_tokens.is_none() && expect.max_cost.is_none() {
            return;
        }
        let spent = trace::spending(std::slice::from_ref(self.turn));
        let (tokens, cost, event) = (spent.tokens, spent.cost.unwrap_or(0.0), self.turn.outcome.reply_event);
        if let Some(most) = expect.max_tokens.filter(|&most| tokens > most) {
            let message = match spent.estimated {
                true => msg!(
                    "估计用了 {tokens} 个 token，超过了 {most}",
                    "An estimated {tokens} tokens were used, over {most}"
                ),
                false => msg!("用了 {tokens} 个 token，超过了 {most}", "{tokens} tokens were used, over {most}"),
            };
            self.miss(About("max_tokens", event), message);
        }
        match expect.max_cost {
            Some(most) if cost > most => {
                self.miss(
                    About("max_cost", event),
                    msg!("费用 {cost:.6}，超过了 {most}", "It cost {cost:.6}, over {most}"),
                );
            }
            Some(_) if spent.unpriced => {
                let message = msg!(
                    "无法得知费用：连接没有价格，或服务商没有报告用量",
                    "The cost is unknown: the connection has no prices, or the provider reported no usage"
                );
                self.miss(About("max_cost", event), message).undecided = true;
            }
            _ => {}
        }
    }
}
