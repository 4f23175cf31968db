//! Production's chats as runs.

use super::chat::ProductionChat;
use super::read::exported_chats;
use super::rebuild::rebuild;
use super::replay::{Known, Replayed, likely_modes, replay};
use crate::share::imported_id;
use mode_syntax::Fault;
use mode_workspace::{Run, RunKind, Workspace};

/// Hands `keep` one run for each chat among the rows. Every chat is checked first, but only one is built at a time.
pub async fn import_messages(
    rows: &str,
    workspace: &Workspace,
    mut keep: impl FnMut(Run) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut checked = Vec::new();
    for exported in exported_chats(rows)? {
        let id = imported_id(workspace, exported.cells());
        let run = Run::new(workspace, Some(exported.column("AI_UID").unwrap_or(&id)))?;
        checked.push((exported, Run { id, kind: RunKind::Imported, ..run }));
    }
    for (exported, mut start) in checked {
        let chat = exported.read();
        start.chat.ai_id = chat.ai_id.filter(|id| (1..1 << 40).contains(id)).unwrap_or(1);
        let mut run = import_chat(&chat, start, workspace).await;
        run.secrets.mask_all(&mut run.turns);
        run.secrets.mask_all(&mut run.chat);
        keep(run)?;
    }
    Ok(())
}

/// A run always shows what production sent. If the file gives just that, the engine's own trace says where each part
/// came from. If not, the trace is rebuilt from the rows, with whatever parameters and data the file helped to find.
async fn import_chat(chat: &ProductionChat, start: Run, workspace: &Workspace) -> Run {
    let can_be_played = chat.stored_requests() > 0 && chat.flaw().is_none();
    let replayed = if can_be_played { replay(chat, &start, workspace, &Known::default()).await.ok() } else { None };
    match replayed {
        Some(replayed) if is_faithful(&replayed, chat) => super::rebuild::with_action_results(replayed.run, chat),
        replayed => {
            let likely = || likely_modes(chat, workspace.project()).into_iter().next();
            let mode = chat.mode.clone().or_else(likely).unwrap_or_default();
            rebuild(chat, start, &mode, replayed.as_ref())
        }
    }
}

fn is_faithful(replayed: &Replayed, chat: &ProductionChat) -> bool {
    let has_whole_turns = chat.turns.iter().all(|turn| turn.is_complete());
    replayed.mismatches.is_empty() && replayed.predicted_requests == chat.stored_requests() && has_whole_turns
}
