use mode_analysis::apply;
use mode_editing::{Change, Names, ScanCache, problems};
use mode_workspace::Workspace;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn with_example(name: &str) -> Self {
        let folder = Self::with_files(&[]);
        mode_workspace::examples::copy_to(name, folder.0.path()).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn open(&self) -> Workspace {
        Workspace::open(self.0.path()).unwrap()
    }

    /// Each error and warning, as `file severity rule: what it underlines`.
    pub fn problems(&self) -> Vec<String> {
        let workspace = self.open();
        let mut all = Vec::new();
        for file in problems(&workspace, &workspace.analysis_settings(), &ScanCache::default(), |_| true) {
            for found in file.diagnostics.iter().filter(|found| found.severity.name() != "hint") {
                let underlined = &file.text[found.span.range()];
                all.push(format!("{} {} {}: {underlined}", file.name, found.severity.name(), found.rule));
            }
        }
        all
    }

    /// Of the name at the end of `ending`.
    pub fn propose(&self, file: &str, ending: &str, name: &str) -> Vec<Change> {
        let offset = self.read(file).find(ending).unwrap() + ending.len();
        Names::new(&self.open(), &ScanCache::default()).rename(file, offset, name).unwrap()
    }

    /// Makes the changes that are in no doubt.
    pub fn make(&self, changes: &[Change]) {
        for changes in changes.chunk_by(|a, b| a.file == b.file) {
            let edits: Vec<_> = changes.iter().filter(|it| it.doubt.is_none()).map(|it| it.edit.clone()).collect();
            self.write(&changes[0].file, &apply(&self.read(&changes[0].file), &edits));
        }
    }
}
