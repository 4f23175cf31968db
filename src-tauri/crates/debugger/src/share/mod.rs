//! Runs that travel: the run file, the HTML report, and chats imported from production.

mod import;
mod report;
mod run_file;

pub use import::import_messages;
pub use report::report;
pub use run_file::{Contents, RunFile, chat_before};

use mode_syntax::{Fault, Msg};
use mode_workspace::{Run, Workspace};
use mode_world::files::read_text;
use std::path::Path;

/// A run file, or exported rows of `AI_CHAT_MSG`.
pub fn import_file(path: &Path, workspace: &Workspace) -> Result<Vec<Run>, Fault> {
    let text = read_text(path)?.text;
    let runs = match RunFile::is_one(&text) {
        true => RunFile::parse(&text).map(|file| vec![file.into_run(workspace)]),
        false => import_messages(&text, workspace),
    };
    runs.map_err(|fault| fault.within(Msg::verbatim(path.display())))
}
