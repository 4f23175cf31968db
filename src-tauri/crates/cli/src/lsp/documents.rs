//! The files that the client has open, laid over the workspaces on disk.

use super::Client;
use super::convert::path_of;
use lsp_types::Uri;
use mode_analysis::{Analysis, Settings};
use mode_syntax::edge::{Decoded, Offsets, to_lf};
use mode_syntax::{Project, SourceFile};
use mode_workspace::{Workspace, is_mode_file};
use std::cell::OnceCell;
use std::sync::Arc;

#[derive(Default)]
pub struct Documents {
    open: Vec<Open>,
}

struct Open {
    uri: Uri,
    version: Option<i32>,
    file: Arc<SourceFile>,
    /// None for a file that has never been saved.
    workspace: Option<Workspace>,
    /// Once it has been a mode file it stays one, whatever is typed.
    is_mode_file: bool,
    /// Its diagnostics have to be sent again.
    is_stale: bool,
}

impl Open {
    fn set_text(&mut self, text: &str) {
        let saved = self.workspace.as_ref().and_then(|workspace| workspace.project().file(workspace.opened_file()?));
        let (name, format) = saved.map_or((self.uri.as_str(), Default::default()), |file| (&*file.name, file.format));
        let text = to_lf(text.strip_prefix('\u{feff}').unwrap_or(text)).into_owned();
        self.file = Arc::new(SourceFile::new(name, Decoded { text, format }));
        self.is_mode_file |= is_mode_file(&self.file.document);
        self.is_stale = true;
    }

    fn read_workspace(&mut self) {
        self.workspace = path_of(&self.uri).and_then(|path| Workspace::open(&path).ok());
    }

    fn is_beside(&self, other: &Self) -> bool {
        matches!((&self.workspace, &other.workspace), (Some(own), Some(theirs)) if own.root() == theirs.root())
    }
}

impl Documents {
    pub fn open(&mut self, uri: Uri, version: Option<i32>, text: &str) {
        self.close(&uri);
        let file = Arc::new(SourceFile::from_text("", ""));
        let mut open = Open { uri, version, file, workspace: None, is_mode_file: false, is_stale: true };
        open.read_workspace();
        open.set_text(text);
        self.open.push(open);
    }

    pub fn change(&mut self, uri: &Uri, version: Option<i32>, text: &str) {
        let Some(place) = self.open.iter().position(|open| open.uri == *uri) else { return };
        self.open[place].version = version;
        self.open[place].set_text(text);
        // Its neighbours may name its modes.
        for other in 0..self.open.len() {
            self.open[other].is_stale |= self.open[other].is_beside(&self.open[place]);
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.retain(|open| open.uri != *uri);
    }

    /// After something has changed on disk.
    pub fn reread(&mut self) {
        for open in &mut self.open {
            open.read_workspace();
            let file = open.file.clone();
            open.set_text(file.document.text());
        }
    }

    pub fn take_stale(&mut self) -> Vec<Uri> {
        self.open.iter_mut().filter_map(|open| std::mem::take(&mut open.is_stale).then(|| open.uri.clone())).collect()
    }

    /// An empty file may be about to become a mode file. Other XML is none of our business.
    pub fn view(&self, uri: &Uri, client: Client) -> Option<View<'_>> {
        let is_ours = |open: &&Open| open.is_mode_file || !open.file.document.text().contains("</");
        let open = self.open.iter().find(|open| open.uri == *uri).filter(is_ours)?;
        let workspace = open.workspace.as_ref();
        let mut project = workspace.map(|workspace| workspace.project().clone()).unwrap_or_default();
        let beside: Vec<&Open> =
            self.open.iter().filter(|other| other.uri == *uri || other.is_mode_file && other.is_beside(open)).collect();
        beside.iter().for_each(|other| project.set(other.file.clone()));
        let own = workspace.map(Workspace::analysis_settings).unwrap_or_default();
        Some(View {
            client,
            version: open.version,
            file: &open.file,
            is_mode_file: open.is_mode_file,
            workspace,
            project,
            settings: own.under(client.profile),
            uris: beside.iter().map(|other| (&*other.file.name, &other.uri)).collect(),
            offsets: OnceCell::new(),
        })
    }
}

/// One open file, with all that a request about it needs.
pub struct View<'s> {
    pub client: Client,
    pub version: Option<i32>,
    pub file: &'s SourceFile,
    pub is_mode_file: bool,
    pub workspace: Option<&'s Workspace>,
    pub project: Project,
    pub settings: Settings,
    /// How the client spells the open files, by their names in the project.
    pub uris: Vec<(&'s str, &'s Uri)>,
    offsets: OnceCell<Offsets<'s>>,
}

impl<'s> View<'s> {
    pub fn analysis(&self) -> Analysis<'_> {
        Analysis::new(self.file, &self.project, &self.settings)
    }

    pub fn offsets(&self) -> &Offsets<'s> {
        self.offsets.get_or_init(|| Offsets::new(self.file.document.text()))
    }
}
