//! A chat as the list of what its end user sees.

use super::assets::{Assets, BlockedAsset};
use super::transcript::{Transcript, shown_prompts};
use mode_debugger::Stream;
use mode_engine::{
    Answerer, Deployment, EXPORT_NOTICE, Event, ModelReply, PROGRESS_DOT, PROGRESS_NOTICE, Received, TurnInput,
    TurnRecord, Values, render_snippet,
};
use mode_extract::{Snippet, reply_html};
use mode_syntax::{Element, Fault, Loc, Mode, Msg, ProfileId, msg};
use mode_workspace::{Run, Stage, Workspace, parse_time};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Bubble {
    pub kind: BubbleKind,
    /// The author's own for a snippet; for any other kind, made by the studio out of text.
    pub html: String,
    pub label: Option<Msg>,
    pub streaming: bool,
    /// Where each element with a handler is written.
    pub handlers: Vec<Loc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BubbleKind {
    Welcome,
    Complete,
    User,
    Assistant,
    Question,
    Prompt,
    Reasoning,
    Waiting,
    Failure,
}

#[derive(Debug, Serialize, TS)]
pub struct ChatPage {
    pub bubbles: Vec<Bubble>,
    pub stylesheet: String,
    pub blocked: Vec<BlockedAsset>,
}

impl Bubble {
    fn new(kind: BubbleKind, html: String, label: Option<Msg>) -> Self {
        Self { kind, html, label, streaming: false, handlers: Vec::new() }
    }

    fn plain(kind: BubbleKind, text: &str) -> Self {
        Self::new(kind, html_escape::encode_text(text).into(), None)
    }
}

/// Draws the chats of one workspace, with its snippets as they are now.
pub struct Painter<'a> {
    pub workspace: &'a Workspace,
    stage: &'a Stage,
    pub assets: Assets<'a>,
}

impl<'a> Painter<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let workspace = stage.workspace();
        Self { workspace, stage, assets: Assets::new(workspace.files(), &stage.deployment().host_base) }
    }

    pub fn page(mut self, bubbles: Vec<Bubble>) -> ChatPage {
        ChatPage { bubbles, stylesheet: self.assets.own_stylesheet(), blocked: self.assets.blocked }
    }

    /// A router has none of its own, and shows its default mode's.
    pub fn mode(&self, name: &str) -> Option<Mode<'a>> {
        let project = self.workspace.project();
        match project.router(name) {
            Some(router) => project.referenced_mode(router.document(), &router.value(mode_syntax::Attr::Default)?),
            None => project.mode(name),
        }
    }

    /// The placeholders' values after the run's last turn, or before any.
    pub fn values(&self, mode: &str, run: Option<&Run>, profile: Option<ProfileId>) -> Result<Values, Fault> {
        let deployment = self.stage.deployment();
        let deployment = Deployment { profile: profile.unwrap_or(deployment.profile), ..deployment.clone() };
        let unstarted = mode_engine::Chat::new(&uuid::Uuid::nil().to_string())?;
        let last = run.and_then(|run| run.turns.iter().rfind(|turn| !turn.now.is_empty()));
        let input = TurnInput { mode: mode.into(), ..last.map(|turn| turn.input.clone()).unwrap_or_default() };
        let now = last.map_or_else(|| Ok(mode_engine::World::now(self.stage)), |turn| parse_time(&turn.now))?;
        let uuid = last.and_then(|turn| turn.uuid.parse().ok()).unwrap_or_default();
        Ok(Values::new(
            &deployment,
            run.map_or(&unstarted, |run| &run.chat),
            &self.stage.shown_input(input)?,
            now,
            uuid,
        ))
    }

    /// The bubble, and the message of each of its cards.
    pub fn snippet(&mut self, kind: BubbleKind, element: Element, filled: &str) -> (Bubble, Vec<String>) {
        let written = element.text();
        let snippet = Snippet::prepare(written.as_str(), filled, &mut |kind, address| self.assets.load(kind, address));
        let file = self.workspace.project().file_of(element);
        let handlers = snippet.handlers.iter().filter_map(|&span| Some(file?.loc(written.written(span)))).collect();
        (Bubble { handlers, ..Bubble::new(kind, snippet.html, None) }, snippet.cards)
    }

    pub fn fill(&self, element: Element, values: &mut Values) -> String {
        render_snippet(element, self.workspace.project().file_of(element).map_or("", |file| &file.name), values)
    }

    pub fn welcome(&mut self, mode: &str) -> Result<Option<(Bubble, Vec<String>)>, Fault> {
        let Some(element) = self.mode(mode).and_then(Mode::welcome) else { return Ok(None) };
        let filled = self.fill(element, &mut self.values(mode, None, None)?);
        Ok(Some(self.snippet(BubbleKind::Welcome, element, &filled)))
    }

    pub fn chat(&mut self, mode: &str, transcript: Option<&Transcript>) -> Result<Vec<Bubble>, Fault> {
        let first = transcript.and_then(|transcript| transcript.run.turns.first());
        let mode = first.map_or(mode, |turn| &turn.input.mode);
        let mut bubbles: Vec<_> = self.welcome(mode)?.map(|(bubble, _)| bubble).into_iter().collect();
        let Some(Transcript { run, partial }) = transcript else { return Ok(bubbles) };
        for (turn, number) in run.turns.iter().zip(1..) {
            match partial.as_ref().filter(|_| number == run.turns.len()) {
                Some(partial) => bubbles.extend(self.live_turn(turn, partial)),
                None => bubbles.extend(self.turn(run, turn)?),
            }
        }
        Ok(bubbles)
    }

    pub fn turn(&mut self, run: &Run, turn: &TurnRecord) -> Result<Vec<Bubble>, Fault> {
        let mut bubbles = vec![Bubble::plain(BubbleKind::User, &turn.input.message)];
        for received in turn.received() {
            match received {
                Received::Complete(_) => bubbles.extend(self.complete(run, turn)?),
                other => bubbles.extend(bubbles_of(other)),
            }
        }
        Ok(bubbles)
    }

    /// That it fired is the run's; what it says is the file's, so that an edit shows at once.
    fn complete(&mut self, run: &Run, turn: &TurnRecord) -> Result<Option<Bubble>, Fault> {
        let mode = turn.outcome.mode.as_deref().unwrap_or_default();
        let Some(element) = self.workspace.project().mode(mode).and_then(Mode::complete) else { return Ok(None) };
        let mut values = self.values(mode, Some(run), None)?;
        values.recall(turn);
        let filled = self.fill(element, &mut values);
        Ok(Some(self.snippet(BubbleKind::Complete, element, &filled).0))
    }

    fn live_turn(&self, turn: &TurnRecord, stream: &Stream) -> Vec<Bubble> {
        let partial = &ModelReply { reasoning: stream.reasoning.clone(), ..ModelReply::of(&stream.text) };
        let mut bubbles = vec![Bubble::plain(BubbleKind::User, &turn.input.message)];
        bubbles.extend(shown_prompts(turn, self.workspace.project()).iter().map(|text| aside(text, "showInChat")));
        let mut is_writing = false;
        for event in turn.visible_replies() {
            let reply = event.model_reply().unwrap_or(partial);
            let received = Received::of_reply(&reply.text, Some(event));
            if matches!(received, Some(Received::Reply { .. })) {
                bubbles.extend(reasoning(&reply.reasoning));
            }
            let answer = received.filter(|_| !reply.text.is_empty()).and_then(|received| bubbles_of(received).pop());
            is_writing = event.model_reply().is_none() && answer.is_some();
            bubbles.extend(answer.map(|bubble| Bubble { streaming: is_writing, ..bubble }));
        }
        bubbles.extend((!is_writing).then(|| Bubble::new(BubbleKind::Waiting, String::new(), stream.wait.clone())));
        bubbles
    }
}

/// For drawing, the window's choice of environment counts, and nothing is live.
pub fn drawing_stage(studio: &crate::Studio) -> Result<Stage, Fault> {
    let workspace = studio.workspace()?;
    Stage::new(&workspace, crate::chat::offline_options(studio, &workspace)?, None)
}

fn aside(text: &str, label: &str) -> Bubble {
    Bubble::new(BubbleKind::Prompt, reply_html(text), Some(Msg::verbatim(label)))
}

fn reasoning(text: &str) -> Option<Bubble> {
    (!text.is_empty())
        .then(|| Bubble::new(BubbleKind::Reasoning, reply_html(text), Some(msg!("思考过程", "Reasoning"))))
}

/// A reply's own bubble comes last. An action's result has none, and `complete` is drawn from the file.
fn bubbles_of(received: Received<'_>) -> Vec<Bubble> {
    let failure = |label| Bubble::new(BubbleKind::Failure, String::new(), Some(label));
    vec![match received {
        Received::Debug(text) => aside(text, "debugOutput"),
        Received::Prompt { text, .. } => aside(text, "showInChat"),
        Received::Reply { text, event } => {
            let thought = event.and_then(Event::model_reply).and_then(|reply| reasoning(&reply.reasoning));
            let said = Bubble::new(BubbleKind::Assistant, reply_html(text), event.and_then(label_of));
            return thought.into_iter().chain([said]).collect();
        }
        Received::Progress { action, .. } => {
            let label = msg!(
                "用户看不到回复：它被交给了动作 {action}",
                "The user does not see the reply: it goes to the action {action}"
            );
            Bubble::new(BubbleKind::Assistant, PROGRESS_NOTICE.to_owned() + &PROGRESS_DOT.repeat(3), Some(label))
        }
        Received::Lost(reason) => failure(msg!("用户看不到回复", "The user sees no reply").because(reason)),
        Received::Question(question) => Bubble::new(BubbleKind::Question, reply_html(question), None),
        Received::Exporting { action } => {
            Bubble::new(BubbleKind::Assistant, EXPORT_NOTICE.into(), Some(msg!("动作 {action}", "The action {action}")))
        }
        Received::Failure(fault) => failure(fault.message.clone()),
        Received::Action { .. } | Received::Complete(_) => return Vec::new(),
    }]
}

/// The last that a turn showed its user, cut to what a cell of the grid has room for. `kept` is for a deleted trace.
pub fn glimpse(turn: Option<&TurnRecord>, kept: &str) -> Option<Bubble> {
    const SHOWN_BYTES: usize = 2000;
    let cut = |text: &'_ str| text.floor_char_boundary(SHOWN_BYTES);
    let Some(turn) = turn else {
        return (!kept.is_empty()).then(|| Bubble::new(BubbleKind::Assistant, reply_html(&kept[..cut(kept)]), None));
    };
    turn.received().into_iter().rev().find_map(|received| match received {
        Received::Reply { text, event } => bubbles_of(Received::Reply { text: &text[..cut(text)], event }).pop(),
        Received::Debug(_) | Received::Prompt { .. } | Received::Exporting { .. } => None,
        other => bubbles_of(other).pop(),
    })
}

fn label_of(event: &Event) -> Option<Msg> {
    match event.effect()?.2?.by {
        Answerer::StandIn => Some(msg!("模拟回复", "Scripted reply")),
        Answerer::Recording => Some(msg!("录制的回复", "Recorded reply")),
        Answerer::Typed => Some(msg!("手动输入的回复", "Typed reply")),
        Answerer::Live | Answerer::SampleData | Answerer::Nobody => None,
    }
}
