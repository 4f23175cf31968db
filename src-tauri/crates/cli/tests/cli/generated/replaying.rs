//! A recording plays the same through every path, whether or not its credentials are at hand.

use super::*;
use mode_debugger::share::RunFile;
use mode_debugger::{Change, LiveQuery, Session, Setup, live_prompt, under_profile};
use mode_engine::secrets::{NEEDS_SECRET, by_name, has_mask};
use mode_engine::{Output, Purpose, TurnRecord};
use mode_workspace::replay::Request;
use mode_workspace::{Run, StageOptions, Store, Workspace};
use std::sync::Arc;

/// Each request with its answer, and what the user got.
fn course(turns: &[TurnRecord]) -> Vec<String> {
    let mut course = Vec::new();
    for turn in turns {
        for (key, effect, answer) in turn.events.iter().filter_map(|event| event.effect()) {
            let output = answer.map(|answer| match &answer.output {
                Output::Model(reply) => reply.text.clone(),
                other => format!("{other:?}"),
            });
            course.push(format!("{key:?} {:?} {output:?}", Request::recorded(effect)));
        }
        let outcome = &turn.outcome;
        course.push(format!("{:?} {:?} {:?}", outcome.reply, outcome.complete_html, outcome.error));
    }
    course.iter().map(|line| by_name(line)).collect()
}

#[track_caller]
fn assert_same(played: Vec<String>, recorded: &[String], path: &str) {
    for (played, recorded) in played.iter().zip(recorded) {
        assert_eq!(played, recorded, "{path}");
    }
    assert_eq!(played.len(), recorded.len(), "{path}");
}

fn read_run(sandbox: &Sandbox, name: &str) -> Run {
    RunFile::read(&sandbox.path(name)).unwrap().into_run(&Workspace::open(sandbox.root()).unwrap())
}

fn on_the_command_line(sandbox: &Sandbox, given: Option<&str>) -> Run {
    let finished = Finished::of(sandbox.command(&["run", ".", "--replay=run.json", "--record=again.json"]).args(given));
    assert_eq!(finished.status, 0, "{finished:?}");
    read_run(sandbox, "again.json")
}

fn as_a_scenario(sandbox: &Sandbox, given: Option<&str>) -> Run {
    sandbox.write("scenarios/recorded.toml", "recording = \"run.json\"\n");
    let finished = Finished::of(sandbox.command(&["test", ".", "--json"]).args(given));
    assert_eq!(finished.status, 0, "{finished:?}");
    let store = Store::open(sandbox.store()).unwrap();
    let workspace = Workspace::open(sandbox.root()).unwrap();
    let latest = mode_suites::history::list(&store, workspace.root()).unwrap()[0].id;
    let batch = mode_suites::history::load(&store, latest).unwrap();
    store.run(batch.attempts[0].run.as_ref().unwrap()).unwrap()
}

async fn assert_window_paths_agree(flow: &Flow, sandbox: &Sandbox, server: &Server, is_given: bool) {
    let (workspace, store) =
        (Workspace::open(sandbox.root()).unwrap(), Arc::new(Store::open(sandbox.store()).unwrap()));
    // As after a restart: the run comes from the store, and has no values.
    let stored = store.chat(CHAT).unwrap().unwrap();
    let recorded = course(&stored.turns);
    let params = [(flow.parameter.to_owned(), flow.value.clone())].into_iter().filter(|_| is_given).collect();
    let options = StageOptions { host_base: Some(server.url.clone()), params, ..StageOptions::default() };
    let setup = || Setup {
        workspace: workspace.clone(),
        store: store.clone(),
        options: options.clone(),
        is_attended: false,
        starts_paused: false,
    };
    let session = Session::new(|_| {});
    let played = || session.read(|current| course(&current.run.turns));

    session.replay(setup(), stored.clone()).await.unwrap();
    assert_same(played(), &recorded, "the window's replay");

    session.open(stored.clone()).await;
    session.fork(setup(), stored.turns[1].events[0].id, Change::Rerun, false).await.unwrap();
    // A fork goes on to read what was written, so to write a credential again it asks for the value.
    let writes = flow.sites.iter().any(|site| site.declares.contains("INSERT"));
    if writes && !is_given && has_mask(&stored.turns[0].input.params[flow.parameter]) {
        let error = session.read(|current| current.run.turns[0].outcome.error.clone());
        assert_eq!(error.unwrap().code, NEEDS_SECRET);
    } else {
        assert_same(played(), &recorded, "a fork that changes nothing");
    }

    let compared = under_profile(&stored, flow.profile, &workspace, &options).await.unwrap();
    assert_same(course(&compared.turns), &recorded, "the profile comparison");

    let query = LiveQuery {
        cursor: None,
        mode: None,
        message: "",
        params: [(flow.parameter.to_owned(), stored.turns[0].input.params[flow.parameter].clone())].into(),
        step: None,
        asks_model: false,
        asks_database: false,
        is_later_turn: false,
        run: Some(&stored),
        label: "",
    };
    let live = live_prompt(&workspace, &options, query).await.unwrap();
    let shown = &json!(live.requests[live.shown])["messages"];
    let text_of = |message: &serde_json::Value| -> String {
        message["pieces"].as_array().unwrap().iter().map(|piece| piece["text"].as_str().unwrap()).collect()
    };
    let shown: Vec<_> = shown.as_array().unwrap().iter().map(|message| by_name(&text_of(message))).collect();
    let requests = stored.turns[0].events.iter().filter_map(|event| event.model_request());
    let sent = &requests.into_iter().rfind(|request| request.purpose == Purpose::Reply).unwrap().messages;
    let sent: Vec<_> = sent.iter().map(|message| by_name(&message.text.to_string())).collect();
    assert_same(shown, &sent, "the live prompt");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_recording_plays_the_same_through_every_path(flow in flows(&["access_token", "city", "key"])) {
        block_on(async {
            let (sandbox, server) = (flow.sandbox(), echoing_server().await);
            flow.record(&sandbox, &server, "--quiet");
            let (calls, recorded) = (server.seen().len(), course(&read_run(&sandbox, "run.json").turns));
            for given in [None, Some(flow.given())] {
                let given = given.as_deref();
                assert_same(course(&on_the_command_line(&sandbox, given).turns), &recorded, &format!("--replay with {given:?}"));
                assert_same(course(&as_a_scenario(&sandbox, given).turns), &recorded, &format!("a scenario with {given:?}"));
                assert_window_paths_agree(&flow, &sandbox, &server, given.is_some()).await;
            }
            assert_eq!(server.seen().len(), calls);
        });
    }
}
