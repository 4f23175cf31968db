//! Stand-ins for Java actions, and scripted APIs: `mode_practice`'s steps, given files, a database and a script engine.

mod knowledge;

pub use mode_practice::Step as ActionStandIn;

use crate::database::{RunDatabase, on_thread};
use crate::files::Files;
use crate::script;
use async_trait::async_trait;
use indexmap::IndexMap;
use mode_engine::{ActionRequest, ActionResult, Call, EventId, Host, HttpRequest, HttpResponse, Origin, Output};
use mode_extract::{Rule, Shape, plain_text};
use mode_practice::{Datum, Definitions, Material, Outside, Passage, Source, Stage};
use mode_sql::Rows;
use mode_syntax::Fault;
use parking_lot::Mutex;
use serde_json::{Value, json};

pub struct Workbench<'a> {
    pub files: &'a Files,
    pub actions: &'a IndexMap<String, ActionStandIn>,
    pub rules: &'a IndexMap<String, Rule>,
    pub shapes: &'a IndexMap<String, Shape>,
    pub sources: &'a IndexMap<String, Source>,
    pub database: &'a RunDatabase,
    pub carried: &'a Carried,
}

/// What one action leaves for the later actions of its turn, such as the passages that a citation refers to.
#[derive(Default)]
pub struct Carried(Mutex<Option<(u32, EventId, Material)>>);

impl Carried {
    fn take(&self, call: &Call) -> Material {
        let earlier = self.0.lock().take().filter(|(turn, event, _)| *turn == call.key.turn && *event < call.event);
        earlier.map(|(.., material)| material).unwrap_or_default()
    }
}

impl Workbench<'_> {
    pub async fn act(
        &self,
        stand_in: &ActionStandIn,
        request: &ActionRequest,
        call: &Call<'_>,
        host: &mut dyn Host,
    ) -> Output {
        let outside =
            Surroundings { bench: self, call, given: json!({"name": request.name, "params": request.params}) };
        let mut stage = Stage::new(host, &outside, self.definitions(), call);
        (stage.input, stage.material) = (request.input.as_deref(), self.carried.take(call));
        let result = stage.run(stand_in).await;
        *self.carried.0.lock() = Some((call.key.turn, call.event, stage.material));
        match result {
            Ok(result) => Output::Action(ActionResult {
                text: result.into_text(Origin::Action { event: call.event }),
                written: stage.written,
            }),
            Err(fault) => Output::Failed(fault),
        }
    }

    /// The script returns the body, or `{status, body}`. Anything but a string is sent as JSON.
    pub async fn answer_api(&self, file: &str, request: &HttpRequest, call: &Call<'_>, host: &mut dyn Host) -> Output {
        let HttpRequest { name, method, url, body, args, .. } = request;
        let given = json!({"name": name, "method": method, "url": url, "body": body, "args": args});
        let outside = Surroundings { bench: self, call, given };
        let mut stage = Stage::new(host, &outside, self.definitions(), call);
        outside.script(file, &mut stage).await.map_or_else(Output::Failed, |Datum { value, .. }| {
            let status = value["status"].as_u64().filter(|status| (100..600).contains(status));
            let (status, body) = status.zip(value.get("body")).unwrap_or((200, &value));
            let content_type = Some(if body.is_string() { "text/plain" } else { "application/json" }.to_owned());
            Output::Http(HttpResponse {
                status: status as u16,
                content_type,
                body: plain_text(body),
                ..HttpResponse::default()
            })
        })
    }

    fn definitions(&self) -> Definitions<'_> {
        Definitions { actions: self.actions, rules: self.rules, shapes: self.shapes, sources: self.sources }
    }
}

struct Surroundings<'a> {
    bench: &'a Workbench<'a>,
    call: &'a Call<'a>,
    /// What a script is told about the effect that it answers.
    given: Value,
}

#[async_trait]
impl Outside for Surroundings<'_> {
    fn read(&self, file: &str) -> Result<String, Fault> {
        Ok(self.bench.files.read(file)?.to_string())
    }

    async fn search(&self, folder: &str, query: &str) -> Result<Vec<Passage>, Fault> {
        let (files, folder, query) = (self.bench.files.clone(), folder.to_owned(), query.to_owned());
        on_thread(move |stop| knowledge::search(&files, &folder, &query, &stop)).await
    }

    async fn rows(&self, table: &str) -> Result<Rows, Fault> {
        let (table, now) = (table.to_owned(), self.call.now.clone());
        self.bench.database.on_thread(move |database| database.table(&table, &now)).await
    }

    async fn insert(&self, table: &str, rows: &Rows) -> Result<Vec<i64>, Fault> {
        let (table, rows, now) = (table.to_owned(), rows.clone(), self.call.now.clone());
        self.bench.database.on_thread(move |database| database.insert(&table, &rows, &now)).await
    }

    async fn script(&self, file: &str, stage: &mut Stage<'_>) -> Result<Datum, Fault> {
        script::run(file, self.read(file)?, self.given.clone(), self.call, stage).await
    }
}
