use crate::chat::{offline_options, session};
use crate::stopping::Stopper;
use crate::{Studio, commands};
use mode_engine::{Answerer, Output, TurnRecord, cells_in_prompt};
use mode_syntax::{Fault, Loc, Msg};
use mode_workspace::queries::{QueryField, QueryName, QueryValues};
use mode_workspace::{Run, Stage, StageOptions, Workspace};
use serde::Serialize;
use std::sync::Arc;
use ts_rs::TS;

const MOST_ROWS_SHOWN: usize = 1000;

#[derive(Serialize, TS)]
pub struct QueryForm {
    loc: Loc,
    fields: Vec<QueryField>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueryAnswer {
    by: Answerer,
    columns: Vec<String>,
    /// The first thousand, each cell written as a prompt gets it.
    rows: Vec<Vec<Option<String>>>,
    row_count: usize,
    /// Rows that it would have written.
    changed: u32,
    elapsed_ms: Option<f64>,
    fault: Option<Fault>,
    findings: Vec<Msg>,
}

impl QueryAnswer {
    fn of(record: TurnRecord) -> Self {
        let event = record.events.iter().find(|event| event.effect().is_some());
        let answer = event.and_then(|event| event.effect()?.2);
        let mut result = match answer.map(|answer| &answer.output) {
            Some(Output::Sql(result)) => result.clone(),
            _ => Default::default(),
        };
        let row_count = result.rows.rows.len();
        result.rows.rows.truncate(MOST_ROWS_SHOWN);
        let rows = cells_in_prompt(&result, record.deployment.profile).into_iter().zip(&result.rows.rows);
        let rows = rows.map(|(written, values)| {
            written.into_iter().zip(values).map(|((text, _), value)| (!value.is_null()).then_some(text)).collect()
        });
        let findings = record.findings().filter(|(_, finding)| !finding.hypothetical);
        Self {
            by: answer.map_or(Answerer::Nobody, |answer| answer.by),
            rows: rows.collect(),
            columns: result.rows.columns.clone(),
            row_count,
            changed: result.changed,
            elapsed_ms: event.and_then(|event| event.elapsed_ms),
            findings: findings.map(|(_, finding)| finding.message.clone()).collect(),
            fault: record.outcome.error.clone(),
        }
    }
}

#[derive(Default)]
struct Running(Stopper);

/// The open chat, whose saved parameters and writes the query sees, or else a new one.
fn open_chat(studio: &Arc<Studio>, workspace: &Workspace) -> Result<Run, Fault> {
    let open = session(studio).read(|current| {
        let Run { id, chat, database, secrets, .. } = &current.run;
        let (chat, database, secrets) = (chat.clone(), database.clone(), secrets.clone());
        (!id.is_empty()).then(|| Run { chat, database, secrets, ..Run::default() })
    });
    open.map_or_else(|| Run::new(workspace, None), Ok)
}

commands!(
    /// `cursor` is in the editor's units.
    async fn query_at_cursor(studio: &Arc<Studio>, file: String, cursor: usize) -> Result<QueryName, Fault> {
        Ok(studio.workspace()?.query_at(&file, studio.byte_offset(&file, cursor)?)?.name())
    }

    async fn query_declared_at(studio: &Arc<Studio>, loc: Loc) -> Result<QueryName, Fault> {
        Ok(studio.workspace()?.query_at(&loc.file, loc.span.start as usize + 1)?.name())
    }

    async fn query_form(studio: &Arc<Studio>, name: QueryName) -> Result<QueryForm, Fault> {
        let workspace = studio.workspace()?;
        let query = workspace.query_named(&name)?;
        let stage = Stage::new(&workspace, offline_options(studio, &workspace)?, None)?;
        Ok(QueryForm { loc: query.loc(), fields: open_chat(studio, &workspace)?.query_fields(&stage, query).await? })
    }

    /// Whoever would answer it in the next turn answers. What it writes is thrown away.
    async fn run_query(studio: &Arc<Studio>, name: QueryName, values: QueryValues) -> Result<QueryAnswer, Fault> {
        let workspace = studio.workspace()?;
        let query = workspace.query_named(&name)?;
        let run = open_chat(studio, &workspace)?;
        let stage = Stage::new(&workspace, StageOptions::chosen(studio.store(), &workspace)?, run.database.clone())?;
        let running = studio.state::<Running>();
        running.0.run(run.try_query(&stage, &stage, query, values)).await.map(QueryAnswer::of)
    }

    async fn stop_query(studio: &Arc<Studio>) -> Result<(), Fault> {
        studio.state::<Running>().0.stop();
        Ok(())
    }
);
