//! From an exported file to chats: its rows, the chat of each row, and each chat's turns.

mod credentials;
mod curl;
mod entry;
mod grouping;
mod rows;
mod sheet;
mod time;
mod turns;

use super::chat::{Flaw, ProductionChat};
use credentials::ProviderKeys;
use grouping::ChatRows;
use mode_syntax::{Fault, fault};
use rows::{MESSAGE, Row};
pub use sheet::workbook_text;

/// In one chat. Each reply's request repeats the messages before it, so a chat takes many times the room of its rows.
pub const MAX_IMPORTED_MESSAGES: usize = 10_000;

/// The rows of one chat, with those of the child chats that its `useMode` tools made.
pub struct ExportedChat {
    rows: ChatRows,
    keys: ProviderKeys,
}

/// Every chat is checked here, but its turns are only read when they are asked for.
pub fn exported_chats(text: &str) -> Result<Vec<ExportedChat>, Fault> {
    let mut rows = rows::read(text)?;
    if rows.is_empty() {
        return Err(fault!(
            "not-messages",
            "导出的文件里没有数据行。请确认查询条件里的 AI_ID，再导出一次",
            "The export has no rows. Check the AI_ID in the query, and export again"
        ));
    }
    for column in ["AIM_ROLE", "AIM_MSG"] {
        if rows.iter().all(|row| row.text(column).is_none()) {
            return Err(rows::no_column(column));
        }
    }
    rows.sort_by_key(|row| row.number("AIM_ID"));
    let keys = ProviderKeys::in_rows(&rows);
    let mut chats = Vec::new();
    for rows in grouping::by_chat(rows) {
        let count = rows.own().filter(|row| entry::is_said(row)).count();
        if count > MAX_IMPORTED_MESSAGES {
            return Err(fault!(
                "too-large",
                "没有读取：一个对话有 {count} 条消息，超过了 {MAX_IMPORTED_MESSAGES} 条的上限。如果这些行来自多个对话，请把 AI_ID 列一并导出",
                "Nothing was read: one chat has {count} messages, and the limit is {MAX_IMPORTED_MESSAGES}. If the rows are of several chats, export the column AI_ID too"
            ));
        }
        if count > 0 {
            chats.push(ExportedChat { rows, keys: keys.clone() });
        }
    }
    if chats.is_empty() {
        return Err(fault!(
            "not-messages",
            "这些行里没有 system、user 或 assistant 消息",
            "The rows have no system, user or assistant message"
        ));
    }
    Ok(chats)
}

impl ExportedChat {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.rows.all().flat_map(Row::cells)
    }

    pub fn column(&self, name: &str) -> Option<&str> {
        self.rows.own().find_map(|row| row.text(name)).map(str::trim)
    }

    fn damage(&self) -> Option<Flaw> {
        let is_exported = |column: &&str| self.rows.own().any(|row| row.has_column(column));
        let lacking = ["AIM_STEP", "AIM_PROMPT_NAME"].into_iter().find(|column| !is_exported(column));
        // The library breaks every curl line, after a backslash.
        let is_flattened = |text: &str| text.starts_with("curl -X ") && text.contains(" \\ ") && !text.contains('\n');
        let has_lost_breaks = self.rows.own().filter_map(|row| row.text(MESSAGE)).any(is_flattened);
        lacking.map(Flaw::Lacks).or(has_lost_breaks.then_some(Flaw::LostLineBreaks))
    }

    pub fn read(&self) -> ProductionChat {
        let entries = entry::entries(&self.rows, &self.keys);
        let has_exact_times = entries.iter().all(|entry| entry.time.as_ref().is_some_and(|time| time.has_seconds));
        let turns = turns::turns(entries);
        let sent_model = || turns.iter().flat_map(|turn| &turn.model_calls).find_map(|call| call.sent()?.model.clone());
        ProductionChat {
            ai_id: self.rows.own().find_map(|row| row.number("AI_ID")),
            request_id: self.column("AI_UID").map(String::from),
            mode: self.column("AI_MODE").map(String::from),
            provider: self.column("AI_PROVIDER").map(String::from),
            model: self.column("AI_MODEL").map(String::from).or_else(sent_model),
            has_exact_times,
            damage: self.damage(),
            secrets: credentials::of_calls(&turns),
            turns,
        }
    }
}
