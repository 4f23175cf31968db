//! Reads the files that a workspace's settings name, and no file outside its folder.

use mode_syntax::{Fault, Msg, edge, fault};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Cheap to clone. Each file is read once, so a run sees one version of it.
#[derive(Clone, Debug)]
pub struct Files {
    root: Arc<Path>,
    texts: Arc<Mutex<HashMap<String, Arc<str>>>>,
}

impl Files {
    /// `root` is canonical.
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), texts: Arc::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The same files, with an editor's unsaved text in place of one of them.
    pub fn with_text(&self, name: &str, text: Arc<str>) -> Self {
        let mut texts = self.texts.lock().clone();
        texts.insert(name.into(), text);
        Self { root: self.root.clone(), texts: Arc::new(Mutex::new(texts)) }
    }

    /// The files whose text is held in memory, and so may differ from what is on disk.
    pub fn names_held(&self) -> Vec<String> {
        self.texts.lock().keys().cloned().collect()
    }

    /// A workspace from someone else could otherwise put any file of the user's into a prompt.
    pub fn path(&self, name: &str) -> Result<PathBuf, Fault> {
        let written = self.root.join(name);
        let path = dunce::canonicalize(&written).map_err(|error| Fault::io(&written, error))?;
        match path.starts_with(&self.root) {
            true => Ok(path),
            false => Err(fault!(
                "outside-workspace",
                "{name} 不在工作区的文件夹里",
                "{name} is outside the workspace's folder"
            )),
        }
    }

    pub fn read(&self, name: &str) -> Result<Arc<str>, Fault> {
        if let Some(text) = self.texts.lock().get(name) {
            return Ok(text.clone());
        }
        let text: Arc<str> = read_text(&self.path(name)?)?.text.into();
        self.texts.lock().insert(name.into(), text.clone());
        Ok(text)
    }
}

/// Any text file, however it was saved.
pub fn read_text(path: &Path) -> Result<edge::Decoded, Fault> {
    let named = |fault: Fault| fault.within(Msg::verbatim(path.display()));
    edge::check_size(path.metadata().map_err(|error| Fault::io(path, error))?.len()).map_err(named)?;
    edge::decode(std::fs::read(path).map_err(|error| Fault::io(path, error))?).map_err(named)
}

/// A folder that only its user can open.
pub fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
