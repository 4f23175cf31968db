//! The `welcome` and `complete` snippets. These need no turn, so the preview calls them as the author types.

use crate::event::Completion;
use crate::values::{Place, Values, Written};
use mode_sql::{SqlValue, evaluate_condition, parse_condition};
use mode_syntax::{Attr, Builtin, BuiltinGroup, Difference, Element, Msg, Names, ProfileId, SiteKind, msg};

/// A snippet's HTML, with its placeholders replaced and their values escaped.
pub fn render_snippet(snippet: Element<'_>, file: &str, values: &mut Values) -> String {
    values.fill(&Written { text: snippet.text(), file: file.into(), is_prefix: false }, Place::Html).to_string()
}

/// Whether `<complete>` fires after a reply, and if not, why. `streamed` is what the reply's step says.
pub fn judge_complete(
    complete: Element<'_>,
    file: &str,
    reply: &str,
    streamed: bool,
    values: &mut Values,
) -> Completion {
    let test = complete.value(Attr::Test).map(String::from);
    let mut completion = Completion { test: test.clone(), ..Completion::default() };
    values.full_text = Some(reply.into());
    if let Some(test) = &test {
        match evaluate_condition(test, &|name| test_value(name, values)) {
            Ok(verdict) => {
                completion.reason = (!verdict.holds).then(|| msg!("条件不成立。", "The test is false."));
                completion.verdict = Some(verdict);
            }
            Err(fault) => completion.reason = Some(fault.message),
        }
    }
    let obstacle = obstacle(test.as_deref(), reply, streamed, values.profile());
    completion.reason = obstacle.map(|(_, reason)| reason).or(completion.reason);
    values.full_text = None;
    if completion.reason.is_none() {
        completion.html = Some(render_snippet(complete, file, values));
    }
    completion
}

fn test_value(name: &str, values: &Values) -> Option<SqlValue> {
    let value = values.lookup(name).value?;
    let is_date_part = Builtin::find(name, Names::RunOn).is_some_and(|builtin| builtin.group() == BuiltinGroup::Date);
    Some(value.parse().ok().filter(|_| is_date_part).map_or(SqlValue::Text(value), SqlValue::Int))
}

/// What keeps a profile from showing the snippet, whatever the test comes to.
pub(crate) fn obstacle(
    test: Option<&str>,
    reply: &str,
    streamed: bool,
    profile: ProfileId,
) -> Option<(Difference, Msg)> {
    if !profile.has(Difference::Complete) {
        return None;
    }
    if let Some(reason) = screened_out(test, reply, streamed, profile) {
        return Some((Difference::Complete, reason));
    }
    let (_, reason) = parse_condition(test?).ok()?.hsqldb_refusal(test?)?;
    Some((Difference::CompleteDialect, reason))
}

/// Why the library does not get as far as evaluating the test.
fn screened_out(test: Option<&str>, reply: &str, streamed: bool, profile: ProfileId) -> Option<Msg> {
    if !streamed {
        return Some(msg!(
            "Java 库只在流式步骤之后显示 complete。",
            "The library shows complete only after a streamed step."
        ));
    }
    let parameters = parse_condition(test?).ok()?.parameters;
    if let Some(other) = parameters.iter().find(|used| !SiteKind::Test.replaces(&used.name, profile)) {
        let name = &other.name;
        return Some(msg!(
            "Java 库在条件里只认识 @fullText，不认识 @{name}，所以条件不成立。",
            "In a test the library knows only @fullText, not @{name}, so the test is false."
        ));
    }
    // The library pastes the reply into the test, and then screens the whole of it.
    let rejected = test.and_then(rejected_part).or(rejected_part(reply).filter(|_| !parameters.is_empty()))?;
    Some(msg!(
        "回复或条件里有“{rejected}”，Java 库遇到它就判定条件不成立。",
        "The reply or the test has \"{rejected}\", which makes the library take the test as false."
    ))
}

fn rejected_part(text: &str) -> Option<&str> {
    let is_allowed = |c: char| {
        c.is_alphabetic() || c.is_ascii_digit() || c.is_ascii_whitespace() || "_-+*/%()[].,'=!<>&|^~@:".contains(c)
    };
    text.matches(|c| !is_allowed(c)).next().or(["--", "/*"].into_iter().find(|pair| text.contains(pair)))
}
