//! Which queries a connected database answers. The rest stay local, and say why.

use super::{Stage, StageOptions};
use mode_engine::{Answer, Answerer, Call, Chat, Finding, Host, Output, SqlRequest, SqlResult, is_password_column};
use mode_sql::{Access, Dialect, NOT_A_READ, SqlValue, access, tables_used};
use mode_syntax::{Fault, Msg, msg, same_name};
use mode_world::server::{Limits, Reply, Server, needs_grant, was_not_asked};

/// The code of the finding on a query that was answered locally, although there is a database.
pub const STAYED_LOCAL: &str = "stayed-local";

/// A shorter text is a flag, as in a column `IS_PASS`.
const SHORTEST_PASSWORD: usize = 4;

/// Who answers a query while a database is connected.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Server,
    /// With the reason, unless it reads only the chat's own tables.
    Local(Option<Msg>),
}

impl Route {
    /// `is_written` says whether the chat has written to a table, which the server has then not seen.
    pub fn of(sql: &str, dialect: Dialect, is_written: impl Fn(&str) -> bool) -> Self {
        let local = |reason: Msg| {
            Self::Local(Some(
                msg!("这条查询没有发给数据库", "This query was not sent to the database").because(&reason),
            ))
        };
        let access = access(sql, dialect);
        let tables = tables_used(sql, dialect).unwrap_or_default();
        let (of_chat, others): (Vec<_>, Vec<_>) =
            tables.into_iter().partition(|table| Chat::TABLES.iter().any(|own| same_name(own, table)));
        match (access, of_chat.first(), others.first()) {
            (Access::Reads, Some(_), None) => Self::Local(None),
            (Access::Writes, ..) => {
                local(msg!("写入只在本地的示例数据上进行", "Writes stay local, on the sample data"))
            }
            (Access::Refused(reason), ..) => local(reason),
            (_, Some(own), Some(other)) => local(msg!(
                "它同时用到 {other} 和只存在于本地的对话表 {own}，所以改用示例数据",
                "It uses both {other} and the chat's table {own}, which is local, so it runs on the sample data"
            )),
            _ => match others.iter().find(|table| is_written(table)) {
                Some(table) => local(msg!(
                    "这次对话在本地写过 {table}，所以改用示例数据",
                    "This chat has written to {table} locally, so it runs on the sample data"
                )),
                None => Self::Server,
            },
        }
    }
}

impl Stage {
    pub(super) async fn answer_query(
        &self,
        call: &Call<'_>,
        request: &SqlRequest,
        options: &StageOptions,
        host: &mut dyn Host,
    ) -> Result<Answer, Fault> {
        // A case's own rows are part of the case. The workspace's only stand in for the database.
        let is_in_case = options.stand_ins.find(call).is_some();
        let reason = match (&options.server, &options.unallowed_database) {
            _ if is_in_case => None,
            (Some(server), _) => match self.route(request) {
                Route::Server => return self.ask_server(call, request, server, options, host).await,
                Route::Local(reason) => reason,
            },
            (None, Some(place)) if self.route(request) == Route::Server => Some(msg!(
                "这条查询没有发给数据库：你还没有允许连接 {place}。请在“设置 → 环境”中允许，或用 --database 指明",
                "This query was not sent to the database: you have not allowed {place}. Allow it under Settings → Environments, or name it with --database"
            )),
            (None, _) => None,
        };
        let mut answer = match self.stand_in_answer(call, host).await? {
            Some(answer) => answer,
            None => self.with_misfit(call, self.query(call, request, host.chat().clone()).await?),
        };
        match (reason, &mut answer.output) {
            (None, _) => {}
            (Some(reason), Output::Missing(fault) | Output::Failed(fault)) => {
                let rest = &fault.message;
                fault.message = Msg::new(format!("{}。{}", reason.zh, rest.zh), format!("{}. {}", reason.en, rest.en));
            }
            (Some(reason), _) => host.finding(Finding::new(STAYED_LOCAL, reason, call.loc.cloned())),
        }
        Ok(answer)
    }

    /// Where a query would go, at this point of the chat.
    pub fn route(&self, request: &SqlRequest) -> Route {
        let written = self.snapshot().unwrap_or_default();
        Route::of(&request.text, request.dialect, |table| written.table(table).is_some())
    }

    /// The procedures and functions for want of whose grants the latest query was not run.
    pub fn lacking_grants(&self) -> Vec<String> {
        self.lacking_grants.lock().clone()
    }

    async fn ask_server(
        &self,
        call: &Call<'_>,
        request: &SqlRequest,
        server: &Server,
        options: &StageOptions,
        host: &mut dyn Host,
    ) -> Result<Answer, Fault> {
        self.lacking_grants.lock().clear();
        call.secrets.require_values(request)?;
        crate::trust::keep_login_at_home(request, call.secrets)?;
        let address = server.address();
        let server = server.clone().allowing(options.trust.procedures_on(address)).in_zone(call.now.time_zone());
        let refusal = match server.ask(request, Limits::default()).await {
            Ok(Reply::Rows(result)) => return Ok(Answer::new(Output::Sql(without_passwords(result)), Answerer::Live)),
            Ok(Reply::NeedsGrants(names)) => {
                self.lacking_grants.lock().clone_from(&names);
                needs_grant(&names)
            }
            Err(fault) if fault.code == NOT_A_READ => fault,
            // Nothing answers in the place of a database that cannot be reached, unless the user says so.
            Err(fault) if was_not_asked(&fault) => return Err(fault),
            Err(fault) => return Ok(Answer::new(Output::Failed(fault), Answerer::Live)),
        };
        let answer = self.stand_in_answer(call, host).await?.ok_or_else(|| refusal.clone())?;
        host.finding(Finding::new(STAYED_LOCAL, refusal.message, call.loc.cloned()));
        Ok(answer)
    }
}

/// A prompt hides these cells, but the rows themselves go into the store, run files and kept answers.
fn without_passwords(mut result: SqlResult) -> SqlResult {
    let is_password: Vec<_> = result.rows.columns.iter().map(|name| is_password_column(name)).collect();
    for (at, cell) in result.rows.rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        let is_text = result.types.get(at).is_none_or(|kind| !kind.is_date() && !kind.is_number());
        if is_password[at]
            && is_text
            && matches!(cell, SqlValue::Text(text) if text.chars().count() >= SHORTEST_PASSWORD)
        {
            *cell = "******".into();
        }
    }
    result
}
