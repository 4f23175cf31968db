//! The SQL Server client, against Microsoft's mock. The mock runs no SQL, so these show what is sent and how answers are
//! read, and nothing of what a real server would do.

use super::{lines, query, request};
use crate::servers::{TestDatabase, TestServer};
use mode_sql::{Dialect, SqlValue, Type};
use mode_world::server::{Limits, Server};
use std::sync::LazyLock;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::task::JoinHandle;

static PLAIN: LazyLock<TestServer> = LazyLock::new(|| TestServer::start(Dialect::SqlServer, &["--no-tls"]));

/// Passes one connection on to the mock. Gives its port and, once the client has closed it, the ASCII that was sent.
async fn tap(host: &str) -> (u16, JoinHandle<String>) {
    let (listener, mock) = (TcpListener::bind((host, 0)).await.unwrap(), PLAIN.port);
    let port = listener.local_addr().unwrap().port();
    let pass_on = async move {
        let (mut from_client, mut to_client) = listener.accept().await.unwrap().0.into_split();
        let (mut from_mock, mut to_mock) = TcpStream::connect(("127.0.0.1", mock)).await.unwrap().into_split();
        tokio::spawn(async move { tokio::io::copy(&mut from_mock, &mut to_client).await });
        let (mut sent, mut buffer) = (Vec::new(), [0; 4096]);
        while let Ok(length @ 1..) = from_client.read(&mut buffer).await {
            sent.extend_from_slice(&buffer[..length]);
            to_mock.write_all(&buffer[..length]).await.unwrap();
        }
        sent.into_iter().filter(|byte| (b' '..=b'~').contains(byte)).map(char::from).collect()
    };
    (port, tokio::spawn(pass_on))
}

async fn tapped() -> (Server, JoinHandle<String>) {
    let (port, sent) = tap("127.0.0.1").await;
    (PLAIN.database("").server_at(&format!("sqlserver://ann@127.0.0.1:{port}/travel?tls=off")), sent)
}

fn assert_in_order(sent: &str, parts: &[&str]) {
    let mut rest = sent;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} should come next in {sent}")).1;
    }
}

#[tokio::test]
async fn a_query_is_sent_with_bound_values_in_a_transaction_that_is_rolled_back() {
    let (server, sent) = tapped().await;
    let sql =
        "SELECT TOP (@n.int) * /* a remark */ FROM CITY WHERE NAME = @name AND PRICE < @price.number AND A = @none";
    let values = [("n", SqlValue::Int(2)), ("name", "x'; DROP TABLE t".into()), ("price", SqlValue::Real(10.25))];
    let result = server.query(&request(&server, sql, &values), Limits::default()).await.unwrap();
    assert_eq!(lines(&result), ["1|北京|9007199254740993", "2|O'Fallon|NULL"]);
    assert_eq!(result.types, [Type::Int, Type::Text, Type::BigInt]);

    let sent = sent.await.unwrap();
    let statement = "SELECT TOP (@P1) *   FROM CITY WHERE NAME = @P2 AND PRICE < @P3 AND A = NULL";
    let declared = "@P1 int,@P2 nvarchar(4000),@P3 numeric(4,2)";
    assert_in_order(&sent, &["travel", "BEGIN TRANSACTION", statement, declared, "x'; DROP TABLE t", "ROLLBACK"]);
    assert!(!sent.contains("COMMIT"));
}

#[tokio::test]
async fn a_failed_query_is_rolled_back_too() {
    let (server, sent) = tapped().await;
    let fault = query(&server, "SELECT * FROM NOWHERE").await.unwrap_err();
    assert_eq!(fault.message.en, "The database says: Invalid object name 'NOWHERE'.");
    assert_in_order(&sent.await.unwrap(), &["BEGIN TRANSACTION", "NOWHERE", "ROLLBACK"]);
}

#[tokio::test]
async fn nothing_but_a_read_or_an_allowed_procedure_opens_a_connection() {
    let (server, sent) = tapped().await;
    for sql in ["SELECT 1 DELETE CITY", "SELECT * INTO X FROM CITY", "SELECT NEXT VALUE FOR S", "SELECT 1 SHUTDOWN"] {
        assert_eq!(query(&server, sql).await.unwrap_err().code, "not-a-read");
    }
    let allowing_another = server.clone().allowing(["dbo.pr_other".into()]);
    assert_eq!(query(&allowing_another, "EXEC dbo.PR_CITIES 1").await.unwrap_err().code, "procedure-not-allowed");

    // The tap takes one connection, so this works only if it is the first.
    let result = query(&server.allowing(["dbo.pr_cities".into()]), "EXEC dbo.PR_CITIES 1").await.unwrap();
    assert_eq!(result.rows.rows.len(), 2);
    assert_in_order(&sent.await.unwrap(), &["IMPLICIT_TRANSACTIONS ON", "EXEC dbo.PR_CITIES 1", "ROLLBACK"]);
}

#[tokio::test]
async fn the_connection_is_closed_at_the_time_limit() {
    let (server, sent) = tapped().await;
    let brief = Limits { time: Duration::from_secs(1), ..Limits::default() };
    assert_eq!(
        server.query(&request(&server, "SELECT * FROM SLOW", &[]), brief).await.unwrap_err().code,
        "sql-timeout"
    );
    assert!(sent.await.unwrap().contains("BEGIN TRANSACTION"));
}

#[tokio::test]
async fn values_keep_their_types_and_digits() {
    let result = query(&TestDatabase::new(Dialect::SqlServer, "").server(), "SELECT * FROM KINDS").await.unwrap();
    let expected = [
        ("1", "bit"),
        ("10.50", "decimal(10,2)"),
        ("-0.0005", "decimal(10,4)"),
        ("9999999999999999999", "numeric(19,0)"),
        ("1280.5000", "money"),
        ("0.1", "real"),
        ("2026-06-02 09:05:07.997", "datetime"),
        ("2026-06-02 09:05:00", "datetime"),
        ("2026-06-02", "date"),
        ("09:05:07", "time"),
        ("2026-06-02 09:05:07.1234567", "datetime2"),
        ("2026-06-02 09:05:07 +08:00", "nvarchar"),
        ("6F9619FF-8B86-D011-B42D-00C04FC964FF", "nvarchar"),
    ];
    assert_eq!(lines(&result), [expected.map(|(text, _)| text).join("|")]);
    assert_eq!(result.types, expected.map(|(_, kind)| Type::declared(kind)));
}

/// The SQL Server Browser has a fixed port, so the test's own takes a loopback address that nothing else uses.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_named_instance_is_looked_up() {
    let [.., high, low] = std::process::id().to_be_bytes();
    let host = format!("127.14.{high}.{low}");
    let browser = UdpSocket::bind((&*host, 1434)).await.unwrap();
    let (port, _) = tap(&host).await;
    let server = PLAIN.database("").server_at(&format!("jdbc:sqlserver://{host};instanceName=OA;tls=off"));
    let answer = async {
        let mut asked = [0; 64];
        let (length, client) = browser.recv_from(&mut asked).await.unwrap();
        assert_eq!(&asked[1..length], b"OA");
        let listing = format!("ServerName;DB;InstanceName;OA;IsClustered;No;Version;16.0;tcp;{port};;");
        browser.send_to(&[&[5, listing.len() as u8, 0], listing.as_bytes()].concat(), client).await.unwrap();
    };
    assert_eq!(tokio::join!(server.test(), answer).0.unwrap().version, "Mock SQL Server");
}
