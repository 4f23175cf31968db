//! A request to the model, with every piece of its text explained.

use super::{Viewer, ancestors};
use crate::change::{children, descendants};
use crate::narrate;
use mode_engine::{Detail, Dropped, Event, EventId, ModelRequest, Origin, Output, Piece, Purpose, Traced, ValueSource};
use mode_syntax::{Loc, Msg, Role, estimate_tokens, msg};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum OriginKind {
    Source,
    Prefix,
    Placeholder,
    Rows,
    Response,
    Tool,
    Action,
    History,
    User,
    Wording,
    Instructions,
    Hole,
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PieceView {
    pub text: String,
    pub origin: OriginKind,
    pub about: Msg,
    /// What stood in the place of an empty piece.
    pub written: Option<String>,
    pub loc: Option<Loc>,
    /// The event that fetched or made it.
    pub event: Option<EventId>,
    /// The elements that produced it, whole.
    pub makers: Vec<Loc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct MessageView {
    pub role: Role,
    pub tokens: usize,
    pub pieces: Vec<PieceView>,
}

/// A message that the request might have held, and why it does not.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LeftOut {
    /// A prompt's name, or else the message's role.
    pub name: String,
    pub excerpt: String,
    pub reason: Msg,
    pub loc: Option<Loc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RequestChoice {
    pub event: EventId,
    pub title: Msg,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RequestView {
    pub event: EventId,
    pub title: Msg,
    pub messages: Vec<MessageView>,
    pub dropped: Vec<LeftOut>,
    /// Estimated, as the library does it.
    pub tokens: usize,
    /// The sampling settings that go with it.
    pub settings: String,
    /// It holds the studio's instructions in place of the library's own.
    pub has_own_wording: bool,
}

fn title(request: &ModelRequest) -> Msg {
    let name = &request.name;
    match request.purpose {
        Purpose::Reply => msg!("步骤 {name}", "Step {name}"),
        Purpose::Route => msg!("路由 {name}", "Router {name}"),
        Purpose::Params => msg!("提取参数", "Parameter extraction"),
        Purpose::Tools => msg!("工具检查 {name}", "Tool check {name}"),
        Purpose::UseMode => Msg::verbatim(format!("useMode {name}")),
        Purpose::Action | Purpose::Judge => msg!("动作的请求 {name}", "An action's request {name}"),
    }
}

pub(super) fn settings(request: &ModelRequest) -> String {
    let number = |name: &str, value: Option<f64>| value.map(|value| format!("{name}={value}"));
    let flag = |name: &str, is_set: bool| is_set.then(|| name.to_owned());
    let settings = [
        number("temperature", request.temperature),
        number("top_p", request.top_p),
        flag("stream", request.stream),
        flag("json_object", request.json_object),
        flag("thinking", request.thinking),
        number("thinking_budget", request.thinking_budget.map(f64::from)),
        flag("enable_search", request.enable_search),
    ];
    settings.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub(super) fn value_source(source: ValueSource) -> Msg {
    match source {
        ValueSource::Edited => msg!("在调试器里修改", "edited in the debugger"),
        ValueSource::Argument => msg!("工具参数", "a tool's argument"),
        ValueSource::Gate => msg!("参数校验", "the parameter gate"),
        ValueSource::Builtin => msg!("内置", "built in"),
        ValueSource::Request => msg!("请求参数", "a request parameter"),
        ValueSource::Saved => msg!("已保存的参数", "a saved parameter"),
    }
}

impl Viewer<'_> {
    /// The event whose request this one makes or goes into, and all the requests of its turn.
    ///
    /// It is the step itself while that is still putting its request together.
    pub fn requests_at(&self, id: EventId) -> (Option<EventId>, Vec<RequestChoice>) {
        let Some(event) = self.run.event(id) else { return (None, Vec::new()) };
        let line = || std::iter::once(event).chain(ancestors(self.run, event));
        let purpose = |event: &Event| event.model_request().map(|request| request.purpose);
        let turn = line().last().map_or(id, |turn| turn.id);
        let asking: Vec<&Event> = descendants(self.run, turn).filter(|event| purpose(event).is_some()).collect();
        let own = |outer: &Event| match outer.detail {
            Detail::Turn { .. } => {
                let reply = asking.iter().rfind(|event| purpose(event) == Some(Purpose::Reply));
                reply.or(asking.last()).map(|event| event.id).filter(|_| outer.id == id)
            }
            _ if purpose(outer).is_some() => Some(outer.id),
            ref detail => {
                let made = asking.iter().rfind(|inner| inner.parent == Some(outer.id)).map(|inner| inner.id);
                made.or(matches!(detail, Detail::Step { .. }).then_some(outer.id))
            }
        };
        let choice = |event: &&Event| Some(RequestChoice { event: event.id, title: title(event.model_request()?) });
        (line().find_map(own), asking.iter().filter_map(choice).collect())
    }

    /// For a step, the prompts that it has built so far.
    pub fn request_of(&self, id: EventId) -> Option<RequestView> {
        let event = self.run.event(id)?;
        self.request(event).or_else(|| {
            let built = |prompt: &Event| match &prompt.detail {
                Detail::Prompt { role, text, .. } if !text.0.is_empty() => Some(self.message(prompt, *role, text)),
                _ => None,
            };
            let messages: Vec<MessageView> = children(self.run, id).filter_map(built).collect();
            let name = &event.name;
            (!messages.is_empty()).then(|| RequestView {
                event: id,
                title: msg!("步骤 {name}（尚未发送）", "Step {name}, not sent yet"),
                tokens: messages.iter().map(|message| message.tokens).sum(),
                messages,
                dropped: Vec::new(),
                settings: String::new(),
                has_own_wording: false,
            })
        })
    }

    fn message(&self, event: &Event, role: Role, text: &Traced) -> MessageView {
        MessageView { role, tokens: estimate_tokens(&text.to_string()), pieces: self.pieces(event, text) }
    }

    pub(crate) fn request(&self, event: &Event) -> Option<RequestView> {
        let (request, Detail::Effect { dropped, .. }) = (event.model_request()?, &event.detail) else { return None };
        let message = |message: &mode_engine::Message| self.message(event, message.role, &message.text);
        let messages: Vec<MessageView> = request.messages.iter().map(message).collect();
        let left_out = |gone: &Dropped| LeftOut {
            name: if gone.name.is_empty() { gone.role.name().into() } else { gone.name.clone() },
            excerpt: gone.excerpt.clone(),
            reason: gone.reason.clone(),
            loc: self.today(event, gone.loc.as_ref()),
        };
        let mut pieces = request.messages.iter().flat_map(|message| &message.text.0);
        Some(RequestView {
            event: event.id,
            title: title(request),
            tokens: messages.iter().map(|message| message.tokens).sum(),
            messages,
            dropped: dropped.iter().map(left_out).collect(),
            settings: settings(request),
            has_own_wording: pieces.any(|piece| piece.origin == Origin::Instructions { replaced: false }),
        })
    }

    pub(super) fn pieces(&self, event: &Event, text: &Traced) -> Vec<PieceView> {
        text.0.iter().map(|piece| self.piece(event, piece)).collect()
    }

    fn piece(&self, at: &Event, piece: &Piece) -> PieceView {
        let is_hole = |id| self.run.event(id).and_then(Event::output) == Some(&Output::Hole);
        let source = match piece.origin {
            Origin::History { event: Some(event), .. } if is_hole(event) => &Origin::Hole { event },
            ref other => other,
        };
        let (origin, loc, event) = match source {
            Origin::Source { loc } => (OriginKind::Source, Some(loc), None),
            Origin::Prefix { loc } => (OriginKind::Prefix, Some(loc), None),
            Origin::Placeholder { loc, .. } | Origin::Slot { loc, .. } => (OriginKind::Placeholder, loc.as_ref(), None),
            Origin::Rows { event } => (OriginKind::Rows, None, Some(*event)),
            Origin::Response { event } => (OriginKind::Response, None, Some(*event)),
            Origin::Tool { event } => (OriginKind::Tool, None, Some(*event)),
            Origin::Action { event } => (OriginKind::Action, None, Some(*event)),
            Origin::History { event, .. } => (OriginKind::History, None, *event),
            Origin::User => (OriginKind::User, None, None),
            Origin::Wording => (OriginKind::Wording, None, None),
            Origin::Instructions { .. } => (OriginKind::Instructions, None, None),
            Origin::Hole { event } => (OriginKind::Hole, None, Some(*event)),
            Origin::Dropped { loc, .. } => (OriginKind::Dropped, loc.as_ref(), None),
        };
        let maker = event.and_then(|id| self.run.event(id));
        let loc = maker.map_or_else(|| self.today(at, loc), |maker| self.place_of(maker));
        // What a step said is not the text of its element, so the cursor being in the step lights nothing.
        let is_element = |event: &&Event| {
            !matches!(event.detail, Detail::Turn { .. } | Detail::Step { .. }) && event.model_request().is_none()
        };
        let line = maker.into_iter().chain(maker.into_iter().flat_map(|maker| ancestors(self.run, maker)));
        let places = line
            .filter(is_element)
            .filter_map(|event| self.place_of(event))
            .chain(loc.clone().filter(|_| maker.is_none()));
        let mut makers: Vec<Loc> = places.map(|place| self.element_around(place)).collect();
        makers.dedup();
        let written = match &piece.origin {
            Origin::Dropped { written, .. } => Some(written.clone()),
            Origin::Placeholder { name, .. } if piece.text.is_empty() => Some(format!("@{name}")),
            Origin::Slot { name, .. } if piece.text.is_empty() => Some(format!("{{{{{name}}}}}")),
            _ => None,
        };
        PieceView {
            text: piece.text.clone(),
            origin,
            about: self.about(source, maker, loc.as_ref()),
            written,
            loc,
            event,
            makers,
        }
    }

    fn element_at(&self, loc: &Loc) -> Option<mode_syntax::Element<'_>> {
        self.workspace
            .project()
            .file(&loc.file)?
            .document
            .element_at(loc.span.start as usize + usize::from(!loc.span.is_empty()))
    }

    fn element_around(&self, loc: Loc) -> Loc {
        Loc { span: self.element_at(&loc).map_or(loc.span, |element| element.span()), file: loc.file }
    }

    fn about(&self, origin: &Origin, maker: Option<&Event>, loc: Option<&Loc>) -> Msg {
        let name = maker.map_or("", |maker| &maker.name);
        let element = loc
            .and_then(|loc| self.element_at(loc))
            .map(|element| format!("<{}> {}", element.tag_name(), element.name()));
        let place = element.or(loc.map(|loc| loc.file.to_string())).unwrap_or_default();
        let about = match origin {
            Origin::Source { .. } => msg!("写在 {place} 里", "Written in {place}"),
            Origin::Prefix { .. } => msg!("{place} 的 prefix", "The prefix of {place}"),
            Origin::Placeholder { name, source, .. } => {
                Msg::verbatim(format!("@{name}")).because(&value_source(*source))
            }
            Origin::Slot { name, .. } => msg!("模板变量 {name} 的值", "The value of the template's slot {name}"),
            Origin::Rows { .. } => msg!("查询 {name} 的结果", "The rows of the query {name}"),
            Origin::Response { .. } => msg!("API {name} 的响应", "The response of the API {name}"),
            Origin::Tool { .. } => msg!("来自工具 {name}", "From the tool {name}"),
            Origin::Action { .. } => msg!("动作 {name} 生成的文本", "Made by the action {name}"),
            Origin::History { turn: 0, .. } => msg!("父对话里的输入", "Said in the parent chat"),
            Origin::History { turn, .. } if name.is_empty() => msg!("历史：第 {turn} 轮", "History, from turn {turn}"),
            Origin::History { turn, .. } => msg!("历史：第 {turn} 轮的 {name}", "History, from {name} in turn {turn}"),
            Origin::User => msg!("用户输入的文字", "What the user typed"),
            Origin::Wording => msg!("Java 库内置的标签或分隔符", "A label or separator built into the library"),
            Origin::Instructions { replaced: true } => {
                msg!("studio.toml 里 [instructions] 的文字", "From [instructions] in studio.toml")
            }
            Origin::Instructions { replaced: false } => {
                msg!("Mode Studio 自己的措辞，不是 Java 库的原文。", "Mode Studio's own wording, not the library's.")
            }
            Origin::Hole { .. } => msg!("空位：没有获取 {name} 的结果", "A hole: the result of {name} was not fetched"),
            Origin::Dropped { reason, .. } => reason.clone(),
        };
        let is_fetched = !matches!(origin, Origin::History { .. } | Origin::Hole { .. });
        match maker
            .and_then(|maker| maker.effect()?.2)
            .filter(|_| is_fetched)
            .map(|answer| narrate::answerer(answer.by))
        {
            Some(by) => Msg::new(format!("{}（{}）", about.zh, by.zh), format!("{} ({})", about.en, by.en)),
            None => about,
        }
    }
}
