//! What a workspace's mode files need from outside, and what answers each need now.

mod adding;
mod changing;
mod connection;
mod queries;
mod supplying;
mod tables;

pub use adding::{PastePreview, is_sample_file, sample_extensions};
pub use changing::{SeenRow, TableEdit};
pub use tables::{Leftovers, SampleView, TableRows, TableView};

use crate::Workspace;
use crate::trust::{Permit, Trust};
use indexmap::IndexMap;
use mode_analysis::Analysis;
use mode_syntax::{Attr, Element, Fault, Loc, Msg, SourceFile, Span, Tag, msg, same_name};
use mode_world::stand_ins::AskedKind;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NeedKind {
    Model,
    Table,
    /// A query that tables alone cannot answer.
    Query,
    Endpoint,
    Command,
    Parameter,
    Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Supply {
    Missing,
    /// Only some questions have an answer.
    Partial,
    StandIn,
    SampleData,
    /// A value in the settings.
    Given,
    Live,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Need {
    pub kind: NeedKind,
    pub name: String,
    pub supply: Supply,
    /// What answers it, or what happens without it.
    pub about: Msg,
    pub uses: Vec<Use>,
}

/// A declaration that has the need.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "NeedUse")]
#[serde(rename_all = "camelCase")]
pub struct Use {
    /// Nothing for `common`.
    pub mode: Option<String>,
    pub name: String,
    pub loc: Loc,
    /// A query's text, or else the element as written. It shows no credential.
    pub source: String,
    pub is_sql: bool,
}

/// What the user has chosen outside the workspace's files.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The name of the connected model.
    pub model: Option<String>,
    pub trust: Trust,
    /// Those of the chosen environment.
    pub params: IndexMap<String, String>,
    /// That of the chosen environment, if it is allowed.
    pub database: Option<mode_world::server::Address>,
}

struct Answered {
    supply: Supply,
    about: Msg,
}

struct Survey<'s> {
    workspace: &'s Workspace,
    surroundings: &'s Surroundings,
    /// By kind and lower-case name.
    needs: IndexMap<(NeedKind, String), Need>,
}

impl Workspace {
    /// By kind, and then in the order of the files. It calls nothing: queries are tried on the sample data alone.
    pub fn needs(&self, surroundings: &Surroundings) -> Result<Vec<Need>, Fault> {
        if let Some(error) = self.settings_error() {
            return Err(error.fault.clone());
        }
        let mut survey = Survey { workspace: self, surroundings, needs: IndexMap::new() };
        let samples = queries::Samples::of(self);
        // Another environment's parameters are of no use to this one.
        let mut settings = self.analysis_settings();
        let in_environments = self.settings().environments.values().flat_map(|it| it.params.keys());
        for name in in_environments.chain(self.settings().params.keys()) {
            settings.parameters.retain(|known| known != name);
        }
        for file in &self.project().files {
            let analysis = Analysis::new(file, self.project(), &settings);
            for element in analysis.outward_elements() {
                let place = survey.use_at(file, element);
                match element.tag() {
                    Tag::Step | Tag::RouterMode => survey.add(NeedKind::Model, "", &place, survey.model()),
                    Tag::Sql => survey.add_query(&samples, element, &place),
                    Tag::Action => survey.add(NeedKind::Action, &place.name, &place, survey.action(&place.name)),
                    _ => survey.add_call(element, &place),
                }
                for name in analysis.request_parameters(element) {
                    survey.add(NeedKind::Parameter, &name, &place, survey.parameter(&name));
                }
            }
        }
        let mut needs: Vec<Need> = survey.needs.into_values().collect();
        needs.sort_by_key(|need| need.kind);
        Ok(needs)
    }
}

impl Survey<'_> {
    fn use_at(&self, file: &SourceFile, element: Element<'_>) -> Use {
        let scope = element.ancestors().find(|outer| matches!(outer.tag(), Tag::Mode | Tag::RouterMode));
        let span =
            if matches!(element.tag(), Tag::Step | Tag::RouterMode) { element.start_tag() } else { element.span() };
        let sources = self.workspace.sources();
        let starred = sources.iter().find(|source| source.name == file.name);
        let starred = starred.map_or("", |source| &source.text);
        let is_sql = element.tag() == Tag::Sql;
        let source = match is_sql {
            true => self.workspace.secrets().mask(element.text().as_str().trim()),
            false => unindented(starred, span),
        };
        Use {
            mode: scope.map(|scope| scope.name().into()),
            name: element.name().into(),
            loc: file.loc(element.start_tag()),
            source,
            is_sql,
        }
    }

    /// Of several uses, the one that is worst off speaks for the need.
    fn add(&mut self, kind: NeedKind, name: &str, place: &Use, Answered { supply, about }: Answered) {
        let new = || Need { kind, name: name.into(), supply, about: about.clone(), uses: Vec::new() };
        let need = self.needs.entry((kind, name.to_lowercase())).or_insert_with(new);
        if supply < need.supply {
            (need.supply, need.about) = (supply, about);
        }
        need.uses.push(place.clone());
    }

    fn add_call(&mut self, element: Element<'_>, place: &Use) {
        let name = &place.name;
        let command = element.value(Attr::Command).filter(|_| element.tag() == Tag::Tool);
        let is_allowed = |permit: &Permit| match (permit, &command) {
            (Permit::Endpoint { name: allowed, .. }, None) => same_name(allowed, name),
            (Permit::Command { written, .. }, Some(command)) => written == command,
            _ => false,
        };
        let is_live = match &self.surroundings.trust {
            Trust::All => true,
            Trust::Only(permits) => permits.iter().any(is_allowed),
        };
        let (kind, asked) = match command {
            Some(_) => (NeedKind::Command, AskedKind::Command),
            None => (NeedKind::Endpoint, AskedKind::Api),
        };
        let written = self.workspace.stand_ins().apis.iter().filter(|api| same_name(&api.name, name));
        let answered = match self.stand_in(asked, name, written.map(|api| api.args.is_empty())) {
            Some(answered) if answered.supply == Supply::StandIn || !is_live => answered,
            _ if is_live => Answered {
                supply: Supply::Live,
                about: msg!("你已允许真实调用。", "You have allowed it to be called live."),
            },
            _ => missing(msg!(
                "没有模拟响应，也没有允许真实调用。",
                "It has no fixed response, and is not allowed to be called live."
            )),
        };
        self.add(kind, name, place, answered);
    }

    /// `written` says of each stand-in that was written by hand whether it answers any values.
    fn stand_in(&self, kind: AskedKind, name: &str, written: impl Iterator<Item = bool>) -> Option<Answered> {
        let kept = self.workspace.stand_ins().kept.iter();
        let count = kept.filter(|kept| kept.asked.kind == kind && same_name(&kept.asked.name, name)).count();
        let written: Vec<bool> = written.collect();
        if written.contains(&true) {
            let about = msg!("由模拟数据回答。", "A stand-in answers it.");
            return Some(Answered { supply: Supply::StandIn, about });
        }
        let count = count + written.len();
        let about = msg!(
            "有 {count} 条模拟数据，各自只回答它所针对的请求。",
            "Stand-ins: {count}. Each answers only the request that it was made for."
        );
        (count > 0).then_some(Answered { supply: Supply::Partial, about })
    }

    fn model(&self) -> Answered {
        if let Some(name) = &self.surroundings.model {
            return Answered { supply: Supply::Live, about: msg!("已连接 {name}。", "{name} is connected.") };
        }
        let stand_ins = self.workspace.stand_ins();
        let kept = stand_ins.kept.iter().filter(|kept| kept.asked.kind == AskedKind::Model);
        match stand_ins.replies.len() + kept.count() {
            0 => missing(msg!(
                "没有连接模型，也没有模拟回复；每条回复都要手动输入。",
                "No model is connected and no reply is scripted, so each reply has to be typed."
            )),
            count => Answered {
                supply: Supply::Partial,
                about: msg!(
                    "有 {count} 条模拟回复；其他消息需要连接模型。",
                    "Scripted replies: {count}. Other messages need a connected model."
                ),
            },
        }
    }

    fn action(&self, name: &str) -> Answered {
        let written = self.workspace.stand_ins().actions.keys().filter(|known| same_name(known, name));
        self.stand_in(AskedKind::Action, name, written.map(|_| true)).unwrap_or_else(|| {
            missing(msg!(
                "它的 Java 类不在这里运行。步骤的动作只会记下输入；提示词的动作会让提示词为空。",
                "Its Java class does not run here. A step’s action only has its input recorded, and a prompt’s gives no text."
            ))
        })
    }

    fn parameter(&self, name: &str) -> Answered {
        let names = self.workspace.profile().names();
        let has = |params: &IndexMap<String, String>| params.keys().any(|known| names.matches(known, name));
        let about = if has(&self.surroundings.params) {
            msg!("由所选环境提供。", "The chosen environment gives it.")
        } else if has(&self.workspace.settings().params) {
            msg!("由 studio.toml 提供。", "studio.toml gives it.")
        } else {
            return missing(msg!(
                "线上由调用方传入，这里还没有值。",
                "On the server the caller passes it. Here it has no value yet."
            ));
        };
        Answered { supply: Supply::Given, about }
    }
}

/// A part of a text, without the indentation of the line that it starts on.
fn unindented(text: &str, span: Span) -> String {
    let line = text.get(..span.start as usize).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    text.get(span.range()).unwrap_or_default().replace(&format!("\n{indentation}"), "\n")
}

fn missing(about: Msg) -> Answered {
    Answered { supply: Supply::Missing, about }
}
