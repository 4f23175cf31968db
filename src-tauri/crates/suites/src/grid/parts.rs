//! The parts of a workspace that a wording can change, and how a change finds its own again.

use crate::format::Change;
use indexmap::IndexMap;
use mode_syntax::{Attr, Element, Fault, Mode, Project, Prompt, Source, Tag, fault, same_name};
use mode_workspace::Workspace;
use serde::Serialize;
use sha2::{Digest, Sha256};
use ts_rs::TS;

/// An element or a template, as it is now.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "WordingPart")]
pub struct Part {
    /// Names it, and changes nothing yet.
    pub change: Change,
    pub title: String,
    /// Absent where a text would have no effect, as in a prompt that a query fills.
    pub text: Option<String>,
    #[ts(type = "Record<string, string>")]
    pub attributes: IndexMap<String, String>,
}

pub(super) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

/// A prompt that something else fills is known by that, since it has no text.
fn digest_of(element: Element<'_>) -> String {
    let sources = [Attr::SqlRef, Attr::Action, Attr::Api, Attr::Tool].into_iter();
    let source = sources.filter(|_| element.tag() == Tag::Prompt).find_map(|attr| element.value(attr));
    digest(source.as_deref().unwrap_or(element.text().as_str()))
}

pub(super) fn has_own_text(element: Element<'_>) -> bool {
    match element.tag() {
        Tag::Prompt => matches!(Prompt(element).source(), Source::Text),
        tag => matches!(tag, Tag::Sql | Tag::Tool | Tag::Api),
    }
}

impl Part {
    /// Every prompt that a chat can reach, and every template.
    pub fn all(workspace: &Workspace) -> Vec<Self> {
        let project = workspace.project();
        let modes = project.entry_names().into_iter().filter_map(|name| project.mode(&name));
        let prompts = modes.flat_map(Mode::steps).flat_map(|step| step.prompts());
        let templates = workspace.template_names().into_iter().map(|file| Self::of_template(workspace, file));
        prompts.map(|prompt| Self::of_element(project, prompt.0)).chain(templates).flatten().collect()
    }

    /// The template, or the innermost prompt, query or tool, at a place in a file.
    pub fn at(workspace: &Workspace, file: &str, offset: usize) -> Result<Self, Fault> {
        if workspace.template_names().contains(file) {
            return Self::of_template(workspace, file);
        }
        let project = workspace.project();
        let around = project.file(file).and_then(|file| file.document.element_at(offset)).into_iter();
        let is_part = |element: &Element<'_>| matches!(element.tag(), Tag::Prompt | Tag::Sql | Tag::Tool | Tag::Api);
        let element = around.flat_map(Element::ancestors).find(is_part).ok_or_else(|| {
            fault!(
                "not-a-prompt",
                "光标处没有提示词。请把光标放进一个 <prompt> 或模板里",
                "There is no prompt at the cursor. Put it in a <prompt> or a template"
            )
        })?;
        Self::of_element(project, element)
    }

    /// What a change applies to.
    pub fn of(workspace: &Workspace, change: &Change) -> Result<Self, Fault> {
        match &change.template {
            Some(file) => Self::of_template(workspace, file),
            None => Ok(Self::described(change, change.element(workspace.project())?)),
        }
    }

    fn of_template(workspace: &Workspace, file: &str) -> Result<Self, Fault> {
        if !workspace.template_names().contains(file) {
            return Err(fault!(
                "dangling-wording",
                "没有动作使用模板 {file}，它可能已被改名或删除",
                "No action uses the template {file}: it may have been renamed or removed"
            ));
        }
        let text = workspace.files().read(file)?;
        let change = Change { template: Some(file.into()), was: Some(digest(&text)), ..Change::default() };
        Ok(Self { change, title: file.into(), text: Some(text.to_string()), attributes: IndexMap::new() })
    }

    /// `element` is a mode, a step, a prompt, a query or a tool.
    pub fn of_element(project: &Project, element: Element<'_>) -> Result<Self, Fault> {
        let name_of = |tags: &[Tag]| {
            element.ancestors().find(|outer| tags.contains(&outer.tag())).map(|outer| outer.name().into_owned())
        };
        let named = Change {
            step: name_of(&[Tag::Step]),
            prompt: name_of(&[Tag::Prompt]),
            sql: name_of(&[Tag::Sql]),
            tool: name_of(&[Tag::Tool, Tag::Api]),
            was: Some(digest_of(element)),
            ..Change::default()
        };
        // What `common` holds is named through any mode that reaches it.
        let modes = name_of(&[Tag::Mode, Tag::RouterMode]).map_or_else(|| project.entry_names(), |own| vec![own]);
        let mut changes = modes.into_iter().map(|mode| Change { mode: Some(mode), ..named.clone() });
        let change = changes.find(|change| change.element(project) == Ok(element)).ok_or_else(|| {
            fault!(
                "hidden-part",
                "无法为它添加写法：运行时用到的是另一个同名的元素。请给它一个自己的名称",
                "It cannot have a wording, because another element of the same name is used in its place. Give it a name of its own"
            )
        })?;
        Ok(Self::described(&change, element))
    }

    fn described(change: &Change, element: Element<'_>) -> Self {
        let attributes = element.attributes().map(|it| (it.name().to_owned(), it.value().into_owned()));
        Self {
            change: Change { was: Some(digest_of(element)), text: None, attributes: IndexMap::new(), ..change.clone() },
            title: change.title(),
            text: has_own_text(element).then(|| element.text().as_str().to_owned()),
            attributes: attributes.collect(),
        }
    }
}

impl Change {
    /// Such as `travel › plan › rules`.
    pub fn title(&self) -> String {
        let names = [&self.template, &self.mode, &self.step, &self.prompt, &self.sql, &self.tool].into_iter().flatten();
        names.map(|name| if name.is_empty() { "<prompt>" } else { name }).collect::<Vec<_>>().join(" › ")
    }

    pub(super) fn element<'p>(&self, project: &'p Project) -> Result<Element<'p>, Fault> {
        let missing = |tag: &str, name: &str| {
            fault!(
                "dangling-wording",
                "找不到名为 {name} 的 <{tag}>，它可能已被改名或删除",
                "There is no <{tag}> named {name}: it may have been renamed or removed"
            )
        };
        let unclear = || {
            fault!(
                "bad-wording",
                "一处修改应写明 mode，以及 step、step 加 prompt、sql、tool 中的至多一种；或者只写 template",
                "A change names a mode and at most one of a step, a step with its prompt, an sql and a tool; or only a template"
            )
        };
        let name = self.mode.as_ref().filter(|_| self.template.is_none()).ok_or_else(unclear)?;
        let mode = project.mode(name).or_else(|| Some(Mode(project.router(name)?.0)));
        let mode = mode.ok_or_else(|| missing("mode", name))?;
        let step = |name: &str| mode.step(name).ok_or_else(|| missing("step", name));
        match (&self.step, &self.prompt, &self.sql, &self.tool) {
            (None, None, None, None) => Ok(mode.0),
            (Some(name), None, None, None) => Ok(step(name)?.0),
            (Some(within), Some(name), None, None) => {
                let named = step(within)?.prompts().map(|prompt| prompt.0).filter(|it| same_name(&it.name(), name));
                match named.collect::<Vec<_>>() {
                    named if named.is_empty() => Err(missing("prompt", name)),
                    named if named.len() == 1 && !name.is_empty() => Ok(named[0]),
                    named => self.among(named),
                }
            }
            (None, None, Some(name), None) => mode.sql(name).map(|sql| sql.0).ok_or_else(|| missing("sql", name)),
            (None, None, None, Some(name)) => mode.api(name).map(|api| api.0).ok_or_else(|| missing("tool", name)),
            _ => Err(unclear()),
        }
    }

    /// Prompts that share a name, or have none, are told apart by what they said, or say once this is adopted.
    fn among<'p>(&self, prompts: Vec<Element<'p>>) -> Result<Element<'p>, Fault> {
        let fits = |prompt: &Element<'_>| {
            self.was == Some(digest_of(*prompt))
                || self.text.as_ref().is_some_and(|text| text.trim_ascii() == prompt.text().as_str())
        };
        let mut fitting = prompts.into_iter().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none()).ok_or_else(|| {
            fault!(
                "dangling-wording",
                "无法确定它指的是哪个 <prompt>：那个提示词没有自己的名称，内容也已经变了。请重新选择",
                "It is unclear which <prompt> is meant: that one has no name of its own, and its text has changed. Choose it again"
            )
        })
    }
}
