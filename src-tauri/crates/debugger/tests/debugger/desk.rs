//! A session on a temporary workspace, with a loopback server as its endpoints and its model.

use mode_debugger::view::EventKind;
use mode_debugger::{Change, Current, Notice, Question, Reply, Session, Setup};
use mode_engine::{Event, EventId, TurnInput};
use mode_syntax::Fault;
use mode_workspace::trust::Trust;
use mode_workspace::{Run, StageOptions, Store, Workspace};
use mode_world::provider::{Connection, Provider};
use mode_world::server::Server;
use parking_lot::Mutex;
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::Notify;
use tokio::task::JoinHandle;

pub const SHOP: &str = r#"<modes><mode name="shop">
  <step name="sell" stream="false" action="file">
    <prompts>
      <prompt name="rules" role="system">You sell tea.</prompt>
      <prompt name="stock" sqlRef="stock" prefix="Stock: "/>
      <prompt name="pick" apisCheck="true">Pick a tool.</prompt>
    </prompts>
  </step>
  <apis><api name="order" description="Order" url="@EWA.HOST_BASE/order" parameters="tea=@tea"/></apis>
  <sqls><sql name="stock">SELECT NAME, NOTE FROM TEA WHERE GRADE = @grade</sql></sqls>
  <actions><action name="file" class="x.File"/></actions>
</mode></modes>"#;

pub const SHOP_SETTINGS: &str = r#"data = ["tea.csv"]
params = { grade = "A" }
extract.sales.fields.item = { select = "item" }
actions.file.extract = "sales"
"#;

pub const SHOP_STAND_INS: &str = r#"
[[replies]]
kind = "tools"
text = '[{"tool": "order", "args": {"tea": "green"}}]'
[[replies]]
text = "<item>scripted</item>"
[[apis]]
name = "order"
body = "fixed order"
"#;

pub struct Desk {
    pub session: Arc<Session>,
    pub store: Arc<Store>,
    /// The paths that the server was asked for.
    pub calls: Arc<Mutex<Vec<String>>>,
    /// The same with their queries.
    pub request_lines: Arc<Mutex<Vec<String>>>,
    /// The model and the endpoints are the server.
    pub is_live: bool,
    pub pace: Option<u32>,
    pub server: Option<Server>,
    address: String,
    changed: Arc<Notify>,
    folder: TempDir,
}

fn serve(listener: TcpListener, calls: &Mutex<Vec<String>>, request_lines: &Mutex<Vec<String>>) {
    for stream in listener.incoming().flatten() {
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body).unwrap();
        let path = head[0].split([' ', '?']).nth(1).unwrap();
        calls.lock().push(path.into());
        request_lines.lock().push(head[0].clone());
        let number = calls.lock().len();
        let said = match String::from_utf8_lossy(&body).contains("Pick a tool") {
            true => r#"[{"tool": "order", "args": {"tea": "green"}}]"#.into(),
            false => format!("<item>live {number}</item>"),
        };
        let completion =
            json!({"choices": [{"message": {"role": "assistant", "content": said}, "finish_reason": "stop"}]});
        let body = if path == "/order" { format!("order {number}") } else { completion.to_string() };
        let head = format!("HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}", body.len());
        write!(reader.get_mut(), "{head}\r\nconnection: close\r\n\r\n{body}").unwrap();
    }
}

impl Desk {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (calls, changed) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Notify::new()));
        let request_lines = Arc::new(Mutex::new(Vec::new()));
        let (served, lines, notified) = (calls.clone(), request_lines.clone(), changed.clone());
        std::thread::spawn(move || serve(listener, &served, &lines));
        let session = Arc::new(Session::new(move |_: Notice| notified.notify_one()));
        let (store, folder) = (Arc::new(Store::in_memory()), TempDir::new().unwrap());
        let desk = Self {
            session,
            store,
            calls,
            request_lines,
            is_live: false,
            pace: None,
            server: None,
            address,
            changed,
            folder,
        };
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn shop(settings: &str) -> Self {
        let tea = "NAME,GRADE,NOTE\ngreen,A,NULL\nblack,B,strong\n";
        Self::with_files(&[("modes.xml", SHOP), ("studio.toml", settings), ("tea.csv", tea)])
    }

    pub fn scripted_shop() -> Self {
        Self::shop(&format!("{SHOP_SETTINGS}{SHOP_STAND_INS}"))
    }

    pub fn live_shop() -> Self {
        Self { is_live: true, ..Self::shop(SHOP_SETTINGS) }
    }

    /// A new session, which knows only what the store and the files hold.
    pub fn restart(&mut self) {
        let notified = self.changed.clone();
        self.session = Arc::new(Session::new(move |_: Notice| notified.notify_one()));
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::open(self.folder.path()).unwrap()
    }

    pub fn setup(&self) -> Setup {
        let mut options = StageOptions { host_base: Some(self.address.clone()), pace: self.pace, ..Default::default() };
        if self.is_live {
            let (preset, url, model) = ("openai_compat".into(), format!("{}/v1", self.address), "m".into());
            options.provider =
                Some(Provider::new(Connection { preset, url, model, ..Default::default() }, None).unwrap());
            options.trust = Trust::All;
        }
        if let Some(server) = self.server.clone() {
            options = options.with_server(server);
        }
        Setup {
            workspace: self.workspace(),
            store: self.store.clone(),
            options,
            is_attended: true,
            starts_paused: false,
        }
    }

    pub fn start(&self, message: &str, starts_paused: bool) -> JoinHandle<Result<(), Fault>> {
        let (session, setup) = (self.session.clone(), Setup { starts_paused, ..self.setup() });
        let input = TurnInput { message: message.into(), ..TurnInput::default() };
        tokio::spawn(async move { session.send(setup, input).await })
    }

    pub fn start_fork(&self, event: EventId, change: Change) -> JoinHandle<Result<(), Fault>> {
        let (session, setup) = (self.session.clone(), self.setup());
        tokio::spawn(async move { session.fork(setup, event, change, false).await })
    }

    /// Waits for the turn to end, and gives the run.
    pub async fn finish(&self, playing: JoinHandle<Result<(), Fault>>) -> Run {
        let ended = tokio::time::timeout(Duration::from_secs(60), playing).await;
        let waiting = self.session.read(|current| (current.pause, current.question.clone()));
        ended.unwrap_or_else(|_| panic!("the turn is waiting: {waiting:?}")).unwrap().unwrap();
        self.run()
    }

    pub async fn send(&self, message: &str) -> Run {
        self.finish(self.start(message, false)).await
    }

    pub async fn fork(&self, event: EventId, change: Change) -> Run {
        self.finish(self.start_fork(event, change)).await
    }

    pub fn run(&self) -> Run {
        self.session.read(|current| current.run.clone())
    }

    pub async fn until<T>(&self, look: impl Fn(&Current) -> Option<T>) -> T {
        loop {
            if let Some(found) = self.session.catch_up(&look) {
                return found;
            }
            tokio::time::timeout(Duration::from_secs(60), self.changed.notified()).await.expect("nothing more happens");
        }
    }

    pub async fn question(&self) -> Question {
        self.until(|current| current.question.clone()).await
    }

    pub async fn reply(&self, reply: Reply) {
        self.session.reply(self.setup(), reply).await.unwrap();
    }

    /// Where it is paused, such as `before Sql stock`.
    pub async fn pause(&self) -> String {
        self.until(|current| {
            let event = current.run.event(current.pause?.event)?;
            let side = if current.pause?.is_done { "after" } else { "before" };
            Some(format!("{side} {:?} {}", EventKind::of(event), event.name))
        })
        .await
    }
}

/// The last event of a kind and name.
#[track_caller]
pub fn find<'r>(run: &'r Run, kind: EventKind, name: &str) -> &'r Event {
    run.events().rfind(|event| EventKind::of(event) == kind && event.name == name).expect("no such event")
}

/// The messages of the step's last request, joined.
#[track_caller]
pub fn sent(run: &Run) -> String {
    let messages = &find(run, EventKind::Model, "sell").model_request().unwrap().messages;
    messages.iter().map(|message| message.text.to_string()).collect::<Vec<_>>().join("\n")
}

pub fn finding_codes(run: &Run) -> Vec<&str> {
    let findings = run.events().flat_map(|event| &event.findings).filter(|finding| !finding.hypothetical);
    findings.map(|finding| finding.code.as_str()).collect()
}

pub fn answer(text: &str) -> mode_debugger::Supplied {
    mode_debugger::Supplied { text: text.into(), status: None }
}
