//! Why `<complete>` fires after a reply, or does not, under each profile.

use super::bubbles::{BubbleKind, ChatPage, Painter};
use mode_engine::judge_complete;
use mode_syntax::{Attr, Fault, Loc, Msg, PlannedStep, ProfileId, TurnStart, msg, plan_steps};
use mode_workspace::Run;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CompleteReport {
    /// The snippet alone, whether or not it fires.
    pub page: ChatPage,
    pub has_test: bool,
    /// Whether the reply was taken to come from a streamed step.
    pub streamed: bool,
    pub parts: Vec<TestPart>,
    pub profiles: Vec<ProfileVerdict>,
}

#[derive(Serialize, TS)]
#[ts(rename = "CompleteTestPart")]
pub struct TestPart {
    pub text: String,
    pub depth: u32,
    pub holds: Option<bool>,
    pub loc: Loc,
}

#[derive(Serialize, TS)]
#[ts(rename = "CompleteUnderProfile")]
pub struct ProfileVerdict {
    pub profile: ProfileId,
    /// Why it does not fire.
    pub reason: Option<Msg>,
}

/// `None` if the mode has no `<complete>`.
pub fn explain(
    mut painter: Painter,
    mode: &str,
    run: Option<&Run>,
    reply: &str,
    streamed: Option<bool>,
) -> Result<Option<CompleteReport>, Fault> {
    let last = run.and_then(|run| run.turns.last()).filter(|turn| turn.input.mode == mode);
    let name = last.and_then(|turn| turn.outcome.mode.as_deref()).unwrap_or(mode);
    let Some(mode) = painter.mode(name) else { return Ok(None) };
    let project = painter.workspace.project();
    let Some((element, file)) = mode.complete().zip(project.file_of(*mode)) else { return Ok(None) };
    let input = last.map(|turn| &turn.input);
    let named = input.and_then(|input| mode.step(input.step.as_deref()?));
    let is_new_chat = run.filter(|_| last.is_some()).is_none_or(|run| run.turns.len() == 1);
    let ai_stream = painter.values(name, run, None)?.switch("ai_stream");
    let answering = |profile| plan_steps(mode, TurnStart { profile, named, is_new_chat, ai_stream }).answering();
    let streams = |profile| streamed.unwrap_or(answering(profile).is_none_or(|planned| planned.step.streams()));
    let is_question = last.is_some_and(|turn| turn.outcome.is_question && turn.outcome.reply.as_deref() == Some(reply));
    let test = element.attribute(Attr::Test).map(|attribute| attribute.text());

    let (mut parts, mut profiles) = (Vec::new(), Vec::new());
    for profile in ProfileId::ALL {
        // What the page does not get, the test does not see.
        let is_lost = streamed.is_none() && answering(profile).is_some_and(PlannedStep::loses_reply);
        let judged = if is_lost { "" } else { reply };
        let mut values = painter.values(name, run, Some(profile))?;
        let completion = judge_complete(element, &file.name, judged, streams(profile), &mut values);
        if let Some((verdict, test)) =
            completion.verdict.zip(test.as_ref()).filter(|_| profile == painter.workspace.profile())
        {
            let trimmed = (test.as_str().len() - test.as_str().trim_start().len()) as u32;
            let place = |span: mode_syntax::Span| {
                file.loc(test.written(mode_syntax::Span { start: span.start + trimmed, end: span.end + trimmed }))
            };
            let located = verdict.parts.into_iter().map(|part| TestPart {
                loc: place(part.span),
                text: part.text,
                depth: part.depth,
                holds: part.holds,
            });
            parts.extend(located);
        }
        let reason = if is_question {
            Some(msg!(
                "这一轮以向用户提问结束，提问之后不会显示 complete。",
                "The turn ended with a question to the user, and complete never follows a question."
            ))
        } else if streamed.is_none() && answering(profile).is_none() {
            Some(msg!(
                "这一轮没有步骤给出回复，所以不会显示 complete。",
                "No step replies on this turn, so complete is not shown."
            ))
        } else if is_lost {
            let lost = msg!("回复已丢失，条件看到的是空文本", "The reply is lost, so the test sees an empty text");
            completion.reason.map(|reason| lost.because(&reason))
        } else {
            completion.reason
        };
        profiles.push(ProfileVerdict { profile, reason });
    }
    // Only the library minds whether the step streams.
    let streamed = streams(ProfileId::EmpScriptAi);
    let filled = painter.fill(element, &mut painter.values(name, run, None)?);
    let (bubble, _) = painter.snippet(BubbleKind::Complete, element, &filled);
    Ok(Some(CompleteReport { page: painter.page(vec![bubble]), has_test: test.is_some(), streamed, parts, profiles }))
}
