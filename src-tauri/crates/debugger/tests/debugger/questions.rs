use crate::desk::{Desk, SHOP, answer, find, sent};
use mode_debugger::view::EventKind;
use mode_debugger::{QuestionKind, Reply};
use mode_workspace::{Run, trust};
use mode_world::stand_ins::{Reuse, Scope};

fn supply(text: &str) -> Reply {
    Reply::Supply { answer: answer(text), keeps: true }
}

#[tokio::test]
async fn a_file_with_nothing_set_up_reaches_its_end_and_then_runs_unasked() {
    let desk = Desk::with_files(&[("modes.xml", SHOP)]);
    let _rebuilt = desk.start("hi", false);
    assert_eq!(desk.question().await.kind, QuestionKind::Model);
    desk.reply(supply(r#"[{"tool": "order", "args": {"tea": "green"}}]"#)).await;

    assert_eq!((desk.question().await.kind, desk.calls.lock().len()), (QuestionKind::Endpoint, 0));
    desk.reply(Reply::Live { always: false, keeps: true }).await;

    assert_eq!(desk.question().await.parameters, ["grade"]);
    let (session, setup) = (desk.session.clone(), desk.setup());
    let values = [("grade".into(), "A".into())].into();
    let playing = tokio::spawn(async move { session.reply(setup, Reply::Parameters { values, keeps: true }).await });

    let rows = desk.until(|current| current.question.clone().filter(|asked| asked.kind == QuestionKind::Query)).await;
    assert_eq!(rows.form.unwrap().text, "NAME,NOTE\n");
    desk.reply(supply("NAME\tNOTE\ngreen\tfresh")).await;
    for (kind, text) in [(QuestionKind::Model, "Sold."), (QuestionKind::Action, "")] {
        assert_eq!(desk.question().await.kind, kind);
        desk.reply(supply(text)).await;
    }
    let asked = desk.finish(playing).await;
    assert_eq!((asked.turns.len(), asked.turns[0].outcome.reply.as_deref()), (1, Some("Sold.")));

    desk.session.open(Run::default()).await;
    assert_eq!(sent(&desk.send("hi").await), sent(&asked));
    assert_eq!(*desk.calls.lock(), ["/order"]);
    assert_eq!(trust::list(&desk.store, desk.workspace().root()).unwrap(), []);
}

#[tokio::test]
async fn a_refused_reply_leaves_the_question_open_and_a_skip_leaves_a_hole() {
    let desk = Desk::scripted_shop();
    desk.write("modes.xml", &SHOP.replace("FROM TEA", "FROM ABSENT"));
    let playing = desk.start("hi", false);
    let question = desk.question().await;
    let refused = desk.session.reply(desk.setup(), Reply::Live { always: false, keeps: false }).await;
    assert_eq!((refused.unwrap_err().code, desk.question().await), ("no-database".into(), question));
    desk.reply(Reply::Skip).await;
    let run = desk.finish(playing).await;
    assert_eq!(find(&run, EventKind::Sql, "stock").output(), Some(&mode_engine::Output::Hole));
    assert!(sent(&run).contains("stock 的结果"), "{}", sent(&run));
}

#[tokio::test]
async fn a_secret_parameter_is_used_but_written_nowhere() {
    let desk = Desk::scripted_shop();
    let api = r#"<prompt name="feed" api="feed"/></prompts></step><apis><api name="feed" url="@EWA.HOST_BASE/order" parameters="token=@token"/>"#;
    desk.write("modes.xml", &SHOP.replace("</prompts>\n  </step>\n  <apis>", api));
    let _rebuilt = desk.start("hi", false);
    assert_eq!(desk.question().await.parameters, ["token"]);
    let (session, setup) = (desk.session.clone(), desk.setup());
    let values = [("token".into(), "hush-1234".into())].into();
    let playing = tokio::spawn(async move { session.reply(setup, Reply::Parameters { values, keeps: true }).await });
    let question = desk.until(|current| current.question.clone().filter(|asked| asked.live_call.is_some())).await;
    assert!(question.live_call.unwrap().ends_with("/order?token=[secret:token]"));
    desk.reply(Reply::Live { always: false, keeps: true }).await;
    let run = desk.finish(playing).await;
    let settings = desk.workspace().files().read("studio.toml").unwrap();
    assert!(settings.contains("order 1") && !format!("{settings}{run:?}").contains("hush-1234"));
}

/// The shop, with no table to read its stock from.
fn shop_without_data() -> Desk {
    let desk = Desk::scripted_shop();
    desk.write("modes.xml", &SHOP.replace("FROM TEA", "FROM ABSENT"));
    desk
}

fn choose_grade(desk: &Desk, grade: &str) {
    let settings = desk.workspace().files().read("studio.toml").unwrap();
    desk.write("studio.toml", &settings.replace("params = { grade = \"A\" }", &format!("params.grade = '{grade}'")));
}

async fn go_on(desk: &Desk, reply: Reply) -> Run {
    let (session, setup) = (desk.session.clone(), desk.setup());
    desk.finish(tokio::spawn(async move { session.reply(setup, reply).await })).await
}

#[tokio::test]
async fn a_question_says_why_kept_rows_do_not_fit_and_offers_them() {
    let desk = shop_without_data();
    let playing = desk.start("hi", false);
    assert_eq!(desk.question().await.misfit, None);
    desk.reply(supply("NAME\nkept-green")).await;
    desk.finish(playing).await;

    let edited = SHOP.replace("NOTE FROM TEA", "PRICE FROM ABSENT");
    let changes: [(&dyn Fn(), _, _); 2] = [
        (&|| choose_grade(&desk, "B"), r#"kept for @grade = "A", and now that is "B""#, Reuse::AnyValue),
        (&|| desk.write("modes.xml", &edited), "the query has been edited", Reuse::HereToo),
    ];
    for (change, reason, reuse) in changes {
        change();
        desk.session.open(Run::default()).await;
        let _rebuilt = desk.start("hi", false);
        let question = desk.question().await;
        assert!(question.reason.en.contains(reason), "{}", question.reason.en);
        assert_eq!(question.misfit.unwrap().reuse, Some(reuse));
        assert!(sent(&go_on(&desk, Reply::Reuse).await).contains("kept-green"));
        desk.session.open(Run::default()).await;
        assert!(sent(&desk.send("hi").await).contains("kept-green"));
    }
}

#[tokio::test]
async fn an_answer_can_be_kept_for_any_value_at_once() {
    let desk = shop_without_data();
    let (session, setup) = (desk.session.clone(), desk.setup());
    let params = [("access_token".into(), "hush-1234".into())].into();
    let input = mode_engine::TurnInput { message: "hi".into(), params, ..Default::default() };
    let _rebuilt = tokio::spawn(async move { session.send(setup, input).await });
    desk.question().await;
    go_on(&desk, Reply::KeepWidely { answer: answer("NAME\nkept-green hush-1234"), scope: Scope::AnyValue }).await;
    assert!(!desk.workspace().files().read("studio.toml").unwrap().contains("hush-1234"));
    choose_grade(&desk, "B");
    desk.session.open(Run::default()).await;
    assert!(sent(&desk.send("other").await).contains("kept-green"));
}

#[tokio::test]
async fn a_fork_that_leaves_the_connected_model_alone_does_not_ask_to_connect_one() {
    let desk = Desk::live_shop();
    let original = desk.send("hi").await;
    let rows = mode_debugger::Change::Answer(answer("NAME\nwhite"));
    let _playing = desk.start_fork(find(&original, EventKind::Sql, "stock").id, rows);
    let reason = desk.question().await.reason.en;
    assert!(reason.contains("does not call a model") && !reason.contains("Connect"), "{reason}");
}

#[tokio::test]
async fn a_list_of_findings_says_how_many_it_leaves_out() {
    let addresses = |prompt: u32| (0..45).map(|number| format!("a@p{prompt}n{number}.example ")).collect::<String>();
    let prompts: String =
        (0..5).map(|prompt| format!("<prompt name='p{prompt}'>{}</prompt>", addresses(prompt))).collect();
    let modes = format!("<modes><mode name='m'><step name='s'><prompts>{prompts}</prompts></step></mode></modes>");
    let settings = "profile = 'emp-script-ai'\n[[replies]]\ntext = 'ok'";
    let desk = Desk::with_files(&[("modes.xml", &modes), ("studio.toml", settings)]);
    let run = desk.send("hi").await;
    let details = mode_debugger::view::Viewer::new(&run, &desk.workspace()).details(0).unwrap();
    assert!(details.findings.last().unwrap().message.en.starts_with("25 more are not listed"));
}
