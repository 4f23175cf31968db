//! Keeps paths true when a file or a folder is renamed.

use crate::mention::{Mention, Target};
use crate::scan::ScanCache;
use mode_analysis::{Edit, FileEdits};
use mode_suites::normal_name;
use mode_workspace::Workspace;
use std::path::Path;

/// The edits to the workspace as it is before the move. `new_name` gives nothing for a path that stays.
pub fn edits_for_move(
    workspace: &Workspace,
    cache: &ScanCache,
    new_name: impl Fn(&str) -> Option<String>,
) -> Vec<FileEdits> {
    let templates = workspace.template_names();
    let edit = |mention: &Mention| -> Option<Edit> {
        let name = match mention.target {
            Target::Path => new_name(&normal_name(&mention.name))?,
            // A scripted reply names the template that asks by its file's stem.
            Target::Template => {
                let template = templates.iter().find(|template| stem(template) == mention.name)?;
                stem(&new_name(&normal_name(template))?).into()
            }
            Target::Declared(_) | Target::Setting(_) => return None,
        };
        (name != mention.name).then(|| mention.edit(&name))
    };
    let files = cache
        .scan(workspace)
        .into_iter()
        .map(|(file, scan)| FileEdits { file: file.into(), edits: scan.mentions.iter().filter_map(edit).collect() });
    files.filter(|file| !file.edits.is_empty()).collect()
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}
