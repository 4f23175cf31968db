//! Turns a grid's variants into a plan.

use super::parts::digest;
use super::revision::at_revision;
use crate::case::Case;
use crate::discovery::{SHEET_ENDINGS, ending, files_under};
use crate::format::{Comparison, Sampling, Variant, parse_up_to};
use crate::judge;
use crate::plan::{Plan, Side};
use crate::suite::{SCENARIOS_FOLDER, Suite};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::{StageOptions, Store, Workspace, connections};
use mode_world::provider::Provider;
use mode_world::stand_ins::StandIns;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub const AB_FOLDER: &str = "ab";
pub const MAX_COLUMNS: usize = 26;

impl Comparison {
    /// The names of a workspace's grids.
    pub fn files(workspace: &Workspace) -> Vec<String> {
        files_under(workspace, AB_FOLDER).into_iter().filter(|file| ending(file) == "toml").collect()
    }

    /// In today's format, whichever the file has.
    pub fn read(workspace: &Workspace, file: &str) -> Result<Self, Fault> {
        Self::parse(file, &workspace.files().read(file)?)?.upgraded()
    }

    pub(super) fn parse(file: &str, text: &str) -> Result<Self, Fault> {
        parse_up_to(Self::VERSION, file, text, |comparison: &Self| comparison.version)
    }

    pub fn read_cases(&self, workspace: &Workspace) -> Result<Vec<Arc<Case>>, Fault> {
        let suites = match &self.cases {
            Some(file) => vec![Suite::read(workspace, file)?],
            None => Suite::all(workspace).into_iter().map(|(_, suite)| suite).collect::<Result<_, _>>()?,
        };
        Ok(suites.into_iter().flat_map(|suite| suite.cases).collect())
    }

    /// `options` holds for every column, and its model is the one judge of all.
    /// A file's variants reach a provider only if the user has chosen a live run, which `may_connect` says.
    pub fn plan(
        &self,
        workspace: &Workspace,
        options: StageOptions,
        store: &Store,
        may_connect: bool,
    ) -> Result<Plan, Fault> {
        let grid = self.clone().upgraded()?;
        grid.check_width()?;
        let criteria = grid.judge.clone().unwrap_or_default();
        criteria.iter().try_for_each(judge::validate)?;
        if let Some(provider) = grid.columns.iter().find_map(|column| column.provider.as_ref()).filter(|_| !may_connect)
        {
            return Err(fault!(
                "not-live",
                "这个对比要调用 {provider}：请允许真实调用（--live）",
                "This comparison calls {provider}: allow live calls (--live)"
            ));
        }
        let side = |(index, variant): (usize, &Variant)| {
            let side = grid.side(variant, workspace, options.clone(), store);
            side.map_err(|fault| fault.within(Msg::verbatim(letter(index))))
        };
        let sides: Vec<_> = grid.columns.iter().enumerate().map(side).collect::<Result<_, _>>()?;
        let cases = grid.read_cases(workspace)?;
        let mut is_varied = sides.len() == 1;
        for other in &sides[1..] {
            is_varied = is_varied || differ(&sides[0], other, &cases)?;
        }
        if !is_varied {
            return Err(fault!(
                "same-sides",
                "没有可对比的内容：各列的文件、模式、参数和模型都相同。请先修改其中一列",
                "There is nothing to compare: the columns have the same files, mode, parameters and model. Change one of them first"
            ));
        }
        let judge = options.provider.clone().or_else(|| sides.iter().find_map(|side| side.options.provider.clone()));
        Ok(Plan { sides, criteria, judge, repeat: grid.repeat.unwrap_or(1), ..Plan::test(workspace, options, cases) })
    }

    pub(super) fn check_width(&self) -> Result<(), Fault> {
        match self.columns.len() {
            count if count > MAX_COLUMNS => Err(fault!(
                "too-many-columns",
                "对比表最多 {MAX_COLUMNS} 列，而不是 {count} 列",
                "A grid has up to {MAX_COLUMNS} columns, not {count}"
            )),
            _ => Ok(()),
        }
    }
}

/// A column's name in every view: A, B and so on.
pub fn letter(index: usize) -> char {
    char::from(b'A' + (index % MAX_COLUMNS) as u8)
}

/// A note for each column that repeats an earlier one, as that of a wording does once it is adopted.
pub(crate) fn twins(plan: &Plan) -> Vec<Msg> {
    let twin_of = |(index, side): (usize, &Side)| {
        let first = plan.sides[..index].iter().position(|other| differ(other, side, &plan.cases) == Ok(false))?;
        let (first, own) = (letter(first), letter(index));
        Some(msg!(
            "{own} 列和 {first} 列的文件、模式、参数和模型都相同，它们的差异只是偶然。",
            "Column {own} has the same files, mode, parameters and model as {first}, so they differ only by chance."
        ))
    };
    plan.sides.iter().enumerate().filter_map(twin_of).collect()
}

/// Whether any case could go differently on the two sides, other than by chance.
fn differ(a: &Side, b: &Side, cases: &[Arc<Case>]) -> Result<bool, Fault> {
    let models = [a, b].map(|side| side.options.provider.as_ref().map(Provider::connection));
    let has_other_scripts = models[0].is_none() && a.options.stand_ins.replies != b.options.stand_ins.replies;
    if models[0] != models[1] || has_other_scripts || have_other_files(&a.workspace, &b.workspace) {
        return Ok(true);
    }
    for case in cases {
        let (stage_a, stage_b) = (a.stage(case)?, b.stage(case)?);
        if stage_a.deployment().profile != stage_b.deployment().profile {
            return Ok(true);
        }
        for turn in &case.turns {
            if stage_a.complete_input(a.input(&turn.input))? != stage_b.complete_input(b.input(&turn.input))? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn have_other_files(a: &Workspace, b: &Workspace) -> bool {
    let [modes_a, modes_b] = [a, b].map(|workspace| {
        let files = workspace.project().files.iter();
        files.map(|file| (&*file.name, file.document.text())).collect::<BTreeMap<_, _>>()
    });
    // Both sides run the same cases, whichever text of their files each holds.
    let is_about_cases = |name: &String| {
        let is_suite_file = ending(name) == "toml" || SHEET_ENDINGS.contains(&ending(name).as_str());
        is_suite_file && [SCENARIOS_FOLDER, AB_FOLDER].iter().any(|folder| Path::new(name).starts_with(folder))
    };
    let mut held = [a, b].into_iter().flat_map(|workspace| workspace.files().names_held());
    modes_a != modes_b || held.any(|name| !is_about_cases(&name) && a.files().read(&name) != b.files().read(&name))
}

impl Comparison {
    fn side(
        &self,
        variant: &Variant,
        workspace: &Workspace,
        mut options: StageOptions,
        store: &Store,
    ) -> Result<Side, Fault> {
        let own = self.workspace_of(variant, workspace)?;
        options.profile = variant.profile.or(options.profile);
        options.stand_ins = Arc::new(StandIns { replies: variant.replies.clone().into(), ..StandIns::default() });
        options.provider = match (&variant.provider, &variant.model, options.provider) {
            (Some(provider), model, _) => Some(connections::named_by_file(store, provider, model.as_deref())?),
            (None, Some(model), Some(chosen)) => Some(chosen.with_model(model)),
            (None, Some(model), None) => {
                return Err(fault!("no-provider", "模型 {model} 需要一个服务商", "The model {model} needs a provider"));
            }
            (None, None, chosen) => chosen,
        };
        Ok(Side {
            label: variant.title(),
            key: Some(self.key_of(variant)),
            workspace: own,
            options,
            mode: variant.mode.clone(),
            params: variant.params.clone(),
        })
    }

    /// The files that a column runs on.
    pub fn workspace_of(&self, variant: &Variant, workspace: &Workspace) -> Result<Workspace, Fault> {
        let mut own = variant.unworded(workspace)?;
        if let Some(name) = &variant.wording {
            own = self.wording(name)?.apply(&own)?;
        }
        if let Some(sampling) = variant.sampling {
            own = sampling.apply(&own)?;
        }
        let project = own.project();
        match variant.mode.as_ref().filter(|mode| project.mode(mode).is_none() && project.router(mode).is_none()) {
            Some(mode) => Err(fault!("unknown-mode", "没有名为 {mode} 的模式", "There is no mode {mode}")),
            None => Ok(own),
        }
    }

    /// The same for columns that run the same, whatever they and their wordings are called.
    pub fn key_of(&self, variant: &Variant) -> String {
        let changes = variant.wording.as_ref().and_then(|name| self.wording(name).ok()).map(|wording| &wording.changes);
        let unnamed = Variant { label: None, wording: None, ..variant.clone() };
        let is_unknown = variant.wording.is_some() && changes.is_none();
        digest(&serde_json::json!([unnamed, changes, is_unknown]).to_string())
    }
}

impl Variant {
    /// The files to which its wording applies.
    pub fn unworded(&self, workspace: &Workspace) -> Result<Workspace, Fault> {
        let mut own = if self.saved == Some(true) { workspace.reopen()? } else { workspace.clone() };
        if let Some(revision) = &self.revision {
            own = at_revision(&own, revision)?;
        }
        for (name, other) in &self.files {
            // A misspelt name would leave both sides the same.
            own.files().path(name)?;
            own = own.with_text(name.trim_start_matches("./"), own.files().read(other)?);
        }
        Ok(own)
    }

    /// Its label, or else what sets it apart, other than a model. Empty for the workspace as it is.
    pub fn title(&self) -> String {
        let Sampling { temperature, top_p } = self.sampling.unwrap_or_default();
        let named = [&self.wording, &self.mode, &self.revision].into_iter().flatten().cloned();
        let parts = (named.chain(self.profile.map(|profile| profile.name().into())))
            .chain(self.saved.filter(|&saved| saved).map(|_| "saved".into()))
            .chain(temperature.map(|value| format!("temperature {value}")))
            .chain(top_p.map(|value| format!("topP {value}")))
            .chain(self.files.values().cloned())
            .chain(self.params.keys().map(|name| format!("@{name}")));
        self.label.clone().unwrap_or_else(|| parts.collect::<Vec<_>>().join(" · "))
    }
}
