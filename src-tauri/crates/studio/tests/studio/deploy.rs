//! The Deploy pane's commands.

use crate::support::Bench;
use serde_json::{Value, json};

const FILE: &str = "repairs.xml";
const BY_THE_MANUAL: &str = include_str!("../../../../../tests/deploying/repairs.xml");

pub fn report(bench: &Bench) -> Value {
    bench.call("deploy.check_deployment", json!([])).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Writes the editor's changes to the file. False if there are none.
fn apply(bench: &Bench, file: &str, changes: &Value) -> bool {
    let mut text: Vec<u16> = String::from_utf8(bench.read(file)).unwrap().encode_utf16().collect();
    for change in list(changes).iter().rev() {
        let [from, to] = ["from", "to"].map(|end| change[end].as_u64().unwrap() as usize);
        text.splice(from..to, change["insert"].as_str().unwrap().encode_utf16());
    }
    bench.write(file, String::from_utf16(&text).unwrap());
    bench.studio.refresh();
    !list(changes).is_empty()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preference {
    Rewrite,
    Request,
}

/// Takes the first remedy that the pane offers, again and again until it offers none.
pub fn take_every_remedy(bench: &Bench, file: &str, preference: Preference) {
    let take = |group: &Value, kind: &Value| {
        let request = list(&kind["shown"]).iter().map(|problem| &problem["request"]).find(|it| !it.is_null());
        match request.filter(|_| preference == Preference::Request || kind["fixable"] == 0) {
            Some(request) => bench.call("deploy.declare_request", json!([request["request"]])).unwrap().is_null(),
            None if kind["fixable"] == 0 => false,
            None => {
                let changes = bench.call("deploy.remedy_all", json!([file, kind["rule"], group["consequence"]]));
                apply(bench, file, &changes.unwrap())
            }
        }
    };
    for _ in 0..40 {
        let report = report(bench);
        if !list(&report["groups"]).iter().any(|group| list(&group["kinds"]).iter().any(|kind| take(group, kind))) {
            return;
        }
    }
    panic!("the remedies go round in a circle:\n{}", String::from_utf8_lossy(&bench.read(file)));
}

#[test]
fn the_offered_remedies_alone_make_a_file_safe_to_deploy() {
    for preference in [Preference::Rewrite, Preference::Request] {
        let bench = Bench::with_files(&[(FILE, BY_THE_MANUAL)]);
        assert_eq!(report(&bench)["verdict"]["isSafe"], false);
        take_every_remedy(&bench, FILE, preference);
        let after = report(&bench);
        assert_eq!(after["verdict"]["isSafe"], true, "{:#}", after["groups"][0]);

        // Nothing was made safe by being thrown away.
        let mended = String::from_utf8(bench.read(FILE)).unwrap();
        for part in ["<mode ", "<step ", "<api ", "<sql ", "<complete", " action="] {
            assert_eq!(mended.matches(part).count(), BY_THE_MANUAL.matches(part).count(), "{part}");
        }
        let later_step = if preference == Preference::Request { json!("schedule") } else { Value::Null };
        let page = &after["pages"][0];
        assert_eq!((&page["laterStep"], &page["requestedSteps"]), (&later_step, &json!(["export"])));
    }
}

#[test]
fn one_remedy_changes_one_place() {
    let bench = Bench::with_files(&[(FILE, BY_THE_MANUAL)]);
    let before = report(&bench);
    let kind = list(&before["groups"][0]["kinds"]).iter().find(|kind| kind["rule"] == "complete-may-not-fire").unwrap();
    let problem = &kind["shown"][1];
    let remedy = json!([FILE, problem["from"], kind["rule"], problem["fixes"][0]["en"]]);
    assert!(apply(&bench, FILE, &bench.call("deploy.remedy_at", remedy.clone()).unwrap()));
    assert_eq!(report(&bench)["groups"][0]["count"], before["groups"][0]["count"].as_u64().unwrap() - 1);
    assert_eq!(bench.call("deploy.remedy_at", remedy).unwrap(), json!([]));
}

#[test]
fn the_form_writes_and_clears_what_the_page_sends() {
    let bench = Bench::with_files(&[(FILE, BY_THE_MANUAL), ("studio.toml", "# ours\nversion = 1\n")]);
    let set = |later: Option<&str>, requested: &[&str]| {
        bench.call("deploy.set_page_steps", json!(["chat", later, requested])).unwrap();
        String::from_utf8(bench.read("studio.toml")).unwrap()
    };
    assert!(set(Some("schedule"), &[]).ends_with("[page.chat]\nlater_step = \"schedule\"\n"));
    assert!(set(None, &["export"]).ends_with("[page.chat]\nrequested_steps = [\"export\"]\n"));
    assert_eq!(set(None, &[]), "# ours\nversion = 1\n");
}
