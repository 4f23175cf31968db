//! A mode as a tree to draw: the flow from the user's message on, and beside each part what it uses.
//!
//! What is used in two places is drawn in both, so that no lines cross and a run can light each use apart.

use crate::Analysis;
use crate::cues::is_word_byte;
use crate::help::target_of;
use crate::schema::Symbol;
use mode_syntax::{
    Api, Attr, Element, Loc, Mode, Msg, Prompt, Router, Source, Step, Tag, TurnStart, msg, plan_steps, split_list,
};
use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

/// Of any one list: a picture of more helps nobody.
const MAX_DRAWN: usize = 60;
/// How far a chain of `postSubmitApiRef` is followed.
const MAX_CHAIN: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ModeMap {
    pub flow: Vec<MapNode>,
    /// What the mode declares, and no part of the flow names.
    pub spare: Vec<MapNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct MapNode {
    /// Unique in its map.
    pub id: u32,
    pub kind: MapKind,
    pub name: String,
    /// A word or two.
    pub badge: Msg,
    /// A line, for a tooltip.
    pub detail: String,
    pub loc: Loc,
    /// A step's gate, prompts, model request and action, in the order they happen. Otherwise what the node uses.
    pub children: Vec<MapNode>,
}

impl MapNode {
    /// Of a step whose reply the user does not see.
    pub fn hidden_badge() -> Msg {
        msg!("对用户隐藏", "hidden")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum MapKind {
    Message,
    Router,
    Mode,
    Step,
    Gate,
    Param,
    Prompt,
    ToolCheck,
    Model,
    Sql,
    Api,
    Tool,
    Action,
    Complete,
    /// A reference to nothing.
    Undeclared,
    /// Stands for what was left out of a long list.
    More,
}

struct Drawing<'a> {
    file: &'a Analysis<'a>,
    /// Where references are looked up.
    scope: Element<'a>,
    drawn: FxHashSet<usize>,
    next_id: u32,
}

impl Analysis<'_> {
    /// Of a router or a mode of this file.
    pub fn map(&self, name: &str) -> Option<ModeMap> {
        let router = self.document.router(name);
        let scope = router.map(|router| router.0).or_else(|| Some(*self.document.mode(name)?))?;
        let mut drawing = Drawing { file: self, scope, drawn: FxHashSet::default(), next_id: 0 };
        let mut flow = vec![drawing.node(MapKind::Message, scope, Msg::default())];
        match router {
            Some(router) => flow.push(drawing.router(router)),
            None => {
                flow.extend(drawing.each(Mode(scope).steps().collect(), Drawing::step));
                flow.extend(Mode(scope).complete().map(|complete| drawing.complete(complete)));
            }
        }
        let declared = scope.descendants().filter(|&it| self.is_live(it) && Symbol::declared_by(it.tag()).is_some());
        let spare = declared
            .filter(|element| !drawing.drawn.contains(&element.index()) && !self.node(*element).is_used)
            .collect();
        Some(ModeMap { flow, spare: drawing.each(spare, |drawing, element| drawing.resource(element, 0)) })
    }
}

impl<'a> Drawing<'a> {
    fn node(&mut self, kind: MapKind, element: Element<'a>, badge: Msg) -> MapNode {
        self.next_id += 1;
        let loc = self.file.file_of(element).loc(element.start_tag());
        let (name, detail) = (element.name().into(), element.description().into());
        MapNode { id: self.next_id, kind, name, badge, detail, loc, children: Vec::new() }
    }

    fn each<T>(&mut self, mut items: Vec<T>, mut draw: impl FnMut(&mut Self, T) -> MapNode) -> Vec<MapNode> {
        let left_out = items.split_off(items.len().min(MAX_DRAWN)).len();
        let mut nodes: Vec<MapNode> = items.into_iter().map(|item| draw(self, item)).collect();
        if left_out > 0 {
            let more = self.node(MapKind::More, self.scope, msg!("还有 {left_out} 个", "{left_out} more"));
            nodes.push(MapNode { name: String::new(), ..more });
        }
        nodes
    }

    fn router(&mut self, router: Router<'a>) -> MapNode {
        let default = router.value(Attr::Default).unwrap_or_default();
        let mut routes: Vec<_> = router.routes().collect();
        if !default.is_empty() && !routes.iter().any(|(_, name)| mode_syntax::same_name(name, &default)) {
            routes.push((*router, default.clone()));
        }
        let children = self.each(routes, |drawing, (route, name)| {
            let node = drawing.named(route, Symbol::Mode, &name, 0);
            if mode_syntax::same_name(&name, &default) {
                MapNode { badge: msg!("默认", "default"), ..node }
            } else {
                node
            }
        });
        MapNode { children, ..self.node(MapKind::Router, *router, Msg::default()) }
    }

    fn step(&mut self, step: Step<'a>) -> MapNode {
        let is_hidden_in = |start| {
            let plan = plan_steps(Mode(self.scope), start);
            plan.steps.iter().find(|planned| planned.step == step).map(|planned| planned.hidden)
        };
        let is_hidden_at_first = is_hidden_in(TurnStart::new_chat(self.file.profile)) == Some(true);
        let is_always_hidden =
            is_hidden_at_first && is_hidden_in(TurnStart::old_chat(self.file.profile)) != Some(false);
        let mut children: Vec<MapNode> = self.gate(step).into_iter().collect();
        children.extend(self.each(step.prompts().collect(), Self::prompt));
        if let Some(api) = step.api_reference() {
            let used = self.named(*step, Symbol::Api, &api.trimmed(), 0);
            let row = self.node(MapKind::Prompt, *step, Msg::verbatim("user"));
            children.push(MapNode { name: api.trimmed().into(), children: vec![used], ..row });
        }
        if step.has_prompts() {
            let badge = if step.streams() && !is_always_hidden { msg!("流式", "streamed") } else { Msg::default() };
            children.push(MapNode { name: String::new(), ..self.node(MapKind::Model, *step, badge) });
        }
        if let Some(mut action) = self.reference(*step, Attr::Action, Symbol::Action, 0) {
            action.children.extend(self.reference(*step, Attr::ActionSqlRef, Symbol::Sql, 0));
            children.push(action);
        }
        let badge = match (is_always_hidden, is_hidden_at_first) {
            (true, _) => MapNode::hidden_badge(),
            (false, true) => msg!("仅第一轮隐藏", "hidden in turn 1 only"),
            (false, false) => Msg::default(),
        };
        MapNode { children, ..self.node(MapKind::Step, *step, badge) }
    }

    fn gate(&mut self, step: Step<'a>) -> Option<MapNode> {
        let list = step.given(Attr::ValidateParams)?;
        let names = list.value();
        let children =
            self.each(split_list(&names).collect(), |drawing, name| drawing.named(*step, Symbol::Param, name, 0));
        let node = self.node(MapKind::Gate, *step, Msg::default());
        Some(MapNode { name: String::new(), loc: self.file.file.loc(list.span()), children, ..node })
    }

    fn prompt(&mut self, prompt: Prompt<'a>) -> MapNode {
        let mut children = match prompt.source() {
            Source::Sql(name) => vec![self.named(*prompt, Symbol::Sql, &name.trimmed(), 0)],
            Source::Api(name) => vec![self.named(*prompt, Symbol::Api, &name.trimmed(), 0)],
            Source::Action(name) => vec![self.named(*prompt, Symbol::Action, &name.trimmed(), 0)],
            Source::Text => Vec::new(),
        };
        if !prompt.is_tool_check() {
            return MapNode { children, ..self.node(MapKind::Prompt, *prompt, Msg::verbatim(prompt.role().name())) };
        }
        children.extend(self.each(self.offered_by(prompt), |drawing, tool| drawing.resource(tool, 0)));
        MapNode { children, ..self.node(MapKind::ToolCheck, *prompt, msg!("选工具", "picks tools")) }
    }

    /// The tools that a check tells the model of, by name or by their usage lines.
    fn offered_by(&self, check: Prompt<'a>) -> Vec<Element<'a>> {
        let text = check.text().as_str().to_lowercase();
        let words: FxHashSet<&[u8]> = text.as_bytes().split(|&byte| !is_word_byte(byte)).collect();
        let is_named = |name: String| words.contains(name.as_bytes()) || !name.is_ascii() && text.contains(&name);
        let mut tools = self.file.reachable(*check, Symbol::Api);
        tools.retain(|tool| !tool.text().is_empty() || is_named(tool.name().to_lowercase()));
        tools
    }

    fn complete(&mut self, complete: Element<'a>) -> MapNode {
        let test = complete.value(Attr::Test).unwrap_or_default();
        MapNode { detail: test.into(), ..self.node(MapKind::Complete, complete, Msg::default()) }
    }

    fn reference(&mut self, from: Element<'a>, attr: Attr, symbol: Symbol, depth: usize) -> Option<MapNode> {
        Some(self.named(from, symbol, &from.value(attr)?, depth))
    }

    fn named(&mut self, from: Element<'a>, symbol: Symbol, name: &str, depth: usize) -> MapNode {
        let file = self.file;
        let elsewhere = || file.project.referenced_mode(file.document, name).filter(|_| symbol == Symbol::Mode);
        match file.resolve(self.scope, symbol, name).or_else(|| elsewhere().map(|mode| mode.0)) {
            Some(element) => self.resource(element, depth),
            None => {
                MapNode { name: name.into(), ..self.node(MapKind::Undeclared, from, msg!("未声明", "undeclared")) }
            }
        }
    }

    fn resource(&mut self, element: Element<'a>, depth: usize) -> MapNode {
        self.drawn.extend((element.tag() != Tag::Mode).then(|| element.index()));
        let written = |attr| Msg::verbatim(element.value(attr).unwrap_or_default());
        let (kind, badge, uses): (_, _, &[(Attr, Symbol)]) = match element.tag() {
            Tag::Sql => (MapKind::Sql, written(Attr::Description), &[]),
            Tag::Action => (MapKind::Action, Msg::default(), &[]),
            Tag::ParamCheck => (MapKind::Param, written(Attr::Type), &[(Attr::SqlRef, Symbol::Sql)]),
            Tag::Api => (MapKind::Api, call_badge(Api(element)), &[]),
            Tag::Tool => (
                MapKind::Tool,
                call_badge(Api(element)),
                &[
                    (Attr::UseMode, Symbol::Mode),
                    (Attr::PostSubmitSqlRef, Symbol::Sql),
                    (Attr::PostSubmitApiRef, Symbol::Api),
                ],
            ),
            _ => (MapKind::Mode, Msg::default(), &[]),
        };
        let followed = uses.iter().filter(|_| depth < MAX_CHAIN);
        let children =
            followed.filter_map(|&(attr, symbol)| self.reference(element, attr, symbol, depth + 1)).collect();
        let said = [Attr::Description, Attr::Des, Attr::Class]
            .into_iter()
            .filter_map(|attr| element.value(attr).map(String::from));
        let detail = said.chain(target_of(Api(element))).collect::<Vec<_>>().join("\n");
        MapNode { children, detail, ..self.node(kind, element, badge) }
    }
}

fn call_badge(api: Api<'_>) -> Msg {
    match (api.tool_attribute(Attr::UseMode), api.tool_attribute(Attr::Command)) {
        (Some(_), _) => Msg::default(),
        (None, Some(_)) => msg!("命令", "command"),
        (None, None) => Msg::verbatim(api.method().name().to_uppercase()),
    }
}
