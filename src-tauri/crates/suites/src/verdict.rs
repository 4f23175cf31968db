//! Reads a judge's own verdict out of its reply, which may also quote JSON from what it was shown.

use crate::outcome::excerpt;
use mode_extract::find_json_where;
use mode_syntax::{Fault, Msg, msg};
use serde_json::Value;
use std::cell::RefCell;

pub(crate) const SCALE: std::ops::RangeInclusive<f64> = 1.0..=5.0;
const KEYS: [&str; 2] = ["reason", "score"];

pub(crate) struct Verdict {
    pub score: f64,
    pub reason: String,
}

/// `shown` is every text that the judge was given to grade. Where it is not clear which score is the judge's own, there
/// is none. Nor is one off the scale a score: moving it onto the scale would invent one.
pub(crate) fn read_verdict(reply: &str, shown: &str) -> Result<Verdict, Fault> {
    let unreadable =
        |cause: Msg| Fault::new("unreadable-verdict", cause.because(&Msg::verbatim(excerpt(reply.trim(), 200))));
    let no_score = || unreadable(msg!("评审没有给出 1 到 5 的分数", "The judge gave no score from 1 to 5"));

    let scored = RefCell::new(Vec::new());
    let collect = |value: &Value| {
        let has_score = value.get("score").is_some();
        scored.borrow_mut().extend(has_score.then(|| value.clone()));
        has_score
    };
    let found = find_json_where(reply, collect).map_err(|_| no_score())?;
    let around = format!("{}{}", &reply[..found.span.range().start], &reply[found.span.range().end..]);
    let stands_alone = matches!(&*squeezed(&around).replace('`', ""), "" | "json");

    let shown = squeezed(shown);
    let mut own = scored.into_inner();
    own.retain(|object| !is_quoted(object, &shown) && (stands_alone || has_only_the_asked_keys(object)));
    let Some(last) = own.last() else {
        return Err(unreadable(msg!(
            "评审只是引用了一个分数，没有给出自己的",
            "The judge only quoted a score, and gave none of its own"
        )));
    };
    if own.iter().any(|other| score_of(other) != score_of(last)) {
        return Err(unreadable(msg!("评审给出了几个不同的分数", "The judge gave several scores that differ")));
    }
    let score = score_of(last).filter(|score| SCALE.contains(score)).ok_or_else(no_score)?;
    Ok(Verdict { score, reason: excerpt(last["reason"].as_str().unwrap_or_default(), 400) })
}

fn score_of(object: &Value) -> Option<f64> {
    match &object["score"] {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    }
}

fn has_only_the_asked_keys(object: &Value) -> bool {
    object.as_object().is_some_and(|members| members.keys().all(|key| KEYS.contains(&key.as_str())))
}

/// Member by member, since a judge may quote only a part, or in another order.
fn is_quoted(object: &Value, squeezed_shown: &str) -> bool {
    let mut members = object.as_object().into_iter().flatten();
    members.all(|(key, value)| squeezed_shown.contains(&squeezed(&format!("{key}:{value}"))))
}

/// Without what changes when JSON is quoted: its white space, quotes and escapes.
fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\'), "")
}
