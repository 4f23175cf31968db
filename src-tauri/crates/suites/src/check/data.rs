//! Expectations of what a turn sent and wrote: prompts, other requests, an action's notes, and rows.

use super::{About, Checker, listed};
use crate::format::{Count, Expect, PromptExpect, TextExpect, WrittenExpect};
use crate::{observed, trace};
use mode_engine::{Effect, EventId, Output};
use mode_syntax::{Fault, Msg, Tag, msg, same_name};

const CALLABLE: [Tag; 4] = [Tag::Api, Tag::Tool, Tag::Sql, Tag::Action];

impl Checker<'_> {
    pub(super) fn data(&mut self, expect: &Expect) {
        let turn = self.turn;
        for request in &expect.requests {
            let name = &request.name;
            let calls = turn.events.iter().filter(|event| same_name(&event.name, name)).filter_map(|event| {
                let effect = event.effect().map(|(_, effect, _)| effect);
                Some((event.id, trace::request_text(effect.filter(|effect| !matches!(effect, Effect::Model(_)))?)))
            });
            let names =
                [msg!("对 {name} 的调用次数", "Calls of {name}"), msg!("发给 {name} 的请求", "The request to {name}")];
            let before = self.misses.len();
            self.several("requests", names, (request.number, &request.text), calls.collect());
            if self.misses.len() == before && !self.is_callable(name) {
                let message = msg!(
                    "对 {name} 的期望永远不会失败：没有叫这个名字的接口、工具、查询或动作。请改正名字，或删掉这条期望",
                    "The expectation of {name} could never fail: no API, tool, query or action has that name. Correct the name, or remove it"
                );
                self.miss(About("requests", None), message);
            }
            let declared = request.declaration.as_deref().zip(observed::declaration(turn, name));
            if self.misses.len() == before && declared.is_some_and(|(then, now)| then != now) {
                let event = self.last_event(|event| same_name(&event.name, name));
                let message = msg!(
                    "保存对话之后 {name} 改过了，保存的回答可能不再适用",
                    "{name} has been edited since the chat was saved, so the saved answer may no longer be right"
                );
                self.miss(About("requests", event), message).acceptable = true;
            }
        }
        expect.prompts.iter().for_each(|prompt| self.prompt(prompt));
        for note in &expect.notes {
            let topic = &note.topic;
            let notes = trace::notes(turn, topic).map(|(event, note)| (event.id, trace::note_text(note)));
            let names = [msg!("{topic} 记录的条数", "Notes on {topic}"), msg!("{topic} 记录", "The note on {topic}")];
            self.several("notes", names, (note.number, &note.text), notes.collect());
        }
        for written in &expect.written {
            let event = self.last_event(|event| match event.output() {
                Some(Output::Sql(result)) => result.changed > 0,
                other => matches!(other, Some(Output::Action(_))),
            });
            if let Err(fault) = self.written(About("written", event), written) {
                self.miss(About("written", event), fault.message);
            }
        }
    }

    /// Counts some things, and tests their texts together.
    pub(super) fn several(
        &mut self,
        key: &'static str,
        [counted, subject]: [Msg; 2],
        (number, expect): (Count, &TextExpect),
        found: Vec<(EventId, String)>,
    ) {
        let about = About(key, found.last().map(|(event, _)| *event));
        if self.count(about, &counted, number, found.len()) {
            let texts: Vec<_> = found.iter().map(|(_, text)| text.trim_end()).collect();
            self.text(about, &|| subject.clone(), expect, &texts.join("\n"));
        }
    }

    fn is_callable(&self, name: &str) -> bool {
        let mut elements = self.stage.workspace().project().files.iter().flat_map(|file| file.document.elements());
        self.turn.events.iter().any(|event| event.effect().is_some() && same_name(&event.name, name))
            || elements.any(|element| CALLABLE.contains(&element.tag()) && same_name(&element.name(), name))
    }

    fn prompt(&mut self, expect: &PromptExpect) {
        let requests =
            self.turn.events.iter().filter_map(|event| Some((event, event.effect()?.0, event.model_request()?)));
        let kind = expect.kind.unwrap_or_default();
        let is = |wanted: &Option<String>, found: &str| wanted.as_ref().is_none_or(|wanted| same_name(wanted, found));
        let found = requests.clone().rfind(|(_, key, request)| {
            request.purpose == kind && is(&expect.step, &key.step) && is(&expect.name, &request.name)
        });
        let Some((event, _, request)) = found else {
            let wanted =
                format!("{} ({})", expect.name.as_ref().or(expect.step.as_ref()).map_or("*", |name| name), kind.name());
            let made = listed(requests.map(|(.., request)| format!("{} ({})", request.name, request.purpose.name())));
            let message =
                msg!("没有向模型发出 {wanted} 请求，只有 {made}", "The model got no request {wanted}, only {made}");
            self.miss(About("prompts", None), message).acceptable = expect.text.snapshot.is_some();
            return;
        };
        let name = &request.name;
        let subject = || msg!("{name} 的提示词", "The prompt of {name}");
        self.text(About("prompts", Some(event.id)), &subject, &expect.text, &trace::prompt_text(request));
    }

    fn written(&mut self, about: About, expect: &WrittenExpect) -> Result<(), Fault> {
        let table = &expect.table;
        let now = self.stage.database()?.written(table)?;
        let mut rows: Vec<Vec<_>> = now.rows.iter().map(|row| row.iter().map(ToString::to_string).collect()).collect();
        if !self.count(about, &msg!("写入 {table} 的行数", "Rows written to {table}"), expect.number, rows.len()) {
            return Ok(());
        }
        let shown =
            |row: &Vec<String>| listed(now.columns.iter().zip(row).map(|(name, cell)| format!("{name}={cell}")));
        // The most particular first, so that a vaguer one does not take its row.
        let mut wanted_rows: Vec<_> = expect.rows.iter().collect();
        wanted_rows.sort_by_key(|wanted| std::cmp::Reverse(wanted.len()));
        for wanted in wanted_rows {
            let agreeing = |row: &Vec<String>| {
                let agrees =
                    |name: &str, value: &str| now.column(name).is_some_and(|at| self.is_value(value, &row[at]));
                wanted.iter().filter(|(name, value)| agrees(name, &value.0)).count()
            };
            let nearest = rows.iter().map(agreeing).enumerate().rev().max_by_key(|&(_, agreeing)| agreeing);
            if let Some((index, _)) = nearest.filter(|&(_, agreeing)| agreeing == wanted.len()) {
                rows.remove(index);
                continue;
            }
            let near = nearest
                .map_or("[]".into(), |(index, _)| crate::outcome::excerpt(&self.shown(&shown(&rows[index])), 300));
            let wanted = listed(wanted.iter().map(|(name, value)| format!("{name}={}", value.0)));
            let message = msg!(
                "没有向 {table} 写入 {wanted} 这一行。最接近的是 {near}",
                "No row {wanted} was written to {table}. The nearest is {near}"
            );
            self.miss(about, message);
        }
        Ok(())
    }
}
