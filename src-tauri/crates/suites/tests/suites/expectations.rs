//! Each expectation once where it holds and once where it does not, with the message and the event that it then gives.

use crate::loopback::Server;
use crate::support::{Lab, PLAIN, connection, live, problems, says};
use mode_suites::{Plan, Status};
use mode_workspace::StageOptions;
use mode_world::provider::{Connection, Prices, Provider};

const HANGZHOU: &str = "message = '杭州3日研学，20人，2027年4月10日出发'";

/// Holds, fails, a part of the message, and the name of the event.
type Row = (&'static str, &'static str, &'static str, &'static str);

async fn check(lab: &Lab, head: &str, rows: &[Row]) {
    let cases = rows.iter().flat_map(|row| [row.0, row.1]).map(|expect| format!("[[cases]]\nexpect.{expect}\n"));
    lab.write("scenarios/all.toml", format!("{head}\n{}", cases.collect::<String>()));
    let batch = lab.test().await;
    for (pair, (holds, fails, message, event)) in batch.attempts.chunks(2).zip(rows) {
        assert_eq!(pair[0].misses, [], "{holds}");
        assert_eq!(pair[1].status, Status::Failed, "{fails}");
        let (miss, run) = (&pair[1].misses[0], lab.store.run(pair[1].run.as_ref().unwrap()).unwrap());
        assert!(miss.message.en.contains(message), "{fails}: {}", miss.message.en);
        assert_ne!(miss.message.zh, miss.message.en);
        assert_eq!(run.event(miss.event.unwrap()).unwrap().name, *event, "{fails}");
    }
    assert_eq!(batch.attempts.len(), 2 * rows.len());
}

#[tokio::test]
async fn the_flow() {
    #[rustfmt::skip]
    let rows = [
        ("steps = ['check', 'PLAN', 'export']", "steps = ['check', 'export']", "expected [check, export], found [check, plan, export]", "plan"),
        ("tools = [{ name = 'weather' }]", "tools = []", "expected [], found [weather]", "weather"),
        ("tools = [{ name = 'weather', args.city = '杭州' }]", "tools = [{ name = 'weather', args.city = '苏州' }]", r#"city of weather was to be "苏州", but was "杭州""#, "weather"),
        ("tools = [{ name = 'weather' }]", "tools = [{ name = 'weather', args.day = 1 }]", "got no argument day", "weather"),
        ("params = { people = 20.0, start_date = 2027-04-10 }", "params.people = '020'", r#"was to be "020", but is "20""#, "people, start_date, trip_type"),
        ("asks = false", "asks = true", "was to be asked", "people, start_date, trip_type"),
        ("complete = true", "complete = false", "was not to fire", "complete"),
        ("findings = []", "findings = ['repaired-json']", "was to be a finding repaired-json", "travel"),
        ("max_tokens = 9000", "max_tokens = 10", "An estimated", "plan"),
        ("route = 'travel'", "error = 'no-route'", "was to fail with no-route", "travel"),
        ("requests = [{ name = 'weather', count = 1, contains = 'city=杭州' }]", "requests = [{ name = 'weather', contains = 'town=' }]", "The request to weather does not contain", "weather"),
        ("requests = [{ name = 'tickets', count = 0 }]", "requests = [{ name = 'tickets' }]", "Calls of tickets: expected at least 1, found 0", "travel"),
        ("requests = [{ name = 'services', contains = '@people: 20' }]", "requests = [{ name = 'services', not_contains = 'NOLOCK' }]", "is not to contain", "services"),
        ("prompts = [{ contains = '不得编造编号' }]", "prompts = [{ contains = '不得编造景点' }]", "The nearest is", "plan"),
        ("prompts = [{ kind = 'tools', contains = 'weather(city)' }]", "prompts = [{ kind = 'route' }]", "no request * (route)", "travel"),
        ("written = [{ table = 'days', count = 3 }]", "written = [{ table = 'days', max = 2 }]", "expected at most 2, found 3", "saveTrip"),
        ("written = [{ table = 'CITY', count = 0 }]", "written = [{ table = 'days', rows = [{ no = 1 }, { no = 1 }] }]", "No row [no=1]", "saveTrip"),
        ("reply.select = [{ select = 'day rq', count = 3, contains = 2027-04-11 }]", "reply.select = [{ select = 'day', min = 4 }]", "expected at least 4, found 3", "plan"),
    ];
    check(&Lab::with_example("travel"), HANGZHOU, &rows).await;
}

#[tokio::test]
async fn the_reply_and_never_its_reasoning() {
    let settings = r#"
        replies = [{ text = '<think>secret plan</think>Sure: {"level": "HIGH", "n": 3, "tags": ["a", "b"]} <id>7</id>' }]
        shapes.good.fields.level.allowed = ["HIGH", "LOW"]
        shapes.bad.fields.level.allowed = ["LOW"]
        checks.good.required = ["id"]
        checks.bad.required = ["day"]
        checks.unfounded.known = [{ select = "id" }]"#;
    #[rustfmt::skip]
    let rows = [
        ("reply.contains = ['Sure', 3]", "reply.contains = 'secret'", "does not contain \"secret\"", "answer"),
        ("reply.not_contains = 'secret'", "reply.not_contains = 'HIGH'", "is not to contain", "answer"),
        ("reply.matches = '^Sure'", "reply.matches = 'plan'", "does not match /plan/", "answer"),
        ("reply.not_matches = 'think'", r"reply.not_matches = '\d'", "is not to match", "answer"),
        ("reply.max_length = 62", "reply.max_length = 61", "has 62 characters, over 61", "answer"),
        (r#"reply.equals = 'Sure: {"level": "HIGH", "n": 3, "tags": ["a", "b"]} <id>7</id>'"#, "reply.equals = 'Sure!'", "expected \"Sure!\"", "answer"),
        ("reply.json = { n = 3.0, tags = ['a', 'b'] }", "reply.json.tags = ['a', 'c']", r#"$.tags[1] was to be "c", but is "b""#, "answer"),
        ("reply.json = {}", "reply.json.n = '3'", r#"$.n was to be "3", but is 3"#, "answer"),
        ("reply.shape = 'good'", "reply.shape = 'bad'", "does not fit the shape bad: level", "answer"),
        ("reply.checks = 'good'", "reply.checks = ['good', 'bad']", "The check bad", "answer"),
        ("min_citation_coverage = 0", "reply.checks = 'unfounded'", "The check unfounded", "answer"),
        ("findings = []", "min_citation_coverage = 0.5", "coverage is 0.00", "answer"),
    ];
    check(&Lab::with_files(&[("modes.xml", PLAIN), ("studio.toml", settings)]), "message = 'Hi'", &rows).await;
}

#[tokio::test]
async fn routes_and_notes() {
    let route = ("route = 'flights'", "route = 'sights'", "was to be sights, but was flights", "desk");
    check(&Lab::with_example("travel-desk"), "message = '明天杭州飞成都有哪些航班？'", &[route]).await;
    let lab = Lab::with_example("knowledge-qa");
    let notes = "[expect]\nnotes = [{ topic = 'passage', contains = '50%' }, { topic = 'evidence', count = 2 }]";
    lab.write("scenarios/a.toml", format!("message = '出发前5天取消跟团游，要扣多少钱？'\n{notes}"));
    assert_eq!(problems(&lab.test().await), ["Notes on evidence: expected 2, found 1"]);
}

#[tokio::test]
async fn a_failed_turn_says_why_once_and_ends_its_case() {
    let turns = "[[turns]]\nmessage = 'one'\nexpect.reply.contains = 'x'\n[[turns]]\nmessage = 'two'";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", turns)]);
    let batch = lab.test().await;
    assert!(matches!(problems(&batch)[..], [only] if only.starts_with("The turn failed (no-reply)")));
    assert_eq!(lab.store.run(batch.attempts[0].run.as_ref().unwrap()).unwrap().turns.len(), 1);
}

#[tokio::test]
async fn snapshots_are_written_only_when_asked_and_show_what_changed() {
    let case = "message = 'Hi'\nreplies = [{ text = 'ok' }]\nexpect.prompts = [{ snapshot = 'scenarios/a.txt' }]";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", case)]);
    assert!(problems(&lab.test().await)[0].starts_with("No snapshot") && !lab.path("scenarios/a.txt").exists());
    lab.run(&Plan { update_snapshots: true, ..lab.plan(StageOptions::default()).unwrap() }).await;
    assert_eq!(lab.read("scenarios/a.txt"), "--- system ---\nBe brief.\n--- user ---\nHi\n");
    lab.replace("scenarios/a.txt", "\n", "\r\n");
    assert!(lab.test().await.tally().all_passed());
    lab.replace("modes.xml", "brief", "kind");
    let diff = lab.test().await.attempts[0].misses[0].diff();
    assert_eq!(diff, ["  --- system ---", "- Be brief.", "+ Be kind.", "  --- user ---", "  Hi"]);
}

#[tokio::test]
async fn the_clock_and_the_uuids_are_pinned() {
    let mode = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" api="a"/></prompts></step>
        <apis><api name="a" url="https://host.invalid/@EWA.DATE.HOUR/@request_id/@sys_unid"/></apis></mode></modes>"#;
    let set = "replies = [{ text = 'ok' }]\napis = [{ name = 'a' }]\nmessage = 'Hi'
        [[cases]]
        expect.requests = [{ name = 'a', contains = '/9/00000000-0000-4000-8000-000000000000/00000000-0000-4000-8000-000000000001' }]
        [[cases]]
        now = 2027-03-01T23:30:00-05:00
        uuid = '11111111-2222-4333-8444-555555555555'
        expect.requests = [{ name = 'a', matches = '/23/.*/11111111-2222' }]";
    let batch = Lab::with_files(&[("modes.xml", mode), ("scenarios/a.toml", set)]).test().await;
    assert_eq!((problems(&batch), batch.tally().passed), (vec![], 2));
}

#[tokio::test]
async fn a_cases_own_reply_wins_over_a_closer_one_of_its_file() {
    let set = "replies = [{ message = 'Hi', step = 'answer', text = 'file' }]
        [[cases]]\nmessage = 'Hi'\nreplies = [{ text = 'own' }]\n[[cases]]\nmessage = 'Hi'";
    let batch = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", set)]).test().await;
    assert_eq!(batch.attempts.iter().map(|attempt| &*attempt.reply).collect::<Vec<_>>(), ["own", "file"]);
}

#[tokio::test]
async fn budgets_use_what_the_provider_reports_and_an_unknown_cost_does_not_pass() {
    let case = "message = 'Hi'\nexpect = { max_tokens = 120, max_cost = 0.0001 }";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", case)]);
    let server = Server::playing([says("ok"), says("ok")]).await;
    assert_eq!(lab.run(&lab.plan(live(&server)).unwrap()).await.attempts[0].status, Status::Error);
    let prices = Some(Prices { input: Some(1.0), output: Some(2.0), cached_input: None });
    let provider = Provider::new(Connection { prices, ..connection(&server) }, None).ok();
    let batch = lab.run(&lab.plan(StageOptions { provider, ..StageOptions::default() }).unwrap()).await;
    assert_eq!(problems(&batch), ["It cost 0.000140, over 0.0001"]);
}

#[tokio::test]
async fn a_judge_passes_fails_or_leaves_undecided() {
    let verdicts = [r#"```json {"score": "4"} ```"#, r#"{"score": 2, "reason": "Vague."}"#, r#"{"score": 0}"#, "Good!"];
    let cases = verdicts.map(|text| format!("[[cases]]\nreplies = [{{ kind = 'judge', text = '{text}' }}]\n")).concat();
    let set =
        format!("message = 'Hi'\nreplies = [{{ text = 'ok' }}]\nexpect.judge = [{{ metric = 'relevance' }}]\n{cases}");
    let batch = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", &set)]).test().await;
    let outcomes: Vec<_> = batch.attempts.iter().map(|attempt| (attempt.status, attempt.scores[0].value)).collect();
    let undecided = (Status::Error, None);
    assert_eq!(outcomes, [(Status::Passed, Some(4.0)), (Status::Failed, Some(2.0)), undecided, undecided]);
    assert_eq!(problems(&batch)[0], "The scripted judge scored relevance 2, under 4: Vague.");
}

#[tokio::test]
async fn no_calls_of_a_misspelt_name_is_no_pass() {
    let lab = Lab::with_example("travel");
    let case = |name: &str| format!("[[cases]]\nexpect.requests = [{{ name = '{name}', count = 0 }}]\n");
    lab.write("scenarios/all.toml", format!("{HANGZHOU}\n{}{}", case("Tickets"), case("ticket")));
    let batch = lab.test().await;
    assert_eq!(
        batch.attempts.iter().map(|attempt| attempt.status).collect::<Vec<_>>(),
        [Status::Passed, Status::Failed]
    );
    assert!(problems(&batch)[0].starts_with("The expectation of ticket could never fail"));
}
