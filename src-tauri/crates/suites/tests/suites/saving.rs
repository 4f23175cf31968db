//! What saving a chat leaves out, what it asks about, and what it pins.

use crate::loopback::{Play, Server};
use crate::support::{Lab, PLAIN, live, problems, says};
use async_trait::async_trait;
use mode_engine::{Chat, Control, Event, Sink, Unwatched};
use mode_suites::{Handling, Handlings, Review, save_scenario};
use mode_workspace::trust::Trust;
use mode_workspace::{Run, StageOptions};

const TOOLS: &str = r#"<modes><mode name="m"><step name="answer" stream="false"><prompts>
  <prompt name="pick" apisCheck="true">Pick a tool.</prompt>
  <prompt name="rules" role="system">Be brief.</prompt>
</prompts></step><tools><tool name="look" url="@EWA.HOST_BASE/look?city=@city&amp;for=@who&amp;v=1">look(city)</tool></tools></mode></modes>"#;
const LOOK: &str = r#"{"tool": "look", "args": {"city": "Oslo"}}"#;

fn with_tools(calls: &[&str]) -> Lab {
    let calls = calls.join(", ");
    let settings = format!(
        "replies = [{{ kind = 'tools', text = '[{calls}]' }}, {{ text = 'ok' }}]\napis = [{{ name = 'look', body = 'sunny' }}]\n"
    );
    Lab::with_files(&[("modes.xml", TOOLS), ("studio.toml", &settings)])
}

/// The library removes a placeholder that has no value from a prompt.
fn with_greeting() -> Lab {
    let modes = PLAIN.replace("Be brief.", "Greet @who kindly.");
    Lab::with_files(&[
        ("modes.xml", &modes),
        ("studio.toml", "profile = 'emp-script-ai'\nreplies = [{ text = 'ok' }]\n"),
    ])
}

fn handling(id: &str, handling: Handling) -> Handlings {
    Handlings([(id.into(), handling)].into())
}

fn flaws(lab: &Lab, run: &Run) -> Vec<String> {
    Review::of(&lab.workspace(), run, &Handlings::default()).flaws.into_iter().map(|flaw| flaw.id).collect()
}

async fn passes(lab: &Lab) -> bool {
    lab.test().await.tally().all_passed()
}

/// Does one thing as the first event of this name begins.
struct At(&'static str, Option<Control>);

#[async_trait]
impl Sink for At {
    async fn begin(&mut self, event: &Event, _: &Chat) -> Control {
        self.1.take_if(|_| event.name == self.0).unwrap_or_default()
    }
}

#[tokio::test]
async fn a_stopped_or_broken_turn_and_those_after_it_are_named() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN)]);
    for (stops, reason) in [(true, "It was stopped"), (false, "A live call failed")] {
        let refusal = (!stops).then(|| Play::status(401, "{}"));
        let server = Server::playing([says("one")].into_iter().chain(refusal).chain([says("three")])).await;
        let mut run = lab.chat(live(&server), &["One"]).await;
        lab.send(&mut run, live(&server), "Two", &mut At("answer", stops.then_some(Control::Stop))).await;
        if stops {
            assert_eq!(run.turns[1].outcome.error.as_ref().map(|fault| &*fault.code), Some("stopped"));
        }
        lab.send(&mut run, live(&server), "Three", &mut Unwatched).await;
        let review = Review::of(&lab.workspace(), &run, &Handlings::default());
        let [second, third] = &review.left_out[..] else { panic!("{review:?}") };
        assert!(review.kept == 1 && second.reason.en.starts_with(reason), "{review:?}");
        assert_eq!((third.turn, &*third.message, &*third.reason.en), (3, "Three", "It builds on turn 2"));
    }
}

#[tokio::test]
async fn a_failed_turn_is_left_out_unless_it_is_expected_or_is_to_be_mended() {
    let settings = "replies = [{ message = 'One', text = 'ok' }, { message = 'Three', text = 'ok' }]";
    for (chosen, kept, is_green) in
        [(Handling::Allow, 1, true), (Handling::Forbid, 2, false), (Handling::Expect, 3, true)]
    {
        let lab = Lab::with_files(&[("modes.xml", PLAIN), ("studio.toml", settings)]);
        let run = lab.chat(StageOptions::default(), &["One", "Two", "Three"]).await;
        let handlings = handling("turn:2", chosen);
        let review = Review::of(&lab.workspace(), &run, &handlings);
        assert_eq!((review.kept, review.left_out.len() as u32), (kept, 3 - kept));
        save_scenario(&lab.workspace(), &run, &handlings).unwrap();
        assert_eq!(passes(&lab).await, is_green, "{chosen:?}");
        lab.replace("studio.toml", "message = 'Three', ", "");
        assert_eq!(passes(&lab).await, chosen != Handling::Expect, "{chosen:?}, once mended");
    }
}

#[tokio::test]
async fn a_value_changed_at_a_breakpoint_is_changed_again() {
    let lab = with_tools(&[LOOK]);
    let mut run = Run::new(&lab.workspace(), None).unwrap();
    let edit = Control::Override([("city".into(), "Rome".into())].into());
    lab.send(&mut run, StageOptions::default(), "Hi", &mut At("pick", Some(edit))).await;
    let file = lab.save(&run);
    let text = lab.read(&file);
    assert!(text.contains(r#"name = "pick", params = { city = "Rome" } }]"#) && text.contains("city=Rome"), "{text}");
    assert_eq!(problems(&lab.test().await), [""; 0]);
    lab.replace(&file, r#""pick", params"#, r#""gone", params"#);
    assert!(problems(&lab.test().await)[0].contains("never came to gone"));
}

#[tokio::test]
async fn saving_twice_writes_one_file_and_never_over_another() {
    let lab = with_tools(&[LOOK]);
    let run = lab.chat(StageOptions::default(), &["Hi"]).await;
    assert_eq!([lab.save(&run), lab.save(&run)], ["scenarios/hi.toml"; 2]);
    std::fs::rename(lab.path("scenarios/hi.toml"), lab.path("scenarios/renamed.toml")).unwrap();
    let other = lab.chat(StageOptions::default(), &["hi!"]).await;
    assert_eq!(lab.save(&other), "scenarios/hi-2.toml");
    assert_eq!(lab.test().await.tally().passed, 2);
}

/// Each way to handle a flaw, with whether the case passes before it is mended, and after.
const OUTCOMES: [(Handling, bool, bool); 3] =
    [(Handling::Allow, true, true), (Handling::Forbid, false, true), (Handling::Expect, true, false)];

#[tokio::test]
async fn mending_a_warning_fails_the_case_only_if_the_warning_was_expected() {
    let mends = [("studio.toml", "replies =", "params.who = 'Ann'\nreplies ="), ("modes.xml", "@who", "guests")];
    let in_a_url: fn() -> Lab = || with_tools(&[LOOK]);
    for (make, id) in [(in_a_url, "finding:undefined-placeholder"), (with_greeting, "finding:eaten-placeholder")] {
        for (file, old, new) in mends {
            for (chosen, before, after) in OUTCOMES {
                let lab = make();
                let run = lab.chat(StageOptions::default(), &["Hi", "Again"]).await;
                assert_eq!(flaws(&lab, &run), [id]);
                save_scenario(&lab.workspace(), &run, &handling(id, chosen)).unwrap();
                // The scenario's own answer has to serve the mended request.
                lab.write("studio.toml", lab.read("studio.toml").replace("'look'", "'unused'"));
                assert_eq!(passes(&lab).await, before, "{id}, {chosen:?}");
                lab.replace(file, old, new);
                assert_eq!(passes(&lab).await, after, "{id}, {chosen:?}, {new}: {:?}", problems(&lab.test().await));
            }
        }
    }
}

#[tokio::test]
async fn the_text_beside_an_allowed_fault_is_still_held() {
    let in_a_prompt = [("Greet", "Scold"), ("kindly", "curtly"), ("kindly.", "kindly. Rhyme.")];
    let in_a_url = [("v=1", "v=2"), ("/look?", "/peek?"), ("Be brief.", "Be kind.")];
    for (lab, changes) in [(with_greeting(), in_a_prompt), (with_tools(&[LOOK]), in_a_url)] {
        lab.save(&lab.chat(StageOptions::default(), &["Hi"]).await);
        for (old, new) in changes {
            assert!(passes(&lab).await);
            lab.replace("modes.xml", old, new);
            assert!(!passes(&lab).await, "{new}");
            lab.replace("modes.xml", new, old);
        }
    }
}

#[tokio::test]
async fn mending_a_doubled_call_fails_the_case_only_if_it_was_expected() {
    for (chosen, before, after) in OUTCOMES {
        let lab = with_tools(&[LOOK, LOOK]);
        lab.replace("modes.xml", "@who", "guests");
        let run = lab.chat(StageOptions::default(), &["Hi"]).await;
        assert_eq!(flaws(&lab, &run), ["repeat:look"]);
        let file = save_scenario(&lab.workspace(), &run, &handling("repeat:look", chosen)).unwrap();
        assert_eq!(passes(&lab).await, before, "{chosen:?}");
        lab.replace(&file, &format!("{LOOK}, {LOOK}"), LOOK);
        assert_eq!(passes(&lab).await, after, "{chosen:?}: {:?}", problems(&lab.test().await));
    }
}

#[tokio::test]
async fn a_check_that_the_reply_fails_is_asked_about() {
    let settings = "replies = [{ text = '<day>1</day>' }]\nchecks.trip.counts = [{ select = 'day', min = 2 }]";
    for (chosen, before) in [(Handling::Allow, true), (Handling::Forbid, false)] {
        let lab = Lab::with_files(&[("modes.xml", PLAIN), ("studio.toml", settings)]);
        let run = lab.chat(StageOptions::default(), &["Hi", "Again"]).await;
        assert_eq!(flaws(&lab, &run), ["check:trip"]);
        let file = save_scenario(&lab.workspace(), &run, &handling("check:trip", chosen)).unwrap();
        assert_eq!(passes(&lab).await, before);
        lab.replace(&file, "<day>1</day>", "<day>1</day><day>2</day>");
        assert_eq!(problems(&lab.test().await), [""; 0]);
    }
}

const SERVER_BOUND: &str = r#"<modes><mode name="m"><step name="answer" stream="false"><prompts>
  <prompt name="rules" role="system">You are @ai_model. Link to @EWA.HOST_BASE/camps/@camp_id</prompt>
  <prompt name="rows" sqlRef="who"/><prompt name="news" api="news"/>
</prompts></step><sqls><sql name="who">SELECT @ai_provider AS provider, @ai_model AS model</sql></sqls>
<apis><api name="news" url="@EWA.HOST_BASE/news?p=@ai_provider&amp;m=@ai_model&amp;c=@camp_id"/></apis></mode></modes>"#;

fn environment(host: &str, camp: &str, base: StageOptions) -> StageOptions {
    StageOptions { host_base: Some(host.into()), params: [("camp_id".into(), camp.into())].into(), ..base }
}

#[tokio::test]
async fn the_models_names_and_the_environment_are_pinned_for_each_turn() {
    let settings = "replies = [{ text = 'ok' }]\napis = [{ name = 'news', body = 'none' }]";
    let lab = Lab::with_files(&[("modes.xml", SERVER_BOUND), ("studio.toml", settings)]);
    let server = Server::playing([says("live")]).await;
    let mut run = lab.chat(environment("https://test.invalid/a", "7", live(&server)), &["Hi"]).await;
    lab.send(&mut run, environment("https://other.invalid/b", "8", StageOptions::default()), "Again", &mut Unwatched)
        .await;
    lab.save(&run);
    assert_eq!(problems(&lab.test().await), [""; 0]);
    let elsewhere = environment("https://third.invalid/c", "9", StageOptions::default());
    assert_eq!(problems(&lab.run(&lab.plan(elsewhere).unwrap()).await), [""; 0]);
}

#[tokio::test]
async fn a_live_call_goes_to_the_chosen_host_and_not_to_the_saved_one() {
    let settings = "replies = [{ text = 'ok' }]\napis = [{ name = 'news', body = 'none' }]";
    let lab = Lab::with_files(&[("modes.xml", SERVER_BOUND), ("studio.toml", settings)]);
    let (saved, chosen) = (Server::playing([Play::ok("none")]).await, Server::playing([Play::ok("none")]).await);
    lab.save(&lab.chat(environment(&saved.url, "7", StageOptions::default()), &["Hi"]).await);
    let calling = StageOptions { trust: Trust::All, prefer_live: true, ..StageOptions::default() };
    lab.run(&lab.plan(environment(&chosen.url, "7", calling)).unwrap()).await;
    assert_eq!((saved.seen().len(), chosen.seen().len()), (0, 1));
}
