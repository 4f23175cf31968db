//! For generated workspaces and chats: a fresh scenario passes, notices a change of wording, and accepts it.

use crate::support::{Lab, problems};
use mode_syntax::ProfileId;
use mode_workspace::StageOptions;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PROMPTS: &[&str] = &[
    r#"<prompt name="plain" role="system">Today is @sys_date, in chat @request_id (@sys_unid).</prompt>"#,
    r#"<prompt name="model" role="system">You are @ai_model of @ai_provider, at @EWA.HOST_BASE.</prompt>"#,
    r#"<prompt name="camp" prefix="Camp: ">@camp_id &amp; @nobody</prompt>"#,
    r#"<prompt name="rows" sqlRef="rows"/>"#,
    r#"<prompt name="news" api="news"/>"#,
    r#"<prompt name="pick" apisCheck="true">Pick a tool for @nobody.</prompt>"#,
];
const TEXTS: &[&str] = &[
    "Hi",
    "杭州 3 日游",
    "two\r\nlines ",
    "''' \"\"\" \\ [[turns]]",
    "@camp_id ⟧",
    "<day><rq>1</rq></day><day>2",
    "<think>hm</think> 007",
];
const CALLS: &[&str] = &[
    r#"{"tool": "look", "args": {"city": "北京"}}"#,
    r#"{"tool": "look", "args": {"city": "a&b c", "n": 1.50}}"#,
    r#"{"tool": "none", "args": {}}"#,
];

#[derive(Debug)]
struct Generated {
    prompts: Vec<&'static str>,
    /// Where the wording that is changed stands among them.
    wording_at: usize,
    has_hidden_step: bool,
    calls: Vec<&'static str>,
    status: u16,
    /// Each message, with its reply and how often that is repeated.
    turns: Vec<(&'static str, &'static str, usize)>,
    profile: ProfileId,
    has_environment: bool,
}

fn generated() -> impl Strategy<Value = Generated> {
    let modes = (proptest::sample::subsequence(PROMPTS, 0..=PROMPTS.len()).prop_shuffle(), 0..7usize, any::<bool>());
    let answers = (vec(select(CALLS), 1..4), select(&[200u16, 503][..]));
    let turns = vec((select(TEXTS), select(TEXTS), select(&[1usize, 40][..])), 1..4);
    let options = (select(ProfileId::ALL.to_vec()), any::<bool>());
    (modes, answers, turns, options).prop_map(|(modes, (calls, status), turns, (profile, has_environment))| {
        let (prompts, wording_at, has_hidden_step) = modes;
        Generated { prompts, wording_at, has_hidden_step, calls, status, turns, profile, has_environment }
    })
}

impl Generated {
    fn modes(&self) -> String {
        let mut prompts = self.prompts.clone();
        let wording = r#"<prompt name="rules" role="system">Answer @nobody briefly.</prompt>"#;
        prompts.insert(self.wording_at.min(prompts.len()), wording);
        let hidden =
            r#"<step name="first" innerCall="true"><prompts><prompt name="p">Think.</prompt></prompts></step>"#;
        format!(
            r#"<modes><mode name="m">{}<step name="answer"><prompts>{}</prompts></step>
            <sqls><sql name="rows">SELECT @ai_model AS model, @camp_id AS camp, name FROM camps</sql></sqls>
            <apis><api name="news" url="@EWA.HOST_BASE/news?m=@ai_model&amp;c=@camp_id&amp;u=@sys_unid"/></apis>
            <tools><tool name="look" url="@EWA.HOST_BASE/look?city=@city">look(city)</tool></tools></mode></modes>"#,
            if self.has_hidden_step { hidden } else { "" },
            prompts.concat(),
        )
    }

    fn stand_ins(&self) -> String {
        let mut replies = vec![
            serde_json::json!({"kind": "tools", "text": format!("[{}]", self.calls.join(","))}),
            serde_json::json!({"step": "first", "text": "{\"RST\": true}"}),
        ];
        for (turn, (_, reply, times)) in (1..).zip(&self.turns) {
            replies.push(serde_json::json!({"step": "answer", "turn": turn, "text": reply.repeat(*times)}));
        }
        let apis = ["news", "look"].map(|name| serde_json::json!({"name": name, "status": self.status, "body": "{}"}));
        toml::to_string(&serde_json::json!({"replies": replies, "apis": apis})).unwrap()
    }

    fn options(&self) -> StageOptions {
        let options = StageOptions { profile: Some(self.profile), ..StageOptions::default() };
        if !self.has_environment {
            return options;
        }
        StageOptions {
            host_base: Some("https://test.invalid/app".into()),
            params: [("camp_id".into(), "7".into())].into(),
            recorded_model: Some(("qwen".into(), "qwen-plus".into())),
            ..options
        }
    }

    async fn check(&self) {
        let lab = Lab::with_files(&[
            ("modes.xml", &self.modes()),
            ("studio.toml", "data = ['camps.csv']"),
            ("camps.csv", "name\nLake\n"),
            ("stand-ins/all.toml", &self.stand_ins()),
        ]);
        let messages: Vec<_> = self.turns.iter().map(|(message, ..)| *message).collect();
        let run = lab.chat(self.options(), &messages).await;
        let file = lab.save(&run);
        assert_eq!(lab.read(&file).lines().filter(|line| line.starts_with("uuid = ")).count(), messages.len());
        std::fs::remove_file(lab.path("stand-ins/all.toml")).unwrap();
        let fresh = lab.test().await;
        assert_eq!((problems(&fresh), fresh.tally().passed), (vec![], 1));

        lab.replace("modes.xml", "briefly", "at length");
        let changed = lab.test().await;
        assert!(problems(&changed).iter().any(|problem| problem.starts_with("The prompt of answer differs")));
        lab.plan(StageOptions::default()).unwrap().accept(Some(&changed)).await.unwrap();
        assert_eq!(problems(&lab.test().await), [""; 0]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_fresh_scenario_passes_and_fails_once_the_wording_changes(generated in generated()) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(generated.check());
    }
}
