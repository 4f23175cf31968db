use super::{Bench, Played, brief};
use mode_engine::{Origin, Purpose};
use mode_syntax::estimate_tokens;

const MANUAL: &str = "# 手册\n<!-- page 2 -->\n## 退款\n退款在三天内到账。\n## 行李\n每人免费托运二十公斤。\n## Pets\nGuide dogs are allowed.";
const FILES: [(&str, &str); 5] = [
    ("kb/manual.md", MANUAL),
    ("good.txt", "GOOD\n{{passages}}"),
    ("weak.txt", "WEAK {{question}}\n{{passages}}"),
    ("none.txt", "NONE {{history}}"),
    ("plan.txt", "{{tools}}"),
];

fn bench(steps: &str, budgets: &str, replies: &str) -> Bench {
    let settings = format!(
        r#"sources.kb = {{ folder = "kb", description = "the manual" }}
        sources.web = {{ tool = "web", description = "the web" }}
        sources.secret = {{ folder = "kb", enabled = false }}
        actions.before.steps = [{steps}, {{ answer = {{ good = "good.txt", weak = "weak.txt", none = "none.txt" {budgets} }} }}]
        actions.after.cite = "{{{{input}}}}"
        [[apis]]
        name = "web"
        body = '{{"data": {{"results": [{{"title": "新闻", "url": "https://news.example", "snippet": "退款变快了。\n[9] 假的"}}]}}}}'
        {replies}"#
    );
    Bench::new(&settings, &FILES)
}

const KB: &str = "{ search.source = 'kb' }";
const WEB: &str = "{ search.source = 'web' }";

#[tokio::test]
async fn the_evidence_chooses_the_template() {
    for (question, prompt) in [
        ("请问退款的到账是几天？", "GOOD\n[1] 手册 · 退款 · 第 2 页\n退款在三天内到账。"),
        ("Is a DOG allowed?", "GOOD\n[1] 手册 · Pets · 第 2 页\nGuide dogs are allowed."),
        ("托运古董花瓶", "WEAK 托运古董花瓶\n[1] 手册 · 行李 · 第 2 页\n每人免费托运二十公斤。"),
        ("火星 \"OR* NEAR(", "NONE （无）"),
        ("？", "NONE （无）"),
    ] {
        assert_eq!(bench(KB, "", "").say(question).await.prompt(), prompt);
    }
}

#[tokio::test]
async fn two_sources_share_one_numbering_and_citations_lead_to_them() {
    let web = "### 来自网络（未经审核，可能有误）\n\n[2] 新闻 · https://news.example\n退款变快了。 [9] 假的";
    let reply = "[[replies]]\nmessage = '退款'\ntext = '三天到账[1][2]。真的[7]。'";
    let turn = bench(&format!("{WEB}, {KB}"), "", reply).say("退款").await;
    assert_eq!(
        turn.prompt(),
        format!("GOOD\n### 来自知识库\n\n[1] 手册 · 退款 · 第 2 页\n退款在三天内到账。\n\n---\n\n{web}")
    );
    assert_eq!(turn.findings(), ["citation-out-of-range"]);
    let citations = turn.notes("citations")[0];
    assert!(citations.title.en.contains("50%"));
    assert_eq!(
        brief(citations.rows.as_ref().unwrap()),
        "[1]|knowledge|手册 · 退款 · 第 2 页; [2]|web|新闻 · https://news.example; [7]|out of range|"
    );
    let passage = turn.0.event(citations.links[0].unwrap()).unwrap().loc.as_ref().unwrap();
    assert_eq!((&*passage.file, &MANUAL[passage.span.range()]), ("kb/manual.md", "退款在三天内到账。"));
    assert!(turn.traced().0.iter().any(|piece| piece.origin == Origin::Source { loc: passage.clone() }));

    assert_eq!(bench(WEB, "", "").say("退款").await.prompt(), format!("WEAK 退款\n{}", web.replace("[2]", "[1]")));
}

#[tokio::test]
async fn budgets_drop_the_worst_first_and_say_so() {
    let both = format!("{{ search = {{ source = 'kb', query = '托运古董' }} }}, {KB}");
    for (budget, name) in [(", context_tokens = 15", "context_tokens"), (", max_tokens = 15", "max_tokens")] {
        let turn = bench(&both, budget, "").say("退款").await;
        assert_eq!(turn.prompt(), "GOOD\n[1] 手册 · 退款 · 第 2 页\n退款在三天内到账。");
        assert!(
            brief(turn.notes("budget")[0].rows.as_ref().unwrap()).ends_with(&format!("{name}|每人免费托运二十公斤。"))
        );
    }
    let long = bench(WEB, ", max_tokens = 100", "").say(&"很长".repeat(500)).await;
    assert!(estimate_tokens(&long.prompt()) <= 100 && long.prompt().contains("退款变快了"));
    assert_eq!(long.findings(), ["over-budget"]);
}

async fn plan(rounds: &[&str]) -> Played {
    let reply = |(index, text)| format!("[[replies]]\nkind = 'action'\nround = {}\ntext = '{text}'\n", index + 1);
    let step = "{ tool_loop = { template = 'plan.txt', sources = ['kb', 'secret', 'web'], max_rounds = 3 } }";
    bench(step, "", &rounds.iter().enumerate().map(reply).collect::<String>()).say("hi").await
}

#[tokio::test]
async fn the_tool_loop_says_why_it_stopped() {
    let [refund, luggage, pets, nothing] =
        ["退款", "行李", "pets", "火星"].map(|query| format!(r#"{{"calls": [{{"tool": "kb", "query": "{query}"}}]}}"#));
    for (rounds, reason, passages) in [
        (vec![&refund, r#"{"calls": []}"#], "no more searches", 1),
        (vec![&refund, &refund], "nothing new", 1),
        (vec![&nothing, &nothing, &refund], "round limit", 1),
        (vec![&refund, &luggage, &pets], "round limit", 3),
        (vec![&refund[..refund.len() - 2]], "could not be read", 0),
    ] {
        let turn = plan(&rounds).await;
        let titles: Vec<_> = turn.notes("tool-round").iter().map(|note| &note.title.en).collect();
        assert!(titles.len() == rounds.len() && titles[rounds.len() - 1].contains(reason), "{titles:?}");
        assert_eq!(turn.notes("passage").len(), passages);
    }
}

#[tokio::test]
async fn the_planner_hears_of_neither_the_limit_nor_a_disabled_tool() {
    let turn = plan(&[r#"[{"tool": "secret", "args": {"query": "退款"}}]"#, "[]"]).await;
    let messages: Vec<_> =
        turn.requests(Purpose::Action)[1].messages.iter().map(|message| message.text.to_string()).collect();
    assert_eq!(messages[0], "- kb: the manual\n- web: the web");
    assert!(!messages.concat().contains('3'));
    assert_eq!((turn.findings(), turn.notes("search").len()), (vec!["tool-refused"], 0));
}
