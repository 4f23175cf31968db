//! Prints a turn for a person, as it happens.

use crate::output::{BOLD, DIM, GOOD, WARNING, inert, lang, print, print_fault, print_notice, say};
use async_trait::async_trait;
use mode_debugger::highlight;
use mode_debugger::narrate::{self, Passage};
use mode_engine::{Answerer, Chat, Control, Delta, Detail, Event, EventId, Sink, TurnRecord};
use mode_syntax::{Loc, Project, msg};
use mode_workspace::Run;
use std::io::IsTerminal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Reply,
    /// Long texts are cut to their first lines.
    Steps,
    Whole,
}

const MOST_LINES: usize = 4;
const MOST_CHARACTERS: usize = 160;

pub struct Watcher<'p> {
    project: &'p Project,
    verbosity: Verbosity,
    depth: usize,
    /// The event whose reply is being printed as it arrives.
    streaming: Option<EventId>,
}

impl<'p> Watcher<'p> {
    pub fn new(project: &'p Project, verbosity: Verbosity) -> Self {
        Self { project, verbosity, depth: 0, streaming: None }
    }

    fn indent(&self) -> String {
        "  ".repeat(self.depth)
    }

    fn place(&self, loc: Option<&Loc>) -> String {
        let line = |loc: &Loc| {
            Some(
                self.project.file(&loc.file)?.document.text().get(..loc.span.start as usize)?.matches('\n').count() + 1,
            )
        };
        loc.and_then(|loc| Some(format!("  {DIM}{}:{}{DIM:#}", loc.file, line(loc)?))).unwrap_or_default()
    }

    fn passage(&self, passage: &Passage) {
        let mut text = inert(&passage.text).into_owned();
        if self.verbosity != Verbosity::Whole && !passage.is_reply {
            let lines =
                text.lines().take(MOST_LINES).map(|line| line.chars().take(MOST_CHARACTERS).collect::<String>());
            let cut = lines.collect::<Vec<_>>().join("\n");
            let left_out = text.trim_end().chars().count().saturating_sub(cut.chars().count());
            text = if left_out > 0 { format!("{cut} {DIM}… +{left_out}{DIM:#}") } else { cut };
        } else if let Some(syntax) = passage.syntax.filter(|_| std::io::stdout().is_terminal()) {
            text = highlight::for_terminal(&text, syntax);
        }
        let indent = self.indent();
        let text = text.trim_end().replace('\n', &format!("\n{indent}  "));
        let colon = if text.is_empty() { "" } else { ": " };
        print(format_args!("{indent}{DIM}{}{colon}{DIM:#}{text}\n", inert(say(&passage.label))));
    }

    pub fn conclude(&self, run: &Run, turn: &TurnRecord) {
        let outcome = &turn.outcome;
        let reply = outcome.reply_event.and_then(|id| turn.event(id));
        if self.verbosity == Verbosity::Reply {
            outcome.reply.iter().for_each(|reply| print(format_args!("{}\n", inert(reply))));
            if let Some(by) = reply.and_then(|event| Some(event.effect()?.2?.by)).filter(|&by| by != Answerer::Live) {
                print_notice(
                    &msg!("这条回复不是模型给出的", "No model gave this reply").because(&narrate::answerer(by)),
                );
            }
        } else {
            if let Some(question) = outcome.reply.as_ref().filter(|_| outcome.is_question) {
                print(format_args!("\n{BOLD}{}{BOLD:#}\n", inert(question)));
            }
            let (id, profile) = (&run.chat.request_id, turn.deployment.profile.name());
            let footer = msg!(
                "运行方式：{profile}。继续这个对话：--request-id={id}",
                "Ran under {profile}. To go on with this chat: --request-id={id}"
            );
            print(format_args!("\n{DIM}{}{DIM:#}\n", say(&footer)));
        }
        outcome.error.iter().for_each(print_fault);
    }
}

#[async_trait]
impl Sink for Watcher<'_> {
    async fn begin(&mut self, event: &Event, _: &Chat) -> Control {
        if self.verbosity != Verbosity::Reply {
            let (kind, name) = (narrate::kind(event), inert(&event.name));
            let style = if matches!(event.detail, Detail::Turn { .. } | Detail::Step { .. }) { BOLD } else { GOOD };
            print(format_args!(
                "{}{style}{}{style:#} {name}{}\n",
                self.indent(),
                say(&kind),
                self.place(event.loc.as_ref())
            ));
            self.depth += 1;
            narrate::request(event).iter().for_each(|passage| self.passage(passage));
        }
        Control::Go
    }

    async fn delta(&mut self, event: EventId, delta: &Delta) {
        if self.verbosity == Verbosity::Reply {
            return;
        }
        if self.streaming.replace(event).is_none() {
            print(format_args!("{}{DIM}{}:{DIM:#} ", self.indent(), lang().pick("回复", "reply")));
        }
        let (text, style) = match delta {
            Delta::Answer(text) => (text, Default::default()),
            Delta::Reasoning(text) => (text, DIM),
        };
        print(format_args!("{style}{}{style:#}", inert(text).replace('\n', &format!("\n{}  ", self.indent()))));
    }

    async fn end(&mut self, event: &Event, _: &Chat) -> Control {
        if self.verbosity == Verbosity::Reply {
            return Control::Go;
        }
        let was_streamed = self.streaming.take() == Some(event.id);
        if was_streamed {
            print("\n");
        }
        narrate::result(event)
            .iter()
            .filter(|passage| !(was_streamed && passage.is_reply))
            .for_each(|passage| self.passage(passage));
        for finding in &event.findings {
            let (style, mark) = if finding.hypothetical { (DIM, "≠") } else { (WARNING, "!") };
            let (message, place) = (inert(say(&finding.message)), self.place(finding.loc.as_ref()));
            print(format_args!("{}{style}{mark} {message} [{}]{style:#}{place}\n", self.indent(), finding.code));
        }
        self.depth -= 1;
        Control::Go
    }
}
