//! The stand-ins of actions, through a workspace and whole turns.

mod guards;
mod retrieval;
mod scripts;
mod templates;

use mode_engine::{Detail, Event, ModelRequest, Note, Purpose, Traced, TurnInput, TurnRecord, Unwatched};
use mode_sql::Rows;
use mode_workspace::{Run, Stage, StageOptions, Workspace, parse_time};
use mode_world::database::RunDatabase;
use tempfile::TempDir;

/// The action `before` makes the prompt, and `after` gets the reply.
const MODES: &str = r#"<modes><mode name="m" maxHistoryMessages="2">
  <step name="s" action="after"><prompts><prompt name="p" role="system" action="before"/></prompts></step>
  <actions><action name="before" class="a.B"/><action name="after" class="a.A"/></actions>
  <tools><tool name="web" url="https://search.example/?q=@query"/></tools>
  <sqls><sql name="double">select @n.int * 2 as TWICE</sql></sqls>
</mode></modes>"#;

struct Bench {
    _folder: TempDir,
    workspace: Workspace,
    run: Run,
}

impl Bench {
    /// `settings` is `studio.toml`. A reply that it does not script is "ok".
    fn new(settings: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings = format!("{settings}\n[[replies]]\ntext = 'ok'");
        for (name, text) in [("modes.xml", MODES), ("studio.toml", &settings)].iter().chain(files) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let workspace = Workspace::open(folder.path()).unwrap();
        assert_eq!(workspace.settings_error(), None);
        let run = Run::new(&workspace, Some("00000000-0000-4000-8000-000000000001")).unwrap();
        Self { _folder: folder, workspace, run }
    }

    async fn say(&mut self, message: &str) -> Played {
        let options = StageOptions { now: parse_time("2026-06-15T01:05:09+08:00").ok(), ..StageOptions::default() };
        let stage = Stage::new(&self.workspace, options, self.run.database.clone()).unwrap();
        let input = TurnInput { message: message.into(), ..TurnInput::default() };
        Played(self.run.play(&stage, &stage, input, &mut Unwatched, std::future::pending()).await.unwrap().clone())
    }

    fn table(&self, name: &str) -> String {
        let database = RunDatabase::new(self.workspace.sample_data().unwrap(), self.run.database.clone());
        brief(&database.table(name, &Default::default()).unwrap())
    }
}

fn brief(rows: &Rows) -> String {
    let row = |row: &Vec<_>| row.iter().map(ToString::to_string).collect::<Vec<_>>().join("|");
    rows.rows.iter().map(row).collect::<Vec<_>>().join("; ")
}

struct Played(TurnRecord);

impl Played {
    fn requests(&self, purpose: Purpose) -> Vec<&ModelRequest> {
        self.0.events.iter().filter_map(Event::model_request).filter(|request| request.purpose == purpose).collect()
    }

    fn traced(&self) -> &Traced {
        assert_eq!(self.0.outcome.error, None);
        &self.requests(Purpose::Reply)[0].messages[0].text
    }

    fn prompt(&self) -> String {
        self.traced().to_string()
    }

    fn error(&self) -> String {
        self.0.outcome.error.as_ref().map(|fault| format!("{}: {fault}", fault.code)).unwrap_or_default()
    }

    fn findings(&self) -> Vec<&str> {
        let findings = self.0.events.iter().flat_map(|event| &event.findings);
        let own = findings.filter(|finding| !finding.hypothetical && finding.code != "history-truncated");
        own.map(|finding| finding.code.as_str()).collect()
    }

    fn notes(&self, topic: &str) -> Vec<&Note> {
        let notes = self.0.events.iter().filter_map(|event| match &event.detail {
            Detail::Note(note) => Some(note),
            _ => None,
        });
        notes.filter(|note| note.topic == topic).collect()
    }
}
