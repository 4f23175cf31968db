//! A grid's file in the window: its columns, changing them, and adopting or proposing a wording.

use crate::Studio;
use crate::editor::proposals::{ProposedChange, of_wording};
use mode_suites::grid::{GridEdit, MAX_COLUMNS, Proposer, Row};
use mode_suites::{Change, Comparison, Variant, Wording, history};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::{Store, Workspace, connections};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct GridFile {
    file: String,
    spec: Comparison,
    columns: Vec<GridColumn>,
    /// Its latest run.
    batch: Option<u32>,
    /// Its cases, until it has run.
    rows: Vec<Row>,
    /// Why its cases cannot be read.
    problem: Option<Msg>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridColumn {
    key: String,
    title: String,
    variant: Variant,
    /// Why it cannot run, such as that its wording's prompt is gone.
    problem: Option<Msg>,
    /// The files already say what its wording does.
    is_adopted: bool,
    /// The prompts that were edited after its wording was written.
    overtaken: Vec<String>,
}

impl GridFile {
    pub(super) fn read(workspace: &Workspace, store: &Store, file: String) -> Result<Self, Fault> {
        let spec = Comparison::read(workspace, &file)?;
        let column = |variant: &Variant| {
            let wording = variant.wording.as_ref().and_then(|name| spec.wording(name).ok());
            GridColumn {
                key: spec.key_of(variant),
                title: variant.title(),
                variant: variant.clone(),
                problem: spec.workspace_of(variant, workspace).err().map(|fault| fault.message),
                is_adopted: wording.is_some_and(|wording| wording.edits(workspace).is_ok_and(|edits| edits.is_empty())),
                overtaken: wording.map(|wording| wording.overtaken(workspace)).unwrap_or_default(),
            }
        };
        let batches = history::list(store, workspace.root())?;
        let batch = batches.iter().find(|info| info.title == file && info.is_comparison()).map(|info| info.id);
        let cases = if batch.is_none() { spec.read_cases(workspace) } else { Ok(Vec::new()) };
        let rows = (0..).zip(cases.iter().flatten()).map(|(order, case)| Row::unrun(order, &case.id, case.message()));
        Ok(Self {
            columns: spec.columns.iter().map(column).collect(),
            rows: rows.collect(),
            problem: cases.err().map(|fault| fault.message),
            file,
            spec,
            batch,
        })
    }
}

/// The change goes to the editor's text if the file is open.
pub(super) fn edit(studio: &Studio, file: Option<String>, edits: Vec<GridEdit>) -> Result<String, Fault> {
    let workspace = studio.workspace()?;
    let Some(file) = file else { return Comparison::create(&workspace, edits) };
    let rewrite = |text: &str| Comparison::edited(&workspace, &file, text, edits);
    studio.desk()?.rewrite(studio, &file, Box::new(rewrite))?;
    Ok(file)
}

/// What adopting a wording would do. The editor makes the changes, so that they are one step of undo.
#[derive(Serialize, TS)]
pub struct Adoption {
    changes: Vec<ProposedChange>,
    /// Each file's name, and its text before and after.
    files: Vec<(String, String, String)>,
}

pub(super) fn adoption(workspace: &Workspace, wording: &Wording) -> Result<Adoption, Fault> {
    let edits = wording.edits(workspace)?;
    Ok(Adoption {
        changes: edits.iter().flat_map(of_wording).collect(),
        files: edits.iter().map(|file| (file.file.clone(), file.before.to_string(), file.after())).collect(),
    })
}

#[derive(Serialize, TS)]
pub struct Proposed {
    added: u32,
    /// Why each of the others was not.
    refusals: Vec<Msg>,
}

/// Each proposal becomes a column like the one whose failures it is to mend, with that one prompt reworded.
pub(super) async fn propose(
    studio: &Studio,
    file: String,
    key: &str,
    target: Change,
    connection: &str,
) -> Result<Proposed, Fault> {
    let (workspace, store) = (studio.workspace()?, studio.store());
    let GridFile { spec, columns, batch, .. } = GridFile::read(&workspace, store, file.clone())?;
    let unrun = || fault!("no-failures", "这一列还没有运行过", "This column has not run yet");
    let batch = history::load(store, batch.ok_or_else(unrun)?)?;
    let side = batch.info.sides.iter().position(|side| side.key.as_deref() == Some(key)).ok_or_else(unrun)?;
    let variant = columns.into_iter().find(|column| column.key == key).ok_or_else(unrun)?.variant;
    if spec.columns.len() >= MAX_COLUMNS {
        return Err(fault!(
            "too-many-columns",
            "对比表已满，请先删除几列",
            "The grid is full: remove some columns first"
        ));
    }
    let provider = connections::named_by_file(store, connection, None)?;
    let provider = match variant.model.as_ref().filter(|_| variant.provider.as_deref() == Some(connection)) {
        Some(model) => provider.with_model(model),
        None => provider,
    };
    let (unworded, worded) = (variant.unworded(&workspace)?, spec.workspace_of(&variant, &workspace)?);
    let own = variant.wording.as_ref().map(|name| spec.wording(name)).transpose()?.cloned().unwrap_or_default();
    let target = own.change_to(&unworded, &target)?;
    let proposer = Proposer { provider: &provider, workspace: &worded, lang: studio.lang() };

    let mut proposed = Proposed { added: 0, refusals: Vec::new() };
    for proposal in proposer.propose(&batch, side as u32, &target).await? {
        // The user may have opened another workspace while the model wrote.
        if studio.workspace()?.root() != workspace.root() {
            break;
        }
        let added = proposal.and_then(|Wording { name, note, changes }| {
            let text = changes.into_iter().next().and_then(|change| change.text);
            let wording = Wording { name, note, ..own.with(&unworded, Change { text, ..target.clone() }) };
            let adding = GridEdit::Add { variant: Variant { label: None, ..variant.clone() }, wording: Some(wording) };
            edit(studio, Some(file.clone()), vec![adding])
        });
        match added {
            Ok(_) => proposed.added += 1,
            Err(fault) => {
                proposed.refusals.push(msg!("有一个提议没有加入", "A proposal was left out").because(&fault.message))
            }
        }
    }
    Ok(proposed)
}
