//! The team's own database, read and never changed.
//!
//! Each query has a connection of its own, so nothing that one query sets is left for the next. On it the query passes
//! three guards: `mode_sql::as_read`, a look at the stored functions and views that it names, and a transaction that is
//! read-only where the server has that, and is always rolled back.

mod address;
mod cancel;
mod faults;
mod mysql;
mod postgres;
mod rows;
mod sql_server;
mod stored;
mod tls;

pub use address::{Address, Encryption, Parsed};
pub use faults::{needs_grant, was_not_asked};

use crate::database::{MAX_RESULT_BYTES, MAX_RESULT_ROWS};
use crate::secrets::{Masker, Secret};
use async_trait::async_trait;
use cancel::CancelOnDrop;
use futures_util::future::BoxFuture;
use jiff::tz::TimeZone;
use mode_engine::{SqlRequest, SqlResult};
use mode_sql::{BoundStatement, Dialect, Names, Read, SqlValue};
use mode_syntax::Fault;
use rows::Collector;
use serde::Serialize;
use std::time::Duration;
use stored::Stored;
use tokio::time::timeout;
use ts_rs::TS;

const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(15);
/// The server is told the time limit too. This lets its own word arrive first.
const GRACE: Duration = Duration::from_millis(500);
const APPLICATION_NAME: &str = "Mode Studio";

/// A result past a limit is a fault, and is never cut short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub time: Duration,
    pub rows: usize,
    pub bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), rows: MAX_RESULT_ROWS, bytes: MAX_RESULT_BYTES }
    }
}

/// A database that the user has allowed. Making one opens no connection.
#[derive(Clone, Debug, Hash)]
pub struct Server {
    address: Address,
    password: Option<Secret>,
    /// The stored procedures and functions that have a grant, in lower case.
    procedures: Vec<String>,
    /// As PostgreSQL spells it. JDBC tells that server the zone of the Java process.
    zone: String,
}

pub enum Reply {
    Rows(SqlResult),
    /// The query was not run, for want of a grant for each of these procedures, functions or views.
    NeedsGrants(Vec<String>),
}

/// What a test of the connection found.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "DatabaseProbe")]
pub struct Probe {
    pub version: String,
    /// What came of an `Optional` one: `Unverified` or `Off`.
    pub encryption: Encryption,
}

/// One connection.
#[async_trait]
trait Session: Send {
    /// `has_grants` says that code may run which has not been looked at, and may try to commit.
    async fn begin(&mut self, limits: Limits, has_grants: bool) -> Result<(), Fault>;
    /// The functions and views of these names, but for those that are known to be harmless.
    async fn stored(&mut self, names: &Names) -> Result<Vec<Stored>, Fault>;
    async fn run(&mut self, statement: &BoundStatement, into: &mut Collector<'_>) -> Result<(), Fault>;
    /// Rolls back, and disconnects.
    async fn end(self: Box<Self>);
    /// What stops its query from outside, where closing the connection does not.
    fn canceller(&self) -> Option<BoxFuture<'static, ()>>;
}

impl Server {
    pub fn new(address: Address, password: Option<Secret>) -> Self {
        Self { address, password, procedures: Vec::new(), zone: postgres::zone_name(&TimeZone::system()) }
    }

    pub fn allowing(mut self, procedures: impl IntoIterator<Item = String>) -> Self {
        self.procedures.extend(procedures.into_iter().map(|name| name.to_lowercase()));
        self
    }

    pub fn in_zone(self, zone: &TimeZone) -> Self {
        Self { zone: postgres::zone_name(zone), ..self }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    pub fn allows(&self, procedure: &str) -> bool {
        self.procedures.contains(&procedure.to_lowercase())
    }

    /// The last result of a query. Dropping the future stops the query on the server.
    pub async fn query(&self, request: &SqlRequest, limits: Limits) -> Result<SqlResult, Fault> {
        self.ask(request, limits).await?.into_result()
    }

    /// As [`Self::query`], for a caller that can ask the user for a grant.
    pub async fn ask(&self, request: &SqlRequest, limits: Limits) -> Result<Reply, Fault> {
        Ok(self.read(request, Collector::holding(limits)).await?.0)
    }

    /// As [`Self::query`], but each row is handed over as it arrives, and the result has only columns and types.
    pub async fn each_row(
        &self,
        request: &SqlRequest,
        limits: Limits,
        mut on_row: impl FnMut(Vec<SqlValue>) -> Result<(), Fault> + Send,
    ) -> Result<SqlResult, Fault> {
        self.read(request, Collector::passing(limits, &mut on_row)).await?.0.into_result()
    }

    /// Signs in, and reads the server's version in the way that any query is read.
    pub async fn test(&self) -> Result<Probe, Fault> {
        let dialect = self.address.dialect();
        let text = if dialect == Dialect::SqlServer { "SELECT @@VERSION" } else { "SELECT VERSION()" };
        let request = SqlRequest { text: text.into(), dialect, ..SqlRequest::default() };
        let (reply, encryption) = self.read(&request, Collector::holding(Limits::default())).await?;
        let told = reply.into_result()?.rows.rows.into_iter().flatten().next().unwrap_or_default().to_string();
        // The rest names the build and the operating system.
        let version = told.split(['(', '\n']).next().unwrap_or_default().split(" on ").next().unwrap_or_default();
        let product = if dialect == Dialect::MySql { "MySQL " } else { "" };
        Ok(Probe { version: format!("{product}{}", version.trim()), encryption })
    }

    async fn read(&self, request: &SqlRequest, into: Collector<'_>) -> Result<(Reply, Encryption), Fault> {
        let values: Vec<SqlValue> = request.bindings.iter().map(|binding| binding.value.clone()).collect();
        // In the server's dialect, whatever the request says: the guard must read the text as the server will.
        let read = mode_sql::as_read(&request.text, self.address.dialect(), &values)?;
        let lacking: Vec<String> = read.procedures.iter().filter(|name| !self.allows(name)).cloned().collect();
        if !lacking.is_empty() {
            return Ok((Reply::NeedsGrants(lacking), self.address.encryption()));
        }
        let masker = Masker::of(self.password.as_ref().map(Secret::expose));
        let (session, encryption) =
            self.connect().await.map_err(|fault| masker.mask_fault(self.with_password_hint(fault)))?;
        Ok((self.read_on(session, &read, into).await?, encryption))
    }

    fn with_password_hint(&self, fault: Fault) -> Fault {
        if self.password.is_none() && !self.address.is_windows_login { faults::without_password(fault) } else { fault }
    }

    /// Also gives the encryption that came of it.
    async fn connect(&self) -> Result<(Box<dyn Session>, Encryption), Fault> {
        let asked = self.address.encryption();
        // Under `Login` the driver cannot sign in to a server that has no TLS at all. On this computer that is no loss.
        if asked != Encryption::Optional && !(asked == Encryption::Login && self.address.is_loopback()) {
            return Ok((self.connect_with(asked).await?, asked));
        }
        match self.connect_with(Encryption::Unverified).await {
            Err(fault) if fault.code == faults::NO_TLS => {
                Ok((self.connect_with(Encryption::Off).await?, Encryption::Off))
            }
            other => Ok((other?, Encryption::Unverified)),
        }
    }

    async fn connect_with(&self, encryption: Encryption) -> Result<Box<dyn Session>, Fault> {
        let connecting = async {
            match self.address.dialect() {
                Dialect::SqlServer => sql_server::connect(self, encryption).await,
                Dialect::MySql => mysql::connect(self, encryption).await,
                Dialect::PostgreSql => postgres::connect(self, encryption).await,
            }
        };
        // The drivers' futures are large, and would swell every turn's.
        let connected = timeout(CONNECT_TIME_LIMIT, Box::pin(connecting)).await;
        connected.unwrap_or_else(|_| Err(faults::no_answer(&self.address, CONNECT_TIME_LIMIT)))
    }

    async fn read_on(
        &self,
        mut session: Box<dyn Session>,
        read: &Read,
        mut into: Collector<'_>,
    ) -> Result<Reply, Fault> {
        let limits = into.limits();
        let cancel = CancelOnDrop::new(session.canceller());
        let work = async {
            session.begin(limits, !self.procedures.is_empty()).await?;
            let lacking = stored::lacking_grants(&mut *session, read, self).await?;
            if lacking.is_empty() {
                for statement in &read.statements {
                    session.run(statement, &mut into).await?;
                }
            }
            Ok::<_, Fault>(lacking)
        };
        let lacking = match timeout(limits.time + GRACE, work).await {
            Err(_) => Err(faults::too_slow(limits.time)),
            Ok(Err(fault)) if fault.code == faults::TOO_SLOW => Err(faults::too_slow(limits.time)),
            Ok(outcome) => outcome,
        };
        // Otherwise the server is still at work. It is stopped, and rolls back when the connection closes.
        if lacking.as_ref().err().is_none_or(faults::leaves_server_idle) {
            cancel.disarm();
            // If this fails, closing the connection rolls back all the same.
            timeout(CONNECT_TIME_LIMIT, session.end()).await.ok();
        }
        lacking.map(|names| if names.is_empty() { Reply::Rows(into.finish()) } else { Reply::NeedsGrants(names) })
    }
}

impl Reply {
    fn into_result(self) -> Result<SqlResult, Fault> {
        match self {
            Self::Rows(result) => Ok(result),
            Self::NeedsGrants(names) => Err(needs_grant(&names)),
        }
    }
}
