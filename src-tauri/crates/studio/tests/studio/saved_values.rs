//! The verdict says that a saved parameter is missed exactly where a later turn under the library misses it.

use crate::deploy::{list, report};
use crate::support::Bench;
use serde_json::json;

const SETTINGS: &str = r#"profile = "emp-script-ai"
replies = [
  { kind = "params", text = '{"city": "Oslo", "guests": 4}' },
  { kind = "tools", text = '[{"tool": "rooms", "args": {"city": "Oslo"}}]' },
  { text = "Booked." },
]
apis = [{ name = "rooms", body = "3 free" }]
"#;

/// `rows` is the attributes of a query that stands before the tool check.
fn modes(rows: &str, address: &str, banner: &str) -> String {
    format!(
        r#"<modes><mode name="m" description="d">
<step name="book"><prompts>
  <prompt name="rows" role="user" sqlRef="rows" {rows}/>
  <prompt name="pick" role="user" apisCheck="true">JSON only. rooms(city): the free rooms.</prompt>
</prompts></step>
<apis><api name="rooms" url="@EWA.HOST_BASE/rooms.jsp?{address}"/></apis>
<sqls><sql name="rows">select 1 as N</sql></sqls>
<paramChecks><paramCheck name="city"/><paramCheck name="guests" type="int"/></paramChecks>
<ui><complete>{banner}</complete></ui>
</mode></modes>"#
    )
}

#[test]
fn a_tool_or_a_banner_that_misses_a_saved_value_is_in_the_verdict() {
    for (xml, page, is_missed) in [
        (modes("", "city=@city", "Done"), "", false),
        (modes("", "city=@city&amp;n=@guests", "Done"), "", true),
        (modes("", "city=@city&amp;n=@guests", "Done"), "params.guests = 4", false),
        (modes(r#"appendToolCheck="true""#, "city=@city&amp;n=@guests", "Done"), "", false),
        (modes("", "city=@city", "For @guests"), "", true),
        (modes("", "city=@city", "For @guests"), "params.guests = 4", false),
    ] {
        let bench = Bench::with_files(&[("modes.xml", &xml), ("studio.toml", &format!("{SETTINGS}{page}"))]);
        for _ in 0..2 {
            bench.call("chat.send_message", json!([{"message": "Oslo, four"}, "offline"])).unwrap();
        }
        let run = bench.call("chat.chat_update", json!([null])).unwrap()["run"]["id"].take();
        let second = bench.studio.store().run(run.as_str().unwrap()).unwrap().turns.pop().unwrap();
        assert!(second.outcome.complete_html.is_some(), "{:?}", second.outcome);
        let mut used = second.events.iter().flat_map(|event| &event.placeholders);
        assert_eq!(used.any(|used| used.name == "guests" && used.value.is_none()), is_missed, "{xml}");

        let report = report(&bench);
        let mut kinds = list(&report["groups"]).iter().flat_map(|group| list(&group["kinds"]));
        assert_eq!(kinds.any(|kind| kind["rule"] == "saved-value-unseen"), is_missed, "{xml}");
    }
}
