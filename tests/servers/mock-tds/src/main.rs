//! `mock-tds PORT plain|tls|strict`, in a folder with `server.pem` and `server.key`. It answers any request that holds
//! one of the texts below, and gives no rows for any other.

mod snapshot;

use mssql_mock_tds::{
    ColumnDefinition, ColumnValue, MockTdsServer, QueryRegistry, QueryResponse, Row, SqlDataType, TerminalError,
    create_test_identity,
};
use std::error::Error;
use std::net::SocketAddr;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

const TABULAR_RESULT: u8 = 0x04;
const PRELOGIN: u8 = 0x12;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let address = format!("127.0.0.1:{}", arguments[1]);
    let identity = create_test_identity(&std::fs::read("server.pem")?, &std::fs::read("server.key")?)?;
    let server = match &*arguments[2] {
        "strict" => MockTdsServer::new_with_strict_tls(&address, identity).await?,
        "tls" => {
            let server = MockTdsServer::new_with_tls("127.0.0.1:0", Some(identity)).await?;
            tokio::spawn(relay(TcpListener::bind(&address).await?, server.local_addr()));
            server
        }
        _ => MockTdsServer::new(&address).await?,
    };
    register(&mut *server.query_registry().lock().await);
    snapshot::register(&mut *server.query_registry().lock().await);
    Ok(server.run().await?)
}

/// The mock labels the packets of its TLS handshake as results, and the studio's driver takes only pre-login ones there.
/// This changes that one byte of each, and passes on all else as it is.
async fn relay(listener: TcpListener, mock: SocketAddr) {
    while let Ok((client, _)) = listener.accept().await {
        tokio::spawn(relabel_handshake(client, mock));
    }
}

async fn relabel_handshake(client: TcpStream, mock: SocketAddr) -> std::io::Result<u64> {
    let (mut from_client, mut to_client) = client.into_split();
    let (mut from_mock, mut to_mock) = TcpStream::connect(mock).await?.into_split();
    tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut to_mock).await });
    // The first packet is the answer to the pre-login, and is rightly a result. Bare TLS follows the last.
    let mut label = TABULAR_RESULT;
    let mut header = [0; 4];
    while from_mock.read_exact(&mut header).await.is_ok() && header[0] == TABULAR_RESULT {
        let mut rest = vec![0; usize::from(u16::from_be_bytes([header[2], header[3]])) - header.len()];
        from_mock.read_exact(&mut rest).await?;
        to_client.write_all(&[&[label], &header[1..], &rest].concat()).await?;
        label = PRELOGIN;
    }
    to_client.write_all(&header).await?;
    tokio::io::copy(&mut from_mock, &mut to_client).await
}

fn register(answers: &mut QueryRegistry) {
    let text = |text: &str| ColumnValue::NVarChar(text.into());
    let columns =
        [("CITY_ID", SqlDataType::Int), ("CITY_NAME", SqlDataType::NVarChar), ("PEOPLE", SqlDataType::BigInt)];
    let cities = QueryResponse::new(
        columns.map(|(name, kind)| ColumnDefinition::new(name, kind)).into(),
        vec![
            Row::new(vec![ColumnValue::Int(1), text("北京"), ColumnValue::BigInt(9_007_199_254_740_993)]),
            Row::new(vec![ColumnValue::Int(2), text("O'Fallon"), ColumnValue::Null]),
        ],
    );
    answers.register("FROM CITY", cities.clone());
    answers.register("PR_CITIES", cities.clone());
    answers.register("FROM SLOW", cities.with_delay(Duration::from_secs(600)));
    answers.register(
        "FROM NOWHERE",
        QueryResponse::error_only(TerminalError::new(208, 16, "Invalid object name 'NOWHERE'.")),
    );
    let version = QueryResponse::new(
        vec![ColumnDefinition::new("", SqlDataType::NVarChar)],
        vec![Row::new(vec![text("Mock SQL Server (RTM)\n\tCopyright")])],
    );
    answers.register("@@VERSION", version.clone());
    let no_rows = QueryResponse::new(version.columns, Vec::new());
    answers.register_with_data_classification("FROM KINDS", no_rows, result_of_other_types());
}

/// The mock has only integers and texts, but passes on any tokens as they are. These are a second result, written out
/// after MS-TDS 2.2.5.5 and 2.2.7: each column's name, its TYPE_INFO, and the bytes of its one value.
fn result_of_other_types() -> Vec<u8> {
    let le = |number: u64, length: usize| number.to_le_bytes()[..length].to_vec();
    // 2026-06-02 is so many days after 1900-01-01, and after 0001-01-01.
    let (since_1900, since_year_one) = (46_173, 739_768);
    let seconds = 9 * 3600 + 5 * 60 + 7;
    let columns: [(&str, &[u8], Vec<u8>); 13] = [
        ("FLAG", &[0x68, 1], vec![1]),
        ("PRICE", &[0x6A, 9, 10, 2], [vec![1], le(1050, 8)].concat()),
        ("SMALL", &[0x6A, 9, 10, 4], [vec![0], le(5, 8)].concat()),
        ("LONG_ID", &[0x6C, 9, 19, 0], [vec![1], le(9_999_999_999_999_999_999, 8)].concat()),
        ("CASH", &[0x6E, 8], [le(0, 4), le(12_805_000, 4)].concat()),
        ("RATE", &[0x6D, 4], 0.1_f32.to_le_bytes().into()),
        ("MADE", &[0x6F, 8], [le(since_1900, 4), le(seconds * 300 + 299, 4)].concat()),
        ("ROUGH", &[0x6F, 4], [le(since_1900, 2), le(9 * 60 + 5, 2)].concat()),
        ("DAY", &[0x28], le(since_year_one, 3)),
        ("OPENS", &[0x29, 0], le(seconds, 3)),
        ("EXACT", &[0x2A, 7], [le(seconds * 10_000_000 + 1_234_567, 5), le(since_year_one, 3)].concat()),
        ("ZONED", &[0x2B, 0], [le(seconds - 8 * 3600, 3), le(since_year_one, 3), le(8 * 60, 2)].concat()),
        (
            "ID",
            &[0x24, 16],
            vec![0xFF, 0x19, 0x96, 0x6F, 0x86, 0x8B, 0x11, 0xD0, 0xB4, 0x2D, 0, 0xC0, 0x4F, 0xC9, 0x64, 0xFF],
        ),
    ];
    let mut tokens = vec![0x81, columns.len() as u8, 0];
    for (name, type_info, _) in &columns {
        // The user type, and the flag that says it may be NULL.
        tokens.extend([0, 0, 0, 0, 1, 0]);
        tokens.extend(*type_info);
        tokens.push(name.len() as u8);
        tokens.extend(name.encode_utf16().flat_map(u16::to_le_bytes));
    }
    tokens.push(0xD1);
    for (_, _, value) in columns {
        tokens.push(value.len() as u8);
        tokens.extend(value);
    }
    tokens
}
