//! What the rules and the Complete tab predict is what a run does.

use crate::deploy::{Preference, list, report, take_every_remedy};
use crate::support::Bench;
use mode_engine::{Detail, TurnRecord};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const FILE: &str = "modes.xml";

#[derive(Clone, Debug)]
struct StepDraft {
    is_inner: bool,
    streams: bool,
    has_prompts: bool,
    has_action: bool,
    has_query: bool,
}

#[derive(Clone, Debug)]
struct Draft {
    steps: Vec<StepDraft>,
    /// The attributes of `<complete>`.
    test: &'static str,
    /// A model that is prompted in Chinese answers with its punctuation.
    is_chinese: bool,
    later_step: Option<usize>,
    requested_step: Option<usize>,
    ai_stream: Option<bool>,
}

const TESTS: [&str; 4] =
    ["", r#"test="@fullText like '%say%'""#, r#"test="LENGTH(@fullText) > 1""#, r#"test="@request_id is not null""#];

fn drafts() -> impl Strategy<Value = Draft> {
    let odds = prop::bool::weighted;
    let step = (odds(0.3), odds(0.7), odds(0.75), odds(0.15), odds(0.7)).prop_map(
        |(is_inner, streams, has_prompts, has_action, has_query)| StepDraft {
            is_inner: is_inner && has_prompts,
            streams,
            has_prompts,
            has_action: has_action || !has_prompts,
            has_query: has_query && !has_prompts,
        },
    );
    let index = || prop::option::weighted(0.3, 0..3usize);
    let ai_stream = prop::option::weighted(0.15, any::<bool>());
    (prop::collection::vec(step, 1..=3), prop::sample::select(&TESTS[..]), odds(0.3), index(), index(), ai_stream)
        .prop_map(|(steps, test, is_chinese, later, requested, ai_stream)| {
            let [later_step, requested_step] = [later, requested].map(|index| index.map(|index| index % steps.len()));
            Draft { steps, test, is_chinese, later_step, requested_step, ai_stream }
        })
}

impl Draft {
    fn xml(&self) -> String {
        let stop = if self.is_chinese { "。" } else { "." };
        let mut xml = String::from("<modes>\n<mode name=\"m\" description=\"d\">\n");
        for (index, step) in self.steps.iter().enumerate() {
            xml += &format!(r#"<step name="s{index}" innerCall="{}" stream="{}""#, step.is_inner, step.streams);
            xml += if step.has_action { r#" action="save""# } else { "" };
            xml += if step.has_query { r#" actionSqlRef="text""# } else { "" };
            xml += &match step.has_prompts {
                true => format!("><prompts><prompt name=\"p\" role=\"system\">say{stop}</prompt></prompts></step>\n"),
                false => "/>\n".to_owned(),
            };
        }
        let test = self.test;
        xml + &format!(
            r#"<actions><action name="save" class="Save"/></actions>
<sqls><sql name="text">select 'x' as full_text</sql></sqls>
<ui><complete {test}>done</complete></ui>
</mode>
</modes>"#
        )
    }

    fn reply_of(&self, index: usize) -> String {
        let stop = if self.is_chinese { "。" } else { "." };
        match self.steps[index].is_inner {
            true => format!(r#"{{"RST": true, "say": "{stop}"}}"#),
            false => format!("say{stop}"),
        }
    }

    /// The turn ended on a step with prompts, and the user did not get what the model said.
    fn lacks_reply(&self, turn: &TurnRecord) -> bool {
        let last = turn.events.iter().rfind(|event| matches!(event.detail, Detail::Step { .. })).unwrap();
        let index = index_of(&last.name);
        self.steps[index].has_prompts && turn.outcome.reply != Some(self.reply_of(index))
    }

    fn settings(&self, profile: &str) -> String {
        let mut toml = format!("profile = \"{profile}\"\n");
        for index in 0..self.steps.len() {
            toml += &format!("[[replies]]\nstep = \"s{index}\"\ntext = '{}'\n", self.reply_of(index));
        }
        toml.extend(self.ai_stream.map(|streams| format!("[params]\nai_stream = {streams}\n")));
        toml += "[page.m]\n";
        toml.extend(self.later_step.map(|index| format!("later_step = \"s{index}\"\n")));
        toml.extend(self.requested_step.map(|index| format!("requested_steps = [\"s{index}\"]\n")));
        toml
    }

    fn open(&self, bench: &Bench, profile: &str) {
        bench.write(FILE, self.xml());
        bench.write("studio.toml", self.settings(profile));
        bench.studio.refresh();
    }
}

fn index_of(step: &str) -> usize {
    step[1..].parse().unwrap()
}

fn for_each_draft(cases: u32, check: impl Fn(&Bench, &Draft)) {
    let bench = Bench::with_files(&[(FILE, "<modes/>")]);
    let config = Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&drafts(), |draft| {
        check(&bench, &draft);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn run_id(bench: &Bench) -> String {
    bench.call("chat.chat_update", json!([null])).unwrap()["run"]["id"].as_str().unwrap().to_owned()
}

fn send(bench: &Bench, step: Option<&str>) -> TurnRecord {
    bench.call("chat.send_message", json!([{"message": "hi", "step": step}, "offline"])).unwrap();
    bench.studio.store().run(&run_id(bench)).unwrap().turns.pop().unwrap()
}

/// Two messages, and then each request that the workspace declares for the page.
fn play_as_the_page(bench: &Bench) -> Vec<TurnRecord> {
    bench.call("chat.new_chat", json!([])).unwrap();
    let mut turns = vec![send(bench, None), send(bench, None)];
    for step in bench.studio.workspace().unwrap().page_steps("m").requested_steps {
        turns.push(send(bench, Some(&step)));
    }
    turns
}

/// The problems of one rule that break the chat.
fn breaks<'r>(report: &'r Value, rule: &str) -> &'r [Value] {
    let group = list(&report["groups"]).iter().filter(|group| group["consequence"] == "breaks-chat");
    let kind = group.flat_map(|group| list(&group["kinds"])).find(|kind| kind["rule"] == rule);
    kind.map_or(&[], |kind| list(&kind["shown"]))
}

fn steps_run(turns: &[TurnRecord]) -> BTreeSet<String> {
    let events = turns.iter().flat_map(|turn| &turn.events);
    events.filter(|event| matches!(event.detail, Detail::Step { .. })).map(|event| event.name.clone()).collect()
}

/// Both messages get the main reply and the banner, no request fails, and every action runs.
#[track_caller]
fn assert_sound(bench: &Bench, turns: &[TurnRecord]) {
    let xml = String::from_utf8(bench.read(FILE)).unwrap();
    for turn in &turns[..2] {
        let outcome = &turn.outcome;
        assert!(outcome.reply.as_ref().is_some_and(|reply| reply.starts_with("say")), "{outcome:?}\n{xml}");
        assert!(outcome.complete_html.is_some(), "{outcome:?}\n{xml}");
    }
    assert!(turns.iter().all(|turn| turn.outcome.error.is_none()), "{turns:?}\n{xml}");
    let workspace = bench.studio.workspace().unwrap();
    let steps = workspace.project().mode("m").unwrap().steps();
    for step in steps.filter(|step| step.given(mode_syntax::Attr::Action).is_some()) {
        assert!(steps_run(turns).contains(&*step.name()), "{xml}");
    }
}

#[test]
fn the_rules_predict_what_the_library_does() {
    for_each_draft(200, |bench, draft| {
        draft.open(bench, "emp-script-ai");
        let (report, turns) = (report(bench), play_as_the_page(bench));
        if report["verdict"]["isSafe"] == true {
            assert_sound(bench, &turns);
        }

        // A step with an action keeps its reply from the user in other ways.
        if ["promptless-step", "action-input"].iter().all(|rule| breaks(&report, rule).is_empty()) {
            let is_lost = turns.iter().any(|turn| draft.lacks_reply(turn));
            assert_eq!(!breaks(&report, "stream-mismatch").is_empty(), is_lost);
        }

        let is_inner = |name: &String| draft.steps[index_of(name)].is_inner;
        let shows_inner = steps_run(&turns[1..2]).iter().any(is_inner);
        assert_eq!(!breaks(&report, "inner-call-reply").is_empty(), shows_inner);

        let never_run = (0..draft.steps.len()).filter(|index| !steps_run(&turns).contains(&format!("s{index}")));
        let missed = never_run.filter(|&index| !draft.steps[index].is_inner || draft.steps[index].has_action);
        // The first step is on line 3.
        let lines =
            breaks(&report, "step-not-reached").iter().map(|problem| problem["line"].as_u64().unwrap() as usize);
        assert_eq!(lines.collect::<Vec<_>>(), missed.map(|index| index + 3).collect::<Vec<_>>());

        if ["complete-may-not-fire", "complete-dialect"].iter().any(|rule| !breaks(&report, rule).is_empty()) {
            assert!(turns[..2].iter().any(|turn| turn.outcome.complete_html.is_none()));
        }
    });
}

#[test]
fn a_file_that_the_remedies_made_safe_runs_soundly() {
    let made_safe = std::cell::Cell::new(0);
    for_each_draft(60, |bench, draft| {
        for preference in [Preference::Rewrite, Preference::Request] {
            draft.open(bench, "emp-script-ai");
            take_every_remedy(bench, FILE, preference);
            if report(bench)["verdict"]["isSafe"] == true {
                made_safe.set(made_safe.get() + 1);
                assert_sound(bench, &play_as_the_page(bench));
            }
        }
    });
    assert!(made_safe.get() >= 60, "only {} of 120", made_safe.get());
}

#[test]
fn the_complete_tab_says_what_each_turn_did() {
    for_each_draft(80, |bench, draft| {
        for (index, profile) in ["reference", "emp-script-ai"].into_iter().enumerate() {
            draft.open(bench, profile);
            bench.call("chat.new_chat", json!([])).unwrap();
            for _ in 0..2 {
                let outcome = send(bench, None).outcome;
                let reply = outcome.reply.clone().unwrap_or_default();
                let tab = bench.call("preview.explain_complete", json!(["m", run_id(bench), reply, null])).unwrap();
                let reason = &tab["profiles"][index]["reason"];
                assert_eq!(reason.is_null(), outcome.complete_html.is_some(), "{profile}: {reason} {outcome:?}");
            }
        }
    });
}
