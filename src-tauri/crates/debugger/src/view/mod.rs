//! A run as the window shows it. Every place in these views is in today's text.

mod details;
mod effect_sections;
mod findings;
mod marks;
mod request;
mod sections;
mod timeline;

pub use details::Details;
pub use findings::FindingView;
pub use marks::EditorMarks;
pub use request::{RequestChoice, RequestView};
pub use timeline::{EventKind, TimelineRow, TokenCount, timeline_row, total_tokens};

use crate::SourceMap;
use crate::rewind::turn_index;
use mode_engine::Event;
use mode_syntax::Loc;
use mode_workspace::{Run, Workspace};
use std::cell::RefCell;
use std::collections::HashMap;

pub struct Viewer<'v> {
    run: &'v Run,
    workspace: &'v Workspace,
    /// By the address of a version of the sources, which turns share.
    maps: RefCell<HashMap<usize, SourceMap>>,
}

impl<'v> Viewer<'v> {
    pub fn new(run: &'v Run, workspace: &'v Workspace) -> Self {
        Self { run, workspace, maps: RefCell::default() }
    }

    /// A place that `event` recorded.
    fn today(&self, event: &Event, loc: Option<&Loc>) -> Option<Loc> {
        let (loc, sources) = (loc?, self.run.sources.get(turn_index(self.run, event.id))?);
        let mut maps = self.maps.borrow_mut();
        maps.entry(sources.as_ptr().addr()).or_insert_with(|| SourceMap::new(sources, self.workspace)).today(loc)
    }

    fn place_of(&self, event: &Event) -> Option<Loc> {
        self.today(event, event.loc.as_ref())
    }
}

/// The events around one, the nearest first.
fn ancestors<'r>(run: &'r Run, event: &Event) -> impl Iterator<Item = &'r Event> + use<'r> {
    std::iter::successors(event.parent.and_then(|id| run.event(id)), |outer| run.event(outer.parent?))
}

/// The beginning of a text, on one line.
fn excerpt(text: &str, most: usize) -> String {
    let mut words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut excerpt: String = words.by_ref().take(most).collect();
    excerpt.extend(words.next().map(|_| '…'));
    excerpt
}
