//! The mode files that `check` and `fmt` are given, as files or as folders.

use mode_analysis::Edit;
use mode_syntax::{Fault, SourceFile, edge, fault};
use mode_workspace::{Workspace, find_workspaces, write_atomically};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Some files of one workspace.
pub struct Selection {
    pub workspace: Workspace,
    /// The workspace's folder as it was given, if the whole of it is meant.
    folder: Option<PathBuf>,
    /// Each with the path to show for it.
    pub files: Vec<(String, Arc<SourceFile>)>,
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        self.folder.is_some()
    }

    /// The path to show for any file of the workspace.
    pub fn shown(&self, name: &str) -> String {
        let path = self.folder.as_deref().unwrap_or(self.workspace.root()).join(name);
        let here = std::env::current_dir().unwrap_or_default();
        show(path.strip_prefix(here).unwrap_or(&path))
    }

    /// Changes only the bytes that the edits cover, and a declaration that names the wrong encoding.
    pub fn rewrite(&self, file: &SourceFile, edits: &[Edit]) -> Result<SourceFile, Fault> {
        let path = self.workspace.root().join(&*file.name);
        let bytes = std::fs::read(&path).map_err(|error| Fault::io(&path, error))?;
        if edge::decode(bytes.clone())?.text != file.document.text() {
            let path = path.display();
            return Err(fault!(
                "changed-on-disk",
                "{path} 刚被别的程序改动，没有写入",
                "{path} has just changed, so it was not written"
            ));
        }
        let mut changed = edge::splice(&bytes, edits.iter().map(|edit| (edit.span, edit.text.as_str())))?;
        if let Some(span) = file.format.misdeclared(&mode_analysis::apply(file.document.text(), edits)) {
            changed = edge::splice(&changed, [(span, file.format.label())])?;
        }
        write_atomically(&path, &changed)?;
        Ok(SourceFile::new(&file.name, edge::decode(changed)?))
    }
}

fn show(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

/// Each file once. A path that cannot be read does not stop the others: its fault is returned beside them.
pub fn select(paths: &[PathBuf]) -> (Vec<Selection>, Vec<Fault>) {
    let (mut selections, mut faults) = (Vec::new(), Vec::new());
    for given in paths {
        let faults_before = faults.len();
        let mut is_found = false;
        for path in find_workspaces(given) {
            match add(&mut selections, &path, &mut faults) {
                Ok(has_files) => is_found |= has_files,
                Err(fault) => faults.push(fault),
            }
        }
        if !is_found && faults.len() == faults_before {
            let given = given.display();
            faults.push(fault!("no-mode-files", "{given} 里没有模式文件", "There is no mode file in {given}"));
        }
    }
    let mut seen = HashSet::new();
    for Selection { workspace, files, .. } in &mut selections {
        files.retain(|(_, file)| seen.insert(workspace.root().join(&*file.name)));
    }
    (selections, faults)
}

fn add(selections: &mut Vec<Selection>, path: &Path, faults: &mut Vec<Fault>) -> Result<bool, Fault> {
    // A commit hook names many files of one workspace, which need not be read again for each.
    if let Some(last) = selections.last_mut().filter(|last| !last.workspace.is_lone_file())
        && let Ok(whole) = std::path::absolute(path)
        && let Some(file) =
            last.workspace.project().files.iter().find(|it| last.workspace.root().join(&*it.name) == whole)
    {
        last.files.push((show(path), file.clone()));
        return Ok(true);
    }
    let workspace = Workspace::open(path)?;
    let project = workspace.project().clone();
    let mut selection = Selection { workspace, folder: None, files: Vec::new() };
    match selection.workspace.opened_file() {
        Some(name) => selection.files.extend(project.file(name).map(|file| (show(path), file.clone()))),
        None => {
            selection.folder = if path.is_dir() { Some(path.into()) } else { path.parent().map(Path::to_path_buf) };
            selection.files = project.files.iter().map(|file| (selection.shown(&file.name), file.clone())).collect();
            faults.extend(selection.workspace.unreadable().iter().map(|error| error.fault.clone()));
        }
    }
    let has_files = !selection.files.is_empty();
    selections.push(selection);
    Ok(has_files)
}

/// The exit status, unless a file could not be read or written.
pub fn conclude(status: u8, faults: Vec<Fault>) -> Result<std::process::ExitCode, Fault> {
    let joined = faults.into_iter().reduce(|mut all, next| {
        all.message.zh += &format!("\n{}", next.message.zh);
        all.message.en += &format!("\n{}", next.message.en);
        all
    });
    joined.map_or(Ok(status.into()), Err)
}
