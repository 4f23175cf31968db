//! A workspace on disk with a store of its own, and a loopback model.

use crate::loopback::{Play, Server};
use mode_engine::{Sink, TurnInput, Unwatched};
use mode_suites::{Batch, Handlings, Plan, Suite, save_scenario};
use mode_syntax::Fault;
use mode_workspace::{Run, Stage, StageOptions, Store, Workspace};
use mode_world::provider::{Connection, Provider};
use serde_json::{Value, json};
use std::path::PathBuf;
use tempfile::TempDir;

pub const PLAIN: &str = r#"<modes><mode name="m"><step name="answer" stream="false"><prompts>
  <prompt name="rules" role="system">Be brief.</prompt>
</prompts></step></mode></modes>"#;

pub struct Lab {
    folder: TempDir,
    pub store: Store,
}

impl Lab {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        mode_world::secrets::leave_keychain_alone();
        let folder = TempDir::new().unwrap();
        let lab = Self { store: Store::open(&folder.path().join("store")).unwrap(), folder };
        std::fs::create_dir(lab.path("")).unwrap();
        files.iter().for_each(|(name, text)| lab.write(name, text));
        lab
    }

    /// Without its own scenarios.
    pub fn with_example(name: &str) -> Self {
        let lab = Self::with_files(&[]);
        mode_workspace::examples::copy_to(name, &lab.path("")).unwrap();
        std::fs::remove_dir_all(lab.path("scenarios")).unwrap();
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("workspace").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::open(&self.path("")).unwrap()
    }

    /// One case at a time, so that a loopback server's answers come in order.
    pub fn plan(&self, options: StageOptions) -> Result<Plan, Fault> {
        let workspace = self.workspace();
        let suites = Suite::all(&workspace).into_iter().map(|(_, suite)| suite).collect::<Result<Vec<_>, _>>()?;
        let cases = suites.into_iter().flat_map(|suite| suite.cases).collect();
        Ok(Plan { concurrency: 1, ..Plan::test(&workspace, options, cases) })
    }

    pub async fn run(&self, plan: &Plan) -> Batch {
        let mut batch = Batch::start(plan, &self.store, "lab", Value::Null).unwrap();
        batch.run(plan, &self.store, |_| {}, std::future::pending()).await.unwrap();
        batch
    }

    pub async fn chat(&self, options: StageOptions, messages: &[&str]) -> Run {
        let mut run = Run::new(&self.workspace(), None).unwrap();
        for message in messages {
            self.send(&mut run, options.clone(), message, &mut Unwatched).await;
        }
        run
    }

    pub async fn send(&self, run: &mut Run, options: StageOptions, message: &str, sink: &mut dyn Sink) {
        let stage = Stage::new(&self.workspace(), options, run.database.clone()).unwrap();
        let input = TurnInput { message: message.into(), ..TurnInput::default() };
        run.play(&stage, &stage, input, sink, std::future::pending()).await.unwrap();
    }

    /// With every flaw allowed.
    #[track_caller]
    pub fn save(&self, run: &Run) -> String {
        save_scenario(&self.workspace(), run, &Handlings::default()).unwrap()
    }

    pub async fn test(&self) -> Batch {
        self.run(&self.plan(StageOptions::default()).unwrap()).await
    }
}

pub fn problems(batch: &Batch) -> Vec<&str> {
    batch.attempts.iter().flat_map(|attempt| &attempt.misses).map(|miss| miss.message.en.as_str()).collect()
}

pub fn says(text: &str) -> Play {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 20});
    Play::ok(json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}], "usage": usage}).to_string())
}

pub fn connection(server: &Server) -> Connection {
    Connection {
        preset: "openai_compat".into(),
        url: server.url.clone(),
        model: "loop".into(),
        ..Connection::default()
    }
}

pub fn live(server: &Server) -> StageOptions {
    StageOptions { provider: Some(Provider::new(connection(server), None).unwrap()), ..StageOptions::default() }
}
