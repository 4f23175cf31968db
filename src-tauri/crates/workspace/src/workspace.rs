//! A snapshot of a workspace: its parsed mode files, settings and stand-ins. Opening one runs and fetches nothing.

use crate::Source;
use crate::discovery::{files_in, has_settings, is_mode_file, may_be_mode_file, name_in};
use crate::editing::SettingsOwner;
use crate::schema::KnownSchema;
use crate::settings::{SETTINGS_FILE, Settings, SettingsError};
use mode_engine::secrets::Secrets;
use mode_syntax::edge::Decoded;
use mode_syntax::{Element, Fault, ProfileId, Project, SourceFile, fault};
use mode_world::database::SampleData;
use mode_world::files::{Files, read_text};
use mode_world::sheets::{SheetChoices, split_name};
use mode_world::stand_ins::StandIns;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Its TOML files hold further stand-ins.
pub const STAND_INS_FOLDER: &str = "stand-ins";

/// Cheap to clone.
#[derive(Clone)]
pub struct Workspace {
    files: Files,
    /// The file that was opened, if it was not a folder.
    opened: Option<String>,
    project: Project,
    derived: Arc<Derived>,
    unreadable: Vec<SettingsError>,
    configuration: Arc<Configuration>,
    settings_owner: Option<Arc<dyn SettingsOwner>>,
}

/// Worked out from the mode files on first use.
#[derive(Default)]
struct Derived {
    secrets: OnceLock<Secrets>,
    sources: OnceLock<Arc<[Source]>>,
}

#[derive(Default)]
struct Configuration {
    exists: bool,
    settings: Settings,
    stand_ins: StandIns,
    error: Option<SettingsError>,
    sample: OnceLock<Result<SampleData, Fault>>,
    schema: KnownSchema,
}

impl Configuration {
    fn load(files: &Files, exists: bool) -> Self {
        let mut loaded = Self { exists, ..Self::default() };
        if exists {
            loaded.error = loaded.read(files).err();
        }
        loaded
    }

    fn read(&mut self, files: &Files) -> Result<(), SettingsError> {
        let text = |name: &str| files.read(name).map_err(|fault| SettingsError::of(name, fault));
        (self.settings, self.stand_ins) = Settings::parse(&text(SETTINGS_FILE)?)?;
        for path in files_in(&files.root().join(STAND_INS_FOLDER), usize::MAX, "toml") {
            let name = name_in(files.root(), &path);
            self.stand_ins.extend(SettingsError::parse(&name, &text(&name)?)?);
        }
        Ok(())
    }
}

impl Workspace {
    /// A folder, or a file. A file belongs to the nearest folder around it whose `studio.toml` takes it in, or else stands alone.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let path = dunce::canonicalize(path).map_err(|error| Fault::io(path, error))?;
        let Some(folder) = path.parent().filter(|_| !path.is_dir()) else {
            return Ok(Self::at(&path).with_mode_files());
        };
        let takes_it = |workspace: &Self| {
            let listed = workspace.settings().files.as_ref();
            workspace.root() == folder || listed.is_none_or(|files| files.contains(&name_in(workspace.root(), &path)))
        };
        let around = folder.ancestors().find(|outer| has_settings(outer)).map(Self::at).filter(takes_it);
        let mut workspace = around.unwrap_or_else(|| Self::at(folder));
        let name = name_in(workspace.root(), &path);
        if name != SETTINGS_FILE {
            workspace.project = Project::of(SourceFile::new(&name, read_text(&path)?));
            workspace.opened = Some(name);
        }
        Ok(workspace.with_mode_files())
    }

    fn at(root: &Path) -> Self {
        let files = Files::new(root);
        let configuration = Arc::new(Configuration::load(&files, has_settings(root)));
        Self {
            files,
            opened: None,
            project: Project::default(),
            derived: Arc::default(),
            unreadable: Vec::new(),
            configuration,
            settings_owner: None,
        }
    }

    fn with_mode_files(mut self) -> Self {
        let listed = self.settings().files.clone();
        let names = |depth| files_in(self.root(), depth, "xml").iter().map(|path| name_in(self.root(), path)).collect();
        let candidates: Vec<String> = match &listed {
            Some(names) => names.clone(),
            None if !self.is_lone_file() => names(usize::MAX),
            // A lone file may be in a folder of downloads: its neighbours are read only if it refers to them.
            None if self.refers_elsewhere() => names(1),
            None => Vec::new(),
        };
        for name in candidates.into_iter().filter(|name| Some(name) != self.opened.as_ref()) {
            match self.files.path(&name).and_then(|path| read_text(&path)) {
                Ok(decoded)
                    if listed.is_some() || decoded.text.contains("<mode") || decoded.text.contains("<routerMode") =>
                {
                    let file = SourceFile::new(&name, decoded);
                    if listed.is_some() || is_mode_file(&file.document) {
                        self.project.files.push(Arc::new(file));
                    }
                }
                Ok(_) => {}
                Err(_) if listed.is_none() && !may_be_mode_file(&self.root().join(&name)) => {}
                Err(fault) => self.unreadable.push(SettingsError::of(&name, fault)),
            }
        }
        self
    }

    fn refers_elsewhere(&self) -> bool {
        self.project.files.iter().any(|file| {
            let document = &file.document;
            let mut referenced = document.elements().filter_map(Element::mode_reference);
            let mut declared = None;
            referenced.any(|name| {
                let names = || {
                    document.modes().map(|mode| mode.name().to_lowercase()).collect::<std::collections::HashSet<_>>()
                };
                !declared.get_or_insert_with(names).contains(&name.to_lowercase())
            })
        })
    }

    /// The same workspace, with an editor's unsaved text in place of a file's. Only that file is parsed again.
    pub fn with_text(&self, name: &str, text: Arc<str>) -> Self {
        let mut changed =
            Self { files: self.files.with_text(name, text.clone()), derived: Arc::default(), ..self.clone() };
        let known = self.project.file(name);
        if known.is_some() || name.to_ascii_lowercase().ends_with(".xml") {
            let (format, before) = known.map(|file| (file.format, file.document.text())).unwrap_or_default();
            let format = format.following(before, &text);
            let file = SourceFile::new(name, Decoded { text: text.to_string(), format });
            if known.is_some() || is_mode_file(&file.document) {
                changed.project.set(Arc::new(file));
            }
        } else if name == SETTINGS_FILE || (name.starts_with(STAND_INS_FOLDER) && name.ends_with(".toml")) {
            changed.configuration =
                Arc::new(Configuration::load(&changed.files, self.configuration.exists || name == SETTINGS_FILE));
        }
        changed
    }

    /// The same settings and stand-ins, with other mode files: those of a stored run, or of a git revision.
    pub fn with_project(&self, project: Project) -> Self {
        Self { project, derived: Arc::default(), ..self.clone() }
    }

    /// The same workspace, with its queries and its sample data read as SQL for another database.
    pub fn with_dialect(&self, dialect: mode_sql::Dialect) -> Self {
        if dialect == self.settings().dialect {
            return self.clone();
        }
        let mut configuration = Configuration::load(&self.files, self.configuration.exists);
        configuration.settings.dialect = dialect;
        Self { configuration: Arc::new(configuration), ..self.clone() }
    }

    /// A lone file, with the files beside it that use one of its modes. Opening it does not look for those.
    pub fn with_neighbours(&self) -> Self {
        let mut project = self.project.clone();
        let beside = if self.is_lone_file() { files_in(self.root(), 1, "xml") } else { Vec::new() };
        for path in beside {
            let name = name_in(self.root(), &path);
            if project.file(&name).is_some() || !may_be_mode_file(&path) {
                continue;
            }
            let Ok(decoded) = read_text(&path) else { continue };
            let file = SourceFile::new(&name, decoded);
            let is_ours = |name: &str| {
                let mode = self.project.referenced_mode(&file.document, name);
                mode.is_some_and(|mode| self.project.file_of(*mode).is_some())
            };
            if file.document.elements().filter_map(Element::mode_reference).any(|name| is_ours(&name)) {
                project.files.push(Arc::new(file));
            }
        }
        self.with_project(project)
    }

    /// As it is on disk now.
    pub fn reopen(&self) -> Result<Self, Fault> {
        Ok(Self { settings_owner: self.settings_owner.clone(), ..Self::open(&self.opened_path())? })
    }

    /// Changes to the settings of this snapshot, and of those made from it, go to the owner instead of the disk.
    pub fn with_settings_owner(self, owner: Arc<dyn SettingsOwner>) -> Self {
        Self { settings_owner: Some(owner), ..self }
    }

    pub(crate) fn settings_owner(&self) -> Option<&dyn SettingsOwner> {
        self.settings_owner.as_deref()
    }

    pub fn root(&self) -> &Path {
        self.files.root()
    }

    pub fn opened_file(&self) -> Option<&str> {
        self.opened.as_deref()
    }

    /// The file or folder that was opened.
    pub fn opened_path(&self) -> PathBuf {
        self.opened.as_ref().map_or_else(|| self.root().into(), |name| self.root().join(name))
    }

    /// A file with no `studio.toml` around it.
    pub fn is_lone_file(&self) -> bool {
        self.opened.is_some() && !self.configuration.exists
    }

    /// Whether only the files that it names belong to it, and not the rest of its folder.
    pub fn shares_folder(&self) -> bool {
        self.is_lone_file() || self.settings().files.is_some()
    }

    pub fn name(&self) -> String {
        let path = if self.shares_folder() { self.opened_path() } else { self.root().into() };
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The mode files as a run keeps them.
    pub fn sources(&self) -> Arc<[Source]> {
        self.derived.sources.get_or_init(|| Source::all_of(&self.project, self.secrets())).clone()
    }

    /// The credentials that its mode files and settings spell out.
    pub fn secrets(&self) -> &Secrets {
        self.derived.secrets.get_or_init(|| {
            let mut secrets = Secrets::of_project(&self.project);
            secrets.learn_parameters(&self.settings().params);
            secrets
        })
    }

    /// The defaults, if `studio.toml` is absent or broken.
    pub fn settings(&self) -> &Settings {
        &self.configuration.settings
    }

    pub fn stand_ins(&self) -> &StandIns {
        &self.configuration.stand_ins
    }

    /// What is wrong with `studio.toml` or a file of stand-ins. Nothing runs until it is mended.
    pub fn settings_error(&self) -> Option<&SettingsError> {
        self.configuration.error.as_ref()
    }

    /// XML files that could not be read as text.
    pub fn unreadable(&self) -> &[SettingsError] {
        &self.unreadable
    }

    pub fn profile(&self) -> ProfileId {
        self.settings().profile.unwrap_or_default()
    }

    /// The mode or router that a chat starts with when none is named.
    pub fn default_mode(&self) -> Result<String, Fault> {
        let names = self.project.entry_names();
        let is_own = |name: &String| {
            self.opened.is_none() || Project { files: self.project.files[..1].into() }.entry_names().contains(name)
        };
        let chosen = self.settings().mode.clone().filter(is_own).or(names.into_iter().next());
        let name = self.name();
        chosen.ok_or_else(|| fault!("no-modes", "{name} 里没有任何 <mode>", "{name} has no <mode>"))
    }

    pub(crate) fn known_schema(&self) -> &KnownSchema {
        &self.configuration.schema
    }

    /// Loaded when a query first needs it, and then shared by every run of this snapshot.
    pub fn sample_data(&self) -> Result<SampleData, Fault> {
        self.configuration.sample.get_or_init(|| self.sample_of(&self.settings().data)).clone()
    }

    pub(crate) fn sample_of(&self, data: &[String]) -> Result<SampleData, Fault> {
        let paths: Result<Vec<_>, _> = data.iter().map(|name| self.files.path(name)).collect();
        let mut choices = SheetChoices::default();
        for (name, chosen) in &self.settings().sheets {
            let (file, worksheet) = split_name(name);
            // What was chosen for a file that has gone does no harm.
            if let Ok(path) = self.files.path(file) {
                choices.insert(path, worksheet.map(String::from), chosen.clone());
            }
        }
        Ok(SampleData::new(&paths?, self.settings().dialect).with_choices(choices))
    }
}
