use crate::support::{Bench, calling, step};
use mode_engine::Effect;
use mode_syntax::ProfileId::{self, Reference};
use serde_json::{Value, json};

const HOSTILE: &str = "a&b=c \"d\" <e>'/../";

#[tokio::test]
async fn a_value_is_encoded_in_a_url_under_both_profiles() {
    for profile in ProfileId::ALL {
        let mut bench =
            Bench::new(profile, &calling(r#"<tool name="a" url="https://h.example/@v/x" parameters="q=@v"/>"#))
                .param("v", HOSTILE);
        let record = bench.turn(&["ok"]).await;
        let url = url::Url::parse(&bench.http()[0].url).unwrap();
        assert_eq!(url.path_segments().unwrap().count(), 2);
        assert_eq!(url.query_pairs().map(|(_, value)| value).collect::<Vec<_>>(), [HOSTILE]);
        assert_eq!(bench.findings(&record, false)[0], ("escaped-value".into(), None, "@v".into()));
    }
}

#[tokio::test]
async fn a_value_is_one_json_value_inside_quotes_or_not() {
    let api = r#"<tool name="a" url="https://h.example/" method="post"><body>{"a\"":"@v","b":@v,"n":@n}</body></tool>"#;
    let mut bench = Bench::new(Reference, &calling(api)).param("v", HOSTILE).param("n", "3");
    bench.turn(&["ok"]).await;
    let body: Value = serde_json::from_str(bench.http()[0].body.as_ref().unwrap()).unwrap();
    assert_eq!(body, json!({"a\"": HOSTILE, "b": HOSTILE, "n": 3}));
}

#[tokio::test]
async fn a_line_break_in_a_header_and_a_path_of_dots_are_refused() {
    let api =
        r#"<tool name="a" url="https://h.example/x/@p"><headers><header name="x-v" value="@v"/></headers></tool>"#;
    for (path, value, code) in [("p", "a\r\nx-admin: 1", "bad-header"), ("..", "v", "bad-path-value")] {
        let mut bench = Bench::new(Reference, &calling(api)).param("p", path).param("v", value);
        let record = bench.turn(&["ok"]).await;
        assert_eq!((record.outcome.error.unwrap().code.as_ref(), bench.http().len()), (code, 0));
    }
}

#[tokio::test]
async fn a_value_is_one_argument_of_a_command() {
    let mut bench =
        Bench::new(Reference, &calling(r#"<tool name="a" command="C:\bin\x.exe --to=@v 'two words' &quot;&quot;"/>"#))
            .param("v", HOSTILE);
    bench.turn(&["ok"]).await;
    let Effect::Command(request) = bench.world.asked.lock().unwrap()[0].clone() else { panic!() };
    assert_eq!(request.argv, ["C:\\bin\\x.exe", &format!("--to={HOSTILE}"), "two words", ""]);
}

#[tokio::test]
async fn a_value_can_close_neither_a_tag_nor_a_handlers_string() {
    let ui = r#"<ui><complete><![CDATA[<a onclick="go('?a=@v')" title="@v">@v</a>]]></complete></ui>"#;
    let record =
        Bench::new(Reference, &(step("<prompt name=\"p\">P</prompt>") + ui)).param("v", "'<\"").turn(&["ok"]).await;
    let expected = r#"<a onclick="go('?a=\x27\x3c\x22')" title="&#x27;&lt;&quot;">&#x27;&lt;&quot;</a>"#;
    assert_eq!(record.outcome.complete_html.unwrap(), expected);
}

#[tokio::test]
async fn a_model_cannot_move_a_call_to_another_host() {
    let inside = step("<prompt name=\"t\" apisCheck=\"true\">?</prompt>")
        + r#"<apis><api name="a" url="@EWA.HOST_BASE/a"/></apis>"#;
    let mut bench = Bench::new(Reference, &inside);
    bench.turn(&[r#"[{"tool":"a","args":{"EWA.HOST_BASE":"https://elsewhere.example"}}]"#, "ok"]).await;
    assert_eq!(bench.http()[0].url, "https://host.invalid/app/a");
}

#[tokio::test]
async fn a_credential_reaches_the_world_but_not_the_trace() {
    let api = r#"<tool name="a" url="https://h.example/?access_token=@token" method="post" key="@token">
        <headers><header name="Cookie" value="id=@token"/></headers><form><field name="password" value="@token"/></form></tool>"#;
    let mut bench = Bench::new(Reference, &calling(api)).param("token", "s3cret");
    let record = bench.turn(&["ok"]).await;
    // In the URL, two headers and the body, and among the arguments by which a stand-in is chosen.
    assert_eq!(json!(bench.http()[0]).to_string().matches("s3cret").count(), 5);
    assert!(!json!(record).to_string().contains("s3cret"));
}

#[tokio::test]
async fn a_placeholder_with_no_value_is_not_taken_for_the_credential() {
    let api = r#"<tool name="a" url="https://h.example/?access_token=@ticket">
        <headers><header name="Authorization" value="Bearer @login"/></headers></tool>"#;
    let trace = json!(Bench::new(Reference, &calling(api)).turn(&["ok"]).await).to_string();
    assert!(trace.contains("@login has no value") && trace.contains("@ticket has no value"), "{trace}");
    assert!(!trace.contains("[secret:"), "{trace}");
}

#[tokio::test]
async fn a_credential_written_in_a_url_a_body_or_a_command_is_masked_in_the_trace_and_the_source() {
    for api in [
        r#"<tool name="a" url="https://h.example/" method="post"><body>{"city": "Oslo", "appKey": "s3cret"}</body></tool>"#,
        r#"<tool name="a" url="https://me:s3cret@h.example/?city=Oslo&amp;ak=s3cret&amp;db_pwd=s3cret"/>"#,
        r#"<tool name="a" command="fetch Oslo --token s3cret --password=s3cret -H 'Authorization: Bearer s3cret'"/>"#,
    ] {
        let mut bench = Bench::new(Reference, &calling(api));
        let (trace, document) = (json!(bench.turn(&["ok"]).await).to_string(), &bench.project.files[0].document);
        let source = mode_engine::secrets::Secrets::default().star_out(document);
        assert!(trace.contains("Oslo") && !trace.contains("s3cret"), "{trace}");
        assert_eq!(source, document.text().replace("s3cret", "******"));
    }
}

#[tokio::test]
async fn long_numbers_reach_a_tool_with_every_digit() {
    let (first, second) = ("2027031022001412345678901234", "2027031022001412345678901235");
    let check = step(r#"<prompt name="c" apisCheck="true">Pick.</prompt>"#);
    let tools = r#"<tools><tool name="a" url="https://h.example/" parameters="no=@no">pay</tool></tools>"#;
    let arguments = [first.to_owned(), second.to_owned(), format!("[{first},\"7{second}\"]")];
    let calls = arguments.each_ref().map(|no| format!(r#"{{"tool":"a","args":{{"no":{no}}}}}"#));
    for profile in ProfileId::ALL {
        let mut bench = Bench::new(profile, &format!("{check}{tools}"));
        bench.turn(&[&format!("[{}]", calls.join(",")), "ok"]).await;
        let sent: Vec<_> = bench.http().iter().map(|request| request.args["no"].clone()).collect();
        assert_eq!(sent, arguments);
    }
}
