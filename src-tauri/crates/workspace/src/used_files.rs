//! Which of a workspace's mode files a turn needs. A run keeps only those.

use crate::run::{Run, Source};
use mode_syntax::{Attr, Element, Mode, Project};
use std::collections::HashSet;
use std::sync::Arc;

impl Source {
    /// Those of `sources`, the texts of `project`, that a turn can reach from the mode or router `entry`. A fork may take
    /// a route or call a tool that the turn did not. `chat_mode` is where a router may leave the chat.
    pub fn used(sources: &Arc<[Self]>, project: &Project, entry: &str, chat_mode: &str) -> Arc<[Self]> {
        let names = used_files(project, entry, chat_mode);
        if names.len() == sources.len() {
            return sources.clone();
        }
        sources.iter().filter(|source| names.contains(&source.name)).cloned().collect()
    }
}

fn used_files(project: &Project, entry: &str, chat_mode: &str) -> HashSet<Arc<str>> {
    let mut waiting: Vec<Element> = Vec::new();
    if let Some(router) = project.router(entry) {
        let named = router.routes().map(|(_, name)| name).chain(router.value(Attr::Default));
        let routed = named.filter_map(|name| project.referenced_mode(router.document(), &name));
        waiting.extend(routed.chain(project.mode(chat_mode)).map(|mode| mode.0));
        // Its reminder may call a tool.
        waiting.push(router.0);
    } else if let Some(mode) = project.mode(entry) {
        waiting.push(mode.0);
    } else {
        // The turn fails, with the first syntax error if there is one.
        let broken = project.files.iter().find(|file| !file.document.errors().is_empty());
        return broken.map(|file| file.name.clone()).into_iter().collect();
    }

    let mut seen = HashSet::new();
    while let Some(element) = waiting.pop() {
        let Some(file) = project.file_of(element) else { continue };
        if !seen.insert((file.name.clone(), element.start_tag().start)) {
            continue;
        }
        for api in Mode(element).apis() {
            let reference = api.tool_attribute(Attr::UseMode);
            let other = reference.and_then(|name| project.referenced_mode(api.document(), &name.trimmed()));
            waiting.extend(other.map(|mode| mode.0));
        }
    }
    seen.into_iter().map(|(name, _)| name).collect()
}

/// Trims the runs of release 0.1.0, which hold every mode file. Many runs in a row have the same ones, parsed once here.
#[derive(Default)]
pub struct ParsedSources(Option<(Arc<[Source]>, Project)>);

impl ParsedSources {
    pub fn keep_used(&mut self, run: &mut Run) {
        let mut chat_mode = "";
        for (turn, sources) in run.turns.iter().zip(&mut run.sources) {
            self.0.take_if(|(parsed, _)| !Arc::ptr_eq(parsed, sources));
            let (_, project) = self.0.get_or_insert_with(|| (sources.clone(), Source::project(sources)));
            *sources = Source::used(sources, project, &turn.input.mode, chat_mode);
            chat_mode = turn.outcome.mode.as_deref().unwrap_or(chat_mode);
        }
    }
}
