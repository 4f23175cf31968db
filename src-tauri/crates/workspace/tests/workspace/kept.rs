use crate::support::{ONE_STEP, chat, folder};
use mode_engine::{ActionResult, CommandResult, HttpResponse, Origin, Traced};
use mode_engine::{Answerer, Effect, Event, ModelReply, Output, SqlResult, TurnInput, Unwatched};
use mode_sql::{Rows, SqlValue};
use mode_workspace::{Run, Stage, StageOptions, Workspace, write_atomically};
use mode_world::stand_ins::{Asked, Replies, Scope, ScriptedReply, StandIns};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

const QUERY: &str = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" sqlRef="cust"/></prompts></step>
  <sqls><sql name="cust">SELECT NAME
    FROM CUSTOMER WHERE USER_ID = @user_id</sql></sqls></mode></modes>"#;
const API: &str = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" api="cust"/></prompts></step>
  <apis><api name="cust" url="@EWA.HOST_BASE/a.jsp" parameters="id=@user_id&amp;t=@access_token"/></apis></mode></modes>"#;
const COMMAND: &str = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" api="cust"/></prompts></step>
  <tools><tool name="cust" command="lookup @user_id"/></tools></mode></modes>"#;
const ACTION: &str = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" action="cust"/></prompts></step>
  <actions><action name="cust" class="x.Customer"/></actions></mode></modes>"#;

struct Bench(TempDir);

impl Bench {
    fn of(modes: &str) -> Self {
        Self(folder(&[("a.xml", modes), ("studio.toml", "[[replies]]\ntext = 'ok'\n")]))
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(self.0.path()).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        write_atomically(&self.0.path().join(name), text.as_bytes()).unwrap();
    }

    fn settings(&self) -> String {
        std::fs::read_to_string(self.0.path().join("studio.toml")).unwrap()
    }

    async fn play(&self, mode: &str, message: &str, params: &[(&str, &str)]) -> Run {
        let workspace = self.workspace();
        let stage = Stage::new(&workspace, StageOptions::default(), None).unwrap();
        let params = params.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let input = TurnInput { mode: mode.into(), message: message.into(), params, ..TurnInput::default() };
        let mut run = Run::new(&workspace, None).unwrap();
        run.play(&stage, &stage, input, &mut Unwatched, std::future::pending()).await.unwrap();
        run
    }

    async fn as_user(&self, user: &str) -> Run {
        self.play("m", "hi", &[("user_id", user)]).await
    }

    /// Keeps an answer to the first call of the run's last turn.
    fn keep(&self, run: &Run, output: &Output, scope: Scope) {
        let asked = Asked::recorded(run.turns.last().unwrap(), first_call(run)).unwrap();
        let mut stand_ins = StandIns::keeping(asked, output).unwrap();
        stand_ins.kept[0].scope = scope;
        self.workspace().keep_stand_ins(&stand_ins).unwrap();
    }
}

fn first_call(run: &Run) -> &Event {
    run.turns.last().unwrap().events.iter().find(|event| event.effect().is_some()).unwrap()
}

/// The answer's text, or why there is none.
fn got(run: &Run) -> String {
    match first_call(run).output().unwrap() {
        Output::Sql(result) => result.rows.rows[0][0].to_string(),
        Output::Http(response) => response.body.clone(),
        Output::Command(result) => result.output.clone(),
        Output::Action(result) => result.text.to_string(),
        Output::Model(reply) => reply.text.clone(),
        Output::Missing(fault) => format!("missing: {fault}"),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_missing(run: &Run, reason: &str) {
    let got = got(run);
    assert!(got.starts_with("missing: ") && got.contains(reason), "{got}");
}

fn rows(rows: Rows) -> Output {
    Output::Sql(SqlResult { rows, ..SqlResult::default() })
}

/// An answer of the kind that the run's first call wants.
fn saying(run: &Run, text: &str) -> Output {
    match first_call(run).effect().unwrap().1 {
        Effect::Sql(_) => rows(Rows { columns: vec!["NAME".into()], rows: vec![vec![text.into()]] }),
        Effect::Http(_) => Output::Http(HttpResponse { status: 200, body: text.into(), ..HttpResponse::default() }),
        Effect::Command(_) => Output::Command(CommandResult { status: Some(0), output: text.into() }),
        Effect::Action(_) => Output::Action(ActionResult { text: Traced::new(text, Origin::User), written: vec![] }),
        Effect::Model(_) => Output::Model(ModelReply::of(text)),
    }
}

#[tokio::test]
async fn an_answer_kept_for_one_value_answers_no_other_and_outlives_the_next() {
    for modes in [QUERY, API, COMMAND, ACTION] {
        let bench = Bench::of(modes);
        let seven = bench.as_user("7").await;
        bench.keep(&seven, &saying(&seven, "Seven"), Scope::Exact);
        let eight = bench.as_user("8").await;
        assert_missing(&eight, r#"kept for @user_id = "7", and now that is "8""#);
        assert_missing(&bench.play("m", "hi", &[]).await, "and now that is NULL");

        bench.keep(&eight, &saying(&eight, "Eight"), Scope::Exact);
        bench.keep(&eight, &saying(&eight, "Eight, again"), Scope::Exact);
        let again = bench.as_user("7").await;
        assert_eq!(first_call(&again).effect().unwrap().2.unwrap().by, Answerer::StandIn);
        assert_eq!([got(&again), got(&bench.as_user("8").await)], ["Seven", "Eight, again"]);
        assert_eq!(bench.workspace().stand_ins().kept.len(), 2);

        let nine = bench.as_user("9").await;
        bench.keep(&nine, &saying(&nine, "Anyone"), Scope::AnyValue);
        assert_eq!([got(&bench.as_user("7").await), got(&bench.as_user("10").await)], ["Seven", "Anyone"]);
    }
}

#[tokio::test]
async fn an_edit_to_the_declaration_is_never_hidden_even_for_any_value() {
    for (modes, old, new) in [
        (QUERY, "SELECT NAME", "SELECT TOP 30 NAME"),
        (QUERY, "SELECT NAME", "SELECT NO_SUCH_COLUMN"),
        (API, "a.jsp", "b.jsp"),
        (API, "id=@", "other=@"),
        (API, "parameters=", "method=\"POST\" parameters="),
        (COMMAND, "lookup", "lookup --all"),
        (ACTION, "x.Customer", "x.Supplier"),
    ] {
        let bench = Bench::of(modes);
        let run = bench.as_user("7").await;
        bench.keep(&run, &saying(&run, "Seven"), Scope::AnyValue);
        bench.write("a.xml", &modes.replace(old, new));
        assert_missing(&bench.as_user("7").await, " since");
        bench.write("a.xml", &modes.replace("\n  ", "\n\t\t\t"));
        assert_eq!(got(&bench.as_user("7").await), "Seven");
    }
}

#[tokio::test]
async fn rows_kept_in_one_file_do_not_answer_another() {
    let bench = Bench::of(QUERY);
    bench.write("b.xml", &QUERY.replace("name=\"m\"", "name=\"other\""));
    let run = bench.as_user("7").await;
    bench.keep(&run, &saying(&run, "Seven"), Scope::AnyValue);
    assert_missing(&bench.play("other", "hi", &[("user_id", "7")]).await, "kept for a.xml");
}

#[tokio::test]
async fn a_reply_kept_for_one_turn_answers_no_other_until_it_is_told_to() {
    let bench = Bench(folder(&[("a.xml", ONE_STEP)]));
    let first = chat(&bench.workspace(), &["yes"]).await;
    bench.keep(&first, &saying(&first, "Booked."), Scope::Exact);
    assert_eq!(got(&chat(&bench.workspace(), &["yes"]).await), "Booked.");
    assert_missing(&chat(&bench.workspace(), &["yes", "yes"]).await, "kept for turn 1, and this is turn 2");

    bench.keep(&first, &saying(&first, "Booked."), Scope::AnyTurn);
    assert_eq!(got(&chat(&bench.workspace(), &["yes", "yes"]).await), "Booked.");
    assert_missing(&chat(&bench.workspace(), &["no"]).await, "kept for the message \"yes\"");
}

#[tokio::test]
async fn an_actions_text_is_kept_for_its_message_beside_what_was_written_by_hand() {
    let bench = Bench::of(ACTION);
    let by_hand =
        "# Ours.\r\n[actions.cust]\r\nsteps = [{ text = 'a', as = 'a' }, { text = 'by hand' }] # Two steps.\r\n";
    bench.write("studio.toml", by_hand);
    let long = "long ".repeat(100);
    let run = bench.play("m", &format!("{long}one"), &[]).await;
    bench.keep(&run, &saying(&run, "pinned"), Scope::Exact);
    assert!(bench.settings().contains(by_hand) && !bench.settings().contains(&long), "{}", bench.settings());
    assert_eq!(got(&bench.play("m", &format!("{long}one"), &[]).await), "pinned");
    assert_eq!(got(&bench.play("m", &format!("{long}two"), &[]).await), "by hand");
}

#[tokio::test]
async fn a_credential_is_written_and_compared_by_name() {
    let bench = Bench::of(API);
    let run = bench.play("m", "hi", &[("user_id", "7"), ("access_token", "first-token-1234")]).await;
    bench.keep(&run, &saying(&run, "Seven"), Scope::Exact);
    assert!(!bench.settings().contains("first-token-1234"));
    assert_eq!(got(&bench.play("m", "hi", &[("user_id", "7"), ("access_token", "other-token-5678")]).await), "Seven");
}

#[tokio::test]
async fn a_long_answer_has_a_file_of_its_own() {
    let bench = Bench::of(QUERY);
    let row = |number: i64| vec![number.into(), "007".into(), SqlValue::Null];
    let pasted = rows(Rows { columns: vec!["A".into(), "B".into(), "A".into()], rows: (0..300).map(row).collect() });
    bench.keep(&bench.as_user("7").await, &pasted, Scope::Exact);
    assert!(bench.settings().lines().count() < 10, "{}", bench.settings());
    assert_eq!(first_call(&bench.as_user("7").await).output(), Some(&pasted));
}

#[tokio::test]
async fn a_failing_status_is_kept() {
    let failed_command = Output::Command(CommandResult { status: Some(3), output: "no".into() });
    let failed_call = Output::Http(HttpResponse { status: 503, body: "no".into(), ..HttpResponse::default() });
    for (modes, output) in [(COMMAND, failed_command), (API, failed_call)] {
        let bench = Bench::of(modes);
        bench.keep(&bench.as_user("7").await, &output, Scope::Exact);
        assert_eq!(first_call(&bench.as_user("7").await).output(), Some(&output));
    }
}

const AWKWARD_TEXT: &str = "([ \t\r\n\"'\\\\\0\u{feff}茶a7]|NULL|<think>|'''){0,30}";

fn cell() -> impl Strategy<Value = SqlValue> {
    prop_oneof![
        Just(SqlValue::Null),
        any::<i64>().prop_map(SqlValue::Int),
        prop_oneof![Just(2.0), any::<f64>()].prop_map(SqlValue::Real),
        AWKWARD_TEXT.prop_map(SqlValue::Text),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_kept_answer_reads_back_exactly(
        cells in prop::collection::vec(prop::collection::vec(cell(), 2), 0..20),
        column in AWKWARD_TEXT,
        text in AWKWARD_TEXT,
        times in prop_oneof![Just(1usize), Just(200)],
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let table = rows(Rows { columns: vec![column.clone(), column], rows: cells });
        let reply = Output::Model(ModelReply::of(text.repeat(times)));
        for (modes, output) in [(QUERY, table), (ONE_STEP, reply)] {
            let bench = Bench::of(modes);
            bench.write("studio.toml", "# Saved on Windows.\r\n");
            let play = || runtime.block_on(bench.play("m", &format!("a{text}"), &[("user_id", &text)]));
            bench.keep(&play(), &output, Scope::Exact);
            let again = play();
            prop_assert_eq!(first_call(&again).output(), Some(&output));
        }
    }

    #[test]
    fn the_index_leaves_out_no_reply_that_fits(
        conditions in prop::collection::vec(
            (prop::option::of("[aB ]{0,3}"), prop::option::of("[aB ]{0,2}"), prop::option::of(1..3u32), prop::option::of("[sSt]")),
            0..60,
        ),
        message in "[aB ]{0,4}",
    ) {
        let reply = |(message, contains, turn, step)| ScriptedReply { message, contains, turn, step, ..Default::default() };
        let replies = Replies::from(conditions.into_iter().map(reply).collect::<Vec<_>>());
        let fits = |reply: &&ScriptedReply| {
            let is_here = reply.turn.is_none_or(|turn| turn == 1) && reply.step.as_deref() != Some("t");
            is_here && reply.fits_message(&message)
        };
        let indexed: Vec<_> = replies.candidates(&message, 1, "s").into_iter().filter(fits).collect();
        prop_assert_eq!(indexed, replies.iter().filter(fits).collect::<Vec<_>>());
    }
}

#[test]
fn of_ten_thousand_replies_only_the_likely_ones_are_compared() {
    let reply = |number: u32| match number % 3 {
        0 => ScriptedReply { message: Some(format!("case {number}.")), ..ScriptedReply::default() },
        1 => ScriptedReply { contains: Some(format!("Case {number}.")), ..ScriptedReply::default() },
        _ => ScriptedReply { turn: Some(number), ..ScriptedReply::default() },
    };
    let replies = Replies::from((0..10_000).map(reply).collect::<Vec<_>>());
    assert_eq!(replies.candidates("case  9000.", 1, "s"), [&reply(9000)]);
    assert_eq!(replies.candidates("on CASE 9001.", 9002, "s"), [&reply(9001), &reply(9002)]);
}

#[tokio::test]
async fn a_credential_that_the_file_spells_out_is_no_part_of_the_question() {
    for modes in
        [API.replace("t=@access_token", "token=first-1234"), COMMAND.replace("lookup", "lookup --token first-1234")]
    {
        let bench = Bench::of(&modes);
        let run = bench.as_user("7").await;
        bench.keep(&run, &saying(&run, "Seven"), Scope::Exact);
        bench.write("a.xml", &modes.replace("first-1234", "second-5678"));
        assert_eq!(got(&bench.as_user("7").await), "Seven");
    }
}
