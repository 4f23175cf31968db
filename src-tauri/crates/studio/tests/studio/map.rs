use crate::support::Bench;
use serde_json::{Value, json};

const MODES: &str = r#"<modes>
    <routerMode name="desk" default="chat"><route>trip</route><route>gone</route></routerMode>
    <mode name="chat"><step name="reply"><prompts><prompt name="role">Chat.</prompt></prompts></step></mode>
    <mode name="trip">
        <step name="plan" validateParams="people">
            <prompts>
                <prompt name="hotels" sqlRef="rows"/>
                <prompt name="tools" apisCheck="true">JSON only: weather(), ask()</prompt>
            </prompts>
        </step>
        <step name="export" action="save" actionSqlRef="rows"/>
        <tools><tool name="weather" url="/w" postSubmitSqlRef="rows"/><tool name="ask" useMode="chat"/><tool name="old" url="/o"/></tools>
        <sqls><sql name="rows">select 'x' as full_text</sql></sqls>
        <actions><action name="save"/></actions>
        <paramChecks><paramCheck name="people" type="int"/></paramChecks>
        <ui><complete test="@fullText like '%never%'">Done</complete></ui>
    </mode>
</modes>"#;

const STAND_INS: &str = r#"
replies = [
    { kind = "route", text = '{"mode": "trip"}' },
    { kind = "params", text = "{}" },
    { kind = "tools", text = '[{"tool": "WEATHER"}]' },
    { text = "A plan." },
]
apis = [{ name = "weather", body = "sunny" }]
"#;

/// Each node's name or kind, with the initial of its state and its children.
fn sketch(view: &Value, nodes: &Value) -> String {
    let one = |node: &Value| {
        let label = node["name"].as_str().filter(|name| !name.is_empty()).or(node["kind"].as_str()).unwrap();
        let state = view["visits"][node["id"].to_string()]["state"].as_str().map(|state| format!(":{}", &state[..1]));
        let children =
            Some(sketch(view, &node["children"])).filter(|inner| !inner.is_empty()).map(|inner| format!("({inner})"));
        format!("{label}{}{}", state.unwrap_or_default(), children.unwrap_or_default())
    };
    nodes.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
}

fn flow(bench: &Bench, mode: Option<&str>, turn: Option<u32>) -> String {
    let view = bench.call("map.map_mode", json!([mode, "desk", turn])).unwrap();
    sketch(&view, &view["map"]["flow"])
}

#[test]
fn the_map_follows_the_file_and_each_turn_lights_its_own_path() {
    let bench = Bench::with_files(&[("modes.xml", MODES), ("studio.toml", STAND_INS)]);
    assert_eq!(flow(&bench, None, None), "desk desk(trip gone chat)");
    let trip = bench.call("map.map_mode", json!(["trip", "desk", null])).unwrap();
    assert_eq!(sketch(&trip, &trip["map"]["spare"]), "old");

    for params in [json!({}), json!({"people": "3"})] {
        bench
            .call("chat.send_message", json!([{"mode": "desk", "message": "Hi", "params": params}, "offline"]))
            .unwrap();
    }
    assert_eq!(
        flow(&bench, None, Some(1)),
        "trip:d plan:d(gate:h(people:h) hotels(rows) tools(weather(rows) ask(chat)) model) export(save(rows)) complete"
    );
    assert_eq!(
        flow(&bench, None, None),
        "trip:d plan:d(gate:d(people:d) hotels:d(rows:d) tools:d(weather:d(rows:d) ask(chat)) model:d) \
         export:d(save:d(rows:d)) complete:h"
    );
    assert_eq!(flow(&bench, Some("desk"), None), "desk:d desk:d(trip:d gone chat)");
    assert_eq!(flow(&bench, Some("chat"), None), "chat reply(role model)");
}

#[test]
fn a_step_is_called_hidden_only_where_it_is() {
    let modes = r#"<modes><mode name="m">
        <step name="check" innerCall="true"><prompts><prompt name="a">Check.</prompt></prompts></step>
        <step name="reply"><prompts><prompt name="b">Reply.</prompt></prompts></step>
    </mode></modes>"#;
    let settings = "profile = 'emp-script-ai'\nreplies = [{ text = '{\"RST\": true}' }]";
    let bench = Bench::with_files(&[("modes.xml", modes), ("studio.toml", settings)]);
    let badge = |turn: Option<u32>| {
        bench.call("map.map_mode", json!([null, "m", turn])).unwrap()["map"]["flow"][1]["badge"]["en"].clone()
    };
    assert_eq!(badge(None), "hidden in turn 1 only");
    for _ in 0..2 {
        bench.call("chat.send_message", json!([{"mode": "m", "message": "Hi"}, "offline"])).unwrap();
    }
    assert_eq!([badge(Some(1)), badge(Some(2))], ["hidden", ""]);
}
