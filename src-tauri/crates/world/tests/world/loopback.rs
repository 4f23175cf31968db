//! An HTTP server on loopback that plays scripted responses, byte for byte.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

#[derive(Clone, Default)]
pub struct Play {
    status: u16,
    headers: Vec<(String, String)>,
    /// Each is a chunk of the transfer encoding, so the client receives it on its own.
    chunks: Vec<Vec<u8>>,
    pause: Duration,
    end: End,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum End {
    #[default]
    Properly,
    Disconnect,
    Silence,
}

impl Play {
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self::status(200, body)
    }

    pub fn status(status: u16, body: impl AsRef<[u8]>) -> Self {
        Self { status, ..Self::chunks([body]) }
    }

    pub fn chunks(chunks: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self {
            status: 200,
            chunks: chunks.into_iter().map(|chunk| chunk.as_ref().to_vec()).collect(),
            ..Self::default()
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn pausing(self, milliseconds: u64) -> Self {
        Self { pause: Duration::from_millis(milliseconds), ..self }
    }

    pub fn then(self, end: End) -> Self {
        Self { end, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Seen {
    /// Such as `GET /path?query`.
    pub line: String,
    headers: Vec<(String, String)>,
    pub body: String,
    pub at: Instant,
}

impl Seen {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

/// Chooses the response to a request.
type Responder = Box<dyn FnMut(&Seen) -> Play + Send>;

struct State {
    respond: Mutex<Responder>,
    seen: Mutex<Vec<Seen>>,
    connections: Mutex<usize>,
    hung_up: Notify,
}

pub struct Server {
    pub url: String,
    state: Arc<State>,
}

impl Server {
    pub async fn playing(plays: impl IntoIterator<Item = Play>) -> Self {
        let mut plays: VecDeque<_> = plays.into_iter().collect();
        Self::responding(move |_| plays.pop_front().unwrap_or_else(|| Play::status(418, "nothing left to play"))).await
    }

    pub async fn responding(respond: impl FnMut(&Seen) -> Play + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(State {
            respond: Mutex::new(Box::new(respond)),
            seen: Mutex::default(),
            connections: Mutex::default(),
            hung_up: Notify::new(),
        });
        let shared = state.clone();
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                *shared.connections.lock() += 1;
                socket.set_nodelay(true).unwrap();
                tokio::spawn(converse(BufReader::new(socket), shared.clone()));
            }
        });
        Self { url, state }
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.state.seen.lock().clone()
    }

    pub fn connections(&self) -> usize {
        *self.state.connections.lock()
    }

    /// Waits for the client to close a connection on which the server had gone silent.
    pub async fn hung_up(&self) {
        self.state.hung_up.notified().await;
    }
}

async fn converse(mut socket: BufReader<TcpStream>, state: Arc<State>) -> Option<()> {
    loop {
        let request = read_request(&mut socket).await?;
        let play = state.respond.lock()(&request);
        state.seen.lock().push(request);
        let headers: String = play.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {} X\r\nTransfer-Encoding: chunked\r\n{headers}\r\n", play.status);
        socket.write_all(head.as_bytes()).await.ok()?;
        for chunk in play.chunks.iter().filter(|chunk| !chunk.is_empty()) {
            if !play.pause.is_zero() {
                tokio::time::sleep(play.pause).await;
            }
            socket.write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()).await.ok()?;
        }
        match play.end {
            End::Properly => socket.write_all(b"0\r\n\r\n").await.ok()?,
            End::Disconnect => return None,
            End::Silence => {
                let _ = socket.read_u8().await;
                state.hung_up.notify_one();
                return None;
            }
        }
    }
}

async fn read_request(socket: &mut BufReader<TcpStream>) -> Option<Seen> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        socket.read_line(&mut head).await.ok().filter(|count| *count > 0)?;
    }
    let (line, rest) = head.split_once(" HTTP/1.1\r\n")?;
    let headers = rest.lines().filter_map(|line| line.split_once(": ")).map(|(n, v)| (n.into(), v.into())).collect();
    let mut seen = Seen { line: line.into(), headers, body: String::new(), at: Instant::now() };
    let mut body = vec![0; seen.header("content-length").map_or(0, |length| length.parse().unwrap())];
    socket.read_exact(&mut body).await.ok()?;
    seen.body = String::from_utf8(body).unwrap();
    Some(seen)
}
