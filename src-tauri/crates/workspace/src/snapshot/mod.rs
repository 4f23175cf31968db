//! Copies what a workspace's queries use from its database into its sample data, and checks each query on both.

mod catalogue;
mod check;
mod choices;
mod copy;
mod files;
mod masks;
mod plan;
mod questions;
mod source;
mod spelling;
mod survey;

pub use check::{Checked, Verdict};
pub use choices::{Choices, TableChoice};
pub use copy::CopiedTable;
pub(crate) use files::is_snapshot_script;
pub use masks::Mask;
pub use plan::{Fate, Plan, PlannedColumn, PlannedTable};

use crate::editing::unwritable;
use crate::{Stage, StageOptions, Store, Workspace, name_in};
use check::Checker;
use copy::TableCopy;
use files::SnapshotFile;
use masks::Masks;
use mode_engine::{Chat, Output, World};
use mode_syntax::{Fault, Msg, fault, msg, same_name};
use mode_world::cache::Cache;
use mode_world::database::{RunDatabase, SampleData};
use mode_world::stand_ins::{KeptAnswer, StandIns, one_row_a_line};
use questions::Question;
use serde::Serialize;
use source::Source;
use survey::Survey;
use ts_rs::TS;

const LARGEST_SCRIPT_MIB: usize = 60;

/// What the queries use, and what the server says that it is. Nothing has been copied yet.
pub struct Snapshot {
    workspace: Workspace,
    /// It has the server's dialect, which the workspace may not have yet. It answers no call.
    stage: Stage,
    source: Source,
    questions: Vec<Question>,
    survey: Survey,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "SnapshotProgress")]
pub struct Progress {
    pub doing: Msg,
    /// Tables and questions.
    pub done: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotReport")]
pub struct Report {
    /// Those written, relative to the workspace.
    pub files: Vec<String>,
    pub tables: Vec<CopiedTable>,
    /// What needs attention comes first.
    pub checks: Vec<Checked>,
    pub summary: Msg,
}

impl Snapshot {
    /// Reads the catalogue of the options' server, which the user must have allowed.
    pub async fn prepare(workspace: &Workspace, store: &Store, options: &StageOptions) -> Result<Self, Fault> {
        let stage = Stage::new(workspace, options.clone(), None)?;
        let source = Source::of(&stage)?;
        let questions = questions::questions(&stage, store).await?;
        if questions.is_empty() {
            let name = workspace.name();
            return Err(fault!(
                "no-query",
                "没有可复制的内容：{name} 里没有 <sql>",
                "There is nothing to copy: {name} has no <sql>"
            ));
        }
        let survey = Survey::of(workspace, &questions, &source).await?;
        Ok(Self { workspace: workspace.clone(), stage, source, questions, survey })
    }

    /// The workspace's, each under the name that the plan has for its table.
    pub fn remembered_choices(&self) -> Choices {
        let remembered = &self.workspace.settings().snapshot;
        let renamed = remembered.keys().map(|name| {
            let table = self.survey.tables.iter().find(|table| same_name(&table.name, name));
            (table.map_or(name, |table| &table.name).clone(), choices::choice_for(remembered, name))
        });
        renamed.collect()
    }

    pub fn has_table(&self, name: &str) -> bool {
        self.survey.tables.iter().any(|table| same_name(&table.name, name))
    }

    /// The workspace changes only at the very end, so dropping the future stops it and leaves nothing behind.
    pub async fn take(
        &mut self,
        store: &Store,
        choices: &Choices,
        replaces_edits: bool,
        mut report: impl FnMut(Progress) + Send,
    ) -> Result<Report, Fault> {
        let plan = self.plan(choices).await?;
        plan.problem().map_or(Ok(()), Err)?;
        refuse_edits(&self.files()?, replaces_edits)?;
        let total = plan.tables.iter().filter(|table| table.fate == Fate::Copied).count() + self.questions.len();
        let mut report = |doing, done| report(Progress { doing, done, total });

        let mut masks = Masks::new(store, self.source.dialect())?;
        let (script, tables) = self.copy_tables(&plan, &mut masks, &mut report).await?;
        report(msg!("正在载入快照", "Loading the snapshot"), tables.len());
        let folder = tempfile::tempdir().map_err(|error| Fault::io(&std::env::temp_dir(), error))?;
        let local = self.load(&script, &tables, folder.path()).await?;

        let mut checker = Checker { snapshot: self, plan: &plan, copied: &tables, local, masks, kept: Vec::new() };
        let mut checks = Vec::new();
        for question in &self.questions {
            let name = &question.name;
            report(msg!("正在核对查询 {name}", "Checking the query {name}"), tables.len() + checks.len());
            checks.push(checker.check(question).await?);
        }
        checks.sort_by_key(|checked| checked.verdict);

        // They may have been edited in the meantime.
        let files = self.files()?;
        refuse_edits(&files, replaces_edits)?;
        let [rows, answers] = &files;
        let kept = answers_text(checker.kept)?.map(|text| answers.sealed(&text));
        let written =
            std::iter::once(rows).chain(kept.is_some().then_some(answers)).map(|it| it.name.clone()).collect();
        let texts = [(rows, Some(rows.sealed(&script))), (answers, kept)];
        files::commit(&self.workspace, texts, choices, self.source.dialect())?;
        Ok(Report { files: written, summary: summary(&tables, &checks), tables, checks })
    }

    async fn copy_tables(
        &self,
        plan: &Plan,
        masks: &mut Masks,
        report: &mut (impl FnMut(Msg, usize) + Send),
    ) -> Result<(String, Vec<CopiedTable>), Fault> {
        let mut wanted: Vec<_> = self.survey.tables.iter().zip(&plan.tables).collect();
        wanted.retain(|(_, planned)| planned.fate == Fate::Copied);
        // By name, so that moving a query moves no row. Views come last, when all masked values are known.
        wanted.sort_by_key(|(table, planned)| (planned.is_view, table.name.to_lowercase()));
        let (mut script, mut copied) = (String::new(), Vec::new());
        for (table, planned) in wanted {
            let (Ok(definition), name, done) = (&table.definition, &table.name, copied.len()) else { continue };
            let on_rows =
                |count: usize| report(msg!("正在复制 {name}：{count} 行", "Copying {name}: {count} rows"), done);
            let copy = TableCopy::read(&self.source, table, definition, planned, on_rows).await;
            let mut copy = copy.map_err(|fault| not_taken(fault.within(Msg::verbatim(name))))?;
            copy.mask(masks);
            copy.mask_strays(masks, self.stage.secrets());
            copy.write(&mut script);
            if script.len() > LARGEST_SCRIPT_MIB << 20 {
                return Err(not_taken(source::too_large().within(Msg::verbatim(name))));
            }
            copied.push(copy.outcome);
        }
        Ok((script, copied))
    }

    /// Through the ordinary loader. A snapshot that would not give back every row is not kept.
    async fn load(&self, script: &str, tables: &[CopiedTable], folder: &std::path::Path) -> Result<RunDatabase, Fault> {
        let (path, dialect, now) = (folder.join("snapshot.sql"), self.source.dialect(), self.stage.now());
        std::fs::write(&path, script).map_err(|error| Fault::io(&path, error))?;
        // In memory, so that a snapshot which is not kept leaves no rows in the cache either.
        let sample = SampleData::new(&[path], dialect).with_cache(Cache::default());
        let database = RunDatabase::new(sample, None).with_running_clock();
        let tables = tables.to_vec();
        let count_rows = move |database: &RunDatabase| {
            for CopiedTable { name, rows, .. } in tables {
                let text = format!("SELECT COUNT(*) FROM {}", spelling::quoted_name(&name, dialect));
                let request = mode_engine::SqlRequest { text, dialect, ..Default::default() };
                match database.query(&request, &Chat::default(), &now) {
                    Output::Sql(result) if result.rows.rows == [[i64::from(rows).into()]] => {}
                    Output::Failed(fault) | Output::Missing(fault) => return Err(fault),
                    _ => {
                        return Err(fault!(
                            "snapshot-lost-rows",
                            "{name} 载入后少了行",
                            "{name} lost rows when it was loaded"
                        ));
                    }
                }
            }
            Ok(())
        };
        database.on_thread(count_rows).await.map_err(not_taken)?;
        Ok(database)
    }

    /// The tables that the user's own sample data has, each with its file.
    fn own_tables(&self, rows: &SnapshotFile) -> Result<Vec<(String, String)>, Fault> {
        let workspace = self.stage.workspace();
        let mut paths = Vec::new();
        // The earlier snapshot may have been deleted, and still be listed.
        for name in workspace.settings().data.iter().filter(|name| **name != rows.name) {
            paths.push(workspace.files().path(name)?);
        }
        let catalogue = SampleData::new(&paths, self.source.dialect()).catalogue()?;
        let tables = catalogue.tables.iter().map(|table| (table.name.clone(), name_in(workspace.root(), &table.file)));
        Ok(tables.filter(|(_, file)| *file != rows.name).collect())
    }

    /// For the rows, and for the kept answers.
    fn files(&self) -> Result<[SnapshotFile; 2], Fault> {
        let workspace = self.stage.workspace();
        Ok([SnapshotFile::for_rows(workspace)?, SnapshotFile::for_answers(workspace)?])
    }
}

fn not_taken(fault: Fault) -> Fault {
    fault.within(msg!("没有保存快照", "No snapshot was saved"))
}

fn refuse_edits(files: &[SnapshotFile], replaces_edits: bool) -> Result<(), Fault> {
    let Some(name) = files.iter().find(|file| file.is_edited() && !replaces_edits).map(|file| &file.name) else {
        return Ok(());
    };
    Err(not_taken(fault!(
        "snapshot-edited",
        "{name} 在上次快照之后被修改过，这些修改会丢失",
        "{name} has been edited since the last snapshot, and those edits would be lost"
    )))
}

fn answers_text(kept: Vec<KeptAnswer>) -> Result<Option<String>, Fault> {
    if kept.is_empty() {
        return Ok(None);
    }
    let mut document =
        toml_edit::ser::to_document(&StandIns { kept: kept.into(), ..StandIns::default() }).map_err(unwritable)?;
    crate::keeping::entries_in(&mut document, "kept")?.iter_mut().for_each(one_row_a_line);
    Ok(Some(format!("\n{document}")))
}

fn summary(tables: &[CopiedTable], checks: &[Checked]) -> Msg {
    let (count, rows) = (tables.len(), tables.iter().map(|table| u64::from(table.rows)).sum::<u64>());
    let with = |verdict| checks.iter().filter(|checked| checked.verdict == verdict).count();
    let (same, checked) = (with(Verdict::Same), checks.len() - with(Verdict::NotChecked));
    msg!(
        "已复制 {count} 张表，共 {rows} 行。核对了 {checked} 次查询，{same} 次与服务器一致。",
        "Tables copied: {count}. Rows: {rows}. Answers that agree with the server's: {same} of {checked}."
    )
}
