//! Why `<complete>` fires after a reply, or does not, under each profile.

use super::bubbles::{BubbleKind, ChatPage, Painter};
use mode_engine::judge_complete;
use mode_syntax::{Attr, Fault, Loc, Msg, ProfileId};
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
    let answering = mode.steps().rfind(|step| !step.is_inner() && step.has_prompts());
    let streamed = streamed.unwrap_or(answering.is_none_or(|step| step.streams()));
    let test = element.attribute(Attr::Test).map(|attribute| attribute.text());

    let (mut parts, mut profiles) = (Vec::new(), Vec::new());
    for profile in ProfileId::ALL {
        let completion =
            judge_complete(element, &file.name, reply, streamed, &mut painter.values(name, run, Some(profile))?);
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
        profiles.push(ProfileVerdict { profile, reason: completion.reason });
    }
    let filled = painter.fill(element, &mut painter.values(name, run, None)?);
    let (bubble, _) = painter.snippet(BubbleKind::Complete, element, &filled);
    Ok(Some(CompleteReport { page: painter.page(vec![bubble]), has_test: test.is_some(), streamed, parts, profiles }))
}
