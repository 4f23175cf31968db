//! Brings expectations into line with what a turn did. Only what a saved chat would have written is changed: a
//! pattern, a phrase that a reply must contain, a budget or a judge's mark is somebody's own claim.

use super::Checker;
use crate::format::{Count, Expect, PromptExpect, ReplyExpect, RequestExpect, Scalar, TextExpect, Texts, ToolExpect};
use crate::observed;
use mode_engine::TurnRecord;
use mode_extract::TagTree;
use mode_syntax::same_name;
use std::path::Path;

impl Checker<'_> {
    /// To be called with `Snapshots::Update`, which has then rewritten the snapshots themselves.
    pub fn revised(&self, old: &Expect) -> Expect {
        let mut new = old.clone();
        self.revise_flow(&mut new);
        self.revise_findings(&mut new);
        // Other steps or tools make other requests, which are held like the rest.
        let took_another_way = new.steps != old.steps || new.tools != old.tools;
        self.revise_prompts(&mut new.prompts, took_another_way);
        self.revise_requests(&mut new.requests, took_another_way);
        if let Some(reply) = &mut new.reply {
            self.revise_reply(reply);
        }
        for written in &mut new.written {
            if let Ok(found) = self.stage.database().and_then(|database| database.written(&written.table)) {
                recount(&mut written.number, found.rows.len());
            }
        }
        new
    }

    /// What is written into a file is taken from this.
    fn masked_turn(&self) -> &TurnRecord {
        &self.masked.turns[self.run.turns.len() - 1]
    }

    fn holds(&self, expect: Expect) -> bool {
        let mut misses = Vec::new();
        Checker { misses: &mut misses, ..*self }.expectations(&expect);
        misses.is_empty()
    }

    fn revise_flow(&self, expect: &mut Expect) {
        let outcome = &self.masked_turn().outcome;
        if !self.holds(Expect { route: expect.route.clone(), ..Expect::default() }) {
            expect.route = outcome.mode.clone();
        }
        if !self.holds(Expect { steps: expect.steps.clone(), ..Expect::default() }) {
            expect.steps = Some(observed::steps(self.masked_turn()));
        }
        let allowed_repeats = expect.allowed_repeats.clone();
        if !self.holds(Expect { tools: expect.tools.clone(), allowed_repeats, ..Expect::default() }) {
            add_new(&mut expect.allowed_repeats, observed::repeated_tools(self.masked_turn()));
            let mut called = observed::tools(self.masked_turn(), &expect.allowed_repeats);
            called.iter_mut().for_each(|call| keep_as_loose(call, expect.tools.as_deref().unwrap_or_default()));
            expect.tools = Some(called);
        }
        expect.params.retain(|name, value| {
            let Some(saved) = self.masked.chat.params.iter().find(|saved| same_name(&saved.name, name)) else {
                return false;
            };
            if !self.is_value(value, &self.masked.secrets.restore(&saved.value)) {
                value.clone_from(&saved.value);
            }
            true
        });
        expect.asks = expect.asks.map(|_| outcome.is_question);
        expect.complete = expect.complete.map(|_| outcome.complete_html.is_some());
        if outcome.error.is_none() {
            expect.error = None;
        }
    }

    /// A new finding is allowed rather than expected, so that mending it does not fail the case again.
    fn revise_findings(&self, expect: &mut Expect) {
        let Some(expected) = &mut expect.findings else { return };
        let found = observed::finding_codes(self.masked_turn());
        expected.retain(|code| found.contains(code));
        add_new(&mut expect.allowed_findings, found.into_iter().filter(|code| !expected.contains(code)));
    }

    fn revise_prompts(&self, prompts: &mut Vec<PromptExpect>, adds_new: bool) {
        let Some(beside) = prompts.iter().find_map(|prompt| prompt.text.snapshot.clone()) else { return };
        let is_snapshot_alone =
            |text: &TextExpect| *text == TextExpect { snapshot: text.snapshot.clone(), ..TextExpect::default() };
        let count = prompts.len();
        prompts.retain(|prompt| {
            !is_snapshot_alone(&prompt.text)
                || self.holds(Expect { prompts: vec![prompt.clone()], ..Expect::default() })
        });
        if !adds_new && prompts.len() == count {
            return;
        }
        for observed::Prompt { expect: mut made, .. } in observed::prompts(self.masked_turn()) {
            if prompts.iter().any(|held| picks(held, &made)) {
                continue;
            }
            made.text.snapshot = Some(self.free_snapshot(&beside));
            // Holding a turn to a missing snapshot writes it.
            if self.holds(Expect { prompts: vec![made.clone()], ..Expect::default() }) {
                prompts.push(made);
            }
        }
    }

    fn free_snapshot(&self, beside: &str) -> String {
        let folder = Path::new(beside).parent().unwrap_or(Path::new("")).display();
        let turn = self.run.turns.len();
        let mut names = (1..).map(|index| format!("{folder}/{turn}-{index}.txt"));
        names.find(|name| !self.stage.workspace().root().join(name).exists()).unwrap_or_default()
    }

    fn revise_requests(&self, requests: &mut Vec<RequestExpect>, adds_new: bool) {
        let made = observed::requests(self.masked_turn());
        let adds_new = adds_new && !requests.is_empty();
        requests.retain_mut(|request| {
            let contains = TextExpect { contains: request.text.contains.clone(), ..TextExpect::default() };
            let as_saved = RequestExpect { number: Count::default(), text: contains, ..request.clone() };
            if *request != as_saved || self.holds(Expect { requests: vec![as_saved], ..Expect::default() }) {
                return true;
            }
            match made.iter().find(|now| same_name(&now.name, &request.name)) {
                Some(now) => {
                    request.text.contains = now.text.contains.clone();
                    request.declaration = request.declaration.as_ref().and(now.declaration.clone());
                }
                // A query, command or action that is still there keeps what was written about it.
                None => return self.masked_turn().events.iter().any(|event| same_name(&event.name, &request.name)),
            }
            true
        });
        for now in made.into_iter().filter(|_| adds_new) {
            if !requests.iter().any(|held| same_name(&held.name, &now.name)) {
                requests.push(now);
            }
        }
    }

    fn revise_reply(&self, expect: &mut ReplyExpect) {
        let Some(reply) = &self.masked_turn().outcome.reply else { return };
        let holds = |reply: ReplyExpect| self.holds(Expect { reply: Some(reply), ..Expect::default() });
        let equals = TextExpect { equals: expect.text.equals.clone(), ..TextExpect::default() };
        if !holds(ReplyExpect { text: equals, ..ReplyExpect::default() }) {
            expect.text.equals = Some(Scalar(reply.trim().into()));
        }
        expect
            .checks
            .0
            .retain(|name| holds(ReplyExpect { checks: Texts(vec![name.clone()]), ..ReplyExpect::default() }));
        let Ok(tree) = TagTree::parse(reply) else { return };
        for tags in &mut expect.select {
            if let Ok(found) = tree.select(&tags.select) {
                recount(&mut tags.number, found.len());
            }
        }
    }
}

/// A `min` or `max` stays.
fn recount(number: &mut Count, found: usize) {
    if number.count.is_some() || (*number == Count::default() && found == 0) {
        number.count = Some(found);
    }
}

fn add_new(list: &mut Vec<String>, names: impl IntoIterator<Item = String>) {
    for name in names {
        if !list.contains(&name) {
            list.push(name);
        }
    }
}

/// Where only some of a tool's arguments were expected, and the call still has them, no more are.
fn keep_as_loose(call: &mut ToolExpect, before: &[ToolExpect]) {
    let Some(held) = before.iter().find(|held| same_name(&held.name, &call.name)) else { return };
    if held.args.keys().all(|name| call.args.contains_key(name)) {
        call.args.retain(|name, _| held.args.contains_key(name));
    }
}

/// Whether an expectation is about this request.
fn picks(held: &PromptExpect, made: &PromptExpect) -> bool {
    let fits = |held: &Option<String>, made: &Option<String>| match (held, made) {
        (Some(held), Some(made)) => same_name(held, made),
        _ => true,
    };
    held.kind.unwrap_or_default() == made.kind.unwrap_or_default()
        && fits(&held.step, &made.step)
        && fits(&held.name, &made.name)
}
