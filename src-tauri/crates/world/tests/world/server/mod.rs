//! The team's own database: real PostgreSQL and MariaDB, and a mock of SQL Server.

mod address;
mod encryption;
mod limits;
mod rows;
mod sql_server;
mod unchanged;

use mode_engine::{Binding, SqlRequest, SqlResult};
use mode_sql::{Dialect, SqlValue, parameters};
use mode_syntax::Fault;
use mode_world::server::{Limits, Server};

const REAL: [Dialect; 2] = [Dialect::PostgreSql, Dialect::MySql];

fn request(server: &Server, sql: &str, values: &[(&str, SqlValue)]) -> SqlRequest {
    let dialect = server.address().dialect();
    let bound = |used: mode_sql::Parameter| {
        let value = values.iter().find(|(name, _)| *name == used.name).map(|(_, value)| value.clone());
        Binding { span: used.span, name: used.name, value: value.unwrap_or_default() }
    };
    SqlRequest {
        name: "q".into(),
        text: sql.into(),
        dialect,
        bindings: parameters(sql, dialect).into_iter().map(bound).collect(),
    }
}

async fn query(server: &Server, sql: &str) -> Result<SqlResult, Fault> {
    server.query(&request(server, sql, &[]), Limits::default()).await
}

/// A line for each row, with each cell as it reads in a prompt.
fn lines(result: &SqlResult) -> Vec<String> {
    let line = |row: &Vec<SqlValue>| {
        let cells = row
            .iter()
            .zip(&result.types)
            .map(|(cell, kind)| if cell.is_null() { "NULL".into() } else { cell.written_as(*kind) });
        cells.collect::<Vec<_>>().join("|")
    };
    result.rows.rows.iter().map(line).collect()
}
