//! All that a snapshot asks of the server. Each query passes the same read guard as a mode's.

use super::catalogue::ServerColumn;
use super::choices::HIGHEST_LIMIT;
use super::spelling::{quoted_list, quoted_name, quoted_path};
use super::{LARGEST_SCRIPT_MIB, Stage};
use mode_engine::{Binding, SqlRequest, SqlResult, TurnInput, World};
use mode_sql::ewa::{Given, NamedValue, Reading, rewrite};
use mode_sql::{Dialect, NOT_A_READ, SqlValue, inspect};
use mode_syntax::{Fault, fault, msg, same_name};
use mode_world::server::{Limits, Server, needs_grant, was_not_asked};
use std::collections::HashMap;
use std::time::Duration;

const COUNT_TIME_LIMIT: Duration = Duration::from_secs(5);
const COPY_TIME_LIMIT: Duration = Duration::from_secs(300);
const ROWS_BETWEEN_REPORTS: usize = 1000;

pub(super) struct Source {
    server: Server,
    /// For the placeholders of a filter.
    params: Vec<(String, String)>,
    /// By the text that counted them, so that changing one choice does not count every table again.
    counts: HashMap<String, Option<u32>>,
}

impl Source {
    pub fn of(stage: &Stage) -> Result<Self, Fault> {
        let options = stage.options();
        let server = options.server.clone().ok_or_else(|| match &options.unallowed_database {
            Some(place) => fault!(
                "database-not-allowed",
                "无法创建快照：你还没有允许连接 {place}",
                "No snapshot can be taken: you have not allowed {place}"
            ),
            None => fault!(
                "no-database",
                "无法创建快照：还没有连接数据库",
                "No snapshot can be taken: no database is connected"
            ),
        })?;
        let params = stage.complete_input(TurnInput::default())?.params.into_iter().collect();
        Ok(Self { server: server.in_zone(stage.now().time_zone()), params, counts: HashMap::new() })
    }

    pub fn dialect(&self) -> Dialect {
        self.server.address().dialect()
    }

    pub fn address(&self) -> String {
        self.server.address().to_string()
    }

    /// Otherwise it is about the connection, and no other query would fare better.
    pub fn is_about_query(fault: &Fault) -> bool {
        !was_not_asked(fault) || fault.code == NOT_A_READ || fault.code == needs_grant(&[]).code
    }

    pub async fn query(&self, request: &SqlRequest) -> Result<SqlResult, Fault> {
        self.server.query(request, Limits::default()).await
    }

    pub async fn read(&self, sql: &str, values: &[(&str, Option<String>)]) -> Result<SqlResult, Fault> {
        let value = |name: &str| values.iter().find(|(known, _)| *known == name).and_then(|(_, value)| value.clone());
        let bind =
            |used: mode_sql::Parameter| Binding { span: used.span, value: value(&used.name).into(), name: used.name };
        let bindings = mode_sql::parameters(sql, self.dialect()).into_iter().map(bind).collect();
        self.query(&SqlRequest { text: sql.into(), dialect: self.dialect(), bindings, ..SqlRequest::default() }).await
    }

    /// It stops just past the highest limit, so a huge table costs the server little. Nothing if it takes too long.
    pub async fn count(&mut self, path: &[String], filter: &str) -> Result<Option<u32>, Fault> {
        let rows = self.select("1 AS one", path, filter, &[], HIGHEST_LIMIT + 1)?;
        let sql = format!("SELECT COUNT(*) FROM ({rows}) counted");
        if let Some(count) = self.counts.get(&sql) {
            return Ok(*count);
        }
        let limits = Limits { time: COUNT_TIME_LIMIT, ..Limits::default() };
        let count = match self.server.query(&self.with_parameters(&sql)?, limits).await {
            Ok(result) => result.rows.rows.concat().first().and_then(|count| count.to_string().parse().ok()),
            Err(fault) if fault.code == "sql-timeout" => None,
            Err(fault) => return Err(fault),
        };
        self.counts.insert(sql, count);
        Ok(count)
    }

    /// In the order of the key, so that the next snapshot has the same rows on the same lines.
    pub async fn rows(
        &self,
        path: &[String],
        columns: &[&ServerColumn],
        key: &[String],
        filter: &str,
        limit: u32,
        mut on_rows: impl FnMut(usize) + Send,
    ) -> Result<Vec<Vec<SqlValue>>, Fault> {
        let items: Vec<String> = columns.iter().map(|column| self.item(column)).collect();
        let request = self.with_parameters(&self.select(&items.join(", "), path, filter, key, limit)?)?;
        let limits = Limits { time: COPY_TIME_LIMIT, rows: limit as usize, bytes: LARGEST_SCRIPT_MIB << 20 };
        let mut rows = Vec::new();
        on_rows(0);
        let take = |row| {
            rows.push(row);
            if rows.len() % ROWS_BETWEEN_REPORTS == 0 {
                on_rows(rows.len());
            }
            Ok(())
        };
        match self.server.each_row(&request, limits, take).await {
            Err(fault) if fault.code == "sql-too-large" => Err(too_large()),
            outcome => outcome.map(|_| rows),
        }
    }

    /// The driver cannot read these types of SQL Server's, which the server can write as text.
    fn item(&self, column: &ServerColumn) -> String {
        let name = quoted_name(&column.name, self.dialect());
        let is_opaque = ["geography", "geometry", "hierarchyid", "sql_variant"].contains(&column.declared.as_str());
        match self.dialect() {
            Dialect::SqlServer if is_opaque => format!("CAST({name} AS nvarchar(max)) AS {name}"),
            _ => name,
        }
    }

    fn select(
        &self,
        items: &str,
        path: &[String],
        filter: &str,
        order: &[String],
        limit: u32,
    ) -> Result<String, Fault> {
        let dialect = self.dialect();
        let mut rest = format!("FROM {}", quoted_path(path, dialect));
        if !filter.is_empty() {
            // Only one condition reads both with and without parentheses. Anything more could bring in other rows.
            for condition in [filter.to_owned(), format!("({filter}\n)")] {
                let unread = inspect(&format!("SELECT 1 FROM t WHERE {condition}"), dialect).err();
                let context = msg!("筛选不是一个 SQL 条件", "The filter is not an SQL condition");
                unread.map_or(Ok(()), |(_, reason)| Err(Fault::new("bad-choice", context.because(&reason))))?;
            }
            rest += &format!(" WHERE ({filter}\n)");
        }
        if !order.is_empty() {
            rest += &format!(" ORDER BY {}", quoted_list(order, dialect));
        }
        Ok(match dialect {
            Dialect::SqlServer => format!("SELECT TOP ({limit}) {items} {rest}"),
            _ => format!("SELECT {items} {rest} LIMIT {limit}"),
        })
    }

    fn with_parameters(&self, sql: &str) -> Result<SqlRequest, Fault> {
        let value = |name: &str| self.params.iter().rfind(|(known, _)| same_name(known, name)).map(|(_, value)| value);
        let dialect = self.dialect();
        if let Some(used) = mode_sql::parameters(sql, dialect).into_iter().find(|used| value(&used.name).is_none()) {
            let name = used.name;
            return Err(fault!("bad-choice", "筛选里的 @{name} 没有值", "@{name} in the filter has no value"));
        }
        let mut lookup = |name: &str, _| value(name).cloned().map(Given::Text);
        let rewritten = rewrite(sql, dialect, Reading::Bound, &mut lookup).map_err(|(_, fault)| fault)?;
        let bindings =
            rewritten.bound.into_iter().map(|NamedValue { name, span, value }| Binding { span, name, value });
        Ok(SqlRequest { text: rewritten.text, dialect, bindings: bindings.collect(), ..SqlRequest::default() })
    }
}

pub(super) fn too_large() -> Fault {
    fault!(
        "snapshot-too-large",
        "快照会超过 {LARGEST_SCRIPT_MIB} MiB。请降低行数上限，或加上筛选",
        "The snapshot would be over {LARGEST_SCRIPT_MIB} MiB. Lower a limit, or add a filter"
    )
}
