//! An open workspace, with the files that are open in it.

use super::document::{Document, DocumentStatus, SaveOutcome};
use super::drafts::Drafts;
use super::front::Front;
use super::listing::{self, FileEntry};
use super::schema_loader::SchemaLoader;
use super::settings_file::SettingsFile;
use super::views::{DiskChanged, ModeEntry, OpenedDocument, WorkspaceChanged, WorkspaceView};
use super::watcher::Watcher;
use crate::Studio;
use crate::states::States;
use mode_editing::ScanCache;
use mode_syntax::{Fault, fault};
use mode_workspace::{Rewrite, SETTINGS_FILE, SettingsOwner, Workspace};
use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Parsing happens under `snapshots` alone, so an edit, which takes only `documents`, never waits for it.
pub struct Desk {
    /// What was opened: the root, or a lone file in it.
    pub path: PathBuf,
    pub root: PathBuf,
    pub states: States,
    pub scans: ScanCache,
    pub schema_loader: SchemaLoader,
    pub(super) front: Mutex<Front>,
    pub(super) documents: Mutex<BTreeMap<String, Document>>,
    pub(super) drafts: Drafts,
    pub(super) watcher: Mutex<Option<Watcher>>,
    pub(super) settings_file: Arc<SettingsFile>,
    snapshots: Mutex<Snapshots>,
}

struct Snapshots {
    files: Vec<FileEntry>,
    on_disk: Arc<Workspace>,
    /// `on_disk` with the `unsaved` texts laid over it.
    current: Arc<Workspace>,
    unsaved: BTreeMap<String, Arc<str>>,
}

impl Snapshots {
    fn new(workspace: Workspace, files: Vec<FileEntry>) -> Self {
        let on_disk = Arc::new(workspace);
        Self { files, current: on_disk.clone(), on_disk, unsaved: BTreeMap::new() }
    }
}

impl Desk {
    /// A file that is part of a workspace opens the whole of it.
    pub fn open(studio: &Arc<Studio>, path: &Path) -> Result<Arc<Self>, Fault> {
        let mut workspace = Workspace::open(path)?;
        if workspace.opened_file().is_some() && !workspace.shares_folder() {
            workspace = Workspace::open(workspace.root())?;
        }
        let (path, root) = (workspace.opened_path(), workspace.root().to_owned());
        let files = listing::list(&workspace);
        Ok(Arc::new_cyclic(|desk| {
            let settings_file = Arc::new(SettingsFile::new(desk.clone(), studio));
            let snapshots = Mutex::new(Snapshots::new(workspace.with_settings_owner(settings_file.clone()), files));
            let (states, scans, front, documents, drafts, watcher) = Default::default();
            let schema_loader = SchemaLoader::new(desk.clone(), studio);
            Self {
                path,
                root,
                states,
                scans,
                schema_loader,
                front,
                documents,
                drafts,
                watcher,
                settings_file,
                snapshots,
            }
        }))
    }

    pub fn is_lone(&self) -> bool {
        self.path != self.root
    }

    /// Refuses a name that would lead out of the workspace.
    pub fn path_of(&self, file: &str) -> Result<PathBuf, Fault> {
        let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        match is_inside && !file.is_empty() {
            true => Ok(self.root.join(file)),
            false => Err(fault!("outside-workspace", "{file} 不在工作区内", "{file} is not inside the workspace")),
        }
    }

    pub fn name_of(&self, path: &Path) -> Option<String> {
        let name = listing::name_in(&self.root, &dunce::canonicalize(path).ok()?)?;
        self.file_names().contains(&name).then_some(name)
    }

    pub fn file_names(&self) -> Vec<String> {
        self.snapshots.lock().files.iter().filter(|entry| !entry.folder).map(|entry| entry.path.clone()).collect()
    }

    /// With unsaved text. Where two files have a mode of one name, that of the one last in front wins.
    pub fn workspace(&self) -> Arc<Workspace> {
        let in_order = self.workspace_in_order();
        self.front.lock().apply(in_order)
    }

    /// With unsaved text, and the files in the order that the command line has them.
    pub fn workspace_in_order(&self) -> Arc<Workspace> {
        let mut snapshots = self.snapshots.lock();
        let documents = self.documents.lock();
        // A mode file that the workspace leaves out, such as a nested workspace's, joins it while it is open.
        let is_guest = |file: &str| file.ends_with(".xml") && snapshots.on_disk.project().file(file).is_none();
        let differing = documents.iter().filter(|(file, document)| document.differs_from_disk() || is_guest(file));
        let unsaved: BTreeMap<_, _> = differing.map(|(file, document)| (file.clone(), document.text.clone())).collect();
        drop(documents);
        if snapshots.unsaved.keys().any(|file| !unsaved.contains_key(file)) {
            snapshots.current = snapshots.on_disk.clone();
            snapshots.unsaved.clear();
        }
        for (file, text) in &unsaved {
            if !snapshots.unsaved.get(file).is_some_and(|known| Arc::ptr_eq(known, text)) {
                snapshots.current = Arc::new(snapshots.current.with_text(file, text.clone()));
            }
        }
        snapshots.unsaved = unsaved;
        snapshots.current.clone()
    }

    pub fn view(&self) -> WorkspaceView {
        let workspace = self.workspace();
        let files = self.snapshots.lock().files.clone();
        WorkspaceView {
            path: self.path.clone(),
            root: self.root.clone(),
            name: workspace.name(),
            lone: self.is_lone(),
            has_more_files: listing::is_cut(&files),
            files,
            modes: ModeEntry::list(workspace.project()),
            default_mode: workspace.default_mode().ok(),
            profile: workspace.profile(),
            profile_chosen: workspace.settings().profile.is_some() || workspace.settings_error().is_some(),
        }
    }

    /// Looks at the disk again and tells the UI what changed; unless `always`, only if some file did.
    pub fn refresh(&self, studio: &Studio, always: bool) {
        let snapshots = self.snapshots.lock();
        let mut is_stale = always;
        for (file, document) in self.documents.lock().iter_mut() {
            let before = document.status();
            document.look_at_disk();
            if document.status() != before {
                is_stale = true;
                studio.emit(&DiskChanged { file: file.clone() });
            }
        }
        // A listing that was cut short cannot show that nothing has changed.
        if is_stale || listing::is_cut(&snapshots.files) || listing::list(&snapshots.on_disk) != snapshots.files {
            self.reread(studio, snapshots);
        }
    }

    /// No snapshot is taken between a change and rereading, or it would have the text from before.
    pub(super) fn then_reread<T>(
        &self,
        studio: &Studio,
        change: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let snapshots = self.snapshots.lock();
        let changed = change()?;
        self.reread(studio, snapshots);
        Ok(changed)
    }

    fn reread(&self, studio: &Studio, mut snapshots: MutexGuard<Snapshots>) {
        // Listed before it is read, so that a file written in between is seen to differ next time.
        let files = listing::list(&snapshots.on_disk);
        // If it was removed or cannot be read just now, open files say so, and the last snapshot stays usable.
        let workspace = snapshots.on_disk.reopen().unwrap_or_else(|_| Workspace::clone(&snapshots.on_disk));
        let files = if self.is_lone() || listing::is_cut(&files) { listing::list(&workspace) } else { files };
        *snapshots = Snapshots::new(workspace, files);
        drop(snapshots);
        self.drafts.write(self, studio);
        studio.emit(&WorkspaceChanged { view: self.view() });
    }

    /// The editor's text if the file is open, else the disk's.
    pub fn text(&self, file: &str) -> Result<Arc<str>, Fault> {
        self.with_document(file, |document| document.text.clone())
            .or_else(|_| Ok(Document::open(self.path_of(file)?)?.text))
    }

    pub fn has_unsaved(&self) -> bool {
        self.documents.lock().values().any(Document::is_edited)
    }

    pub fn with_document<T>(&self, file: &str, work: impl FnOnce(&mut Document) -> T) -> Result<T, Fault> {
        let found = self.documents.lock().get_mut(file).map(work);
        found.ok_or_else(|| fault!("not-open", "{file} 未打开", "{file} is not open"))
    }

    pub fn open_document(&self, studio: &Studio, file: &str) -> Result<OpenedDocument, Fault> {
        let recovered = self.drafts.open(self, studio, file)?;
        if let Some(watcher) = &mut *self.watcher.lock() {
            watcher.cover(&self.root.join(file));
        }
        self.with_document(file, |document| {
            let text = document.show().to_string();
            OpenedDocument { text, status: document.status(), recovered }
        })
    }

    pub fn close_document(&self, studio: &Studio, file: &str) {
        self.documents.lock().remove(file);
        self.drafts.write(self, studio);
    }

    /// Runs a renaming on disk, and gives the open files their new names. Nothing sees the one without the other.
    pub fn move_documents(
        &self,
        new_name: impl Fn(&str) -> Option<String>,
        rename: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut documents = self.documents.lock();
        rename()?;
        for (file, mut document) in std::mem::take(&mut *documents) {
            let file = new_name(&file).unwrap_or(file);
            document.move_to(self.root.join(&file));
            documents.insert(file, document);
        }
        Ok(())
    }

    /// Changes a file for the user: in its editor if it is open, as a form does, and otherwise on disk.
    pub fn rewrite(&self, studio: &Studio, file: &str, rewrite: Rewrite<'_>) -> Result<(), Fault> {
        if file == SETTINGS_FILE {
            return self.settings_file.rewrite(&self.workspace(), rewrite).map(drop);
        }
        match self.documents.lock().get_mut(file) {
            Some(document) => document.rewrite(rewrite).inspect(|()| studio.emit(&DiskChanged { file: file.into() })),
            None => Document::open(self.path_of(file)?)?.rewrite(rewrite),
        }
    }

    pub fn change(
        self: &Arc<Self>,
        studio: &Arc<Studio>,
        file: &str,
        change: impl FnOnce(&mut Document) -> Result<(), Fault>,
    ) -> Result<DocumentStatus, Fault> {
        let status = self.with_document(file, |document| change(document).map(|()| document.status()))?;
        Drafts::write_soon(self, studio);
        status
    }

    pub fn save(&self, studio: &Studio, file: &str) -> Result<SaveOutcome, Fault> {
        self.then_reread(studio, || self.with_document(file, Document::save)?)
    }
}
