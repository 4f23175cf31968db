//! A connected database answers what is sent, and nothing that is only played again.

use crate::desk::{Desk, SHOP, answer, find, sent};
use crate::servers::TestDatabase;
use mode_debugger::view::EventKind;
use mode_debugger::{CaveatKind, Change, LiveQuery, QuestionKind, Reply, live_prompt};
use mode_engine::Answerer;
use mode_sql::Dialect;
use mode_workspace::Run;

fn connected_shop() -> (Desk, TestDatabase<'static>) {
    let script = "CREATE TABLE tea (name text, grade text, note text); INSERT INTO tea VALUES ('white', 'A', 'rare');";
    let database = TestDatabase::new(Dialect::PostgreSql, script);
    let mut desk = Desk::scripted_shop();
    desk.server = Some(database.server());
    (desk, database)
}

fn stock_answerer(run: &Run) -> Answerer {
    find(run, EventKind::Sql, "stock").effect().unwrap().2.unwrap().by
}

#[tokio::test]
async fn a_fork_uses_the_recorded_rows_unless_it_is_told_to_go_live() {
    let (desk, database) = connected_shop();
    let original = desk.send("one").await;
    assert!(stock_answerer(&original) == Answerer::Live && sent(&original).contains("white"));
    database.run("UPDATE tea SET name = 'yellow'");

    let query = find(&original, EventKind::Sql, "stock").id;
    let reply = find(&original, EventKind::Model, "sell").id;
    for (point, change) in [(reply, Change::Answer(answer("edited"))), (query, Change::Rerun)] {
        let fork = desk.fork(point, change).await;
        assert_eq!((stock_answerer(&fork), sent(&fork)), (Answerer::Recording, sent(&original)));
    }
    desk.session.fork(desk.setup(), query, Change::Rerun, true).await.unwrap();
    assert!(sent(&desk.run()).contains("yellow"));
}

#[tokio::test]
async fn a_fork_asks_before_it_sends_a_changed_query() {
    let (desk, _database) = connected_shop();
    let original = desk.send("one").await;
    desk.write("modes.xml", &SHOP.replace("NAME, NOTE", "NOTE"));
    let playing = desk.start_fork(find(&original, EventKind::Model, "sell").id, Change::Rerun);
    let question = desk.question().await;
    assert!(question.kind == QuestionKind::Query && question.live_call.unwrap().starts_with("127.0.0.1:"));
    desk.reply(Reply::Live { always: false, keeps: false }).await;
    let fork = desk.finish(playing).await;
    assert!(sent(&fork).contains("rare") && !sent(&fork).contains("white"), "{}", sent(&fork));
}

#[tokio::test]
async fn the_live_prompt_never_reaches_the_server() {
    let (desk, _database) = connected_shop();
    let query = LiveQuery {
        cursor: Some(("modes.xml", SHOP.find("You sell").unwrap())),
        asks_database: true,
        ..LiveQuery::default()
    };
    let prompt = live_prompt(&desk.workspace(), &desk.setup().options, query).await.unwrap();
    let shown = serde_json::to_string(&prompt).unwrap();
    assert!(shown.contains("green") && !shown.contains("white"), "{shown}");
    assert!(prompt.caveats.iter().any(|it| it.kind == CaveatKind::Unanswered && it.message.en.contains("stock")));
}
