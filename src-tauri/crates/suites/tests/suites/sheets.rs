//! No case, column or file of a golden set is left out in silence.

use crate::support::{Lab, PLAIN, problems};
use mode_suites::{Batch, SheetPreview, Status, import_golden_set};
use mode_workspace::StageOptions;

const SETTINGS: &str = "[[replies]]\ntext = 'Two days in Hangzhou, 杭州两日游'\n\
    [[replies]]\nkind = 'judge'\ntext = '{\"score\": 2}'";

fn lab(files: &[(&str, &str)]) -> Lab {
    Lab::with_files(&[&[("modes.xml", PLAIN), ("studio.toml", SETTINGS)], files].concat())
}

async fn run(sheet: &str) -> Batch {
    lab(&[("scenarios/a.csv", sheet)]).test().await
}

fn statuses(batch: &Batch) -> Vec<Status> {
    batch.attempts.iter().map(|attempt| attempt.status).collect()
}

fn notices(batch: &Batch) -> String {
    batch.info.notices.iter().map(|notice| format!("{}\n", notice.en)).collect()
}

#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    lab(files).plan(StageOptions::default()).err().unwrap_or_else(|| panic!("{files:?} was accepted")).message.en
}

#[tokio::test]
async fn an_answer_that_nothing_reads_leaves_its_case_undecided() {
    for header in [
        "问题,答案",
        "用户输入,预期结果",
        "问题,标准答案",
        "Question,Expected Answer",
        "user_input,reference",
        "input,expected_output",
    ] {
        let batch = run(&format!("{header}\nCapital of France?,Paris\n")).await;
        assert_eq!(statuses(&batch), [Status::Error], "{header}");
        assert!(problems(&batch)[0].contains("judged_reference"));
    }
    assert_eq!(statuses(&run("问题,答案,不包含,max_tokens\nHi,Paris,sorry,900").await), [Status::Error]);
    assert_eq!(statuses(&run("问题,评审答案\nHi,Paris").await), [Status::Failed]);

    let checked = run("问题,答案,包含\nHi,In Hangzhou.,Hangzhou").await;
    assert!(checked.tally().all_passed() && notices(&checked).contains("no judge compares it with the reference"));
}

#[tokio::test]
async fn the_assertions_of_promptfoo_hold_or_fail_as_they_do_there() {
    #[rustfmt::skip]
    let pairs = [
        ("Two days in Hangzhou, 杭州两日游", "Hangzhou"),
        ("equals: Two days in Hangzhou, 杭州两日游", "Note: two days"),
        ("not-equals: Hangzhou", "not-equals: Two days in Hangzhou, 杭州两日游"),
        ("contains: 杭州", "contains: hangzhou"),
        ("not-contains: 巴黎", "not-contains:杭州"),
        ("icontains: HANGZHOU", "icontains: hang.hou"),
        ("not-icontains: paris", "not-icontains: HANGZHOU"),
        ("contains-all: Two, 杭州", "contains-all: Two, 巴黎"),
        ("icontains-all: two, DAYS", "icontains-all: two, weeks"),
        ("contains-any: 巴黎, 杭州", "contains-any: 巴黎, two,"),
        ("icontains-any: 巴黎, two", "not-icontains-any: 巴黎, two"),
        ("starts-with: Two", "starts-with: days"),
        (r"regex: \w+ days", "not-regex: d.ys"),
        ("cost(0.01)", "llm-rubric: It names Paris"),
    ];
    let rows: String = pairs.iter().map(|(holds, fails)| format!("Hi,\"{holds}\",\nHi,,\"{fails}\"\n")).collect();
    let batch = run(&format!("question,__expected1,__expected2\n{rows}")).await;
    assert_eq!(statuses(&batch), [Status::Passed, Status::Failed].repeat(pairs.len()));

    for (cell, named) in [
        ("javascript: output.length > 3", "promptfoo's javascript"),
        ("similar(0.8): Paris", "promptfoo's similar"),
        ("is-json", "promptfoo's is-json"),
        ("latency(100)", "promptfoo's latency"),
        ("file://check.py", "promptfoo's file"),
        ("icontains:", "promptfoo's icontains"),
        ("not-contains: {{city}}", "would not be filled in"),
    ] {
        let message = refusal(&[("scenarios/a.csv", &format!("question,__expected\nHi,{cell}"))]);
        assert!(message.contains("line 2") && message.contains(named), "{message}");
    }
}

#[test]
fn a_column_that_may_be_an_expectation_is_refused_by_name() {
    for (sheet, named) in [
        ("问题,结果\nHi,Paris", "\"结果\" is unknown"),
        ("question,result\nHi,Paris", "\"result\" is unknown"),
        ("question,__prefix\nHi,Paris", "\"__prefix\" is unknown"),
        ("question,,tags\nHi,Paris,a", "Column 2 (column2) has values but no heading"),
        ("问题,期望,\n去哪,杭州,再看看\n几天,两日,已确认", "Column 3 (column3) has values but no heading"),
        ("问题,期望\n去哪,杭州,再看看\n几天,两日,已确认", "Line 2 has 3 values"),
    ] {
        let message = refusal(&[("scenarios/a.csv", sheet)]);
        assert!(message.contains(named), "{message}");
    }
}

#[tokio::test]
async fn every_row_is_a_case_or_is_named() {
    let totals = run("编号,问题,期望\n1,去哪,杭州\n2,几天,两日\n3,一共多少钱,合计").await;
    assert_eq!(totals.tally().summary().en, "2 passed, 1 failed");

    let single = run("问题\n你好;再见\n去哪;几天\n```\n一,二,三\n问题\n").await;
    let messages: Vec<_> = single.attempts.iter().map(|attempt| attempt.message.as_str()).collect();
    assert_eq!(messages, ["你好;再见", "去哪;几天", "```", "一,二,三"]);
    assert!(notices(&single).ends_with("are no cases: 6\n"), "{}", notices(&single));

    let titled = run("回归用例,第二版,三月\n\n序号,用例编号,问题*\n\n1,TC-7,去哪").await;
    assert_eq!((titled.attempts[0].case.as_str(), titled.attempts[0].line), ("a.csv#1 TC-7", 5));
    assert!(notices(&titled).ends_with("are no cases: 1\n"));
}

#[tokio::test]
async fn what_other_tools_have_recorded_is_left_out_and_named() {
    let ragas = run(",question,contexts,answer,ground_truth,contains,_seen\n0,Hi,[],Rome,Hangzhou,Hangzhou,x").await;
    assert!(ragas.tally().all_passed());
    assert!(notices(&ragas).contains("not used: column1, contexts, answer\n"), "{}", notices(&ragas));
}

#[tokio::test]
async fn a_scenario_maps_the_headings_of_its_sheets() {
    let sheet = ("scenarios/a.csv", "客户说,结果,城市,\n去哪,杭州,HZ,再看看\n几天,三日,HZ,\n");
    let set = "cases_from = ['./scenarios/a.csv']\n\
        columns = { '客户说' = 'message', '结果' = 'contains', '城市' = 'param.city', column4 = 'ignore' }";
    assert_eq!(statuses(&lab(&[sheet, ("scenarios/b.toml", set)]).test().await), [Status::Passed, Status::Failed]);
    for (old, new, named) in [
        ("'contains'", "'contians'", "mapped to contians"),
        ("column4", "'答案' = 'equals', column4", "names \"答案\""),
    ] {
        let message = refusal(&[sheet, ("scenarios/b.toml", &set.replace(old, new))]);
        assert!(message.contains(named), "{message}");
    }
}

#[tokio::test]
async fn an_import_asks_about_doubtful_columns_and_runs_each_case_once() {
    for place in ["../a.csv", "scenarios/a.csv"] {
        let lab = lab(&[(place, "客户说,答案,tags\n去哪,杭州,a\n几天,三日,b\n")]);
        let preview = SheetPreview::of(&lab.path(place)).unwrap();
        let meanings: Vec<_> = preview.columns.iter().map(|column| column.meaning.as_deref()).collect();
        assert_eq!((preview.needs_choice, preview.rows, meanings), (true, 2, vec![None, None, Some("tags")]));
        let columns = [("客户说".into(), "message".into()), ("答案".into(), "contains".into())].into();
        assert_eq!(import_golden_set(&lab.workspace(), &lab.path(place), None, columns).unwrap().1, 2);
        assert_eq!(statuses(&lab.test().await), [Status::Passed, Status::Failed]);
    }
}

#[tokio::test]
async fn a_file_that_looks_like_cases_and_is_not_read_is_refused_by_name() {
    let smoke = ("scenarios/smoke.csv", "问题,期望\n去哪,杭州");
    for (file, text) in [
        ("scenarios/golden.ET", "PK"),
        ("scenarios/old/golden.numbers", ""),
        ("scenarios/goldens.json", r#"[{"input": "Hi"}]"#),
        ("scenarios/tests.yaml", "- vars: {}"),
        ("scenarios/unicode.txt", "问题\t期望\n去哪\t杭州"),
    ] {
        let message = refusal(&[smoke, (file, text)]);
        assert!(message.starts_with(file) && message.contains("cannot run"), "{message}");
    }
    let others = [
        smoke,
        ("scenarios/README.md", "# Our cases"),
        ("scenarios/~$golden.xlsx", ""),
        ("scenarios/reply.json", "[1]"),
        ("scenarios/json.toml", "message = 'Hi'\nreplies = [{ file = 'scenarios/reply.json' }]"),
    ];
    assert_eq!(lab(&others).test().await.tally().passed, 2);
}

#[tokio::test]
async fn unwanted_words_that_are_listed_on_one_line_are_pointed_out() {
    let listed = run("问题,不包含\nHi,sorry;\nHi,巴黎、杭州\nHi,Paris|Hangzhou\n").await;
    assert!(
        notices(&listed).contains(r#"2 cases fail only if the reply has a whole text such as "巴黎、杭州" on line 3"#)
    );
    let apart = run("问题,不包含,包含\nHi,\"巴黎\n杭州\",\nHi,,杭州、两日\n").await;
    assert_eq!((statuses(&apart), notices(&apart)), (vec![Status::Failed; 2], String::new()));
}

#[tokio::test]
async fn each_worksheet_with_messages_gives_cases_and_the_others_are_named() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in [
        ("说明", [["Written by QA", "", ""], ["in March", "", ""]]),
        ("行程", [["序号", "问题", "期望"], ["1", "去哪", "杭州"]]),
        ("价格", [["期望", "问题", "序号"], ["1200", "多少钱", "1"]]),
    ] {
        workbook.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    let lab = lab(&[("scenarios/README.md", "")]);
    workbook.save(lab.path("scenarios/a.xlsx")).unwrap();
    let batch = lab.test().await;
    let cases: Vec<_> = batch.attempts.iter().map(|attempt| (attempt.case.as_str(), attempt.status)).collect();
    assert_eq!(cases, [("a.xlsx#行程 1", Status::Passed), ("a.xlsx#价格 1", Status::Failed)]);
    assert!(notices(&batch).contains("the worksheet 说明 gives no cases"), "{}", notices(&batch));
    assert_eq!(SheetPreview::of(&lab.path("scenarios/a.xlsx")).unwrap().rows, 2);

    assert!(refusal(&[("scenarios/b.xlsx", "PK\u{3}\u{4}")]).contains("cannot be read as an Excel workbook"));
}
