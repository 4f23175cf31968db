use crate::support::Bench;
use serde_json::{Value, json};

const MODES: &str = r#"<modes>
    <mode name="shop">
        <step name="sell"><prompts>
            <prompt name="rules" role="system" description="Tone">You sell tea.</prompt>
            <prompt name="stock" sqlRef="stock"/>
        </prompts></step>
        <sqls><sql name="stock">SELECT 'oolong' AS NAME</sql></sqls>
    </mode>
    <mode name="desk"><step name="ask"><prompts><prompt name="news" api="news"/></prompts></step>
        <apis><api name="news" url="@EWA.HOST_BASE/news.jsp"/></apis>
    </mode>
</modes>"#;

fn shop(profile: &str) -> Bench {
    let settings = format!("profile = '{profile}'\nreplies = [{{ text = 'Noted.' }}]");
    let bench = Bench::with_files(&[("modes.xml", MODES), ("studio.toml", &settings)]);
    bench.call("files.open_document", json!(["modes.xml"])).unwrap();
    bench
}

fn edit(bench: &Bench, old: &str, new: &str) {
    bench.call("files.replace_document", json!(["modes.xml", MODES.replace(old, new)])).unwrap();
}

fn live(bench: &Bench, offset: usize, message: &str, is_later_turn: bool) -> Value {
    let request = json!({
        "file": "modes.xml", "offset": offset, "mode": "shop", "message": message, "params": {}, "isLaterTurn": is_later_turn,
    });
    bench.call("debug.live_prompt", json!([request])).unwrap()
}

fn caveats(prompt: &Value) -> Vec<&str> {
    prompt["caveats"].as_array().unwrap().iter().map(|caveat| caveat["kind"].as_str().unwrap()).collect()
}

fn messages(request: &Value) -> Vec<String> {
    let text = |message: &Value| {
        let pieces = message["pieces"].as_array().unwrap().iter().map(|piece| piece["text"].as_str().unwrap());
        format!("{}: {}", message["role"], pieces.collect::<String>())
    };
    request["messages"].as_array().unwrap().iter().map(text).collect()
}

/// Gives the request that was sent.
fn send(bench: &Bench, message: &str) -> Value {
    bench.call("chat.send_message", json!([{"mode": "shop", "message": message}, "offline"])).unwrap();
    let update = bench.call("chat.chat_update", json!([null])).unwrap();
    let model = update["rows"].as_array().unwrap().iter().rfind(|row| row["kind"] == "model").unwrap();
    bench.call("debug.request_of", json!([model["id"]])).unwrap()
}

#[test]
fn the_live_prompt_is_what_is_then_sent_and_names_the_edits_that_are_not() {
    let edits = [
        ("sell tea", "sell coffee", Some("rules")),
        ("'oolong'", "'sencha'", Some("stock")),
        (r#"<prompt name="stock" sqlRef="stock"/>"#, "", Some("stock")),
        ("Tone", "Manner", None),
        ("</prompts></step>\n        <sqls>", "<prompt name=\"new\">Be brief.</prompt></prompts></step><sqls>", None),
    ];
    for profile in ["reference", "emp-script-ai"] {
        for (old, new, stale) in edits {
            let bench = shop(profile);
            let first = live(&bench, 0, "one", false);
            assert_eq!(caveats(&first), [""; 0]);
            assert_eq!(messages(&first["requests"][0]), messages(&send(&bench, "one")));

            edit(&bench, old, new);
            let second = live(&bench, 0, "two", true);
            assert_eq!(caveats(&second), Vec::from_iter(stale.map(|_| "edited")), "{old}");
            assert!(stale.is_none_or(|name| second["caveats"][0]["message"]["en"].as_str().unwrap().contains(name)));
            assert_eq!(messages(&second["requests"][0]), messages(&send(&bench, "two")), "{old}");
        }
    }
}

#[test]
fn the_live_prompt_says_why_send_would_differ() {
    let bench = shop("reference");
    assert_eq!(caveats(&live(&bench, 0, "", false)), ["noMessage"]);
    assert_eq!(caveats(&live(&bench, 0, "one", true)), ["otherTurn"]);
    let in_desk = MODES.find("<step name=\"ask\"").unwrap() + 1;
    assert_eq!(caveats(&live(&bench, in_desk, "one", false)), ["otherMode", "unanswered"]);
}
