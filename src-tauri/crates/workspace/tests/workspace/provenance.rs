//! For any mode: the pieces of a message join to the text that a provider is sent, and source pieces match their spans.

use crate::loopback::{Play, Server};
use crate::support::{folder, say};
use mode_engine::Origin;
use mode_syntax::ProfileId;
use mode_workspace::{Run, StageOptions, Workspace};
use mode_world::provider::{Connection, Provider};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

fn words(markup: &'static [&'static str]) -> impl Strategy<Value = String> {
    let plain = [
        "@city",
        "@EWA.DATE.STR",
        "@none",
        "@city.2",
        "a@b.c",
        "@@x",
        "中文",
        "😀",
        " ",
        "\n",
        "&amp;",
        "&#x4e2d;",
        "text",
    ];
    prop::collection::vec(prop::sample::select([&plain[..], markup].concat()), 0..7).prop_map(|parts| parts.concat())
}

fn prompts() -> impl Strategy<Value = String> {
    let kinds =
        ["", "", "role=\"system\"", "sqlRef=\"q\"", "api=\"a\"", "apisCheck=\"true\"", "appendToolCheck=\"true\""];
    let prompt = (
        prop::sample::select(kinds.to_vec()),
        words(&[]),
        words(&["<![CDATA[ <day> &amp; @city ]]>", "<!-- x -->", "<b>x</b>"]),
    );
    prop::collection::vec(prompt, 1..5).prop_map(|prompts| {
        let written = |(index, (kind, prefix, text))| {
            format!("<prompt name=\"p{index}\" {kind} prefix=\"{prefix}\">{text}</prompt>")
        };
        prompts.into_iter().enumerate().map(written).collect()
    })
}

async fn check(text: String, profile: ProfileId) {
    let reply = json!({"choices": [{"message": {"content": r#"[{"tool":"a","args":{}}]"#}, "finish_reason": "stop"}]});
    let server = Server::playing((0..40).map(|_| Play::ok(reply.to_string()))).await;
    let settings = "[params]\ncity = '杭州'\n[[apis]]\nname = 'a'\nbody = 'x@y.z @city'\n[[queries]]\nname = 'q'\nrows = [{ A = 'm@n' }]";
    let root = folder(&[("m.xml", &text), ("studio.toml", settings)]);
    let workspace = Workspace::open(root.path()).unwrap();
    let connection = Connection {
        preset: "openai_compat".into(),
        url: server.url.clone(),
        model: "m".into(),
        ..Connection::default()
    };
    let options = StageOptions {
        profile: Some(profile),
        provider: Some(Provider::new(connection, None).unwrap()),
        ..StageOptions::default()
    };
    let mut run = Run::new(&workspace, None).unwrap();
    for message in ["first @city", "second"] {
        say(&mut run, &workspace, options.clone(), message).await;
    }
    assert!(run.turns.iter().all(|turn| turn.outcome.error.is_none()));
    let (requests, seen): (Vec<_>, _) =
        (run.events().filter_map(|event| event.model_request()).collect(), server.seen());
    assert_eq!(requests.len(), seen.len());
    for (request, seen) in requests.iter().zip(seen) {
        let joined = |message: &mode_engine::Message| json!({"role": message.role, "content": message.text.0.iter().map(|piece| piece.text.as_str()).collect::<String>()});
        assert_eq!(seen.json()["messages"], json!(request.messages.iter().map(joined).collect::<Vec<_>>()));
        for piece in request.messages.iter().flat_map(|message| &message.text.0) {
            match &piece.origin {
                Origin::Source { loc } | Origin::Prefix { loc } => {
                    let written = &text[loc.span.range()];
                    let stands_for =
                        [("&amp;", "&"), ("&#x4e2d;", "中"), ("\n", " ")].contains(&(written, &piece.text));
                    assert!(written == piece.text || stands_for, "{written:?} is not {piece:?}");
                }
                Origin::Placeholder { loc: Some(loc), .. } | Origin::Dropped { loc: Some(loc), .. } => {
                    assert!(text[loc.span.range()].starts_with('@'))
                }
                _ => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn pieces_join_to_what_is_sent(prompts in prompts(), usage in words(&[]), profile in prop::sample::select(ProfileId::ALL.to_vec())) {
        let text = format!(
            "<modes><mode name=\"m\"><step name=\"s\" stream=\"false\"><prompts>{prompts}</prompts></step><sqls><sql name=\"q\">select 1</sql></sqls>\
            <apis><api name=\"a\" description=\"D&amp;\" url=\"https://h.example/\">{usage}</api></apis></mode></modes>"
        );
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(check(text, profile));
    }
}
