use crate::loopback::Server;
use crate::support::{Lab, PLAIN, live, problems, says};
use mode_suites::{Handling, Handlings, save_scenario};
use mode_syntax::ProfileId;
use mode_workspace::StageOptions;

#[tokio::test]
async fn any_chat_of_the_examples_passes_as_saved_under_either_profile() {
    let chats: [(&str, &[&str]); 5] = [
        ("travel", &["成都2日团建，12人", "2027年6月12日"]),
        ("travel", &["北京2日亲子游，一家三口，2027年5月1日出发"]),
        ("travel-desk", &["写一首诗", "明天杭州飞成都有哪些航班？", "天府机场怎么进城？「中转联程」是什么意思？"]),
        ("crm-lead", &["A call from Example Freight"]),
        ("knowledge-qa", &["出发前5天取消跟团游，要扣多少钱？"]),
    ];
    for (example, messages) in chats {
        let lab = Lab::with_example(example);
        for profile in ProfileId::ALL {
            let run = lab.chat(StageOptions { profile: Some(profile), ..StageOptions::default() }, messages).await;
            // Some of them fail as the library runs them.
            let failures = (1..=messages.len()).map(|turn| (format!("turn:{turn}"), Handling::Expect));
            save_scenario(&lab.workspace(), &run, &Handlings(failures.collect())).unwrap();
        }
        // It brings its own stand-ins.
        drop(std::fs::remove_file(lab.path("stand-ins/replies.toml")));
        let batch = lab.test().await;
        assert_eq!((problems(&batch), batch.tally().passed), (vec![], 2), "{example}");
    }
}

#[tokio::test]
async fn a_saved_chat_notices_a_broken_prompt_argument_query_or_rule() {
    let lab = Lab::with_example("travel");
    let run = lab.chat(StageOptions::default(), &["杭州3日研学，20人，2027年4月10日出发"]).await;
    let file = lab.save(&run);
    assert_eq!(file, "scenarios/杭州3日研学-20人-2027年4月10日出发.toml");
    let text = lab.read(&file);
    let lines = [r#"tools = [{ name = "weather", args = { city = "杭州" } }]"#, "[turns.expect]", "complete = true"];
    assert!(lines.iter().all(|line| text.lines().any(|found| found == *line)), "{text}");
    for (file, old, new, message) in [
        ("modes.xml", "不得编造编号或价格", "随意发挥", "The prompt of plan differs"),
        ("modes.xml", "\"city=@city", "\"town=@city", "The request to weather"),
        ("modes.xml", "IS_OPEN = 1", "IS_OPEN = 0", "The prompt of plan differs"),
        ("studio.toml", "record = \"day\"", "record = \"days\"", "Rows written to days"),
    ] {
        lab.replace(file, old, new);
        let batch = lab.test().await;
        assert!(problems(&batch).iter().any(|problem| problem.contains(message)), "{new}: {:?}", problems(&batch));
        lab.replace(file, new, old);
    }
}

#[tokio::test]
async fn a_live_chat_replays_offline_and_its_secrets_stay_out() {
    let reply = "Quotes ''' and \"\"\" and \\ stay text.\n[[turns]]";
    let (lab, server) = (Lab::with_files(&[("modes.xml", PLAIN)]), Server::playing([says(reply)]).await);
    let params = [("access_token", "sk-not-to-be-kept"), ("city", "Oslo")].map(|(k, v)| (k.into(), v.into())).into();
    let run = lab.chat(StageOptions { params, ..live(&server) }, &["../con"]).await;
    let file = lab.save(&run);
    let text = lab.read(&file);
    assert_eq!(file, "scenarios/scenariocon.toml");
    assert!(text.contains("Oslo") && !text.contains("sk-not"), "{text}");
    assert!(text.contains(r#"access_token = "[secret:access_token]""#), "{text}");
    let batch = lab.test().await;
    assert_eq!((problems(&batch), &*batch.attempts[0].reply), (vec![], reply));
}

#[tokio::test]
async fn a_turn_that_the_provider_broke_is_not_made_an_expectation() {
    let (lab, server) = (Lab::with_files(&[("modes.xml", PLAIN)]), Server::playing([]).await);
    let run = lab.chat(live(&server), &["Hi"]).await;
    assert_eq!(save_scenario(&lab.workspace(), &run, &Handlings::default()).unwrap_err().code, "nothing-to-save");
}
