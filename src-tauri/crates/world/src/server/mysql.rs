//! MySQL and MariaDB. Every statement is prepared, since the server then takes only one.

use super::rows::{Collector, binary, number};
use super::stored::{Source, Stored};
use super::{Address, Encryption, Limits, Server, Session, faults, tls};
use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use mode_sql::{BoundStatement, Names, SqlValue, Type};
use mode_syntax::{Fault, Msg, msg};
use mysql_async::consts::{ColumnFlags, ColumnType};
use mysql_async::prelude::Queryable;
use mysql_async::{Column, Conn, DriverError, Error, Opts, OptsBuilder, SslOpts, Value};
use std::collections::BTreeSet;

const BINARY_CHARSET: u16 = 63;
const READ_ONLY_TRANSACTION: u16 = 1792;
/// MySQL's code, and MariaDB's.
const TIMED_OUT: [u16; 2] = [3024, 1969];

struct MySql {
    connection: Conn,
    options: Opts,
    address: Address,
    /// The name of its XA transaction, if it has one.
    xa_name: Option<String>,
}

pub(super) async fn connect(server: &Server, encryption: Encryption) -> Result<Box<dyn Session>, Fault> {
    let address = &server.address;
    let authorities = tls::authorities(address)?.into_iter().map(|certificate| certificate.to_vec().into());
    let secure = SslOpts::default()
        .with_root_certs(authorities.collect())
        .with_disable_built_in_roots(encryption.checks_certificate() && address.authority_file.is_some())
        .with_danger_accept_invalid_certs(!encryption.checks_certificate())
        .with_danger_tls_hostname_override(address.certificate_name.clone());
    let options: Opts = OptsBuilder::default()
        .ip_or_hostname(&address.host)
        .tcp_port(address.port_or_usual())
        // Otherwise the driver connects again, to whichever socket file the server names.
        .prefer_socket(false)
        .user(Some(&address.user))
        .pass(server.password.as_ref().map(|password| password.expose()))
        .db_name(Some(&address.database).filter(|name| !name.is_empty()))
        .ssl_opts((encryption != Encryption::Off).then_some(secure))
        .into();
    let connection = Conn::new(options.clone()).await.map_err(|error| match error {
        Error::Server(said) => faults::sign_in_refused(address, said.message),
        Error::Driver(DriverError::NoClientSslFlagFromServer) => faults::no_tls(address),
        other => tls::connection_fault(address, &other),
    })?;
    Ok(Box::new(MySql { connection, options, address: address.clone(), xa_name: None }))
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Server(said) if TIMED_OUT.contains(&said.code) => Fault::new(faults::TOO_SLOW, Msg::default()),
        Error::Server(said) if said.code == READ_ONLY_TRANSACTION => faults::tried_to_write(said.message),
        Error::Server(said) => faults::rejected(said.message),
        other => faults::broken_off(crate::net::root_cause(&other)),
    }
}

#[async_trait]
impl Session for MySql {
    async fn begin(&mut self, limits: Limits, has_grants: bool) -> Result<(), Fault> {
        // Each of the two has a variable of its own, and MySQL 5.6 has none. The client's clock covers all three.
        let (seconds, milliseconds) = (limits.time.as_secs_f64(), limits.time.as_millis().clamp(1, u32::MAX.into()));
        if self.connection.query_drop(format!("SET max_execution_time = {milliseconds}")).await.is_err() {
            self.connection.query_drop(format!("SET max_statement_time = {seconds}")).await.ok();
        }
        // A procedure may COMMIT an ordinary transaction and start one that writes. It cannot end an XA transaction.
        self.xa_name = has_grants.then(|| format!("'{}'", uuid::Uuid::new_v4()));
        let start =
            self.xa_name.as_ref().map_or("START TRANSACTION READ ONLY".into(), |name| format!("XA START {name}"));
        for statement in ["SET NAMES utf8mb4", "SET SESSION TRANSACTION READ ONLY", &start] {
            self.connection.query_drop(statement).await.map_err(fault)?;
        }
        Ok(())
    }

    /// A view whose source this user may not see is taken as it is: most readers lack SHOW VIEW for every view.
    async fn stored(&mut self, names: &Names) -> Result<Vec<Stored>, Fault> {
        let functions =
            "ROUTINE_NAME, ROUTINE_DEFINITION FROM information_schema.ROUTINES WHERE ROUTINE_TYPE = 'FUNCTION' AND";
        let views = "TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS WHERE";
        let mut found = self.look_up(functions, "ROUTINE", &names.called, &names.all, Source::Function).await?;
        found.extend(self.look_up(views, "TABLE", &names.all, &names.all, Source::View).await?);
        Ok(found)
    }

    async fn run(&mut self, statement: &BoundStatement, into: &mut Collector<'_>) -> Result<(), Fault> {
        let bound = |value: &SqlValue| match value {
            SqlValue::Null => Value::NULL,
            SqlValue::Int(number) => Value::Int(*number),
            SqlValue::Real(number) => Value::Double(*number),
            SqlValue::Text(text) => text.into(),
        };
        let values: Vec<Value> = statement.values.iter().map(bound).collect();
        let mut results = self.connection.exec_iter(statement.text.as_str(), values).await.map_err(fault)?;
        // A procedure may give several results. Reading past the last row of one moves on to the next.
        while let Some(columns) = results.columns() {
            if !columns.is_empty() {
                into.begin(
                    columns.iter().map(|column| (column.name_str().into_owned(), kind_of(column, &self.address))),
                )?;
            }
            while let Some(row) = results.next().await.map_err(fault)? {
                let cells = row.unwrap().into_iter().zip(columns.iter());
                into.push(cells, |(value, column), kind| cell(value, column, *kind, &self.address))?;
            }
        }
        results.drop_result().await.map_err(fault)
    }

    async fn end(mut self: Box<Self>) {
        let rollback = self.xa_name.map_or("ROLLBACK".into(), |name| format!("XA END {name}; XA ROLLBACK {name}"));
        self.connection.query_drop(rollback).await.ok();
        self.connection.disconnect().await.ok();
    }

    fn canceller(&self) -> Option<BoxFuture<'static, ()>> {
        let (options, id) = (self.options.clone(), self.connection.id());
        let cancel = async move {
            if let Ok(mut other) = Conn::new(options).await {
                other.query_drop(format!("KILL {id}")).await.ok();
                other.disconnect().await.ok();
            }
        };
        Some(cancel.boxed())
    }
}

impl MySql {
    /// `listing` has columns that are called `PREFIX_SCHEMA` and `PREFIX_NAME`.
    async fn look_up(
        &mut self,
        listing: &str,
        prefix: &str,
        names: &BTreeSet<String>,
        schemas: &BTreeSet<String>,
        kind: fn(String) -> Source,
    ) -> Result<Vec<Stored>, Fault> {
        // A text in double quotes counts as a name. With an emoji it is none, and MySQL would refuse to compare it.
        let is_name = |name: &&String| name.chars().all(|c| c.len_utf8() < 4);
        let [names, schemas] = [names, schemas].map(|set| set.iter().filter(is_name).collect::<Vec<_>>());
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let marks = |count: usize| vec!["?"; count].join(", ");
        let sql = format!(
            "SELECT {listing} ({prefix}_SCHEMA = DATABASE() OR LOWER({prefix}_SCHEMA) IN ({})) AND LOWER({prefix}_NAME) IN ({})",
            marks(schemas.len()),
            marks(names.len())
        );
        let values: Vec<Value> = schemas.into_iter().chain(names).map(Value::from).collect();
        let rows: Vec<(Vec<u8>, Option<Vec<u8>>)> = self.connection.exec(sql, values).await.map_err(fault)?;
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let stored = |(name, source): (_, Option<_>)| Stored {
            name: text(name),
            source: source.map_or(Source::Unknown, |source| kind(text(source))),
        };
        Ok(rows.into_iter().map(stored).collect())
    }
}

/// By the class that Connector/J gives for it.
fn kind_of(column: &Column, address: &Address) -> Type {
    use ColumnType as C;
    let is_unsigned = column.flags().contains(ColumnFlags::UNSIGNED_FLAG);
    let is_single = column.column_length() == 1;
    match column.column_type() {
        C::MYSQL_TYPE_TINY if is_single && !is_unsigned && !address.has_numeric_tinyint => Type::Bit,
        C::MYSQL_TYPE_BIT if is_single => Type::Bit,
        C::MYSQL_TYPE_LONG if is_unsigned => Type::BigInt,
        C::MYSQL_TYPE_TINY | C::MYSQL_TYPE_SHORT | C::MYSQL_TYPE_INT24 | C::MYSQL_TYPE_LONG => Type::Int,
        C::MYSQL_TYPE_YEAR => Type::declared("year"),
        C::MYSQL_TYPE_LONGLONG => Type::BigInt,
        C::MYSQL_TYPE_DECIMAL | C::MYSQL_TYPE_NEWDECIMAL => Type::Decimal(column.decimals()),
        C::MYSQL_TYPE_FLOAT | C::MYSQL_TYPE_DOUBLE => Type::Float,
        C::MYSQL_TYPE_DATE | C::MYSQL_TYPE_NEWDATE => Type::Date,
        C::MYSQL_TYPE_DATETIME | C::MYSQL_TYPE_TIMESTAMP => Type::DateTime,
        C::MYSQL_TYPE_TIME => Type::Time,
        C::MYSQL_TYPE_NULL => Type::Null,
        _ if is_binary(column) => Type::declared("varbinary"),
        _ => Type::Text,
    }
}

fn is_binary(column: &Column) -> bool {
    column.character_set() == BINARY_CHARSET && column.column_type() != ColumnType::MYSQL_TYPE_JSON
}

fn cell(value: Value, column: &Column, kind: Type, address: &Address) -> Result<SqlValue, Msg> {
    let clock = |hours: u32, minutes: u8, seconds: u8, micros: u32| {
        let fraction = format!(".{micros:06}");
        format!("{hours:02}:{minutes:02}:{seconds:02}{}", fraction.trim_end_matches('0').trim_end_matches('.'))
    };
    Ok(match value {
        Value::NULL => SqlValue::Null,
        Value::Int(whole) => whole.into(),
        Value::UInt(whole) => number(&whole.to_string(), kind),
        // By way of its digits, or 0.1 would become 0.10000000149.
        Value::Float(single) => number(&single.to_string(), kind),
        Value::Double(double) => double.into(),
        Value::Date(0, 0, 0, ..) if address.has_null_zero_dates => SqlValue::Null,
        Value::Date(_, 0, ..) | Value::Date(_, _, 0, ..) => {
            return Err(msg!(
                "它有 0000-00-00 这样的日期，JDBC 也会拒绝。在地址中加上 zeroDateTimeBehavior=convertToNull 可以读成 NULL",
                "It has a date such as 0000-00-00, which JDBC refuses too. With zeroDateTimeBehavior=convertToNull in the address it is read as NULL"
            ));
        }
        Value::Date(year, month, day, ..) if kind == Type::Date => format!("{year:04}-{month:02}-{day:02}").into(),
        Value::Date(year, month, day, hours, minutes, seconds, micros) => {
            format!("{year:04}-{month:02}-{day:02} {}", clock(hours.into(), minutes, seconds, micros)).into()
        }
        Value::Time(is_negative, days, hours, minutes, seconds, micros) => {
            let sign = if is_negative { "-" } else { "" };
            format!("{sign}{}", clock(days * 24 + u32::from(hours), minutes, seconds, micros)).into()
        }
        Value::Bytes(bits) if kind == Type::Bit => bits.iter().any(|&byte| byte != 0).into(),
        Value::Bytes(digits) if kind.is_number() => number(&String::from_utf8_lossy(&digits), kind),
        Value::Bytes(bytes) if is_binary(column) => binary(&bytes),
        Value::Bytes(bytes) => String::from_utf8(bytes)
            .map_err(|_| msg!("它的文本不是有效的 UTF-8", "Its text is not valid UTF-8"))?
            .into(),
    })
}
