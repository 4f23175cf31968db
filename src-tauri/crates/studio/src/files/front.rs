//! Where two files have a mode of one name, the one that the user last had in front is the one that runs.

use mode_syntax::Project;
use mode_workspace::Workspace;
use std::sync::Arc;

#[derive(Default)]
pub struct Front {
    /// The latest is last. Looking at a third file must not change which of two copies runs.
    files: Vec<String>,
    last: Option<Reordered>,
}

struct Reordered {
    from: Arc<Workspace>,
    to: Arc<Workspace>,
}

impl Front {
    pub fn bring(&mut self, file: String) {
        self.files.retain(|other| *other != file);
        self.files.push(file);
        self.last = None;
    }

    pub fn apply(&mut self, workspace: Arc<Workspace>) -> Arc<Workspace> {
        if let Some(last) = self.last.as_ref().filter(|last| Arc::ptr_eq(&last.from, &workspace)) {
            return last.to.clone();
        }
        let mut reordered: Option<Project> = None;
        for file in &self.files {
            reordered = reordered.as_ref().unwrap_or(workspace.project()).ahead_of_copies(file).or(reordered);
        }
        let to = reordered.map_or_else(|| workspace.clone(), |project| Arc::new(workspace.with_project(project)));
        self.last = Some(Reordered { from: workspace, to: to.clone() });
        to
    }
}
