//! Any bytes as a provider's response, in each wire format: the call ends, with a reply or a failure.
#![no_main]

use mode_engine::ModelRequest;
use mode_world::provider::{Connection, Provider};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{LazyLock, Mutex};

static BODY: Mutex<Vec<u8>> = Mutex::new(Vec::new());

static RUNTIME: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap());

/// Answers every request on loopback with `BODY`.
static SERVER: LazyLock<String> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || while answer(&mut BufReader::new(&stream)).is_some() {});
        }
    });
    url
});

fn answer(reader: &mut BufReader<&std::net::TcpStream>) -> Option<()> {
    let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last()?;
    reader.read_exact(&mut vec![0; length]).ok()?;
    let body = BODY.lock().unwrap();
    let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", body.len());
    reader.get_mut().write_all(&[head.as_bytes(), &body].concat()).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    *BODY.lock().unwrap() = bytes.into();
    for preset in ["openai_compat", "anthropic_compat", "gemini"] {
        let connection =
            Connection { preset: preset.into(), url: SERVER.clone(), model: "m".into(), ..Default::default() };
        let (provider, request) =
            (Provider::new(connection, None).unwrap(), ModelRequest { stream: true, ..Default::default() });
        // An error that the provider calls passing is retried after a wait, which is cut short here.
        let call = async {
            tokio::time::timeout(std::time::Duration::from_millis(50), provider.complete_with(&request, &mut ())).await
        };
        drop(RUNTIME.block_on(call));
    }
});
