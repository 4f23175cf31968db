use crate::support::{Lab, PLAIN};
use mode_suites::{Selection, Status, Suite, import_golden_set};
use mode_workspace::StageOptions;

const CLEAN: &str = "name,message,param.code,scripted_reply,contains,tags\n\
    a,\"你好, 世界\",007,早上好 1.50,\"早上\n1.50\",zh\nb,Bye,,Later,Never,\n";

/// Ids, messages, parameters and outcomes.
async fn outcome(file: &str, contents: &[u8]) -> Vec<(String, String, String, Status)> {
    let lab = Lab::with_files(&[("modes.xml", PLAIN)]);
    lab.write(file, contents);
    let described = lab.test().await.attempts.into_iter().map(|attempt| {
        let params = format!("{:?}", lab.store.run(&attempt.run.unwrap()).unwrap().turns[0].input.params);
        (attempt.case.split('#').nth(1).unwrap().into(), attempt.message, params, attempt.status)
    });
    described.collect()
}

#[tokio::test]
async fn a_golden_set_reads_the_same_however_it_was_saved() {
    let clean = outcome("scenarios/set.csv", CLEAN.as_bytes()).await;
    let first = ("a".into(), "你好, 世界".into(), r#"{"code": "007"}"#.into(), Status::Passed);
    assert_eq!(clean, [first, ("b".into(), "Bye".into(), "{}".into(), Status::Failed)]);

    let excel = "\u{feff}Golden set;;;;;\r\n\r\nID;Question;Param.code;Scripted reply;Contains;_checked;Owner;Remarks;Max tokens\r\n\
        a;你好, 世界;007;早上好 1.50;\"早上\r\n1.50\";x;qa;Sound;1.200\r\n;;;;;\r\nb;Bye;;Later;Never;\r\n";
    assert_eq!(outcome("scenarios/set.CSV", excel.as_bytes()).await, clean);
    let chinese =
        CLEAN.replace("name,message,param.code,scripted_reply,contains,tags", "编号,问题,参数.code,脚本回复,包含,标签");
    assert_eq!(outcome("scenarios/set.csv", &encoding_rs::GBK.encode(&chinese).0).await, clean);
    let jsonl = r#"{"name": "a", "question": "你好, 世界", "params": {"code": "007"}, "scripted_reply": "早上好 1.50", "contains": ["早上", "1.50"]}

        {"id": "b", "message": "Bye", "tags": null, "replies": [{"text": "Later"}], "expect": {"reply": {"contains": "Never"}}}"#;
    assert_eq!(outcome("scenarios/set.jsonl", jsonl.as_bytes()).await, clean);
}

#[tokio::test]
async fn an_imported_set_is_a_readable_file_that_runs_alike() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("../My Set.csv", CLEAN)]);
    let import =
        || import_golden_set(&lab.workspace(), &lab.path("../My Set.csv"), Some("m".into()), [].into()).unwrap();
    assert_eq!(import(), ("scenarios/my-set.toml".into(), 2));
    let text = lab.read("scenarios/my-set.toml");
    assert!(text.starts_with("version = 1\nmode = \"m\"\n\n[[cases]]\nname = \"a\"\n"), "{text}");
    let statuses: Vec<_> = lab.test().await.attempts.iter().map(|attempt| attempt.status).collect();
    assert_eq!(statuses, [Status::Passed, Status::Failed]);
    assert_eq!(import().0, "scenarios/my-set-2.toml");
}

#[tokio::test]
async fn a_set_that_takes_its_cases_from_a_sheet_runs_them_once_under_its_own_terms() {
    let set = "cases_from = ['scenarios/rows.csv']\nexpect.reply.max_length = 5";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/rows.csv", CLEAN), ("scenarios/set.toml", set)]);
    let batch = lab.test().await;
    let places: Vec<_> = batch.attempts.iter().map(|a| (&*a.case, &*a.file, a.line, a.misses.len())).collect();
    assert_eq!(places, [("set.toml#a", "scenarios/rows.csv", 2, 1), ("set.toml#b", "scenarios/rows.csv", 4, 1)]);
}

#[test]
fn mistakes_are_named_with_their_place_before_anything_runs() {
    #[rustfmt::skip]
    let mistakes = [
        ("a.toml", "message = 'x'\n[expect]\nstep = []", "line 3: unknown field `step`"),
        ("a.toml", "message = 'x'\nexpect.reply.contain = 'y'", "line 2: unknown field `contain`"),
        ("a.toml", "message = 'x'\nexpect.written = [{ table = 't', cuont = 1 }]", "unknown field `cuont`"),
        ("a.toml", "version = 2\nnovelty = 1", "format version 2"),
        ("a.toml", "mode = 'm'", "has no message"),
        ("a.toml", "message = 'x'\n[[turns]]\nmessage = 'y'", "either message or turns"),
        ("a.toml", "message = 'x'\n[[turns]]\nmessage = 'y'\n[[cases]]", "either message or turns"),
        ("a.toml", "message = 'x'\nnow = '2027-01-01 09:00'", "not a time with an offset"),
        ("a.toml", "message = 'x'\npass_rate = 80", "at most 1, not 80"),
        ("a.toml", "message = 'x'\nexpect.reply.matches = '('", "A pattern is wrong"),
        ("a.toml", "message = 'x'\nexpect.reply.contains = ''", "could never fail"),
        ("a.toml", "message = 'x'\nexpect.reply.checks = 'trip'", "no [checks.trip]"),
        ("a.toml", "message = 'x'\nexpect.reply.snapshot = 'scenarios/../../x.txt'", "under scenarios/"),
        ("a.toml", "message = 'x'\nexpect.judge = [{ metric = 'tone' }]", "tone needs a rubric"),
        ("a.toml", "message = 'x'\nexpect.judge = [{ metric = 'relevance', min = 0.8 }]", "from 1 to 5"),
        ("a.toml", "message = 'x'\n[[cases]]\nname = 'n'\n[[cases]]\nname = 'n'", "line 4: There already is a case"),
        ("a.csv", "message,contians\nx,y", "The column \"contians\" is unknown"),
        ("a.csv", "message,question\nx,y", "line 2: question: Another column"),
        ("a.csv", "message,param.a,param.a\nx,1,2", "line 2: param.a: Another column"),
        ("a.csv", "message,complete\nx,true\ny,maybe", "line 3: complete: \"maybe\""),
        ("a.csv", "message,contains\n", "has no cases"),
        ("a.jsonl", "{\"message\": \"x\"}\n{\"message\": ", "line 2: Each line"),
    ];
    let workspace = Lab::with_files(&[("modes.xml", PLAIN)]).workspace();
    for (file, text, message) in mistakes {
        let fault = Suite::parse(&workspace, file, text).err().unwrap_or_else(|| panic!("{text} was accepted"));
        assert!(fault.message.en.contains(message) && fault.message.en.contains(file), "{text}: {fault}");
    }
}

#[test]
fn no_cut_or_damaged_file_panics() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN)]);
    let toml = "now = 2027-03-01T09:30:00Z\n[[cases]]\nmessage = '你好'\nexpect.reply = { matches = 'a+', select = [{ select = 'a > b' }] }";
    let jsonl = "{\"message\": \"你好\", \"tools\": [], \"expect\": {\"max_tokens\": 5}}\n";
    let workspace = lab.workspace();
    for (file, text) in [("a.csv", CLEAN), ("a.toml", toml), ("a.jsonl", jsonl)] {
        assert!(Suite::parse(&workspace, file, text).is_ok());
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            for damaged in [before.into(), format!("{before}{after}"), format!("{before}\"\n{after}")] {
                let is_named = |fault: mode_syntax::Fault| fault.message.en.contains(file);
                assert!(Suite::parse(&workspace, file, &damaged).err().is_none_or(is_named), "{damaged}");
            }
        }
    }
}

#[test]
fn shards_share_out_the_filtered_cases_evenly_and_completely() {
    let rows: String = (0..20).map(|n| format!("Case {n},{}\n", if n % 2 == 0 { "even" } else { "odd" })).collect();
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.csv", &format!("message,tags\n{rows}"))]);
    let cases = lab.plan(StageOptions::default()).unwrap().cases;
    let pick = |mut selection: Selection| -> Vec<_> {
        selection.pick(cases.clone()).iter().map(|case| case.message()[5..].parse::<u32>().unwrap()).collect()
    };
    let shard =
        |part: &str| pick(Selection { tags: vec!["EVEN".into()], shard: part.parse().ok(), ..Selection::default() });
    assert_eq!([shard("1/3"), shard("2/3"), shard("3/3")], [vec![0, 6, 12, 18], vec![2, 8, 14], vec![4, 10, 16]]);
    assert_eq!(pick(Selection { filters: vec!["case 7".into(), "#20".into()], ..Selection::default() }), [7, 19]);
    assert!(["0/3", "4/3", "1/0", "2"].iter().all(|text| text.parse::<mode_suites::Shard>().is_err()));
}

#[test]
fn a_long_set_reads_the_same_with_a_header_in_a_string_or_a_table_after_its_cases() {
    let workspace = Lab::with_files(&[("modes.xml", PLAIN)]).workspace();
    let plain = |count: usize| "[[cases]]\nmessage = 'x'\n".repeat(count);
    let read = |text: String| Suite::parse(&workspace, "a.toml", &text).map(|suite| suite.cases);
    let cases = read(format!("tags = ['t']\n{}", plain(100))).unwrap();
    assert_eq!((cases.len(), cases[99].line, &cases[99].tags[..]), (100, 200, &["t".to_owned()][..]));
    let cases = read(format!("{}[[cases]]\nmessage = '''\n[[cases]]\n'''\n{}", plain(31), plain(40))).unwrap();
    assert_eq!((cases.len(), cases[31].message(), cases[32].line), (72, "[[cases]]\n", 67));
    let fault = read(format!("{}[expect]\nreply.matches = '('", plain(100))).err().unwrap();
    assert_eq!(fault.code, "bad-pattern");
    assert!(read(format!("{}tag = 1", plain(100))).err().unwrap().message.en.contains("line 201"));
}
