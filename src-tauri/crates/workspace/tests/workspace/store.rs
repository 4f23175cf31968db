use crate::support::{ONE_STEP, chat, folder, say};
use mode_engine::{TurnInput, Unwatched};
use mode_workspace::store::RunQuery;
use mode_workspace::{Run, Stage, StageOptions, Store, Workspace};
use tempfile::TempDir;

fn workspace(modes: &str) -> (TempDir, Workspace) {
    let settings = "data = ['data.sql']\n[[replies]]\ntext = 'A Reply'";
    let root = folder(&[("a.xml", modes), ("studio.toml", settings), ("data.sql", "create table LOG (N int)")]);
    let workspace = Workspace::open(root.path()).unwrap();
    (root, workspace)
}

#[tokio::test]
async fn a_run_comes_back_whole_with_the_source_of_each_turn() {
    let (root, before) = workspace(ONE_STEP);
    let mut run = chat(&before, &["one"]).await;
    Store::open(root.path()).unwrap().save_run(&run).unwrap();
    say(&mut run, &before.with_text("a.xml", ONE_STEP.replace(">P<", ">Q<").into()), StageOptions::default(), "two")
        .await;
    Store::open(root.path()).unwrap().save_run(&run).unwrap();
    let loaded = Store::open(root.path()).unwrap().chat(&run.chat.request_id.to_uppercase()).unwrap().unwrap();
    assert_eq!(loaded, run);
    assert!(loaded.sources[0][0].text.contains(">P<") && loaded.sources[1][0].text.contains(">Q<"));
}

#[tokio::test]
async fn a_runs_writes_last_between_turns_and_reach_no_other_run() {
    let (root, workspace) = workspace(
        r#"<modes><mode name="m"><step name="s" cachedSeconds="1"><prompts><prompt name="p" sqlRef="q"/></prompts></step>
        <sqls><sql name="q">insert into LOG values (1); select count(*) as N from LOG</sql></sqls></mode></modes>"#,
    );
    let count = |run: &Run| run.chat.messages.iter().rfind(|message| message.prompt.is_some()).unwrap().text.clone();
    let store = Store::open(root.path()).unwrap();
    let first = chat(&workspace, &["one"]).await;
    store.save_run(&first).unwrap();
    let mut continued = store.run(&first.id).unwrap();
    say(&mut continued, &workspace, StageOptions::default(), "two").await;
    assert_eq!(
        (count(&continued), count(&chat(&workspace, &["new"]).await)),
        ("N\r\n2\r\n".into(), "N\r\n1\r\n".into())
    );
}

#[tokio::test]
async fn two_continuations_of_one_chat_do_not_overwrite_each_other() {
    let (root, workspace) = workspace(ONE_STEP);
    let store = Store::open(root.path()).unwrap();
    let mut ours = chat(&workspace, &["one"]).await;
    let mut theirs = ours.clone();
    say(&mut ours, &workspace, StageOptions::default(), "ours").await;
    say(&mut theirs, &workspace, StageOptions::default(), "theirs").await;
    store.save_run(&theirs).unwrap();
    assert_eq!(store.save_run(&ours).unwrap_err().code, "run-changed");
    assert_eq!(store.run(&ours.id).unwrap(), theirs);
}

#[tokio::test]
async fn runs_are_found_by_what_was_said_and_can_be_deleted() {
    let (root, workspace) = workspace(ONE_STEP);
    let store = Store::open(root.path()).unwrap();
    let runs = [chat(&workspace, &["去杭州", "100%"]).await, chat(&workspace, &["去北京"]).await];
    runs.iter().for_each(|run| store.save_run(run).unwrap());
    let titles = |text: &str| {
        let found = store.runs(workspace.root(), &RunQuery { text: text.into(), ..RunQuery::default() }).unwrap();
        found.into_iter().map(|run| run.title).collect::<Vec<_>>()
    };
    assert_eq!((titles("a reply"), titles("%")), (vec!["去北京".into(), "去杭州".into()], vec!["去杭州".into()]));
    store.delete_runs(&[runs[0].id.clone()]).unwrap();
    assert_eq!((titles(""), store.run(&runs[1].id).unwrap()), (vec!["去北京".into()], runs[1].clone()));
}

#[test]
fn a_setting_that_cannot_be_read_is_called_damaged() {
    let store = Store::in_memory();
    store.write(|db| db.execute("INSERT INTO settings VALUES ('a', '{')", [])).unwrap();
    assert_eq!(store.value::<bool>("a").unwrap_err().code, "damaged-record");
}

#[tokio::test]
async fn a_stopped_run_is_listed_as_one_and_found_by_the_text_that_had_arrived() {
    let settings = format!("[[replies]]\ntext = 'Arrived {}'", "and so on ".repeat(2000));
    let root = folder(&[("a.xml", ONE_STEP), ("studio.toml", &settings)]);
    let (workspace, store) = (Workspace::open(root.path()).unwrap(), Store::in_memory());
    let stage = Stage::new(&workspace, StageOptions { pace: Some(400), ..StageOptions::default() }, None).unwrap();
    let mut run = Run::new(&workspace, None).unwrap();
    let stop = tokio::time::sleep(std::time::Duration::from_millis(1000));
    run.play(&stage, &stage, TurnInput::default(), &mut Unwatched, stop).await.unwrap();
    store.save_run(&run).unwrap();
    let found = store.runs(workspace.root(), &RunQuery { text: "arrived".into(), ..RunQuery::default() }).unwrap();
    assert_eq!((found[0].stopped, found[0].failed), (true, false));
}
