//! A case's expectations as named checks, so that a column can say how often each one held.

use crate::case::Case;
use crate::format::{Expect, TextExpect};
use crate::outcome::{Attempt, CheckOutcome, JUDGE, Miss};
use mode_syntax::{Msg, msg};

/// The check of a miss that fails every test of the reply, because there is none.
const WHOLE_REPLY: &str = "reply";

fn names_of(expect: &Expect, compares_snapshots: bool) -> Vec<String> {
    let is_tested = |text: &TextExpect| {
        compares_snapshots
            || text.snapshot.is_none()
            || TextExpect { snapshot: None, ..text.clone() } != TextExpect::default()
    };
    let mut names = Vec::new();
    let mut add = |given: &[(&str, bool)]| names.extend(given.iter().filter(|it| it.1).map(|it| it.0.to_owned()));
    if let Some(reply) = &expect.reply {
        let text = &reply.text;
        add(&[
            ("reply.equals", text.equals.is_some()),
            ("reply.contains", !text.contains.is_empty()),
            ("reply.not_contains", !text.not_contains.is_empty()),
            ("reply.matches", !text.matches.is_empty()),
            ("reply.not_matches", !text.not_matches.is_empty()),
            ("reply.max_length", text.max_length.is_some()),
            ("reply.snapshot", text.snapshot.is_some() && compares_snapshots),
            ("reply.json", reply.json.is_some()),
            ("reply.shape", reply.shape.is_some()),
            ("reply.select", !reply.select.is_empty()),
        ]);
    }
    add(&[
        ("route", expect.route.is_some()),
        ("steps", expect.steps.is_some()),
        ("tools", expect.tools.is_some()),
        ("params", !expect.params.is_empty()),
        ("asks", expect.asks.is_some()),
        ("complete", expect.complete.is_some()),
        ("error", expect.error.is_some()),
        ("findings", expect.findings.is_some()),
        ("prompts", expect.prompts.iter().any(|prompt| is_tested(&prompt.text))),
        ("requests", !expect.requests.is_empty()),
        ("notes", !expect.notes.is_empty()),
        ("written", !expect.written.is_empty()),
        ("max_tokens", expect.max_tokens.is_some()),
        ("max_cost", expect.max_cost.is_some()),
        ("min_citation_coverage", expect.min_citation_coverage.is_some()),
    ]);
    names.extend(expect.reply.iter().flat_map(|reply| &reply.checks.0).map(|name| format!("reply.checks.{name}")));
    names.extend(expect.judge.iter().map(|criterion| format!("{JUDGE}.{}", criterion.metric)));
    names
}

/// How each check of a case went, over all its turns. `broken_at` is the turn, from 1, that did not come to its end.
pub(crate) fn outcomes(
    case: &Case,
    attempt: &Attempt,
    broken_at: Option<u32>,
    compares_snapshots: bool,
) -> Vec<CheckOutcome> {
    // A turn that fails has not met its checks. One that nothing could answer says nothing about them.
    let is_unanswered = attempt.lacked_stand_in || attempt.misses.last().is_some_and(|miss| miss.undecided);
    let mut outcomes: Vec<CheckOutcome> = Vec::new();
    for (turn, expects) in (1..).zip(case.turns.iter().map(|turn| &turn.expects)) {
        for name in expects.iter().flat_map(|expect| names_of(expect, compares_snapshots)) {
            let concerns = |miss: &&Miss| {
                miss.turn == turn && (miss.check == name || miss.check == WHOLE_REPLY && name.starts_with("reply."))
            };
            let is_unreached = broken_at.is_some_and(|broken| broken <= turn || name.starts_with(JUDGE));
            let passed = match attempt.misses.iter().filter(concerns).map(|miss| miss.undecided).min() {
                _ if is_unreached => Some(false).filter(|_| !is_unanswered),
                Some(undecided) => Some(false).filter(|_| !undecided),
                None => Some(true),
            };
            match outcomes.iter_mut().find(|known| known.name == name) {
                Some(known) if known.passed == Some(false) || passed == Some(true) => {}
                Some(known) => known.passed = passed,
                None => outcomes.push(CheckOutcome { name, passed }),
            }
        }
    }
    outcomes
}

pub fn check_title(name: &str) -> Msg {
    if let Some(checks) = name.strip_prefix("reply.checks.") {
        return msg!("检查 {checks}", "Check {checks}");
    }
    if let Some(metric) = name.strip_prefix("judge.") {
        return msg!("评审 {metric}", "Judge {metric}");
    }
    match name {
        "reply.equals" => msg!("等于", "Equals"),
        "reply.contains" => msg!("包含", "Contains"),
        "reply.not_contains" => msg!("不包含", "Does not contain"),
        "reply.matches" => msg!("匹配正则", "Matches"),
        "reply.not_matches" => msg!("不匹配正则", "Does not match"),
        "reply.max_length" => msg!("字数上限", "Length limit"),
        "reply.snapshot" => msg!("回复快照", "Reply snapshot"),
        "reply.json" => Msg::verbatim("JSON"),
        "reply.shape" => msg!("JSON 结构", "JSON shape"),
        "reply.select" => msg!("标签", "Tags"),
        "route" => msg!("路由", "Route"),
        "steps" => msg!("步骤", "Steps"),
        "tools" => msg!("工具", "Tools"),
        "params" => msg!("参数", "Parameters"),
        "asks" => msg!("是否追问", "Asks the user"),
        "complete" => msg!("完成横幅", "Complete banner"),
        "error" => msg!("预期的失败", "Expected failure"),
        "findings" => msg!("警告", "Findings"),
        "prompts" => msg!("提示词", "Prompts"),
        "requests" => msg!("请求", "Requests"),
        "notes" => msg!("动作的说明", "Notes"),
        "written" => msg!("写入的行", "Written rows"),
        "max_tokens" => msg!("token 上限", "Token limit"),
        "max_cost" => msg!("费用上限", "Cost limit"),
        "min_citation_coverage" => msg!("引用覆盖率", "Citation coverage"),
        other => Msg::verbatim(other),
    }
}
