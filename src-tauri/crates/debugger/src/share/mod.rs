//! Runs that travel: the run file, the HTML report, and importing.

mod report;
mod run_file;

pub use report::report;
pub use run_file::{Contents, MAX_RUN_FILE_BYTES, RunFile};

use crate::production::{import_messages, workbook_text};
use mode_syntax::{Fault, Msg};
use mode_workspace::{Run, Store, Workspace};
use mode_world::sheets::is_workbook;
use sha2::{Digest, Sha256};
use std::path::Path;

/// Stores a run file, or exported rows of `AI_CHAT_MSG`. `each` is shown every chat in turn, so that only one is in
/// memory, with whether it is new. One that was imported before is left as it is, with any turns added since.
pub async fn import_file(
    path: &Path,
    workspace: &Workspace,
    store: &Store,
    mut each: impl FnMut(&Run, bool),
) -> Result<(), Fault> {
    let named = |fault: Fault| fault.within(Msg::verbatim(path.display()));
    let mut keep = |run: Run| {
        let is_new = !store.has_run(&run.id)?;
        if is_new {
            store.save_run(&run)?;
        }
        each(&run, is_new);
        Ok(())
    };
    let text = if is_workbook(path) { workbook_text(path).map_err(named)? } else { run_file::read_large_text(path)? };
    if RunFile::is_one(&text) {
        let run = RunFile::parse(&text).map_err(named)?.into_run(workspace);
        return keep(Run { id: imported_id(workspace, [text.as_str()]), ..run });
    }
    mode_syntax::edge::check_size(text.len() as u64).map_err(named)?;
    import_messages(&text, workspace, keep).await.map_err(named)
}

/// The same for the same content in the same workspace, which is how a second import is recognised.
pub(crate) fn imported_id<'a>(workspace: &Workspace, content: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = Sha256::new();
    hasher.update(workspace.root().to_string_lossy().as_bytes());
    for text in content {
        hasher.update((text.len() as u64).to_le_bytes());
        hasher.update(text);
    }
    let bytes = hasher.finalize()[..16].try_into().expect("SHA-256 gives 32 bytes");
    uuid::Builder::from_random_bytes(bytes).into_uuid().to_string()
}
