//! The mode files of a workspace, which may refer to each other's modes.

use crate::edge::{Decoded, FileFormat};
use crate::{Document, Element, Loc, Mode, Router, Span};
use std::sync::Arc;

#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the workspace, with `/` between folders.
    pub name: Arc<str>,
    pub format: FileFormat,
    pub document: Document,
}

impl SourceFile {
    pub fn new(name: &str, decoded: Decoded) -> Self {
        Self { name: name.into(), format: decoded.format, document: Document::parse(decoded.text) }
    }

    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        Self::new(name, Decoded { text: text.into(), format: FileFormat::default() })
    }

    pub fn loc(&self, span: Span) -> Loc {
        Loc { file: self.name.clone(), span }
    }
}

/// Cheap to clone. Where two files have a mode of one name, the earlier file wins.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub files: Vec<Arc<SourceFile>>,
}

impl Project {
    pub fn of(file: SourceFile) -> Self {
        Self { files: vec![Arc::new(file)] }
    }

    pub fn file(&self, name: &str) -> Option<&Arc<SourceFile>> {
        self.files.iter().find(|file| &*file.name == name)
    }

    /// Adds a file, or replaces the one of its name.
    pub fn set(&mut self, file: Arc<SourceFile>) {
        match self.files.iter_mut().find(|known| known.name == file.name) {
            Some(known) => *known = file,
            None => self.files.push(file),
        }
    }

    /// The same files, with this one's modes winning.
    pub fn preferring(&self, name: &str) -> Self {
        let mut files = self.files.clone();
        files.sort_by_key(|file| &*file.name != name);
        Self { files }
    }

    /// The same files, with this one moved ahead of the first that has a mode or a router of the same name as one of
    /// its own. Nothing if no earlier file has.
    pub fn ahead_of_copies(&self, name: &str) -> Option<Self> {
        let place = self.files.iter().position(|file| &*file.name == name)?;
        let own = &self.files[place].document;
        let has_copy = |other: &Arc<SourceFile>| own.entries().any(|entry| other.document.namesake_of(entry).is_some());
        let first = self.files[..place].iter().position(has_copy)?;
        let mut files = self.files.clone();
        files[first..=place].rotate_right(1);
        Some(Self { files })
    }

    pub fn mode(&self, name: &str) -> Option<Mode<'_>> {
        self.files.iter().find_map(|file| file.document.mode(name))
    }

    /// What a `useMode`, a route or a router's `default` names: the exact name first, then any letter case.
    pub fn referenced_mode<'p>(&'p self, from: &'p Document, name: &str) -> Option<Mode<'p>> {
        let documents = || std::iter::once(from).chain(self.files.iter().map(|file| &file.document));
        documents().find_map(|document| document.mode(name)).or_else(|| {
            documents().find_map(|document| document.modes().rfind(|mode| crate::same_name(&mode.name(), name)))
        })
    }

    pub fn router(&self, name: &str) -> Option<Router<'_>> {
        self.files.iter().find_map(|file| file.document.router(name))
    }

    /// The names that a chat can be started with: each file's routers, then its modes.
    pub fn entry_names(&self) -> Vec<String> {
        let mut seen = rustc_hash::FxHashSet::default();
        let entries = self.files.iter().flat_map(|file| file.document.entries());
        entries
            .map(|entry| entry.name().into_owned())
            .filter(|name| !name.is_empty() && seen.insert(name.clone()))
            .collect()
    }

    pub fn file_of(&self, element: Element<'_>) -> Option<&Arc<SourceFile>> {
        self.files.iter().find(|file| std::ptr::eq(&file.document, element.document()))
    }
}
