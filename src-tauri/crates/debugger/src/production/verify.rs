//! Whether a file gives the requests that production stored.

use super::chat::{Flaw, ProductionChat};
use super::mismatch::{Mismatch, MismatchKind, excerpt};
use super::read::{exported_chats, workbook_text};
use super::replay::{Known, Replayed, replay};
use indexmap::{IndexMap, IndexSet};
use mode_syntax::{Fault, Loc, Msg, fault, msg};
use mode_workspace::{Run, Workspace};
use mode_world::files::read_text;
use mode_world::sheets::is_workbook;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

/// Of each parameter. An export of many chats has another value in each.
const MOST_VALUES_LISTED: usize = 5;

#[derive(Clone, Debug, Serialize, TS)]
pub struct LearntValue {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// Every stored request was compared, and nothing differs.
    pub passed: bool,
    pub summary: Msg,
    pub chats: u32,
    pub modes: Vec<String>,
    /// The requests to the model that the rows hold.
    pub requests: u32,
    pub predicted: u32,
    /// The calls of endpoints and commands that were compared too.
    pub endpoint_calls: u32,
    pub mismatches: Vec<Mismatch>,
    /// The request parameters that were read off the rows.
    pub learnt: Vec<LearntValue>,
    /// The chats that could not be compared, and why.
    pub skipped: Vec<Msg>,
}

pub async fn verify_file(rows: &Path, workspace: &Workspace, known: &Known) -> Result<Verification, Fault> {
    let named = |fault: Fault| fault.within(Msg::verbatim(rows.display()));
    let text = if is_workbook(rows) { workbook_text(rows).map_err(named)? } else { read_text(rows)?.text };
    verify(&text, workspace, known).await.map_err(|fault| if is_about_rows(&fault) { named(fault) } else { fault })
}

fn is_about_rows(fault: &Fault) -> bool {
    ["not-messages", "bad-row", "bad-json", "too-large", "unfit-rows", "sheet-format"].contains(&&*fault.code)
        || fault.code.starts_with("csv-")
}

/// Calls no model, endpoint or command, and reads no sample data.
pub async fn verify(rows: &str, workspace: &Workspace, known: &Known) -> Result<Verification, Fault> {
    let mut tally = Tally::default();
    let mut first_obstacle = None;
    for exported in exported_chats(rows)? {
        let chat = exported.read();
        if chat.stored_requests() == 0 {
            continue;
        }
        tally.result.requests += chat.stored_requests() as u32;
        let replayed = match chat.flaw() {
            Some(flaw) => Err(Fault::new("unfit-rows", explain(flaw))),
            None => replay(&chat, &Run::new(workspace, chat.request_id.as_deref())?, workspace, known).await,
        };
        match replayed {
            Ok(replayed) => tally.add(replayed),
            Err(fault) => {
                tally.skip(&chat, &fault);
                first_obstacle.get_or_insert(fault);
            }
        }
    }
    if tally.result.chats == 0 {
        return Err(first_obstacle.unwrap_or_else(|| {
            fault!(
                "unfit-rows",
                "这些行里没有任何请求。请把 AIM_ROLE 为 curl 和 api_check_curl 的行一并导出",
                "The rows hold no request. Export those whose AIM_ROLE is curl or api_check_curl too"
            )
        }));
    }
    Ok(tally.finish(workspace))
}

fn explain(flaw: Flaw) -> Msg {
    match flaw {
        Flaw::Lacks(column) => msg!(
            "缺少 {column} 列。请导出 AI_CHAT_MSG 的全部列",
            "The column {column} is missing. Export every column of AI_CHAT_MSG"
        ),
        Flaw::LostLineBreaks => msg!(
            "导出时丢掉了消息里的换行。在 SSMS 里请勾选“复制或保存时保留 CR/LF”，或导出为 JSON",
            "The export has lost the line breaks of its messages. In SSMS turn on \"Retain CR/LF on copy or save\", or export as JSON"
        ),
        Flaw::CutShort { characters } => msg!(
            "有一个请求在第 {characters} 个字符处被截断。Excel 的单元格最多 32,767 个字符，SSMS 默认最多 65,535 个：请调高上限，或直接导出为 CSV 或 JSON",
            "A request is cut short after {characters} characters. A cell of Excel holds 32,767, and SSMS keeps 65,535 by default: raise the limit, or export straight to CSV or JSON"
        ),
        Flaw::UnknownFormat => msg!(
            "有一个请求不是带 messages 的 JSON，无法比较",
            "A request is not JSON with a list of messages, so it cannot be compared"
        ),
        Flaw::StartsLate => msg!(
            "缺少对话开头的行，而后面的请求会重复它们。请按 AI_ID 导出整个对话",
            "The chat's first rows are missing, and later requests repeat them. Export whole chats, by AI_ID"
        ),
    }
}

#[derive(Default)]
struct Tally {
    result: Verification,
    /// A place is named once, however many requests it shows in.
    places: IndexMap<(MismatchKind, String, Option<Loc>), Mismatch>,
    modes: IndexSet<String>,
    values: IndexMap<String, IndexSet<String>>,
}

impl Tally {
    fn add(&mut self, replayed: Replayed) {
        self.result.chats += 1;
        self.result.predicted += replayed.predicted_requests as u32;
        self.result.endpoint_calls += replayed.endpoint_calls as u32;
        self.modes.extend(replayed.run.turns.iter().map(|turn| turn.input.mode.clone()));
        for mut mismatch in replayed.mismatches {
            let loc = mismatch.place.as_ref().map(|place| place.loc.clone());
            let requests = std::mem::take(&mut mismatch.requests);
            let known = self.places.entry((mismatch.kind, mismatch.message.en.clone(), loc)).or_insert(mismatch);
            known.requests.extend(requests);
            known.requests.dedup();
        }
        for (name, value) in replayed.values {
            let values = self.values.entry(name).or_default();
            if values.len() < MOST_VALUES_LISTED {
                values.insert(excerpt(&value, 0));
            }
        }
    }

    fn skip(&mut self, chat: &ProductionChat, fault: &Fault) {
        let id = chat.ai_id.unwrap_or_default();
        self.result.skipped.push(msg!("没有比较对话 {id}", "Chat {id} was not compared").because(&fault.message));
    }

    fn finish(self, workspace: &Workspace) -> Verification {
        let mut result = self.result;
        result.mismatches = self.places.into_values().collect();
        result.mismatches.iter_mut().for_each(|mismatch| mismatch.find_line(workspace.project()));
        result.modes = self.modes.into_iter().collect();
        let listed =
            |(name, values): (String, IndexSet<String>)| LearntValue { name, values: values.into_iter().collect() };
        result.learnt = self.values.into_iter().map(listed).collect();
        result.passed = result.mismatches.is_empty() && result.predicted == result.requests;
        result.summary = summary(&result);
        result
    }
}

fn summary(result: &Verification) -> Msg {
    let Verification { requests, predicted, .. } = result;
    match result.mismatches.len() {
        0 if result.passed && *requests == 1 => {
            msg!("仅有的 1 个请求与线上一致", "the studio predicted the 1 request")
        }
        0 if result.passed => {
            msg!("全部 {requests} 个请求都与线上一致", "the studio predicted all {requests} requests")
        }
        0 => msg!(
            "{requests} 个请求中，{predicted} 个与线上一致，其余的无法比较",
            "the studio predicted {predicted} of {requests} requests, and the rest could not be compared"
        ),
        1 => msg!(
            "有 1 处与线上不同；{requests} 个请求中，{predicted} 个与线上一致",
            "1 place differs from production; the studio predicted {predicted} of {requests} requests"
        ),
        places => msg!(
            "有 {places} 处与线上不同；{requests} 个请求中，{predicted} 个与线上一致",
            "{places} places differ from production; the studio predicted {predicted} of {requests} requests"
        ),
    }
}
