//! A mask never reaches a request, a grant or a match.

use crate::desk::{Desk, find};
use mode_debugger::view::EventKind;
use mode_debugger::{Change, QuestionKind, Reply, Setup};
use mode_engine::{Answerer, TurnInput};
use mode_syntax::Fault;
use mode_workspace::Run;
use mode_workspace::trust::Trust;
use tokio::task::JoinHandle;

const TOKEN: &str = "hush-0123456789";

fn desk_with(declared: &str, settings: &str) -> Desk {
    let modes = format!(
        r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" api="look"/></prompts></step>{declared}</mode></modes>"#
    );
    Desk::with_files(&[("modes.xml", &modes), ("studio.toml", &format!("[[replies]]\ntext = \"done\"\n{settings}"))])
}

fn start(desk: &Desk, setup: Setup, name: &str, value: &str) -> JoinHandle<Result<(), Fault>> {
    let input = TurnInput { message: "hi".into(), params: [(name.into(), value.into())].into(), ..Default::default() };
    let session = desk.session.clone();
    tokio::spawn(async move { session.send(setup, input).await })
}

fn trusting(desk: &Desk, trust: Trust) -> Setup {
    let mut setup = desk.setup();
    setup.options.trust = trust;
    setup
}

#[tokio::test]
async fn allowing_a_command_that_takes_a_token_covers_the_next_token() {
    let desk = desk_with(r#"<tools><tool name="look" command="echo --token @token" timeout="60000"/></tools>"#, "");
    let playing = start(&desk, desk.setup(), "token", TOKEN);
    assert_eq!(desk.question().await.kind, QuestionKind::Command);
    desk.reply(Reply::Live { always: true, keeps: false }).await;
    desk.finish(playing).await;

    desk.session.open(Run::default()).await;
    let granted = Trust::granted(&desk.store, desk.workspace().root()).unwrap();
    assert!(!format!("{granted:?}").contains(TOKEN));
    let run = desk.finish(start(&desk, trusting(&desk, granted), "token", "another-0123456789")).await;
    let answer = find(&run, EventKind::Command, "look").effect().unwrap().2.unwrap();
    assert_eq!(answer.by, Answerer::Live);
}

#[tokio::test]
async fn after_a_restart_a_fork_asks_for_the_token_only_to_call_live() {
    let mut desk = desk_with(r#"<apis><api name="look" url="@EWA.HOST_BASE/order" parameters="t=@token"/></apis>"#, "");
    let played = desk.finish(start(&desk, trusting(&desk, Trust::All), "token", TOKEN)).await;
    let stored = desk.store.run(&played.id).unwrap();
    let call = find(&stored, EventKind::Http, "look").id;

    desk.restart();
    desk.session.open(stored.clone()).await;
    let offline = desk.fork(find(&stored, EventKind::Model, "s").id, Change::Rerun).await;
    assert_eq!((offline.turns[0].outcome.reply.as_deref(), desk.calls.lock().len()), (Some("done"), 1));

    desk.session.open(stored).await;
    let (session, setup) = (desk.session.clone(), trusting(&desk, Trust::All));
    let playing = tokio::spawn(async move { session.fork(setup, call, Change::Rerun, true).await });
    let question = desk.question().await;
    assert_eq!((question.is_secret, &question.parameters[..]), (true, &["token".to_owned()][..]));
    desk.reply(Reply::Parameters { values: [("token".into(), "fresh-0123456789".into())].into(), keeps: false }).await;
    let live = desk.finish(playing).await;
    assert_eq!(desk.request_lines.lock()[1], "GET /order?t=fresh-0123456789 HTTP/1.1");
    assert!(!format!("{live:?}").contains("fresh-0123456789"));
}

#[tokio::test]
async fn a_search_term_called_key_matches_its_stand_in_and_reaches_the_model() {
    let stand_in = "[[apis]]\nname = \"look\"\nargs = { key = \"杭州西湖\" }\nbody = \"关于杭州西湖\"\n";
    let desk =
        desk_with(r#"<apis><api name="look" url="@EWA.HOST_BASE/order" parameters="key=@key"/></apis>"#, stand_in);
    let run = desk.finish(start(&desk, desk.setup(), "key", "杭州西湖")).await;
    let request = find(&run, EventKind::Model, "s").model_request().unwrap();
    assert!(request.messages[0].text.to_string().contains("关于杭州西湖"));
}
