//! Grids of more than two columns: their counts, their statistics, their report and proposed wordings.

use crate::loopback::{Play, Server};
use crate::support::{Lab, PLAIN, live, says};
use mode_suites::grid::{Agreement, GridReport, Part, Proposer, Table, Verdict};
use mode_suites::report::html;
use mode_suites::{Batch, Comparison, Plan, Status, history};
use mode_syntax::Lang;
use mode_workspace::StageOptions;
use serde_json::json;

const WORDINGS: &str = r#"
[[wordings]]
name = "priced"
changes = [{ mode = "m", step = "answer", prompt = "rules", text = "Give the price." }]
[[wordings]]
name = "sorry"
changes = [{ mode = "m", step = "answer", prompt = "rules", text = "Apologise." }]
"#;

/// Ten cases. As it is, the prompt gets three prices; `priced` gets nine, and `sorry` none.
fn shop() -> Lab {
    let cases: String = (0..10).map(|number| format!("[[cases]]\nmessage = '{number}'\n")).collect();
    let set = format!("expect.reply = {{ contains = 'yuan', not_contains = 'Sorry' }}\n{cases}");
    Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/set.toml", &set)])
}

async fn model() -> Server {
    Server::responding(|seen| {
        let messages = &seen.json()["messages"];
        let number: u32 = messages[1]["content"].as_str().unwrap().parse().unwrap();
        says(match messages[0]["content"].as_str().unwrap() {
            "Apologise." => "Sorry.",
            "Give the price." if number < 9 => "**5 yuan** <script>",
            "Be brief." if number < 3 => "5 yuan",
            _ => "No idea.",
        })
    })
    .await
}

fn plan(lab: &Lab, columns: &str, options: StageOptions) -> Plan {
    let grid: Comparison = toml::from_str(&format!("columns = [{columns}]\n{WORDINGS}")).unwrap();
    grid.plan(&lab.workspace(), options, &lab.store, false).unwrap()
}

const THREE: &str = "{}, { wording = 'priced' }, { wording = 'sorry' }";

#[tokio::test]
async fn each_column_counts_its_cases_and_each_check_and_the_report_agrees() {
    let (lab, server) = (shop(), model().await);
    let batch = lab.run(&plan(&lab, THREE, live(&server))).await;
    assert_eq!(server.seen().len(), 30, "no judge is asked until one is chosen");
    let mut table = Table::new(&batch.info);
    let rows = table.add_all(&batch);
    let counts = table.columns.iter().map(|column| {
        let checks = column.checks.iter().map(|check| format!(" {} {}/{}", check.name, check.passed, check.decided));
        format!("{}{}", column.tally.passed, checks.collect::<String>())
    });
    let expected = [
        "3 reply.contains 3/10 reply.not_contains 10/10",
        "9 reply.contains 9/10 reply.not_contains 10/10",
        "0 reply.contains 0/10 reply.not_contains 0/10",
    ];
    assert_eq!(counts.collect::<Vec<_>>(), expected);
    let kinds = |rows: &[mode_suites::grid::Row]| {
        [Agreement::Disagree, Agreement::Failed, Agreement::Passed]
            .map(|kind| rows.iter().filter(|row| row.agreement == kind).count())
    };
    assert_eq!(kinds(&rows), [9, 1, 0]);
    assert_eq!(kinds(&Table::new(&batch.info).showing(vec![0, 1]).add_all(&batch)), [6, 1, 3]);

    let page = html(&[batch], Lang::En);
    assert!(page.contains("<th>Contains<td>3/10<td>9/10<td>0/10") && page.contains("Disagree 9"), "{page}");
    assert!(page.contains("<strong>5 yuan</strong> &lt;script&gt;") && !page.contains("<script"));
    assert!(page.contains("97.5% interval") && page.find("Mean tokens") < page.find("Paired statistics"));
}

#[tokio::test]
async fn a_gain_that_is_clear_between_two_columns_may_be_luck_among_three() {
    let (lab, server) = (shop(), model().await);
    for (columns, verdict) in [("{}, { wording = 'priced' }", Verdict::Better), (THREE, Verdict::WithinNoise)] {
        let report = GridReport::of(&lab.run(&plan(&lab, columns, live(&server))).await);
        assert_eq!((&*report.metrics[0].id, report.metrics[0].verdict), ("pass-rate", verdict));
    }
    let columns = "{ wording = 'sorry' }, {}, { wording = 'priced' }";
    let report = GridReport::of(&lab.run(&plan(&lab, columns, live(&server))).await);
    assert!(report.metrics.iter().all(|metric| metric.id != "time"), "these answers had been paid for");
    assert_eq!(report.conclusion.en, "Pass rate: better than A in C.");
}

#[tokio::test]
async fn sampling_reaches_the_request_and_a_variant_leaves_the_tests_own_results_alone() {
    let (lab, server) = (shop(), model().await);
    let column = "{ wording = 'sorry', sampling = { temperature = 0.2, top_p = 0.5 } }";
    let batch = lab.run(&plan(&lab, column, live(&server))).await;
    let sent = server.seen()[0].json();
    assert_eq!((&sent["temperature"], &sent["top_p"]), (&json!(0.2), &json!(0.5)));
    assert_eq!(batch.attempts[0].status, Status::Failed);
    assert!(history::latest(&lab.store, lab.workspace().root(), [&*batch.attempts[0].case]).unwrap().is_empty());
}

#[tokio::test]
async fn a_check_is_undecided_where_nothing_answered_and_failed_where_the_turn_did() {
    let set = "expect.reply.contains = 'ok'\nreplies = [{ message = 'known', text = 'ok' }]\n\
        [[cases]]\nmessage = 'known'\n[[cases]]\nmessage = 'other'\n[[cases]]\nmessage = 'known'\nstep = 'gone'";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/set.toml", set)]);
    let outcomes: Vec<_> = lab.test().await.attempts.iter().map(|attempt| attempt.checks[0].passed).collect();
    assert_eq!(outcomes, [Some(true), None, Some(false)]);
}

#[tokio::test]
async fn an_adopted_wording_is_said_to_repeat_the_file() {
    let lab = shop();
    lab.replace("modes.xml", "Be brief.", "Give the price.");
    let notices = Batch::unstarted(&plan(&lab, THREE, StageOptions::default()), "").info.notices;
    assert!(notices.len() == 1 && notices[0].en.starts_with("Column B has the same files"), "{notices:?}");
}

#[tokio::test]
async fn proposals_come_from_the_failures_and_one_that_is_cut_off_or_invents_a_placeholder_is_refused() {
    let (lab, server) = (shop(), model().await);
    let batch = lab.run(&plan(&lab, THREE, live(&server))).await;
    let writer = Server::responding(|seen| -> Play {
        let text = match &seen.body {
            body if body.contains("as little") => {
                "<name>Prices</name><reason>Why.</reason><new_prompt>\nUse <name>.\n</new_prompt>"
            }
            body if body.contains("Reorganise") => "<name>Cut</name><new_prompt>Always give the",
            _ => "<new_prompt>Ask @oracle.</new_prompt>",
        };
        let event = json!({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]});
        Play::ok(format!("data: {event}\n\n"))
    })
    .await;
    let (workspace, provider) = (lab.workspace(), live(&writer).provider.unwrap());
    let proposer = Proposer { provider: &provider, workspace: &workspace, lang: Lang::En };
    let proposals = proposer.propose(&batch, 0, &Part::all(&workspace)[0].change).await.unwrap();
    let [Ok(wording), Err(cut), Err(invented)] = &proposals[..] else { panic!("{proposals:?}") };
    assert_eq!((&*wording.name, wording.changes[0].text.as_deref()), ("Prices", Some("Use <name>.")));
    assert_eq!(wording.note.as_deref(), Some("Proposed by loop. Why."));
    assert!(cut.message.en.contains("no whole new prompt") && invented.message.en.contains("@oracle"));
    let asked = &writer.seen()[0].body;
    assert!(asked.contains("No idea.") && asked.contains("does not contain") && !asked.contains("Sorry."));
    assert_eq!(lab.read("modes.xml"), PLAIN);
}
