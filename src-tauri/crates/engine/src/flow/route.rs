//! Finds the mode of a turn, asking the model if the name is a router's.

use crate::effect::{Message, Purpose};
use crate::event::{Detail, Finding};
use crate::text::Origin;
use crate::turn::Turn;
use crate::values::Place;
use mode_syntax::{Attr, Difference, Fault, Mode, Msg, Role, Router, fault, msg, same_name};
use serde_json::Value;

impl<'a> Turn<'a> {
    pub(super) async fn choose_mode(&mut self) -> Result<Mode<'a>, Fault> {
        let (project, name) = (self.project, self.input.mode.clone());
        let router = project.router(&name);
        let mode = project.mode(&name);
        let Some(entry) = router.map(|router| router.0).or(mode.map(|mode| mode.0)) else {
            project.files.iter().try_for_each(|file| check_well_formed(file))?;
            let known = project.entry_names().join(", ");
            return Err(fault!(
                "unknown-mode",
                "没有名为“{name}”的模式（现有：{known}）",
                "There is no mode \"{name}\" (there are: {known})"
            ));
        };
        self.check_file(entry)?;
        let Some(router) = router else { return Ok(Mode(entry)) };
        self.chat.step.clear();
        let id = self.begin(&router.name(), Some(*router), Detail::Route { chosen: None, reason: None }).await?;
        let result = self.route(router).await.map(|(mode, reason)| {
            self.event(id).detail = Detail::Route { chosen: Some(mode.name().into()), reason: Some(reason) };
            mode
        });
        let mode = self.end(id, result).await?;
        self.check_file(*mode).map(|()| mode)
    }

    /// The library cannot load a file that is not well-formed, so none of it runs.
    fn check_file(&mut self, element: mode_syntax::Element<'a>) -> Result<(), Fault> {
        let Some(file) = self.project.file_of(element) else { return Ok(()) };
        let has_preamble = file.document.errors().iter().any(|error| is_preamble(file, error));
        if file.format.bom || !file.format.is_utf8() || has_preamble {
            let name = &file.name;
            let message = msg!(
                "Java 库无法正确加载 {name}：它必须是不带 BOM 的 UTF-8，且 XML 声明之前不能有空白。",
                "The library cannot load {name} as it is: it must be UTF-8 with no BOM, and no white space before the declaration."
            );
            self.record(Finding::new("file-not-loadable", message, Some(file.loc(Default::default()))));
        }
        check_well_formed(file)
    }

    async fn route(&mut self, router: Router<'a>) -> Result<(Mode<'a>, Msg), Fault> {
        let project = self.project;
        let find = |name: &str| project.referenced_mode(router.document(), name);
        let routes: Vec<Mode<'a>> = router.routes().filter_map(|(_, name)| find(&name)).collect();
        let is_as_library = self.profile.has(Difference::Routing);
        if is_as_library && (routes.is_empty() || self.input.message.trim().is_empty()) {
            return Err(fault!(
                "no-route",
                "无法路由：消息为空，或者没有一个 route 指向存在的模式",
                "Nothing can be routed: the message is blank, or no route names a mode that exists"
            ));
        }
        let answer = self.ask_router(router, &routes).await?;
        if let Some(&mode) =
            routes.iter().find(|mode| answer.as_ref().is_some_and(|answer| same_name(&mode.name(), answer)))
        {
            return Ok((mode, msg!("模型的选择", "The model's choice")));
        }
        if let Some(mode) = answer.and_then(|name| project.mode(&name)) {
            self.remark_unlisted_route(mode);
            if is_as_library {
                return Ok((mode, msg!("模型的选择", "The model's choice")));
            }
        }
        let find_default = |name: &str| find(name).filter(|mode| !is_as_library || mode.name() == name);
        if let Some(mode) = router.value(Attr::Default).and_then(|name| find_default(&name)) {
            return Ok((
                mode,
                msg!("模型没有选出任何路由，使用 default", "The model picked no route, so default is used"),
            ));
        }
        if let Some(mode) = project.mode(&self.chat.mode) {
            return Ok((
                mode,
                msg!("模型没有选出任何路由，沿用当前模式", "The model picked no route, so the chat keeps its mode"),
            ));
        }
        Err(Fault::new("no-route", self.reminder(router).await?))
    }

    async fn ask_router(&mut self, router: Router<'a>, routes: &[Mode<'a>]) -> Result<Option<String>, Fault> {
        let mut text = self.routing_instructions();
        for mode in routes {
            let attribute = |kind| Self::verbatim(&self.written_attribute(**mode, kind));
            text.push_wording("\n- ");
            text.append(attribute(Attr::Name));
            text.push_wording(": ");
            text.append(attribute(if mode.given(Attr::Description).is_some() {
                Attr::Description
            } else {
                Attr::Name
            }));
        }
        text.push_wording(format!("\n{}", self.labels().input));
        text.push(&self.input.message, Origin::User);
        let (_, Some(reply)) =
            self.ask_helper(Purpose::Route, *router, vec![Message { role: Role::User, text }]).await?
        else {
            return Ok(None);
        };
        let choice = self.read_route(&reply.text);
        Ok(choice.and_then(|choice| Some(choice.get("mode")?.as_str()?.trim().into())))
    }

    fn read_route(&mut self, reply: &str) -> Option<Value> {
        // Here alone the library takes a fence off.
        let fenced = reply.trim_start().strip_prefix("```").and_then(|rest| Some(&rest[rest.find('{')?..]));
        let as_library = self.read_as_library(fenced.unwrap_or(reply));
        let is_strict = self.profile.has(Difference::ToolJson);
        if is_strict && as_library.is_some() {
            return as_library;
        }
        let found = self.find_json(reply, |value| value.get("mode").is_some()).ok()?;
        if as_library.is_none() {
            self.remark_unreadable_route();
        }
        (!is_strict).then_some(found)
    }

    /// The response of the reminder's API, or else its own text.
    async fn reminder(&mut self, router: Router<'a>) -> Result<Msg, Fault> {
        let mut text = String::new();
        if let Some(reminder) = router.reminder() {
            let api = reminder.value(Attr::Api).or(reminder.value(Attr::Tool)).and_then(|name| router.api(&name));
            text = match api.filter(|api| api.tool_attribute(Attr::UseMode).is_none()) {
                Some(api) => {
                    let response = self.fetch(api, None).await?;
                    self.values.fill_data(response).to_string()
                }
                None => self.values.fill(&self.written(reminder, reminder.text()), Place::Field).to_string(),
            };
            self.keep_notes();
        }
        Ok(match text.trim().is_empty() {
            true => msg!(
                "模型没有选出任何路由，路由也没有 default",
                "The model picked no route, and the router has no default"
            ),
            false => Msg::verbatim(text),
        })
    }
}

/// White space before the declaration: the studio runs such a file, and says that the library would not.
fn is_preamble(file: &mode_syntax::SourceFile, error: &mode_syntax::SyntaxError) -> bool {
    error.kind == mode_syntax::ErrorKind::BeforeDeclaration && file.document.slice(error.span).trim().is_empty()
}

fn check_well_formed(file: &mode_syntax::SourceFile) -> Result<(), Fault> {
    let document = &file.document;
    let Some(error) = document.errors().iter().find(|error| !is_preamble(file, error)) else { return Ok(()) };
    let (name, line) = (&file.name, document.text()[..error.span.start as usize].matches('\n').count() + 1);
    let context = msg!("{name} 第 {line} 行不是合法的 XML", "{name} is not well-formed XML, at line {line}");
    Err(Fault::new("not-well-formed", context.because(&error.message(document))))
}
