//! Each turn starts from the history that production had, so that a difference is reported where it arose and only there.

use crate::production::chat::{ProductionTurn, REBUILD_MARK};
use mode_engine::{Chat, EventId, StoredMessage};
use mode_syntax::same_name;

/// Puts production's messages in place of those that a turn added. `earlier` is the history from before the turn.
pub fn correct(chat: &mut Chat, mut earlier: Vec<StoredMessage>, turn: &ProductionTurn, first_event: EventId) {
    let is_prompt = |message: &StoredMessage| message.prompt.as_deref().is_some_and(|name| name != REBUILD_MARK);
    if let Some(step) = &turn.rebuilt_step {
        let retired = earlier.iter_mut().filter(|message| is_prompt(message) && same_name(&message.step, step));
        retired.for_each(|message| message.skip = true);
    }
    let mut played = chat.messages.split_off(earlier.len().min(chat.messages.len()));
    for row in &turn.messages {
        let is_twin = |own: &StoredMessage| {
            (own.role, own.by_user, &own.prompt) == (row.role, row.by_user, &row.prompt)
                && (own.skip == row.skip || is_prompt(row))
        };
        let twin = played.iter().position(is_twin).map(|at| played.remove(at));
        let mut message = row.clone();
        message.event = twin.as_ref().and_then(|twin| twin.event).or(Some(first_event));
        // The export has a prompt as it is now, after the rebuilds of later turns.
        message.skip &= !is_prompt(row);
        if let Some(twin) = twin.filter(|_| row.time.is_empty()) {
            (message.time, message.unix_time) = (twin.time, twin.unix_time);
        }
        earlier.push(message);
    }
    chat.messages = earlier;
}

/// Without the seconds, the age of the prompts cannot be worked out. It is then taken from what production did.
pub fn assume_age(messages: &mut [StoredMessage], turn: &ProductionTurn, now: i64) {
    let time = if turn.rebuilt_step.is_some() { 0 } else { now };
    messages.iter_mut().for_each(|message| message.unix_time = time);
}
