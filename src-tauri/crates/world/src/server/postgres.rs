//! PostgreSQL. Rows are fetched from a cursor, which gives every type as the server prints it, and cannot hold a write.

use super::rows::{Collector, number};
use super::stored::{Source, Stored};
use super::{APPLICATION_NAME, Encryption, Limits, Server, Session, faults, tls};
use async_trait::async_trait;
use bytes::BytesMut;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryStreamExt};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use mode_sql::{BoundStatement, Names, SqlValue, Type};
use mode_syntax::Fault;
use std::error::Error as StdError;
use std::pin::pin;
use tokio::net::TcpStream;
use tokio::task::JoinHandle;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::types::{Format, FromSql, IsNull, ToSql, Type as PgType, to_sql_checked};
use tokio_postgres::{Client, Column, Config, Error, SimpleQueryMessage, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

const FETCHED_AT_ONCE: u64 = 5000;

/// PostgreSQL marks as volatile whatever has a side effect. These have none that outlasts a read-only transaction.
const HARMLESS: &str = "clock_timestamp currval gen_random_uuid lastval nextval setval pg_database_size \
    pg_indexes_size pg_is_in_recovery pg_relation_size pg_sleep pg_table_size pg_total_relation_size random \
    random_normal timeofday uuid_generate_v1 uuid_generate_v4 uuidv4 uuidv7 gen_random_bytes gen_salt";

/// Gives a name, what it is, and its source. The casts to `name` cut a long name as the parser does.
const STORED: &str = "
    SELECT p.proname::text, CASE WHEN s.nspname = 'pg_catalog' THEN 'built in' ELSE 'function' END,
        CASE WHEN l.lanname IN ('sql', 'plpgsql') THEN pg_catalog.pg_get_functiondef(p.oid) END
    FROM pg_catalog.pg_proc p
    JOIN pg_catalog.pg_namespace s ON s.oid = p.pronamespace
    JOIN pg_catalog.pg_language l ON l.oid = p.prolang
    WHERE lower(p.proname::text) IN (SELECT lower(n::name::text) FROM unnest($1) n)
        AND NOT 'internal'::regtype = ANY (p.proargtypes) AND p.prorettype <> 'trigger'::regtype
        AND CASE WHEN s.nspname IN ('pg_catalog', 'information_schema') OR l.lanname IN ('c', 'internal')
            THEN p.provolatile = 'v' AND p.proname::text <> ALL ($3) ELSE true END
    UNION ALL
    SELECT c.relname::text, 'view', pg_catalog.pg_get_viewdef(c.oid)
    FROM pg_catalog.pg_class c
    JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
    WHERE c.relkind = 'v' AND s.nspname NOT IN ('pg_catalog', 'information_schema')
        AND lower(c.relname::text) IN (SELECT lower(n::name::text) FROM unnest($2) n)";

struct Postgres {
    client: Client,
    connection: JoinHandle<Result<(), Error>>,
    server: Server,
    tls: MakeRustlsConnect,
}

pub(super) async fn connect(server: &Server, encryption: Encryption) -> Result<Box<dyn Session>, Fault> {
    let address = &server.address;
    let mut config = Config::new();
    config.application_name(APPLICATION_NAME).user(&address.user);
    config.ssl_mode(if encryption == Encryption::Off { SslMode::Disable } else { SslMode::Require });
    if !address.database.is_empty() {
        config.dbname(&address.database);
    }
    if let Some(password) = &server.password {
        config.password(password.expose());
    }
    let tls = MakeRustlsConnect::new(tls::client_config(address)?);
    let (socket, secure) = open(server, tls.clone()).await?;
    let (client, connection) = config.connect_raw(socket, secure).await.map_err(|error| {
        match (error.as_db_error(), crate::net::root_cause(&error)) {
            (Some(said), _) => faults::sign_in_refused(address, said.message()),
            (None, cause) if cause.contains("does not support TLS") => faults::no_tls(address),
            (None, cause) if cause.contains("password missing") => faults::sign_in_refused(address, cause),
            (None, _) => tls::connection_fault(address, &error),
        }
    })?;
    Ok(Box::new(Postgres { client, connection: tokio::spawn(connection), server: server.clone(), tls }))
}

type Secure = <MakeRustlsConnect as MakeTlsConnect<TcpStream>>::TlsConnect;

async fn open(server: &Server, mut tls: MakeRustlsConnect) -> Result<(TcpStream, Secure), Fault> {
    let address = &server.address;
    let socket = TcpStream::connect((&*address.host, address.port_or_usual())).await;
    let socket = socket.and_then(|socket| socket.set_nodelay(true).map(|()| socket));
    let name = address.certificate_name.as_ref().unwrap_or(&address.host);
    let Ok(secure) = MakeTlsConnect::<TcpStream>::make_tls_connect(&mut tls, name);
    Ok((socket.map_err(|error| faults::unreachable(address, error))?, secure))
}

/// A bare offset is written the POSIX way, in which east is negative.
pub(super) fn zone_name(zone: &TimeZone) -> String {
    let east = zone.to_offset(Timestamp::now()).seconds() / 60;
    let offset = || format!("UTC{}{}:{:02}", if east > 0 { '-' } else { '+' }, east.abs() / 60, east.abs() % 60);
    zone.iana_name().map_or_else(offset, String::from)
}

fn fault(error: Error) -> Fault {
    match error.as_db_error() {
        Some(said) if *said.code() == SqlState::QUERY_CANCELED => Fault::new(faults::TOO_SLOW, Default::default()),
        Some(said) if *said.code() == SqlState::READ_ONLY_SQL_TRANSACTION => faults::tried_to_write(said.message()),
        Some(said) => faults::rejected(said.message()),
        None => faults::broken_off(crate::net::root_cause(&error)),
    }
}

#[async_trait]
impl Session for Postgres {
    async fn begin(&mut self, limits: Limits, _has_grants: bool) -> Result<(), Fault> {
        let milliseconds = limits.time.as_millis().clamp(1, i32::MAX as u128);
        let start = format!(
            "BEGIN READ ONLY; SET LOCAL statement_timeout = {milliseconds}; SET LOCAL standard_conforming_strings = on; \
             SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; \
             SET LOCAL cursor_tuple_fraction = 1"
        );
        self.client.batch_execute(&start).await.map_err(fault)?;
        // Being a query, it also takes the snapshot, after which the transaction cannot be made writable.
        let settings = "SELECT pg_catalog.set_config('TimeZone', $1, true), \
            pg_catalog.set_config('search_path', coalesce($2, pg_catalog.current_setting('search_path')), true)";
        let Server { zone, address, .. } = &self.server;
        let values: [(&(dyn ToSql + Sync), _); 2] = [(zone, PgType::TEXT), (&address.schema, PgType::TEXT)];
        self.client.query_typed(settings, &values).await.map(drop).map_err(fault)
    }

    async fn stored(&mut self, names: &Names) -> Result<Vec<Stored>, Fault> {
        let lists: [Vec<&str>; 3] = [
            names.called.iter().map(String::as_str).collect(),
            names.all.iter().map(String::as_str).collect(),
            HARMLESS.split_ascii_whitespace().collect(),
        ];
        let values = lists.each_ref().map(|list| (list as &(dyn ToSql + Sync), PgType::TEXT_ARRAY));
        let rows = self.client.query_typed(STORED, &values).await.map_err(fault)?;
        let stored = |row: &tokio_postgres::Row| {
            let source = match (row.try_get(1)?, row.try_get(2)?) {
                ("built in", _) => Source::BuiltIn,
                ("view", Some(text)) => Source::View(text),
                (_, Some(text)) => Source::Function(text),
                (_, None) => Source::Unknown,
            };
            Ok(Stored { name: row.try_get(0)?, source })
        };
        rows.iter().map(stored).collect::<Result<_, _>>().map_err(fault)
    }

    async fn run(&mut self, statement: &BoundStatement, into: &mut Collector<'_>) -> Result<(), Fault> {
        let described = self.describe(statement).await?;
        let values: Vec<Printed> = statement.values.iter().map(|value| Printed(value.to_string())).collect();
        let typed: Vec<_> =
            values.iter().map(|value| value as &(dyn ToSql + Sync)).zip(described.params().to_vec()).collect();
        let columns = described.columns();
        if !columns.is_empty() {
            into.begin(columns.iter().map(|column| (column.name().to_owned(), kind_of(column))))?;
        }
        if statement.is_call {
            return self.call(&statement.text, &typed, into).await;
        }
        let cursor = format!("DECLARE mode_studio NO SCROLL CURSOR FOR {}", statement.text);
        self.client.query_typed(&cursor, &typed).await.map_err(fault)?;
        while self.fetch(columns, into).await? == FETCHED_AT_ONCE {}
        self.client.batch_execute("CLOSE mode_studio").await.map_err(fault)
    }

    async fn end(self: Box<Self>) {
        self.client.batch_execute("ROLLBACK").await.ok();
    }

    fn canceller(&self) -> Option<BoxFuture<'static, ()>> {
        let (token, server, tls) = (self.client.cancel_token(), self.server.clone(), self.tls.clone());
        let cancel = async move {
            if let Ok((socket, secure)) = open(&server, tls).await {
                token.cancel_query_raw(socket, secure).await.ok();
            }
        };
        Some(cancel.boxed())
    }
}

impl Drop for Postgres {
    /// The driver would otherwise wait for the end of a query that nobody wants.
    fn drop(&mut self) {
        self.connection.abort();
    }
}

impl Postgres {
    /// The library writes values into the text, where a quoted one takes the type that its place calls for, or else is
    /// text. A parameter is typed in the same way, except that the server asks instead of falling back on text.
    async fn describe(&self, statement: &BoundStatement) -> Result<Statement, Fault> {
        let declared = |value: &SqlValue| match value {
            SqlValue::Int(number) if i32::try_from(*number).is_ok() => PgType::INT4,
            SqlValue::Int(_) => PgType::INT8,
            SqlValue::Real(_) => PgType::NUMERIC,
            SqlValue::Text(_) | SqlValue::Null => PgType::UNKNOWN,
        };
        let mut types: Vec<PgType> = statement.values.iter().map(declared).collect();
        self.client.batch_execute("SAVEPOINT describing").await.map_err(fault)?;
        loop {
            let error = match self.client.prepare_typed(&statement.text, &types).await {
                Ok(described) => return Ok(described),
                Err(error) => error,
            };
            match untyped_parameter(&error).and_then(|index| types.get_mut(index)) {
                Some(kind) if *kind == PgType::UNKNOWN => *kind = PgType::TEXT,
                _ => return Err(fault(error)),
            }
            self.client.batch_execute("ROLLBACK TO describing").await.map_err(fault)?;
        }
    }

    /// Gives the number of rows.
    async fn fetch(&self, columns: &[Column], into: &mut Collector<'_>) -> Result<u64, Fault> {
        let fetch = format!("FETCH {FETCHED_AT_ONCE} FROM mode_studio");
        let mut messages = pin!(self.client.simple_query_raw(&fetch).await.map_err(fault)?);
        let mut count = 0;
        while let Some(message) = messages.try_next().await.map_err(fault)? {
            if let SimpleQueryMessage::Row(row) = message {
                count += 1;
                let cells = columns.iter().enumerate().map(|(index, column)| (row.get(index), column.type_()));
                into.push(cells, |(text, declared), kind| Ok(cell(text, declared, *kind)))?;
            }
        }
        Ok(count)
    }

    /// No cursor takes a CALL. Its one row of OUT values comes in binary, and goes back to be printed.
    async fn call(
        &self,
        text: &str,
        values: &[(&(dyn ToSql + Sync), PgType)],
        into: &mut Collector<'_>,
    ) -> Result<(), Fault> {
        for row in self.client.query_typed(text, values).await.map_err(fault)? {
            let mut cells = Vec::new();
            for (index, column) in row.columns().iter().enumerate() {
                let mut printed: Option<String> = None;
                if let Some(value) = row.try_get::<_, Option<Binary>>(index).map_err(fault)? {
                    let print = "SELECT pg_catalog.format('%s', $1)";
                    let answer = self.client.query_typed_one(print, &[(&value, column.type_().clone())]).await;
                    printed = answer.and_then(|answer| answer.try_get(0)).map_err(fault)?;
                }
                cells.push((printed, column.type_()));
            }
            into.push(cells, |(text, declared), kind| Ok(cell(text.as_deref(), declared, *kind)))?;
        }
        Ok(())
    }
}

/// Its position is only in the message, as `$2` in every language.
fn untyped_parameter(error: &Error) -> Option<usize> {
    let is_about_type =
        |code: &SqlState| [SqlState::INDETERMINATE_DATATYPE, SqlState::AMBIGUOUS_PARAMETER].contains(code);
    let said = error.as_db_error().filter(|said| is_about_type(said.code()))?;
    let digits = said.message().split_once('$')?.1.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse::<usize>().ok()?.checked_sub(1)
}

fn kind_of(column: &Column) -> Type {
    // The modifier is 4 more than the precision and the scale, in its two halves.
    let scale = (column.type_modifier() >= 4).then(|| u8::try_from((column.type_modifier() - 4) & 0xFFFF).ok());
    match (column.type_().name(), scale.flatten()) {
        ("numeric", Some(scale)) => Type::Decimal(scale),
        // JDBC reads money as a double, and only bit(1) as a flag.
        ("money", _) => Type::Float,
        ("bit", _) if column.type_modifier() != 1 => Type::Text,
        ("oid", _) => Type::BigInt,
        (name @ ("bool" | "bit" | "int2" | "int4" | "int8" | "float4" | "float8" | "numeric" | "bytea"), _)
        | (name @ ("date" | "time" | "timestamp" | "timestamptz"), _) => Type::declared(name),
        _ => Type::Text,
    }
}

fn cell(text: Option<&str>, declared: &PgType, kind: Type) -> SqlValue {
    let Some(text) = text else { return SqlValue::Null };
    match declared.name() {
        _ if kind == Type::Bit => matches!(text, "t" | "1").into(),
        // It is in the turn's zone already.
        "timestamptz" => text.rfind(['+', '-']).filter(|&at| at > 10).map_or(text, |at| &text[..at]).into(),
        "money" => {
            let sign = if text.contains(['-', '(']) { "-" } else { "" };
            number(&format!("{sign}{}", text.replace(|c: char| !c.is_ascii_digit() && c != '.', "")), kind)
        }
        "bytea" => format!("0x{}", text.trim_start_matches("\\x").to_ascii_uppercase()).into(),
        _ => number(text, kind),
    }
}

type Converted<T> = Result<T, Box<dyn StdError + Sync + Send>>;

/// A value as text, which the server reads as whichever type the parameter has.
#[derive(Debug)]
struct Printed(String);

impl ToSql for Printed {
    fn to_sql(&self, _: &PgType, out: &mut BytesMut) -> Converted<IsNull> {
        out.extend_from_slice(self.0.as_bytes());
        Ok(IsNull::No)
    }

    fn accepts(_: &PgType) -> bool {
        true
    }

    fn encode_format(&self, _: &PgType) -> Format {
        Format::Text
    }

    to_sql_checked!();
}

/// A value of any type, as the server sent it.
#[derive(Debug)]
struct Binary(Vec<u8>);

impl FromSql<'_> for Binary {
    fn from_sql(_: &PgType, bytes: &[u8]) -> Converted<Self> {
        Ok(Self(bytes.to_vec()))
    }

    fn accepts(_: &PgType) -> bool {
        true
    }
}

impl ToSql for Binary {
    fn to_sql(&self, _: &PgType, out: &mut BytesMut) -> Converted<IsNull> {
        out.extend_from_slice(&self.0);
        Ok(IsNull::No)
    }

    fn accepts(_: &PgType) -> bool {
        true
    }

    to_sql_checked!();
}
