//! Runs each question on the server and on the snapshot, and keeps the server's rows where the two differ.

use super::Snapshot;
use super::copy::CopiedTable;
use super::masks::{Mask, Masks, holds_password};
use super::plan::{Fate, Plan};
use super::questions::{Asking, Question};
use super::source::Source;
use super::survey::is_chat_table;
use mode_engine::{Chat, Output, SqlResult, World, cells_in_prompt};
use mode_sql::{Access, Exposure, SqlValue, access, exposure, tables_used};
use mode_syntax::{Fault, Loc, Msg, ProfileId, msg, same_name};
use mode_world::database::RunDatabase;
use mode_world::server::was_not_asked;
use mode_world::stand_ins::{KeptAnswer, Scope, StandIns};
use serde::Serialize;
use std::collections::BTreeMap;
use ts_rs::TS;

const MOST_ROWS_KEPT: usize = 2000;
const LONGEST_SHOWN: usize = 60;

/// From what most needs the user's attention to what needs none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotVerdict")]
pub enum Verdict {
    /// The server gave an error.
    Rejected,
    /// Offline it is not answered as on the server.
    Differs,
    /// It differs, and the server's rows now answer this question.
    Kept,
    NotChecked,
    Same,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "SnapshotCheck")]
pub struct Checked {
    pub name: String,
    pub loc: Loc,
    /// A credential is here by name only.
    pub values: BTreeMap<String, String>,
    pub verdict: Verdict,
    /// Sentences, without their full stops.
    pub about: Vec<Msg>,
}

pub(super) struct Checker<'c> {
    pub snapshot: &'c Snapshot,
    pub plan: &'c Plan,
    pub copied: &'c [CopiedTable],
    pub local: RunDatabase,
    pub masks: Masks,
    pub kept: Vec<KeptAnswer>,
}

type Judged = (Verdict, Vec<Msg>);

impl Checker<'_> {
    /// It fails only if the connection does.
    pub async fn check(&mut self, question: &Question) -> Result<Checked, Fault> {
        let (values, (verdict, about)) = match &question.asking {
            Ok(asking) => (asking.asked.values.clone(), self.judge(asking).await?),
            Err(fault) => (BTreeMap::new(), (Verdict::NotChecked, vec![fault.message.clone()])),
        };
        Ok(Checked { name: question.name.clone(), loc: question.loc.clone(), values, verdict, about })
    }

    async fn judge(&mut self, asking: &Asking) -> Result<Judged, Fault> {
        let request = &asking.request;
        let tables = tables_used(&request.text, request.dialect).unwrap_or_default();
        if let Some(reason) = self.reason_to_pass_over(asking, &tables) {
            return Ok((Verdict::NotChecked, vec![reason]));
        }
        let (verdict, mut about) = match self.snapshot.source.query(request).await {
            Ok(real) => self.compare(asking, &tables, real).await?,
            Err(fault) if !was_not_asked(&fault) => (Verdict::Rejected, vec![fault.message]),
            Err(fault) if Source::is_about_query(&fault) => (Verdict::NotChecked, vec![fault.message]),
            Err(fault) => return Err(fault),
        };
        if !asking.lacking.is_empty() {
            let names = asking.lacking.join(", @");
            about.push(msg!(
                "@{names} 没有值，按 NULL 核对",
                "It was checked with NULL for @{names}, which had no value"
            ));
        }
        self.snapshot.stage.secrets().mask_all(&mut about);
        Ok((verdict, about))
    }

    fn reason_to_pass_over(&self, asking: &Asking, tables: &[String]) -> Option<Msg> {
        let is_used = |name: &str| tables.iter().any(|table| same_name(table, name));
        let left_out =
            self.plan.tables.iter().find(|it| matches!(it.fate, Fate::Own | Fate::Skipped) && is_used(&it.name));
        Some(match access(&asking.request.text, asking.request.dialect) {
            Access::Writes => msg!("它会写入，所以只在本地运行", "It writes, so it runs only locally"),
            Access::Calls(_) => msg!(
                "它调用存储过程，而快照不会运行存储过程",
                "It calls a stored procedure, which a snapshot never runs"
            ),
            Access::Refused(reason) => reason,
            Access::Reads if tables.iter().any(|table| is_chat_table(table)) => {
                msg!("它读取对话表，所以只在本地运行", "It reads the chat tables, so it runs only locally")
            }
            Access::Reads => {
                let name = &left_out?.name;
                msg!("它用到 {name}，而这张表不在快照里", "It uses {name}, which is left out of the snapshot")
            }
        })
    }

    async fn compare(&mut self, asking: &Asking, tables: &[String], mut real: SqlResult) -> Result<Judged, Fault> {
        let (request, now) = (asking.request.clone(), self.snapshot.stage.now());
        let watched: Vec<_> =
            self.plan.masked().map(|(table, column)| (table.name.clone(), column.name.clone())).collect();
        let untraced = Exposure { is_untraced: true, ..Exposure::default() };
        let exposure = exposure(&request.text, request.dialect, &watched).unwrap_or(untraced);
        let plain_columns = self.mask(&mut real, &exposure);
        let local = self.local.on_thread(move |local| Ok(local.query(&request, &Chat::default(), &now))).await?;

        let plain_texts = real.rows.rows.iter().flat_map(|row| plain_columns.iter().map(|&at| row[at].to_string()));
        let mut has_private = None;
        let mut is_private =
            || *has_private.get_or_insert(exposure.is_untraced || self.masks.occur_in(plain_texts.clone()));
        let profile = self.snapshot.stage.deployment().profile;
        let mut about = match &local {
            Output::Sql(local) => match difference(local, &real, profile) {
                None => return Ok((Verdict::Same, Vec::new())),
                Some(_) if difference(local, &self.as_in_views(&real), profile).is_none() => {
                    return Ok((Verdict::Same, Vec::new()));
                }
                Some(_) if is_private() => {
                    vec![msg!("本地的结果与服务器的不同", "The local answer differs from the server's")]
                }
                Some(difference) => vec![difference],
            },
            Output::Failed(fault) | Output::Missing(fault) => {
                vec![msg!("它不能在快照上运行", "It cannot run on the snapshot").because(&fault.message)]
            }
            _ => Vec::new(),
        };
        let is_used = |name: &str| tables.iter().any(|table| same_name(table, name));
        for CopiedTable { name, rows, .. } in self.copied.iter().filter(|table| table.is_cut && is_used(&table.name)) {
            about.push(msg!("{name} 只复制了 {rows} 行", "{name} was cut at {rows} rows"));
        }
        let written = self.snapshot.survey.tables.iter().find(|table| table.may_be_written && is_used(&table.name));
        let obstacle = if is_private() || exposure.has_watched_placeholder {
            Some(msg!("它们会泄露已脱敏的值", "they would give masked values away"))
        } else if let Some(name) = written.map(|table| &table.name).filter(|_| matches!(local, Output::Sql(_))) {
            Some(msg!("它们会盖住对话写入 {name} 的内容", "they would hide what a chat writes to {name}"))
        } else if asking.is_passing || reads_clock_or_chance(&local) {
            Some(msg!("它们取决于时间、随机数或对话的 id", "they depend on the clock, on chance or on the chat's id"))
        } else if real.rows.rows.len() > MOST_ROWS_KEPT {
            Some(msg!("超过了 {MOST_ROWS_KEPT} 行", "they are over {MOST_ROWS_KEPT} rows"))
        } else {
            None
        };
        if let Some(obstacle) = obstacle {
            about.push(msg!("没有保存服务器的行", "The server's rows were not kept").because(&obstacle));
            return Ok((Verdict::Differs, about));
        }
        let output = self.snapshot.stage.secrets().masked(&Output::Sql(real));
        let kept = StandIns::keeping(asking.asked.clone(), &output)?.kept;
        self.kept.extend(kept.into_iter().map(|kept| KeptAnswer {
            scope: Scope::AnyTurn,
            from_snapshot: true,
            ..kept
        }));
        Ok((Verdict::Kept, about))
    }

    /// A view's copy has made-up texts wherever it showed a masked one, under whatever name.
    fn as_in_views(&self, real: &SqlResult) -> SqlResult {
        let mut shown = real.clone();
        for cell in shown.rows.rows.iter_mut().flatten() {
            if let Some(made_up) = self.masks.recognise(cell) {
                *cell = made_up;
            }
        }
        shown
    }

    /// Masks the server's rows as its tables were masked. Gives the places of the other columns.
    fn mask(&mut self, real: &mut SqlResult, exposure: &Exposure) -> Vec<usize> {
        let mut plain = Vec::new();
        for (at, label) in real.rows.columns.iter().enumerate() {
            let kind = real.types.get(at).copied().unwrap_or_default();
            let source = exposure.labels.iter().find(|(shown, _)| same_name(shown, label)).map(|(_, source)| source);
            let mask = match source {
                _ if holds_password(source.unwrap_or(label), kind) => Mask::Password,
                Some(_) => Mask::Chosen,
                None => {
                    plain.push(at);
                    continue;
                }
            };
            real.rows.rows.iter_mut().for_each(|row| row[at] = self.masks.apply(mask, &row[at], kind));
        }
        plain
    }
}

/// Kept rows would stop the clock of every later run.
fn reads_clock_or_chance(local: &Output) -> bool {
    let Output::Sql(SqlResult { translated: Some(sql), .. }) = local else { return false };
    ["sql_now(", "sql_utc_now(", "sql_newid(", "sql_rand("].iter().any(|call| sql.contains(call))
}

/// The first thing that a prompt would show differently.
fn difference(local: &SqlResult, real: &SqlResult, profile: ProfileId) -> Option<Msg> {
    if local.rows.columns != real.rows.columns {
        let (here, there) = (local.rows.columns.join(", "), real.rows.columns.join(", "));
        return Some(msg!(
            "本地的列是 {here}，服务器的是 {there}",
            "Its columns are {here} locally, and {there} on the server"
        ));
    }
    let (here, there) = (local.rows.rows.len(), real.rows.rows.len());
    if here != there {
        return Some(msg!("本地有 {here} 行，服务器有 {there} 行", "Rows: {here} locally, and {there} on the server"));
    }
    let (ours, theirs) = (cells_in_prompt(local, profile), cells_in_prompt(real, profile));
    let row = ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs)?;
    let in_any_order = |rows: &[Vec<_>]| {
        let mut rows: Vec<String> = rows.iter().map(|row| format!("{row:?}")).collect();
        rows.sort();
        rows
    };
    if in_any_order(&ours) == in_any_order(&theirs) {
        return Some(msg!("行相同，但顺序不同", "The rows are the same, but in another order"));
    }
    let column = ours[row].iter().zip(&theirs[row]).position(|(ours, theirs)| ours != theirs)?;
    let reads_alike = ours[row][column].0 == theirs[row][column].0;
    let shown = |result: &SqlResult, (text, json): &(String, String)| match result.rows.rows[row][column] {
        SqlValue::Null => "NULL".to_owned(),
        _ if reads_alike => json.clone(),
        _ => text.chars().take(LONGEST_SHOWN).collect(),
    };
    let (here, there) = (shown(local, &ours[row][column]), shown(real, &theirs[row][column]));
    let (name, row) = (&real.rows.columns[column], row + 1);
    Some(msg!(
        "第 {row} 行的 {name} 在本地是 {here}，在服务器上是 {there}",
        "In row {row}, {name} is {here} locally, and {there} on the server"
    ))
}
