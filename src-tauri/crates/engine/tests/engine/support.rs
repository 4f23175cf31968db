//! Plays turns against a world whose model says what it is told to, and whose APIs all give one response.

use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::secrets::Secrets;
use mode_engine::*;
use mode_syntax::{Difference, ProfileId, Project, SourceFile};
use std::sync::Mutex;
use uuid::Uuid;

pub struct Script {
    pub replies: Mutex<Vec<String>>,
    pub response: HttpResponse,
    pub asked: Mutex<Vec<Effect>>,
}

#[async_trait]
impl World for Script {
    fn now(&self) -> ZonedDateTime {
        "2026-06-02T09:05:07+08:00[+08:00]".parse().unwrap()
    }

    fn uuid(&self) -> Uuid {
        Uuid::nil()
    }

    /// With no reply left the model is a hole, and a reply that ends in `…` never finishes.
    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        self.asked.lock().unwrap().push(call.effect.clone());
        let reply = matches!(call.effect, Effect::Model(_)).then(|| self.replies.lock().unwrap().pop()).flatten();
        let output = match (call.effect, reply) {
            (_, Some(text)) if text.ends_with('…') => {
                host.delta(Delta::Answer(text)).await;
                std::future::pending().await
            }
            (_, Some(text)) => Output::Model(ModelReply::of(text)),
            (Effect::Http(_), _) => Output::Http(self.response.clone()),
            (Effect::Command(_), _) => Output::Command(CommandResult::default()),
            _ => Output::Hole,
        };
        Answer::new(output, Answerer::StandIn)
    }
}

pub struct Bench {
    pub project: Project,
    pub deployment: Deployment,
    pub input: TurnInput,
    pub chat: Chat,
    pub world: Script,
}

impl Bench {
    /// `inside` is the content of a mode named `m`.
    pub fn new(profile: ProfileId, inside: &str) -> Self {
        Self::of_modes(profile, &format!("<mode name=\"m\">{inside}</mode>"))
    }

    pub fn of_modes(profile: ProfileId, modes: &str) -> Self {
        let response = HttpResponse { status: 200, body: "{}".into(), ..HttpResponse::default() };
        Self {
            project: Project::of(SourceFile::from_text("m.xml", format!("<modes>{modes}</modes>"))),
            deployment: Deployment { profile, ..Deployment::default() },
            input: TurnInput { mode: "m".into(), message: "hello".into(), ..TurnInput::default() },
            chat: Chat::new(&Uuid::nil().to_string()).unwrap(),
            world: Script { replies: Mutex::default(), response, asked: Mutex::default() },
        }
    }

    pub fn param(mut self, name: &str, value: &str) -> Self {
        self.input.params.insert(name.into(), value.into());
        self
    }

    pub async fn turn(&mut self, replies: &[&str]) -> TurnRecord {
        self.watched_turn(replies, &mut Unwatched).await
    }

    /// The turn is stopped as soon as it has to wait.
    pub async fn watched_turn(&mut self, replies: &[&str], sink: &mut dyn Sink) -> TurnRecord {
        *self.world.replies.lock().unwrap() = replies.iter().rev().map(|&reply| reply.into()).collect();
        let mut turn = Turn::new(
            &self.project,
            &self.deployment,
            self.chat.clone(),
            self.input.clone(),
            Secrets::of_project(&self.project),
            &self.world,
            sink,
        );
        tokio::select! {
            biased;
            () = turn.play() => {}
            () = async {} => {}
        }
        let FinishedTurn { chat, record, .. } = turn.finish();
        self.chat = chat;
        record
    }

    pub fn http(&self) -> Vec<HttpRequest> {
        let asked = self.world.asked.lock().unwrap();
        asked
            .iter()
            .filter_map(|effect| if let Effect::Http(request) = effect { Some(request.clone()) } else { None })
            .collect()
    }

    /// Each finding's code, its difference, and the source that it points at.
    pub fn findings(&self, record: &TurnRecord, hypothetical: bool) -> Vec<(String, Option<Difference>, String)> {
        let source =
            |finding: &Finding| finding.loc.as_ref().map(|loc| self.project.files[0].document.slice(loc.span).into());
        let wanted = record.findings().filter(|(_, finding)| finding.hypothetical == hypothetical);
        wanted
            .map(|(_, finding)| (finding.code.clone(), finding.difference, source(finding).unwrap_or_default()))
            .collect()
    }
}

pub fn step(prompts: &str) -> String {
    format!("<step name=\"s\"><prompts>{prompts}</prompts></step>")
}

/// A step whose one prompt calls this API, which is named `a`.
pub fn calling(api: &str) -> String {
    step("<prompt name=\"p\" api=\"a\"/>") + &format!("<tools>{api}</tools>")
}

pub fn last_request(record: &TurnRecord) -> Vec<String> {
    let request = record.events.iter().rev().find_map(Event::model_request).unwrap();
    request.messages.iter().map(|message| message.text.to_string()).collect()
}
