//! Breakpoints. They name their element, not its line, so they stay on it however the file is edited.

use mode_syntax::{Element, Fault, Loc, Project, SourceFile, Span, Tag, fault};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Breakpoint {
    file: String,
    /// The tag and name of the element, and of those around it.
    path: Vec<(String, String)>,
    /// Which of the elements with that path, from 0.
    occurrence: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breakpoints {
    places: Vec<Breakpoint>,
    pub on_finding: bool,
    pub on_error: bool,
    /// They are all switched off, but kept.
    pub muted: bool,
}

fn takes_breakpoint(element: &Element<'_>) -> bool {
    matches!(
        element.tag(),
        Tag::Step | Tag::Prompt | Tag::Sql | Tag::Api | Tag::Tool | Tag::Action | Tag::RouterMode | Tag::Complete
    )
}

fn path_of(element: Element<'_>) -> Vec<(String, String)> {
    let named = element.ancestors().filter(|outer| *outer != element && matches!(outer.tag(), Tag::Mode | Tag::Step));
    std::iter::once(element).chain(named).map(|part| (part.tag_name().into(), part.name().into())).collect()
}

fn namesakes<'d>(file: &'d SourceFile, path: &'d [(String, String)]) -> impl Iterator<Item = Element<'d>> {
    let is_alike = |element: &Element<'_>| {
        path.first().is_some_and(|(tag, name)| element.tag_name() == tag && element.name() == *name)
    };
    file.document.elements().filter(is_alike).filter(move |&element| path_of(element) == path)
}

impl Breakpoints {
    /// On the first element that starts on the line of an offset, or else the innermost one around that line.
    pub fn toggle(&mut self, file: &SourceFile, offset: usize) -> Result<(), Fault> {
        let (before, after) = file.document.text().split_at(file.document.text().floor_char_boundary(offset));
        let line = Span::new(
            before.rfind('\n').map_or(0, |at| at + 1),
            before.len() + after.find('\n').unwrap_or(after.len()),
        );
        let candidates = || file.document.elements().filter(takes_breakpoint);
        let starting = candidates().find(|element| line.touches(element.span().start as usize));
        let around =
            || candidates().rfind(|element| element.span().start <= line.end && line.start < element.span().end);
        let element = starting.or_else(around).ok_or_else(|| {
            fault!(
                "no-breakpoint-here",
                "断点可以设在 step、prompt、sql、api、tool、action、routerMode 或 complete 上",
                "A breakpoint goes on a step, prompt, sql, api, tool, action, routerMode or complete"
            )
        })?;
        let path = path_of(element);
        let occurrence = namesakes(file, &path).position(|other| other == element).unwrap_or_default();
        let breakpoint = Breakpoint { file: file.name.to_string(), path, occurrence };
        if self.places.extract_if(.., |known| *known == breakpoint).count() == 0 {
            self.places.push(breakpoint);
            self.muted = false;
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.places.clear();
    }

    /// The opening tags that they are on. One whose element is gone waits for it to come back.
    pub fn locs(&self, project: &Project) -> Vec<Loc> {
        let loc = |breakpoint: &Breakpoint| {
            let file = project.file(&breakpoint.file)?;
            Some(file.loc(namesakes(file, &breakpoint.path).nth(breakpoint.occurrence)?.start_tag()))
        };
        self.places.iter().filter_map(loc).collect()
    }

    pub(crate) fn stops(&self, project: &Project) -> Vec<Loc> {
        if self.muted { Vec::new() } else { self.locs(project) }
    }
}
