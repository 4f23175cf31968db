//! Modes, their steps and prompts, and routers.

use super::{Action, Api, DataType, ParamCheck, Role, Sql, parse_number, same_name, split_list, view};
use crate::{Attr, Attribute, Difference, Element, ProfileId, Tag};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

view!(Mode);
view!(Step);
view!(Prompt);
view!(Router);

impl<'d> Mode<'d> {
    pub fn temperature(self) -> f64 {
        self.value(Attr::Temperature).and_then(|value| parse_number(&value)).unwrap_or(1.0)
    }

    pub fn top_p(self) -> f64 {
        self.value(Attr::TopP).and_then(|value| parse_number(&value)).unwrap_or(1.0)
    }

    pub fn wants_json(self) -> bool {
        self.value(Attr::ResponseFormat).is_some_and(|value| value.eq_ignore_ascii_case("json_object"))
    }

    pub fn max_history_messages(self) -> usize {
        self.positive(Attr::MaxHistoryMessages).unwrap_or(30)
    }

    pub fn max_history_tokens(self) -> usize {
        self.positive(Attr::MaxHistoryTokensK).unwrap_or(100) * 1000
    }

    pub fn thinking_budget(self) -> Option<u32> {
        self.positive(Attr::ThinkingBudget).map(|budget| budget as u32)
    }

    fn positive(self, kind: Attr) -> Option<usize> {
        self.integer(kind).filter(|&number| number > 0).map(|number| number as usize)
    }

    pub fn steps(self) -> impl DoubleEndedIterator<Item = Step<'d>> + Clone {
        self.find_all(Tag::Step).map(Step)
    }

    pub fn step(self, name: &str) -> Option<Step<'d>> {
        self.steps().find(|step| same_name(&step.name(), name))
    }

    /// Where its queries and APIs are looked for, in order.
    fn scopes(self) -> impl Iterator<Item = Element<'d>> {
        std::iter::once(self.0).chain(self.document().common())
    }

    pub fn sql(self, name: &str) -> Option<Sql<'d>> {
        self.scopes().find_map(|scope| scope.named(Tag::Sqls, Tag::Sql, name)).map(Sql)
    }

    pub fn api(self, name: &str) -> Option<Api<'d>> {
        self.scopes().find_map(|scope| Api::named_in(scope, name))
    }

    /// Every API and tool that a reference can reach: its own, then those of `common`.
    pub fn apis(self) -> Vec<Api<'d>> {
        let mut seen = FxHashSet::default();
        let mut apis = Vec::new();
        for scope in self.scopes() {
            let tools = scope.items(Tag::Tools, Tag::Tool);
            let replaced: FxHashSet<_> = tools.clone().map(|tool| tool.name().to_lowercase()).collect();
            let kept = scope.items(Tag::Apis, Tag::Api).filter(|api| !replaced.contains(&api.name().to_lowercase()));
            apis.extend(kept.chain(tools).filter(|api| seen.insert(api.name().to_lowercase())).map(Api));
        }
        apis
    }

    /// The APIs and tools as a profile lists them. A reference reaches the first of its name.
    pub fn apis_under(self, profile: ProfileId) -> Vec<Api<'d>> {
        if !profile.has(Difference::DuplicateTools) {
            return self.apis();
        }
        let place = |list: &[Api<'d>], api: Element<'d>| list.iter().position(|it| same_name(&it.name(), &api.name()));
        let mut apis = Vec::new();
        for scope in self.scopes() {
            let mut own: Vec<_> = scope.items(Tag::Apis, Tag::Api).map(Api).collect();
            for tool in scope.items(Tag::Tools, Tag::Tool) {
                match place(&own, tool) {
                    Some(replaced) => own[replaced] = Api(tool),
                    None => own.push(Api(tool)),
                }
            }
            own.retain(|api| place(&apis, api.0).is_none());
            apis.extend(own);
        }
        apis
    }

    pub fn api_under(self, name: &str, profile: ProfileId) -> Option<Api<'d>> {
        self.apis_under(profile).into_iter().find(|api| same_name(&api.name(), name))
    }

    pub fn action(self, name: &str) -> Option<Action<'d>> {
        self.named(Tag::Actions, Tag::Action, name).map(Action)
    }

    pub fn param_checks(self) -> impl Iterator<Item = ParamCheck<'d>> + Clone {
        self.items(Tag::ParamChecks, Tag::ParamCheck).map(ParamCheck)
    }

    pub fn param_check(self, name: &str) -> Option<ParamCheck<'d>> {
        self.named(Tag::ParamChecks, Tag::ParamCheck, name).map(ParamCheck)
    }

    pub fn welcome(self) -> Option<Element<'d>> {
        self.items(Tag::Ui, Tag::Welcome).next()
    }

    pub fn complete(self) -> Option<Element<'d>> {
        self.items(Tag::Ui, Tag::Complete).next()
    }
}

impl<'d> Step<'d> {
    pub fn streams(self) -> bool {
        self.given(Attr::Stream).is_none() || self.flag(Attr::Stream)
    }

    pub fn is_inner(self) -> bool {
        self.flag(Attr::InnerCall)
    }

    pub fn validated_params(self) -> Vec<String> {
        split_list(&self.value(Attr::ValidateParams).unwrap_or_default()).map(String::from).collect()
    }

    pub fn api_reference(self) -> Option<Attribute<'d>> {
        self.given(Attr::Api).or(self.given(Attr::Tool))
    }

    pub fn cached_seconds(self) -> Option<i64> {
        self.integer(Attr::CachedSeconds).or(self.integer(Attr::CachedSecends)).filter(|&s| s > 0).map(i64::from)
    }

    pub fn prompts(self) -> impl DoubleEndedIterator<Item = Prompt<'d>> + Clone {
        self.items(Tag::Prompts, Tag::Prompt).map(Prompt)
    }

    pub fn has_prompts(self) -> bool {
        self.prompts().next().is_some()
    }
}

/// Where a prompt's text comes from, with the attribute that says so.
#[derive(Clone, Copy)]
pub enum Source<'d> {
    Sql(Attribute<'d>),
    Action(Attribute<'d>),
    Api(Attribute<'d>),
    Text,
}

impl<'d> Prompt<'d> {
    pub fn role(self) -> Role {
        self.value(Attr::Role).and_then(|value| Role::parse(&value)).unwrap_or_default()
    }

    /// The role as the library sends it.
    pub fn role_as_written(self) -> Role {
        self.given(Attr::Role).map(|role| Role::spelt(&role.value())).unwrap_or_default()
    }

    /// The one source that counts.
    pub fn source(self) -> Source<'d> {
        (self.given(Attr::SqlRef).map(Source::Sql))
            .or(self.given(Attr::Action).map(Source::Action))
            .or(self.given(Attr::Api).or(self.given(Attr::Tool)).map(Source::Api))
            .unwrap_or(Source::Text)
    }

    pub fn data_type(self) -> DataType {
        self.value(Attr::DataType).and_then(|value| DataType::parse(&value)).unwrap_or_default()
    }

    pub fn is_tool_check(self) -> bool {
        self.flag(if self.given(Attr::ApisCheck).is_some() { Attr::ApisCheck } else { Attr::ToolsCheck })
    }
}

impl<'d> Router<'d> {
    /// Each `<route>`, with the name of its mode.
    pub fn routes(self) -> impl Iterator<Item = (Element<'d>, Cow<'d, str>)> {
        self.find_all(Tag::Route).map(|route| (route, route.text().into_string()))
    }

    pub fn reminder(self) -> Option<Element<'d>> {
        self.find(Tag::Reminder)
    }

    /// What a reminder's `api` names: one of the router's own, or of `common`.
    pub fn api(self, name: &str) -> Option<Api<'d>> {
        Mode(self.0).api(name)
    }
}
