//! The files that the client has open, laid over the workspaces on disk.

use super::Client;
use super::convert::{path_of, uri_in};
use lsp_types::Uri;
use mode_analysis::{Analysis, Diagnostic, Settings};
use mode_editing::{Names, ScanCache, problems};
use mode_syntax::edge::{Decoded, Offsets, to_lf};
use mode_syntax::{Project, SourceFile};
use mode_workspace::{SETTINGS_FILE, Workspace, is_mode_file, name_in};
use std::cell::OnceCell;
use std::sync::Arc;

/// Of the files around the mode files, which may name what those declare.
pub const COMPANION_ENDINGS: [&str; 8] = ["toml", "csv", "tsv", "jsonl", "ndjson", "txt", "md", "js"];

#[derive(Default)]
pub struct Documents {
    open: Vec<Open>,
    scans: ScanCache,
    /// Something has changed since the diagnostics were last worked out.
    is_stale: bool,
}

/// What is wrong with one file, open or not.
pub struct Report {
    pub uri: Uri,
    pub version: Option<i32>,
    pub text: Arc<str>,
    pub diagnostics: Vec<Diagnostic>,
}

struct Open {
    uri: Uri,
    version: Option<i32>,
    file: Arc<SourceFile>,
    /// None for a file that has never been saved.
    workspace: Option<Workspace>,
    /// Once it has been a mode file it stays one, whatever is typed.
    is_mode_file: bool,
    /// The name in its workspace of a file that is not XML.
    companion: Option<String>,
}

impl Open {
    fn set_text(&mut self, text: &str) {
        let saved = self.workspace.as_ref().and_then(|workspace| workspace.project().file(workspace.opened_file()?));
        let unsaved = self.companion.as_deref().unwrap_or(self.uri.as_str());
        let (name, format) = saved.map_or((unsaved, Default::default()), |file| (&*file.name, file.format));
        let text = to_lf(text.strip_prefix('\u{feff}').unwrap_or(text)).into_owned();
        self.file = Arc::new(SourceFile::new(name, Decoded { text, format }));
        self.is_mode_file |= self.companion.is_none() && is_mode_file(&self.file.document);
    }

    fn read_workspace(&mut self) {
        let Some(path) = path_of(&self.uri) else { return };
        if !COMPANION_ENDINGS.contains(&mode_suites::ending(&path.to_string_lossy()).as_str()) {
            self.workspace = Workspace::open(&path).ok();
            return;
        }
        let root = path.ancestors().skip(1).find(|folder| folder.join(SETTINGS_FILE).is_file());
        self.workspace = root.and_then(|root| Workspace::open(root).ok());
        self.companion = Some(name_in(root.unwrap_or(&path), &path));
    }

    fn is_ours(&self) -> bool {
        self.is_mode_file || self.companion.is_some() && self.workspace.is_some()
    }

    fn is_beside(&self, other: &Self) -> bool {
        matches!((&self.workspace, &other.workspace), (Some(own), Some(theirs)) if own.root() == theirs.root())
    }
}

impl Documents {
    pub fn open(&mut self, uri: Uri, version: Option<i32>, text: &str) {
        self.close(&uri);
        let file = Arc::new(SourceFile::from_text("", ""));
        let mut open = Open { uri, version, file, workspace: None, is_mode_file: false, companion: None };
        open.read_workspace();
        open.set_text(text);
        self.open.push(open);
    }

    pub fn change(&mut self, uri: &Uri, version: Option<i32>, text: &str) {
        let Some(place) = self.open.iter().position(|open| open.uri == *uri) else { return };
        self.open[place].version = version;
        self.open[place].set_text(text);
        self.is_stale = true;
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.retain(|open| open.uri != *uri);
        self.is_stale = true;
    }

    /// After something has changed on disk.
    pub fn reread(&mut self) {
        self.is_stale = true;
        for open in &mut self.open {
            open.read_workspace();
            let file = open.file.clone();
            open.set_text(file.document.text());
        }
    }

    pub fn take_staleness(&mut self) -> bool {
        std::mem::take(&mut self.is_stale)
    }

    /// For each open file, and for each file that has a problem in the workspace of one.
    pub fn reports(&self, client: Client) -> Vec<Report> {
        let mut reports = Vec::<Report>::new();
        let mut roots = Vec::new();
        for open in self.open.iter().filter(|open| open.is_ours()) {
            let Some(view) = self.view(&open.uri, client) else { continue };
            // The folder of a lone file is no workspace.
            let root = view.workspace.filter(|workspace| !workspace.is_lone_file()).map(Workspace::root);
            let is_new = root.is_some_and(|root| !roots.contains(&root));
            roots.extend(root);
            let is_unreported =
                |name: &str| view.uri_of(name).is_some_and(|uri| reports.iter().all(|it| it.uri != uri));
            let found = view.problems(|name| (is_new || *name == *open.file.name) && is_unreported(name));
            for mode_editing::Checked { name, text, diagnostics } in found {
                let version = |uri: &Uri| self.open.iter().find(|open| open.uri == *uri)?.version;
                reports.extend(view.uri_of(&name).map(|uri| Report { version: version(&uri), uri, text, diagnostics }));
            }
        }
        reports.retain(|report| !report.diagnostics.is_empty());
        for Open { uri, version, .. } in &self.open {
            if reports.iter().all(|report| report.uri != *uri) {
                reports.push(Report { uri: uri.clone(), version: *version, text: "".into(), diagnostics: Vec::new() });
            }
        }
        reports
    }

    pub fn workspaces(&self) -> impl Iterator<Item = &Workspace> {
        self.open.iter().filter_map(|open| open.workspace.as_ref())
    }

    /// An empty file may be about to become a mode file. Other XML is none of our business.
    pub fn view(&self, uri: &Uri, client: Client) -> Option<View<'_>> {
        let is_ours =
            |open: &&Open| open.is_ours() || open.companion.is_none() && !open.file.document.text().contains("</");
        let open = self.open.iter().find(|open| open.uri == *uri).filter(is_ours)?;
        let workspace = open.workspace.as_ref();
        let mut project = workspace.map(|workspace| workspace.project().clone()).unwrap_or_default();
        let beside: Vec<&Open> =
            self.open.iter().filter(|other| other.uri == *uri || other.is_ours() && other.is_beside(open)).collect();
        beside.iter().filter(|other| other.companion.is_none()).for_each(|other| project.set(other.file.clone()));
        let mut edited = workspace.map(|workspace| workspace.with_project(project.clone()));
        for other in beside.iter().filter(|other| other.companion.is_some()) {
            edited = edited.map(|edited| edited.with_text(&other.file.name, other.file.document.text().into()));
        }
        let own = edited.as_ref().map(Workspace::analysis_settings).unwrap_or_default();
        Some(View {
            client,
            file: &open.file,
            is_companion: open.companion.is_some(),
            workspace,
            edited,
            scans: &self.scans,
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
    pub file: &'s SourceFile,
    /// It is not XML, but settings, a scenario or the like.
    pub is_companion: bool,
    /// As it is on disk.
    pub workspace: Option<&'s Workspace>,
    /// With the text of the open files.
    edited: Option<Workspace>,
    scans: &'s ScanCache,
    pub project: Project,
    pub settings: Settings,
    /// How the client spells the open files, by their names in the project.
    uris: Vec<(&'s str, &'s Uri)>,
    offsets: OnceCell<Offsets<'s>>,
}

impl<'s> View<'s> {
    pub fn analysis(&self) -> Analysis<'_> {
        Analysis::new(self.file, &self.project, &self.settings)
    }

    /// Nothing for a file that has never been saved, and so is in no workspace.
    pub fn names(&self) -> Option<Names> {
        self.edited.as_ref().map(|workspace| Names::new(workspace, self.scans))
    }

    pub fn problems(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<mode_editing::Checked> {
        let Some(workspace) = &self.edited else {
            let (name, text) = (self.file.name.to_string(), self.file.document.text().into());
            return vec![mode_editing::Checked { name, text, diagnostics: self.analysis().diagnostics() }];
        };
        problems(workspace, &self.settings, self.scans, is_wanted)
    }

    /// As the client spells it, if the file is open.
    pub fn uri_of(&self, name: &str) -> Option<Uri> {
        let open = self.uris.iter().find(|(known, _)| *known == name).map(|(_, uri)| Uri::clone(uri));
        open.or_else(|| uri_in(self.workspace?.root(), name))
    }

    /// Of any file of the workspace.
    pub fn text_of(&self, name: &str) -> Option<Arc<str>> {
        let mode_file = self.project.file(name).map(|file| file.document.text().into());
        mode_file.or_else(|| self.edited.as_ref()?.files().read(name).ok())
    }

    pub fn offsets(&self) -> &Offsets<'s> {
        self.offsets.get_or_init(|| Offsets::new(self.file.document.text()))
    }
}
