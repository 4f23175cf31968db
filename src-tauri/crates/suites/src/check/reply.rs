//! Expectations of the reply: its text, JSON, tags and citations. Its reasoning is never looked at.

use super::masks::Tested;
use super::text::quoted;
use super::{About, Checker};
use crate::format::{Expect, ReplyExpect, text_of};
use crate::trace;
use mode_engine::secrets::{Secrets, has_mask};
use mode_extract::{CheckStatus, JsonNoteKind, TagTree, find_json};
use mode_syntax::{Fault, Msg, msg};
use serde_json::Value;

impl Checker<'_> {
    pub(super) fn reply(&mut self, expect: &Expect) {
        let turn = self.turn;
        let about = About("reply", turn.outcome.reply_event);
        if let Some(least) = expect.min_citation_coverage {
            let coverage = trace::citation_coverage(turn).unwrap_or(0.0);
            if coverage < least {
                let message = msg!(
                    "引用覆盖率为 {coverage:.2}，低于 {least}",
                    "Citation coverage is {coverage:.2}, under {least}"
                );
                self.miss(About("min_citation_coverage", about.1), message);
            }
        }
        let Some(expect) = &expect.reply else { return };
        let Some(reply) = &turn.outcome.reply else {
            self.miss(about, msg!("这一轮没有回复", "The turn gave no reply"));
            return;
        };
        self.text(about, &|| msg!("回复", "The reply"), &expect.text, reply);
        self.json(about, expect, reply);
        if (!expect.select.is_empty() || !expect.checks.is_empty())
            && let Err(fault) = self.tags(about, expect, reply)
        {
            self.miss(about, fault.message);
        }
    }

    fn json(&mut self, about: About, expect: &ReplyExpect, reply: &str) {
        if let Some(wanted) = &expect.json {
            let problem = match find_json(reply) {
                Ok(found) => lacking(wanted, Some(&found.value), "$", &self.masked.secrets),
                Err(absent) => Some(Fault::from(absent).message),
            };
            if let Some(problem) = problem {
                self.miss(about, msg!("回复的 JSON", "The reply's JSON").because(&problem)).check = "reply.json".into();
            }
        }
        let shapes = &self.stage.workspace().settings().shapes;
        if let Some((name, shape)) = expect.shape.as_ref().and_then(|name| shapes.get_key_value(name)) {
            let read = shape.read(reply);
            let changed =
                read.notes.iter().find(|note| matches!(note.kind, JsonNoteKind::Rejected | JsonNoteKind::Defaulted));
            let problem = match changed {
                Some(note) if note.path.is_empty() => Some(note.message.clone()),
                Some(note) => Some(Msg::verbatim(&note.path).because(&note.message)),
                None => read.degraded.then(|| Msg::verbatim(quoted(&self.shown(reply)))),
            };
            let heading = || msg!("回复不符合结构 {name}", "The reply does not fit the shape {name}");
            if let Some(problem) = problem {
                self.miss(about, heading().because(&problem)).check = "reply.shape".into();
            }
        }
    }

    fn tags(&mut self, about: About, expect: &ReplyExpect, reply: &str) -> Result<(), Fault> {
        let tree = TagTree::parse(reply)?;
        for tags in &expect.select {
            let select = &tags.select;
            let found = tree.select(select)?.iter().map(|tag| (about.1.unwrap_or_default(), tag.text())).collect();
            let names = [
                msg!("回复中 {select} 的个数", "Matches of {select} in the reply"),
                msg!("{select} 的文本", "The text of {select}"),
            ];
            let before = self.misses.len();
            self.named("reply.select", |checker| checker.several("reply", names, (tags.number, &tags.text), found));
            self.misses[before..].iter_mut().for_each(|miss| miss.event = about.1.or(miss.event));
        }
        let declared = &self.stage.workspace().settings().checks;
        for (name, checks) in expect.checks.0.iter().filter_map(|name| declared.get_key_value(name)) {
            let results = checks.run(&tree, &self.run.evidence().0)?;
            // One that was skipped for want of data has not passed: a broken query must not turn it off.
            for result in results.iter().filter(|result| result.status != CheckStatus::Passed) {
                let heading = msg!("检查 {name}", "The check {name}").because(&result.title);
                let mark = result.marks.iter().find(|mark| mark.status == result.status);
                let miss = self.miss(about, mark.map_or(heading.clone(), |mark| heading.because(&mark.message)));
                (miss.check, miss.acceptable) = (format!("reply.checks.{name}"), true);
            }
        }
        Ok(())
    }
}

/// The first part of `wanted` that `found` lacks. A list is to have the same items, in the same order.
fn lacking(wanted: &Value, found: Option<&Value>, path: &str, secrets: &Secrets) -> Option<Msg> {
    let Some(found) = found else { return Some(msg!("没有 {path}", "{path} is missing")) };
    match (wanted, found) {
        (Value::Object(members), Value::Object(_)) => {
            members.iter().find_map(|(key, member)| lacking(member, found.get(key), &format!("{path}.{key}"), secrets))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| lacking(item, others.get(at), &format!("{path}[{at}]"), secrets)),
        (Value::Number(a), Value::Number(b)) if a == b || (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64() => {
            None
        }
        // A date, as TOML hands it over.
        (Value::Object(_), Value::String(text)) if text_of(wanted) == *text => None,
        (Value::String(mask), _) if has_mask(mask) && Tested::of(&text_of(found), secrets).equals(mask) => None,
        _ if wanted == found => None,
        _ => {
            let (wanted, found) = (secrets.masked(wanted), secrets.masked(found));
            let found = crate::outcome::excerpt(&found.to_string(), 160);
            Some(msg!("{path} 应为 {wanted}，实为 {found}", "{path} was to be {wanted}, but is {found}"))
        }
    }
}
