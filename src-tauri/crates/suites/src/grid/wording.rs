//! What a wording does to the files. A column runs on the result, and Adopt makes the very same edits.

use super::markup::{Edit, set_attribute, set_text};
use super::parts::{Part, has_own_text};
use crate::format::{Change, Sampling, Wording};
use indexmap::IndexMap;
use mode_syntax::edge::to_lf;
use mode_syntax::{Attr, Document, Fault, Msg, Span, fault, msg};
use mode_workspace::Workspace;
use std::sync::Arc;

/// The changes to one file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileEdits {
    pub file: String,
    /// What the spans count in.
    pub before: Arc<str>,
    /// In order, each with what replaces it.
    pub edits: Vec<(Span, String)>,
}

impl FileEdits {
    pub fn after(&self) -> String {
        let mut text = self.before.to_string();
        for (span, new) in self.edits.iter().rev() {
            text.replace_range(span.range(), new);
        }
        text
    }
}

fn edited(workspace: &Workspace, files: &[FileEdits]) -> Workspace {
    files.iter().fold(workspace.clone(), |workspace, edits| workspace.with_text(&edits.file, edits.after().into()))
}

impl Wording {
    /// The workspace as it would be with this wording adopted.
    pub fn apply(&self, workspace: &Workspace) -> Result<Workspace, Fault> {
        Ok(edited(workspace, &self.edits(workspace)?))
    }

    /// None if the files already say this.
    pub fn edits(&self, workspace: &Workspace) -> Result<Vec<FileEdits>, Fault> {
        let name = &self.name;
        let unusable = || msg!("写法“{name}”无法使用", "The wording \"{name}\" cannot be used");
        let mut files = IndexMap::<String, FileEdits>::new();
        for change in &self.changes {
            let own = change.edits(workspace);
            let own = own.map_err(|fault| fault.within(Msg::verbatim(change.title())).within(unusable()))?;
            match files.get_mut(&own.file) {
                Some(known) => known.edits.extend(own.edits),
                None => drop(files.insert(own.file.clone(), own)),
            }
        }
        let mut files: Vec<_> = files.into_values().filter(|file| !file.edits.is_empty()).collect();
        for file in &mut files {
            file.edits.sort_by_key(|(span, _)| *span);
            check(workspace, file).map_err(|fault| fault.within(unusable()))?;
        }
        Ok(files)
    }

    /// Its own change to a part, or else one that changes nothing yet. `workspace` is without this wording.
    pub fn change_to(&self, workspace: &Workspace, part: &Change) -> Result<Change, Fault> {
        let part = Part::of(workspace, part)?.change;
        let own = self.changes.iter().find(|own| own.is_of(workspace, &part)).cloned().unwrap_or_default();
        Ok(Change { text: own.text, attributes: own.attributes, ..part })
    }

    /// With this change in place of any other to the same part.
    pub fn with(&self, workspace: &Workspace, change: Change) -> Self {
        let others = self.changes.iter().filter(|own| !own.is_of(workspace, &change)).cloned();
        Self { changes: others.chain([change.clone()]).collect(), ..self.clone() }
    }

    /// The titles of the parts that have been edited since it was written. Adopting it would undo those edits.
    pub fn overtaken(&self, workspace: &Workspace) -> Vec<String> {
        let is_overtaken = |change: &&Change| {
            let (Ok(now), Some(text), Some(_)) = (Part::of(workspace, change), &change.text, &change.was) else {
                return false;
            };
            now.change.was != change.was && now.text.is_some_and(|now| now.trim_ascii() != text.trim_ascii())
        };
        self.changes.iter().filter(is_overtaken).map(Change::title).collect()
    }
}

/// No two edits claim one place, and a mode file gains no syntax error.
fn check(workspace: &Workspace, edits: &FileEdits) -> Result<(), Fault> {
    if edits.edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
        return Err(fault!("bad-wording", "它把同一处改了两次", "It changes one thing twice"));
    }
    let Some(source) = workspace.project().file(&edits.file) else { return Ok(()) };
    if Document::parse(edits.after()).errors().len() > source.document.errors().len() {
        let file = &edits.file;
        return Err(fault!(
            "bad-wording",
            "{file} 会因此不再是合法的 XML：其中有 XML 不允许的字符，或者把同一个属性写了两次",
            "{file} would no longer be XML: it has a character that XML forbids, or sets one attribute twice"
        ));
    }
    Ok(())
}

impl Change {
    fn is_of(&self, workspace: &Workspace, other: &Self) -> bool {
        Part::of(workspace, self).is_ok_and(|own| Part::of(workspace, other) == Ok(own))
    }

    fn edits(&self, workspace: &Workspace) -> Result<FileEdits, Fault> {
        let text = self.text.as_deref().map(to_lf);
        if let Some(file) = self.template.as_ref().filter(|_| self.mode.is_none() && self.attributes.is_empty()) {
            let before: Arc<str> = Part::of(workspace, self)?.text.unwrap_or_default().into();
            let whole = text.filter(|text| **text != *before).map(|text| (Span::new(0, before.len()), text.into()));
            return Ok(FileEdits { file: file.clone(), before, edits: whole.into_iter().collect() });
        }
        let project = workspace.project();
        let element = self.element(project)?;
        if !element.is_closed() {
            return Err(fault!("bad-wording", "这个元素没有结束标签", "That element has no end tag"));
        }
        let mut edits: Vec<Edit> = Vec::new();
        for (name, value) in &self.attributes {
            if Attr::from_name(name).name() != name {
                return Err(fault!("bad-wording", "没有 {name} 这个属性", "There is no attribute {name}"));
            }
            edits.extend(set_attribute(element, name, value));
        }
        if let Some(text) = text {
            if !has_own_text(element) {
                return Err(fault!(
                    "bad-wording",
                    "它的内容不来自其中的文本，改文本不会有任何效果",
                    "Its content does not come from its text, so another text would have no effect"
                ));
            }
            edits.extend(set_text(element, text.trim_ascii()));
        }
        let file = project.file_of(element).map(|file| file.name.to_string()).unwrap_or_default();
        Ok(FileEdits { file, before: element.document().text().into(), edits })
    }
}

impl Sampling {
    pub(super) fn check(self) -> Result<(), Fault> {
        let is_within = |value: Option<f64>, most: f64| value.is_none_or(|value| (0.0..=most).contains(&value));
        if is_within(self.temperature, 2.0) && is_within(self.top_p, 1.0) {
            return Ok(());
        }
        Err(fault!(
            "bad-sampling",
            "temperature 应为 0 到 2，topP 应为 0 到 1",
            "temperature is from 0 to 2, and topP from 0 to 1"
        ))
    }

    /// It is written into the modes, so each profile sends what it would for such a file.
    pub(super) fn apply(self, workspace: &Workspace) -> Result<Workspace, Fault> {
        self.check()?;
        let values = [(Attr::Temperature, self.temperature), (Attr::TopP, self.top_p)];
        let mut files = Vec::new();
        for file in &workspace.project().files {
            let set = |mode: mode_syntax::Mode<'_>| {
                values.map(|(attribute, value)| set_attribute(mode.0, attribute.name(), &value?.to_string()))
            };
            let mut edits: Vec<_> = file.document.modes().flat_map(set).flatten().collect();
            edits.sort_by_key(|(span, _)| *span);
            files.push(FileEdits { file: file.name.to_string(), before: file.document.text().into(), edits });
        }
        Ok(edited(workspace, &files))
    }
}
