//! SQL Server. It has no read-only transaction, so the guard on the text and the rollback are all that there is.

use super::rows::{Collector, binary, number};
use super::stored::Stored;
use super::{APPLICATION_NAME, Address, Encryption, Limits, Server, Session, faults, tls};
use async_trait::async_trait;
use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use mode_sql::{BoundStatement, Names, SqlValue, Type};
use mode_syntax::{Fault, Msg, msg};
use tiberius::error::Error;
use tiberius::numeric::Numeric;
use tiberius::time::{DateTime2, Time};
use tiberius::{AuthMethod, Client, ColumnData, ColumnType, Config, EncryptionLevel, Query, QueryItem, SqlBrowser};
use tokio::net::TcpStream;
use tokio_util::compat::{Compat, TokioAsyncWriteCompatExt};

/// A procedure's COMMIT only counts down, unless it is the outermost. After its ROLLBACK, IMPLICIT_TRANSACTIONS opens
/// another transaction for whatever follows. In a deadlock with the team's own work, the studio gives way.
const BEGIN: &str = "SET DEADLOCK_PRIORITY LOW; SET IMPLICIT_TRANSACTIONS ON; \
    BEGIN TRANSACTION; BEGIN TRANSACTION; BEGIN TRANSACTION; BEGIN TRANSACTION";
const ROLLBACK: &str = "IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION";
/// The driver gives money as a double, which has all four decimals only below this.
const EXACT_MONEY: f64 = 1e11;

struct SqlServer(Client<Compat<TcpStream>>);

pub(super) async fn connect(server: &Server, encryption: Encryption) -> Result<Box<dyn Session>, Fault> {
    let address = &server.address;
    let config = config(server, encryption)?;
    let socket = TcpStream::connect_named(&config).await.map_err(|error| connection_fault(address, error))?;
    socket.set_nodelay(true).map_err(|error| faults::unreachable(address, error))?;
    let client = Client::connect(config, socket.compat_write()).await;
    Ok(Box::new(SqlServer(client.map_err(|error| connection_fault(address, error))?)))
}

fn config(server: &Server, encryption: Encryption) -> Result<Config, Fault> {
    let address = &server.address;
    let mut config = Config::new();
    config.host(&address.host);
    // As in JDBC, a port settles it, and the instance's name is then not looked up.
    match (&address.instance, address.port) {
        (Some(instance), None) => config.instance_name(instance),
        _ => config.port(address.port_or_usual()),
    }
    if !address.database.is_empty() {
        config.database(&address.database);
    }
    config.application_name(APPLICATION_NAME);
    config.authentication(authentication(server)?);
    config.command_timeout(None);
    config.encryption(match encryption {
        Encryption::Strict => EncryptionLevel::Strict,
        Encryption::Login => EncryptionLevel::Off,
        Encryption::Off => EncryptionLevel::NotSupported,
        _ => EncryptionLevel::Required,
    });
    if !encryption.checks_certificate() {
        config.trust_cert();
    } else if address.authority_file.is_some() {
        tls::authorities(address)?.iter().for_each(|certificate| config.trust_cert_ca_bundle(certificate.to_vec()));
    }
    if let Some(name) = &address.certificate_name {
        config.hostname_in_certificate(name);
    }
    Ok(config)
}

fn authentication(server: &Server) -> Result<AuthMethod, Fault> {
    let address = &server.address;
    if !address.is_windows_login {
        return Ok(AuthMethod::sql_server(
            &address.user,
            server.password.as_ref().map_or("", |secret| secret.expose()),
        ));
    }
    #[cfg(windows)]
    return Ok(AuthMethod::Integrated);
    #[cfg(not(windows))]
    Err(faults::unusable(
        address,
        &msg!(
            "Windows 身份验证只能在 Windows 上使用。请改用用户名和密码",
            "Windows authentication works only on Windows. Use a user name and a password"
        ),
    ))
}

fn connection_fault(address: &Address, error: Error) -> Fault {
    match error {
        Error::Server(said) => faults::sign_in_refused(address, said.message()),
        Error::Protocol(said) if said.contains("requested encryption level") => faults::no_tls(address),
        // The rest of the text is advice for programmers.
        Error::Tls(ref said) if let Some((_, cause)) = said.split_once("rejected during the TLS handshake: ") => {
            faults::bad_certificate(address, cause.split(". ").next().unwrap_or_default())
        }
        Error::Routing { host, port } => {
            let reason = msg!(
                "它要求改连 {host}:{port}，而密码只发给你允许的地址。请直接填写那个地址",
                "It sends clients on to {host}:{port}, and the password goes only where you have allowed. Enter that address itself"
            );
            faults::unusable(address, &reason)
        }
        Error::Io { message, .. } => faults::unreachable(address, message),
        other => faults::unreachable(address, other),
    }
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Server(said) => faults::rejected(said.message()),
        other => faults::broken_off(other),
    }
}

impl SqlServer {
    async fn batch(&mut self, sql: &str) -> Result<(), Fault> {
        self.0.simple_query(sql).await.map_err(fault)?.into_results().await.map(drop).map_err(fault)
    }
}

#[async_trait]
impl Session for SqlServer {
    async fn begin(&mut self, _: Limits, _: bool) -> Result<(), Fault> {
        self.batch(BEGIN).await
    }

    /// The server itself refuses to create a function or a view that changes a table or calls a procedure.
    async fn stored(&mut self, _: &Names) -> Result<Vec<Stored>, Fault> {
        Ok(Vec::new())
    }

    async fn run(&mut self, statement: &BoundStatement, into: &mut Collector<'_>) -> Result<(), Fault> {
        let mut query = Query::new(statement.text.as_str());
        // Each number has the type that it would have if it were written in the text.
        for value in &statement.values {
            match value {
                SqlValue::Int(whole) if let Ok(small) = i32::try_from(*whole) => query.bind(small),
                SqlValue::Int(whole) => query.bind(*whole),
                SqlValue::Real(real) if let Some(exact) = as_decimal(*real) => query.bind(exact),
                SqlValue::Real(real) => query.bind(*real),
                SqlValue::Text(text) => query.bind(text.as_str()),
                SqlValue::Null => query.bind(None::<i32>),
            }
        }
        let mut items = query.query(&mut self.0).await.map_err(fault)?;
        let mut declared = Vec::new();
        while let Some(item) = items.try_next().await.map_err(fault)? {
            match item {
                QueryItem::Metadata(result) => {
                    declared = result.columns().iter().map(|column| column.column_type()).collect();
                    let columns = result.columns().iter();
                    into.begin(columns.map(|column| (column.name().to_owned(), kind_of(column.column_type()))))?;
                }
                QueryItem::Row(row) => {
                    into.push(row.into_iter().zip(&declared), |(data, declared), kind| cell(data, *declared, kind))?;
                }
            }
        }
        Ok(())
    }

    async fn end(mut self: Box<Self>) {
        self.batch(ROLLBACK).await.ok();
        self.0.close().await.ok();
    }

    /// The server ends a batch, and rolls back, when its connection closes.
    fn canceller(&self) -> Option<BoxFuture<'static, ()>> {
        None
    }
}

fn as_decimal(real: f64) -> Option<Numeric> {
    let digits = real.to_string();
    let scale = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    (digits.len() < 38).then_some(Numeric::new_with_scale(digits.replace('.', "").parse().ok()?, scale.min(37) as u8))
}

fn kind_of(declared: ColumnType) -> Type {
    use ColumnType as C;
    Type::declared(match declared {
        C::Bit | C::Bitn => "bit",
        C::Int1 | C::Int2 | C::Int4 | C::Intn => "int",
        C::Int8 => "bigint",
        C::Float4 | C::Float8 | C::Floatn => "float",
        C::Money | C::Money4 => "money",
        // The driver tells the scale only with a value.
        C::Decimaln | C::Numericn => "decimal(38)",
        C::Datetime | C::Datetime4 | C::Datetimen => "datetime",
        C::Datetime2 => "datetime2",
        C::Daten => "date",
        C::Timen => "time",
        C::BigVarBin | C::BigBinary | C::Image | C::Udt => "varbinary",
        C::Null | C::SSVariant => "",
        _ => "nvarchar",
    })
}

/// A value as Microsoft's JDBC driver gives it. `kind` gets a decimal's scale.
fn cell(data: ColumnData<'_>, declared: ColumnType, kind: &mut Type) -> Result<SqlValue, Msg> {
    let since_1900 = |days: i64, milliseconds: i64| {
        date(1900, 1, 1).at(0, 0, 0, 0) + SignedDuration::from_millis(days * 86_400_000 + milliseconds)
    };
    Ok(match data {
        ColumnData::U8(whole) => whole.map(i64::from).into(),
        ColumnData::I16(whole) => whole.map(i64::from).into(),
        ColumnData::I32(whole) => whole.map(i64::from).into(),
        ColumnData::I64(whole) => whole.into(),
        ColumnData::Bit(flag) => flag.into(),
        ColumnData::F32(single) => single.map(|single| number(&single.to_string(), Type::Float)).into(),
        ColumnData::F64(Some(amount)) if matches!(declared, ColumnType::Money | ColumnType::Money4) => {
            if amount.abs() >= EXACT_MONEY {
                return Err(msg!(
                    "这么大的 money 值会丢失小数位。请把它 CAST 为 decimal(19, 4)",
                    "A money value this large would lose decimals. CAST it to decimal(19, 4)"
                ));
            }
            number(&format!("{amount:.4}"), Type::Decimal(4))
        }
        ColumnData::F64(double) => double.into(),
        ColumnData::Numeric(None) => SqlValue::Null,
        ColumnData::Numeric(Some(exact)) => {
            let own = Type::Decimal(exact.scale());
            if declared != ColumnType::SSVariant {
                *kind = own;
            }
            number(&digits_of(exact), own)
        }
        ColumnData::String(text) => text.map(|text| text.into_owned()).into(),
        ColumnData::Xml(xml) => xml.map(|xml| xml.into_owned().into_string()).into(),
        ColumnData::Guid(id) => id.map(|id| id.to_string().to_uppercase()).into(),
        ColumnData::Binary(bytes) => bytes.map(|bytes| binary(&bytes)).into(),
        // It counts in 300ths of a second, which are shown to the nearest millisecond.
        ColumnData::DateTime(moment) => moment
            .map(|it| since_1900(it.days().into(), (i64::from(it.seconds_fragments()) * 10 + 1) / 3))
            .map(printed)
            .into(),
        ColumnData::SmallDateTime(moment) => {
            moment.map(|it| printed(since_1900(it.days().into(), i64::from(it.seconds_fragments()) * 60_000))).into()
        }
        ColumnData::Date(day) => {
            day.map(|day| since_year_one(day.days(), SignedDuration::ZERO).date().to_string()).into()
        }
        ColumnData::Time(time) => time.map(|time| since_year_one(0, since_midnight(time)).time().to_string()).into(),
        ColumnData::DateTime2(moment) => moment.map(|moment| printed(civil(moment))).into(),
        // The moment is sent in UTC.
        ColumnData::DateTimeOffset(moment) => moment
            .map(|moment| {
                let east = i64::from(moment.offset());
                let local = civil(moment.datetime2()).saturating_add(SignedDuration::from_mins(east));
                let sign = if east < 0 { '-' } else { '+' };
                format!("{} {sign}{:02}:{:02}", printed(local), east.abs() / 60, east.abs() % 60)
            })
            .into(),
    })
}

fn digits_of(exact: Numeric) -> String {
    let scale = usize::from(exact.scale());
    let mut digits = format!("{:0width$}", exact.value().unsigned_abs(), width = scale + 1);
    if scale > 0 {
        digits.insert(digits.len() - scale, '.');
    }
    if exact.value() < 0 { format!("-{digits}") } else { digits }
}

fn since_midnight(time: Time) -> SignedDuration {
    let unit = 10_i64.pow(9_u32.saturating_sub(time.scale().into()));
    SignedDuration::from_nanos((time.increments() as i64).saturating_mul(unit))
}

fn since_year_one(days: u32, time: SignedDuration) -> DateTime {
    date(1, 1, 1).at(0, 0, 0, 0).saturating_add(SignedDuration::from_hours(i64::from(days) * 24) + time)
}

fn civil(moment: DateTime2) -> DateTime {
    since_year_one(moment.date().days(), since_midnight(moment.time()))
}

fn printed(moment: DateTime) -> String {
    moment.strftime("%F %T%.f").to_string()
}
