use crate::loopback::{Play, Server};
use crate::support::{Lab, PLAIN, connection, live, says};
use mode_suites::grid::{GridReport, Metric, Verdict};
use mode_suites::report::html;
use mode_suites::{Batch, Comparison, Plan, Status, history};
use mode_syntax::{Fault, Lang};
use mode_workspace::trust::Trust;
use mode_workspace::{StageOptions, Workspace};
use mode_world::provider::Provider;

fn plan(lab: &Lab, workspace: &Workspace, spec: &str, options: StageOptions) -> Result<Plan, Fault> {
    let comparison: Comparison = toml::from_str(&format!("cases = 'scenarios/set.toml'\n{spec}")).unwrap();
    Ok(Plan { concurrency: 1, ..comparison.plan(workspace, options, &lab.store, false)? })
}

fn metric<'r>(report: &'r GridReport, id: &str) -> &'r Metric {
    report.metrics.iter().find(|metric| metric.id == id).unwrap()
}

/// What a request of each side held, for the first case.
fn sent(lab: &Lab, batch: &Batch, pick: fn(&mode_engine::ModelRequest) -> String) -> Vec<String> {
    let runs = batch.attempts.iter().map(|attempt| lab.store.run(attempt.run.as_ref().unwrap()).unwrap());
    runs.map(|run| pick(run.events().filter_map(|event| event.model_request()).next_back().unwrap())).collect()
}

fn first_message(request: &mode_engine::ModelRequest) -> String {
    request.messages[0].text.to_string()
}

/// Two modes, and a scripted judge that gives each case these verdicts.
async fn scored(verdicts: &[(&str, &str)]) -> Batch {
    let second = PLAIN.replace("name=\"m\"", "name=\"n\"");
    let verdict = |mode, score| format!("{{ kind = 'judge', mode = '{mode}', text = '{{\"score\": {score}}}' }}");
    let cases =
        verdicts.iter().map(|(a, b)| format!("[[cases]]\nreplies = [{}, {}]\n", verdict("m", a), verdict("n", b)));
    let set = format!("message = '<script>Hi'\nreplies = [{{ text = '<img src=x>' }}]\n{}", cases.collect::<String>());
    let lab = Lab::with_files(&[("m.xml", PLAIN), ("n.xml", &second), ("scenarios/set.toml", &set)]);
    let spec = "judge = [{ metric = 'relevance' }]\na.mode = 'm'\nb.mode = 'n'";
    lab.run(&plan(&lab, &lab.workspace(), spec, StageOptions::default()).unwrap()).await
}

#[tokio::test]
async fn a_clear_gain_is_called_one_and_an_unreadable_verdict_is_left_out() {
    let verdicts = [("2", "4"), ("3", "4"), ("2", "5"), ("3", "5"), ("3", "4"), ("4", "3"), ("2", "4"), ("5", "null")];
    let batch = scored(&verdicts).await;
    let report = GridReport::of(&batch);
    let relevance = metric(&report, "relevance");
    assert_eq!((relevance.verdict, relevance.missing, relevance.scripted), (Verdict::Better, 1, true));
    assert_eq!(relevance.figures, ["2.71 ± 0.76", "4.14 ± 0.69", "+1.43", "[+0.25, +2.61]"]);
    let ends =
        [relevance.changes.first(), relevance.changes.last()].map(|case| (&*case.unwrap().case, case.unwrap().gained));
    assert_eq!(ends, [("set.toml#3", true), ("set.toml#6", false)]);
    assert_eq!(relevance.plot.as_ref().unwrap().bars.iter().map(|bar| bar.2).collect::<Vec<_>>(), [1, 2, 3, 1]);
    assert!(report.conclusion.en.ends_with("incomplete. On the rest alone: B is better in: Relevance (1–5)."));
    assert!(report.cautions[1].en.contains("scripted judge") && report.gaps[0].en.contains("not counted as zero"));
    let page = html(std::slice::from_ref(&batch), Lang::En);
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<script") && page.contains("(scripted judge)"));
}

#[tokio::test]
async fn noise_is_called_noise_even_where_a_few_cases_agree() {
    let mixed = [("2", "4"), ("4", "2"), ("3", "4"), ("5", "4"), ("3", "5"), ("4", "3"), ("2", "3")];
    for verdicts in [&mixed[..], &[("3", "4"); 5], &[("1", "5")]] {
        let report = GridReport::of(&scored(verdicts).await);
        assert_eq!(metric(&report, "relevance").verdict, Verdict::WithinNoise);
        assert!(report.conclusion.en.contains("within noise"));
    }
    assert_eq!(metric(&GridReport::of(&scored(&[("4", "3"); 6]).await), "relevance").verdict, Verdict::Worse);
}

#[tokio::test]
async fn the_judge_cannot_tell_the_sides_apart() {
    let other = PLAIN.replace("Be brief.", "Be chatty.");
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("other.txt", &other), ("scenarios/set.toml", "message = 'Hi'")]);
    let (model, judge) =
        (Server::playing(vec![says("Hello"); 2]).await, Server::playing(vec![says("{\"score\": 5}"); 4]).await);
    let spec =
        "a.label = 'champion'\nb = { label = 'challenger', model = 'newer', files = { 'modes.xml' = 'other.txt' } }";
    let plan = plan(&lab, &lab.workspace(), spec, live(&model)).unwrap();
    let report = GridReport::of(&lab.run(&Plan { judge: Provider::new(connection(&judge), None).ok(), ..plan }).await);
    let asked: Vec<_> = model
        .seen()
        .iter()
        .map(|seen| format!("{} {}", seen.json()["model"], seen.json()["messages"][0]["content"]))
        .collect();
    assert_eq!(asked, [r#""loop" "Be brief.""#, r#""newer" "Be chatty.""#]);
    let judged: Vec<_> = judge.seen().into_iter().map(|seen| seen.body).collect();
    // Faithfulness is to what each side's model was given, and that is all that differs.
    // So the two questions about relevance are one, and are asked once.
    assert_eq!([judged[0].replace("brief", "chatty")], judged[2..]);
    assert!(judged[0].contains("Hello") && !metric(&report, "faithfulness").scripted);
}

#[tokio::test]
async fn both_sides_and_all_repeats_get_the_same_data_but_see_their_own_chat() {
    let mode = r#"<modes><mode name="m"><step name="first"><prompts><prompt name="p">Go.</prompt></prompts></step>
        <step name="second"><prompts><prompt name="a" api="stock"/><prompt name="q" sqlRef="dice"/><prompt name="h" sqlRef="said"/></prompts></step>
        <apis><api name="stock" url="@EWA.HOST_BASE/stock"/></apis><sqls><sql name="dice">SELECT NEWID() AS ID</sql>
        <sql name="said">SELECT AIM_MSG FROM ai_chat_msg WHERE AIM_ROLE = 'assistant'</sql></sqls></mode></modes>"#;
    let lab = Lab::with_files(&[("modes.xml", mode), ("scenarios/set.toml", "message = 'Hi'")]);
    let server = Server::playing((1..9).map(|left| Play::ok(format!("{left} left")))).await;
    let options = StageOptions { trust: Trust::All, host_base: Some(server.url.clone()), ..StageOptions::default() };
    let spec = "repeat = 2\njudge = []\na.replies = [{ text = 'alpha' }]\nb.replies = [{ text = 'beta' }]";
    let plan = Plan { concurrency: 2, ..plan(&lab, &lab.workspace(), spec, options).unwrap() };
    assert_eq!(plan.estimate(&lab.store, None).await.unwrap().endpoint_calls, 1);
    let batch = lab.run(&plan).await;
    let prompts =
        sent(&lab, &batch, |request| request.messages.iter().map(|message| message.text.to_string()).collect());
    assert!(prompts[0].contains("1 left") && prompts[0].contains("AIM_MSG\r\nalpha"), "{prompts:?}");
    let for_b = prompts[0].replace("alpha", "beta");
    assert_eq!((&prompts[1..], server.seen().len()), (&[for_b.clone(), prompts[0].clone(), for_b][..], 1));
}

#[tokio::test]
async fn the_buffer_the_saved_file_and_a_git_revision() {
    let set = "message = 'Hi'\nreplies = [{ text = 'ok' }]\nexpect.prompts = [{ snapshot = 'scenarios/absent.txt' }]";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/set.toml", set)]);
    for command in [
        "init -q",
        "add workspace",
        "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first",
    ] {
        let mut git = std::process::Command::new("git");
        assert!(git.args(command.split(' ')).current_dir(lab.path("..")).status().unwrap().success());
    }
    lab.replace("modes.xml", "brief", "saved");
    let edited = lab.workspace().with_text("modes.xml", PLAIN.replace("brief", "typed").into());
    for (spec, expected) in [("a.saved = true", "Be saved."), ("a.revision = 'HEAD'", "Be brief.")] {
        let batch = lab.run(&plan(&lab, &edited, spec, StageOptions::default()).unwrap()).await;
        assert_eq!(sent(&lab, &batch, first_message), [expected, "Be typed."]);
        assert!(batch.tally().all_passed(), "a snapshot is no test of a variant");
    }
    for (spec, code) in [
        ("a.revision = 'nowhere'", "bad-revision"),
        ("a.revision = '--output=x'", "bad-revision"),
        ("b.mode = 'nobody'", "unknown-mode"),
        ("b.files = { 'mdoes.xml' = 'modes.xml' }", "io"),
        ("b.provider = 'openai'", "not-live"),
    ] {
        assert_eq!(plan(&lab, &edited, spec, StageOptions::default()).err().unwrap().code, code, "{spec}");
    }
}

#[tokio::test]
async fn the_two_profiles() {
    let lab = Lab::with_example("travel");
    lab.write("scenarios/set.toml", "message = '杭州3日研学，20人，2027年4月10日出发'\nexpect.complete = true");
    let spec = "a.profile = 'reference'\nb.profile = 'emp-script-ai'";
    let report = GridReport::of(&lab.run(&plan(&lab, &lab.workspace(), spec, StageOptions::default()).unwrap()).await);
    assert_eq!(metric(&report, "pass-rate").figures[..3], ["100.0%", "0.0%", "-100.0%"]);
    assert_eq!(metric(&report, "faithfulness").verdict, Verdict::Missing);
}

#[tokio::test]
async fn missing_results_are_said_before_any_verdict() {
    let set = format!(
        "replies = [{{ message = 'known', text = 'ok' }}]\n[[cases]]\nmessage = 'known'\n{}",
        "[[cases]]\nmessage = 'other'\n".repeat(9)
    );
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/set.toml", &set)]);
    for (judge, gap) in
        [("[]", "18 of 20 runs lacked a stand-in"), ("[{ metric = 'relevance' }]", "2 of 2 verdicts are missing")]
    {
        let spec = format!("judge = {judge}\nb.params.tone = 'warm'");
        let batch = lab.run(&plan(&lab, &lab.workspace(), &spec, StageOptions::default()).unwrap()).await;
        let report = GridReport::of(&batch);
        assert!(!report.is_whole && report.conclusion.en.starts_with("Results are missing"), "{:?}", report.conclusion);
        assert_eq!(metric(&report, "pass-rate").missing, 9);
        let page = html(std::slice::from_ref(&batch), Lang::En);
        assert!(page.find(gap).unwrap() < page.find("<table>").unwrap());
    }
}

#[tokio::test]
async fn lost_verdicts_are_asked_for_again_without_any_other_call() {
    let set = "expect.judge = [{ metric = 'relevance' }]\ncases = [{ message = 'Hi' }, { message = 'Ho' }]";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/set.toml", set)]);
    let verdict = |score: u32| says(&format!("{{\"score\": {score}}}"));
    let limit = || Play::status(429, "").header("Retry-After", "3600");
    let first = [limit(), verdict(5), verdict(5), verdict(5), verdict(5), limit(), verdict(5), verdict(5)];
    let model = Server::playing(["Hello", "Good day", "Welcome", "Come in"].map(says)).await;
    let judge = Server::playing(first.into_iter().chain([verdict(2), verdict(3)])).await;
    let plan = plan(&lab, &lab.workspace(), "b.model = 'newer'", live(&model)).unwrap();
    let plan = Plan { judge: Provider::new(connection(&judge), None).ok(), ..plan };
    let report = GridReport::of(&lab.run(&plan).await);
    assert!(!report.is_whole && report.lacks_only_verdicts);

    let mut stopped = Batch::resume(&plan, &lab.store).unwrap().unwrap();
    stopped.run(&plan, &lab.store, |_| {}, async {}).await.unwrap();
    assert_eq!(GridReport::of(&stopped).gaps, report.gaps);

    let mut resumed = Batch::resume(&plan, &lab.store).unwrap().unwrap();
    assert_eq!(resumed.awaiting_verdicts(), 2);
    resumed.run(&plan, &lab.store, |_| {}, std::future::pending()).await.unwrap();
    assert_eq!((model.seen().len(), judge.seen().len()), (4, 10));
    let stored = history::load(&lab.store, resumed.info.id).unwrap();
    let statuses: Vec<_> = stored.attempts.iter().map(|attempt| attempt.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Passed, Status::Passed, Status::Passed]);
    assert!(GridReport::of(&stored).is_whole);
    assert_eq!(lab.store.run(stored.attempts[0].run.as_ref().unwrap()).unwrap().turns.len(), 1);
}

#[tokio::test]
async fn sides_that_are_the_same_are_refused_before_any_call() {
    let set = "message = 'Hi'\nparams.tone = 'warm'";
    let lab =
        Lab::with_files(&[("modes.xml", PLAIN), ("copy.txt", PLAIN), ("note.txt", "x"), ("scenarios/set.toml", set)]);
    let server = Server::playing([]).await;
    let unchanged = lab.workspace().with_text("modes.xml", PLAIN.into());
    let unchanged = unchanged.with_text("scenarios/set.toml", format!("{set}\n# unsaved").into());
    for spec in [
        "a.saved = true",
        "b.label = 'other'",
        "b.mode = 'm'",
        "b.profile = 'reference'",
        "b.model = 'loop'",
        "b.params.tone = 'warm'",
        "b.files = { 'modes.xml' = 'copy.txt' }",
        "b.replies = [{ text = 'a live model does not use this' }]",
    ] {
        assert_eq!(plan(&lab, &unchanged, spec, live(&server)).err().expect(spec).code, "same-sides", "{spec}");
    }
    let edited = unchanged.with_text("note.txt", "a template, perhaps".into());
    assert!(plan(&lab, &edited, "a.saved = true", live(&server)).is_ok() && server.seen().is_empty());
}
