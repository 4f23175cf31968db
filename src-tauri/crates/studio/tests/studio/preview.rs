use crate::support::Bench;
use mode_debugger::share::RunFile;
use mode_engine::{TurnInput, Unwatched};
use mode_workspace::{Run, Stage, StageOptions};
use serde_json::{Value, json};

const SETTINGS: &str = r#"
profile = "reference"
host_base = "https://shop.example/app"
[[replies]]
message = "hello"
text = "**Hi** <day>一，二</day> <b onclick=go()>"
"#;

fn bench(welcome: &str) -> Bench {
    let modes = format!(
        r#"<modes><mode name="m"><step name="s"><prompts>
        <prompt name="secret" role="system">never shown</prompt><prompt name="p" showInChat="true">shown</prompt>
        </prompts></step><ui><welcome><![CDATA[{welcome}]]></welcome>
        <complete test=" @fullText like '%&lt;day&gt;%' and (@fullText like '%x%' or 1 = 1)"><![CDATA[<p>done</p>]]></complete>
        </ui></mode></modes>"#
    );
    Bench::with_files(&[("modes.xml", &modes), ("studio.toml", SETTINGS)])
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn card(text: &str) -> String {
    format!("<div class='example-card' onclick='StreamChatBot.sendExample(this)'>{text}</div>")
}

#[test]
fn a_chat_shows_what_its_user_would_see() {
    let played = bench("<p>welcome</p>").call("preview.play_offline", json!(["m", ["hello"], null])).unwrap();
    let bubbles = &played["page"]["bubbles"];
    assert_eq!(each(bubbles, "kind"), json!(["welcome", "user", "prompt", "assistant", "complete"]));
    assert_eq!(bubbles[3]["label"]["en"], "Scripted reply");
    assert!(bubbles[3]["html"].as_str().unwrap().ends_with("一，二</span> &lt;b onclick=go()&gt;</p>\n"));
}

#[test]
fn the_complete_test_is_explained_part_by_part_under_both_profiles() {
    let bench = bench("");
    let report = bench.call("preview.explain_complete", json!(["m", null, "<day>一，二", null])).unwrap();
    assert_eq!(each(&report["parts"], "holds"), json!([true, true, true, false, true]));
    let span = &report["parts"][1]["loc"]["span"];
    let written =
        &bench.read("modes.xml")[span["start"].as_u64().unwrap() as usize..span["end"].as_u64().unwrap() as usize];
    assert_eq!(written, b"@fullText like '%&lt;day&gt;%'");
    assert_eq!(report["profiles"][0]["reason"], Value::Null);
    assert!(report["profiles"][1]["reason"]["en"].as_str().unwrap().contains('，'));
}

#[test]
fn a_blocked_image_is_shown_once_it_is_copied_in() {
    let bench =
        bench("<img src='@EWA.CP/img/a%20b.png?v=1'><img src='../outside.png'><img src='https://cdn.example/x'>");
    std::fs::write(bench.path("../outside.png"), "outside").unwrap();
    let page = || bench.call("preview.chat_page", json!(["m", null])).unwrap();
    let blocked = page()["blocked"].clone();
    assert_eq!(
        each(&blocked, "file"),
        json!(["preview/img/a b.png", "preview/outside.png", "preview/cdn.example/x.png"])
    );
    assert_eq!(blocked[0]["url"], "https://shop.example/app/img/a%20b.png?v=1");

    bench.will_pick(bench.path("../outside.png"));
    bench.call("preview.copy_asset", json!(["image", blocked[0]["reference"], false])).unwrap();
    bench.write("preview/style.css", "a { background: url('img/a b.png') }");
    bench.studio.refresh();
    let page = page();
    assert_eq!(page["blocked"].as_array().unwrap().len(), 2);
    assert!(
        page["bubbles"][0]["html"].as_str().unwrap().starts_with("<img src=\"data:image/png;base64,b3V0c2lkZQ==\">")
    );
    assert_eq!(page["stylesheet"], "a { background: url(data:image/png;base64,b3V0c2lkZQ==) }");
}

#[test]
fn calls_are_explained_and_only_web_links_open() {
    let bench = bench("");
    let call = bench.call("preview.explain_call", json!(["exportItinerary", ["a&b"], null])).unwrap();
    let url = call["url"].as_str().unwrap();
    assert!(
        url.starts_with("https://shop.example/app/back_admin/ai/create.jsp?request_id=")
            && url.ends_with("&export_type=a%26b")
    );
    assert_eq!(bench.call("preview.open_link", json!(["file:///tmp/a"])).unwrap_err().code, "bad-url");
    assert_eq!(bench.events("open_url"), [] as [Value; 0]);
    bench.call("preview.open_link", json!([url])).unwrap();
    assert_eq!(bench.events("open_url"), [url]);
}

#[test]
fn a_card_with_no_reply_is_named_and_left_out_of_the_demo() {
    let bench = bench(&(card("hello") + &card("unscripted")));
    let rehearsal = bench.call("preview.rehearse", json!(["m"])).unwrap();
    assert_eq!((rehearsal["silent"].as_array().unwrap().len(), &rehearsal["silent"][0][0]), (1, &json!("unscripted")));

    bench.will_pick(bench.path("demo.html"));
    bench.call("preview.export_demo", json!(["m", null])).unwrap();
    let html = String::from_utf8(bench.read("demo.html")).unwrap();
    let data = html.split("id=\"demo\">").nth(1).unwrap().split('<').next().unwrap();
    let demo: Value = serde_json::from_str(data).unwrap();
    assert_eq!(demo["modes"][0]["chats"].as_array().unwrap().len(), 1);
    assert!(!html.contains("never shown"));
}

#[test]
fn a_recording_plays_where_no_stand_in_answers() {
    let bench = bench(&card("hello"));
    let workspace = bench.studio.workspace().unwrap();
    let stage = Stage::new(&workspace, StageOptions::default(), None).unwrap();
    let mut run = Run::new(&workspace, None).unwrap();
    let (input, mut sink) = (TurnInput { message: "hello".into(), ..TurnInput::default() }, Unwatched);
    let turn = run.play(&stage, &stage, input, &mut sink, std::future::pending());
    tokio::runtime::Runtime::new().unwrap().block_on(turn).unwrap();
    bench.write("recordings/a.json", RunFile::of(&run).to_json());
    bench.write("studio.toml", "");
    bench.studio.refresh();

    let rehearsal = bench.call("preview.rehearse", json!(["m"])).unwrap();
    assert_eq!(rehearsal, json!({"silent": [], "recordings": [["a.json", ["hello"]]]}));
    let played = bench.call("preview.play_offline", json!(["m", ["hello"], "a.json"])).unwrap();
    assert!(played["page"]["bubbles"][3]["html"].as_str().unwrap().contains("<strong>Hi</strong>"));
}

#[test]
fn the_complete_tab_judges_by_the_step_that_answers_under_each_profile() {
    for (first, second) in [(true, false), (false, true)] {
        let step = |name: &str, streams: bool| {
            format!(r#"<step name="{name}" stream="{streams}"><prompts><prompt name="p">P</prompt></prompts></step>"#)
        };
        let steps = step("a", first) + &step("b", second);
        let modes = format!(r#"<modes><mode name="m">{steps}<ui><complete>done</complete></ui></mode></modes>"#);
        let settings = "profile = \"emp-script-ai\"\n[[replies]]\ntext = \"ok\"\n";
        let bench = Bench::with_files(&[("modes.xml", &modes), ("studio.toml", settings)]);
        let played = bench.call("preview.play_offline", json!(["m", ["hello"], null])).unwrap();
        let fired = each(&played["page"]["bubbles"], "kind").as_array().unwrap().contains(&json!("complete"));
        let report = bench.call("preview.explain_complete", json!(["m", null, "ok", null])).unwrap();
        assert_eq!((fired, report["profiles"][1]["reason"].is_null()), (first, first));
    }
}

#[test]
fn a_reply_that_an_action_takes_is_shown_as_the_librarys_progress_dots() {
    let modes = r#"<modes><mode name="m"><actions><action name="keep"/></actions>
        <step name="say" action="keep"><prompts><prompt name="p">P</prompt></prompts></step></mode></modes>"#;
    for (profile, has_dots) in [("emp-script-ai", true), ("reference", false)] {
        let bench =
            Bench::with_files(&[("modes.xml", modes), ("studio.toml", &SETTINGS.replace("reference", profile))]);
        let played = bench.call("preview.play_offline", json!(["m", ["hello"], null])).unwrap();
        let bubbles = &played["page"]["bubbles"];
        assert_eq!(each(bubbles, "kind"), json!(["user", "assistant"]));
        assert_eq!(bubbles[1]["html"] == "数据处理中 . . .", has_dots);
    }
}

#[test]
fn a_reply_that_the_library_loses_is_explained_in_its_place() {
    let modes = r#"<modes><mode name="m">
        <step name="check" innerCall="true" stream="false"><prompts><prompt name="c">C</prompt></prompts></step>
        <step name="say" stream="true"><prompts><prompt name="p">P</prompt></prompts></step></mode></modes>"#;
    for (profile, kind) in [("emp-script-ai", "failure"), ("reference", "assistant")] {
        let bench =
            Bench::with_files(&[("modes.xml", modes), ("studio.toml", &SETTINGS.replace("reference", profile))]);
        let played = bench.call("preview.play_offline", json!(["m", ["hello"], null])).unwrap();
        let bubbles = &played["page"]["bubbles"];
        assert_eq!(each(bubbles, "kind"), json!(["user", kind]));
        let label = bubbles[1]["label"]["en"].as_str().unwrap();
        assert_eq!(label.contains("loses the reply of say"), kind == "failure", "{label}");
    }
}
