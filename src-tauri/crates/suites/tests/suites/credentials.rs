//! A mask decides no expectation, and no result holds a credential.

use crate::loopback::Server;
use crate::support::{Lab, connection, problems, says};
use mode_suites::{Batch, Plan, Status};
use mode_workspace::StageOptions;
use mode_world::provider::Provider;

const TOKEN: &str = "zq7-Xk92mPw41-vB8n";
const MASK: &str = "[secret:token]";
const MODES: &str = r#"<modes><mode name="m"><step name="answer" stream="false"><prompts>
  <prompt name="rules" role="system">Sign it.</prompt><prompt name="news" api="news"/>
</prompts></step><apis><api name="news" url="https://a.invalid/news?token=@token&amp;page=1"/></apis></mode></modes>"#;

/// The token is in the message, where an excerpt would cut it, and in the prompt, the request and the reply.
fn lab(token: &str, expect: &str) -> Lab {
    let padding = "x".repeat(110);
    let case = format!(
        "message = '{padding} {token}'\nparams.token = '{token}'\napis = [{{ name = 'news', body = '{{}}' }}]\n\
         replies = [{{ text = '{{\"sign\": \"{token}\"}}' }}]\n[expect]\n{expect}"
    );
    Lab::with_files(&[("modes.xml", MODES), ("scenarios/a.toml", &case)])
}

#[track_caller]
fn assert_hidden(text: &str) {
    let (head, tail) = (&TOKEN[..6], &TOKEN[TOKEN.len() - 6..]);
    assert!(!text.contains(head) && !text.contains(tail), "{text}");
}

#[track_caller]
fn status(batch: &Batch) -> Status {
    assert_hidden(&serde_json::to_string(&batch.attempts).unwrap());
    batch.attempts[0].status
}

#[tokio::test]
async fn expectations_decide_on_the_real_text_and_quote_the_masked_one() {
    let length = TOKEN.len() + r#"{"sign": ""}"#.len();
    for (holds, fails) in [
        ("reply.contains = 'TOKEN'", "reply.contains = 'secret'"),
        ("reply.contains = 'Xk92'", "reply.contains = 'TOKEN!'"),
        ("reply.not_contains = 'secret'", "reply.not_contains = 'TOKEN'"),
        ("reply.not_contains = 'token'", "reply.not_contains = 'mPw4'"),
        (r"reply.matches = 'k\d\dm'", "reply.matches = 'secret:'"),
        ("reply.not_matches = 'secret'", r"reply.not_matches = 'w\d\d'"),
        (&format!("reply.max_length = {length}"), &format!("reply.max_length = {}", length - 1)),
        (r#"reply.equals = '{"sign": "TOKEN"}'"#, "reply.equals = 'TOKEN'"),
        ("reply.json.sign = 'TOKEN'", "reply.json.sign = 'other'"),
        (
            "requests = [{ name = 'news', contains = '=TOKEN&' }]",
            "requests = [{ name = 'news', not_contains = 'TOKEN' }]",
        ),
        ("prompts = [{ contains = 'x TOKEN' }]", "prompts = [{ contains = 'secret' }]"),
    ] {
        for (expect, wanted) in [(holds, Status::Passed), (fails, Status::Failed)] {
            let batch = lab(TOKEN, &expect.replace("TOKEN", TOKEN)).test().await;
            assert_eq!(status(&batch), wanted, "{expect}: {:?}", problems(&batch));
            assert_eq!(batch.attempts[0].length, Some(length as u32));
        }
    }
}

#[tokio::test]
async fn a_mask_in_an_expectation_is_compared_by_name_with_or_without_the_value() {
    for expect in [
        "reply.contains = 'MASK'",
        r#"reply.equals = '{"sign": "MASK"}'"#,
        "reply.json.sign = 'MASK'",
        "requests = [{ name = 'news', contains = 'token=MASK&page' }]",
    ] {
        for token in [TOKEN, MASK] {
            for (mask, wanted) in [(MASK, Status::Passed), ("[secret:other]", Status::Failed)] {
                let batch = lab(token, &expect.replace("MASK", mask)).test().await;
                assert_eq!(status(&batch), wanted, "{expect}, {token}: {:?}", problems(&batch));
            }
        }
    }
}

#[tokio::test]
async fn a_mask_without_its_value_matches_nothing_and_leaves_open_what_the_value_would_decide() {
    for (expect, wanted) in [
        ("reply.contains = 'secret'", Status::Failed),
        ("reply.not_contains = 'secret'", Status::Passed),
        ("reply.matches = 'sign'", Status::Passed),
        (r"reply.matches = '\d'", Status::Error),
        ("reply.max_length = 100", Status::Error),
        ("reply.max_length = 5", Status::Failed),
    ] {
        assert_eq!(status(&lab(MASK, expect).test().await), wanted, "{expect}");
    }
}

#[tokio::test]
async fn snapshots_and_accepted_changes_hold_masks_and_fit_another_value() {
    let lab = lab(TOKEN, "reply.equals = 'old'\nprompts = [{ snapshot = 'scenarios/a.txt' }]");
    lab.plan(StageOptions::default()).unwrap().accept(None).await.unwrap();
    for written in [&lab.read("scenarios/a.txt"), lab.read("scenarios/a.toml").split_once("[expect]").unwrap().1] {
        assert!(written.contains(MASK), "{written}");
        assert_hidden(written);
    }
    lab.replace("modes.xml", "Sign", "Seal");
    assert_eq!(status(&lab.test().await), Status::Failed);
    lab.replace("modes.xml", "Seal", "Sign");
    lab.replace("scenarios/a.toml", TOKEN, "another-value-123");
    assert_eq!(problems(&lab.test().await), [""; 0]);
}

#[tokio::test]
async fn a_released_scenario_with_asterisks_for_a_credential_still_passes() {
    let lab = lab(TOKEN, "requests = [{ name = 'news', contains = '/news?token=***&page=1' }]");
    assert_eq!(problems(&lab.test().await), [""; 0]);
    // That version left the parameter out.
    lab.replace("scenarios/a.toml", &format!("params.token = '{TOKEN}'\n"), "");
    assert_eq!(problems(&lab.test().await), [""; 0]);
    lab.replace("modes.xml", "page=1", "page=2");
    assert_eq!(lab.test().await.attempts[0].status, Status::Failed);
}

fn judged(lab: &Lab, server: &Server) -> Plan {
    Plan { judge: Some(Provider::new(connection(server), None).unwrap()), ..lab.plan(StageOptions::default()).unwrap() }
}

#[tokio::test]
async fn a_live_judge_gets_the_real_text_also_when_it_is_asked_again() {
    let verdict = format!(r#"{{"reason": "It says {TOKEN}", "score": 2}}"#);
    let server = Server::playing([says(&format!("No idea about {TOKEN}")), says(&verdict)]).await;
    let lab = lab(TOKEN, "judge = [{ metric = 'relevance' }]");
    let plan = judged(&lab, &server);
    assert_eq!(status(&lab.run(&plan).await), Status::Error);
    let mut resumed = Batch::resume(&plan, &lab.store).unwrap().unwrap();
    assert_eq!(resumed.awaiting_verdicts(), 1);
    resumed.run(&plan, &lab.store, |_| {}, std::future::pending()).await.unwrap();
    assert_eq!(status(&resumed), Status::Failed);
    assert_eq!(resumed.attempts[0].scores[0].reason.en, format!("It says {MASK}"));
    let sent: Vec<_> = server.seen().iter().map(|request| request.body.clone()).collect();
    assert!(sent.len() == 2 && sent.iter().all(|body| body.contains(TOKEN) && !body.contains(MASK)), "{sent:?}");
}

#[tokio::test]
async fn a_live_judge_is_not_sent_a_mask() {
    let (lab, server) = (lab(MASK, "judge = [{ metric = 'relevance' }]"), Server::playing([]).await);
    let batch = lab.run(&judged(&lab, &server)).await;
    assert_eq!((status(&batch), server.seen().len()), (Status::Error, 0));
    assert!(problems(&batch)[0].contains("needs the value of token"), "{:?}", problems(&batch));
}
