//! Turns a comparison's two variants into a plan.

use super::revision::at_revision;
use crate::case::Case;
use crate::discovery::{SHEET_ENDINGS, ending, files_under};
use crate::format::{Comparison, Criterion, Variant, parse_toml};
use crate::judge;
use crate::plan::{Plan, Side};
use crate::suite::{SCENARIOS_FOLDER, Suite};
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::{StageOptions, Store, Workspace, connections};
use mode_world::provider::Provider;
use mode_world::stand_ins::StandIns;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub const AB_FOLDER: &str = "ab";

impl Comparison {
    /// The names of a workspace's comparisons.
    pub fn files(workspace: &Workspace) -> Vec<String> {
        files_under(workspace, AB_FOLDER).into_iter().filter(|file| ending(file) == "toml").collect()
    }

    pub fn read(workspace: &Workspace, file: &str) -> Result<Self, Fault> {
        parse_toml(file, &workspace.files().read(file)?, |comparison: &Self| comparison.version)
    }

    /// `options` holds for both sides, and its model is the one judge of both.
    /// A file's variants reach a provider only if the user has chosen a live run, which `may_connect` says.
    pub fn plan(
        &self,
        workspace: &Workspace,
        options: StageOptions,
        store: &Store,
        may_connect: bool,
    ) -> Result<Plan, Fault> {
        let standard =
            || ["faithfulness", "relevance"].map(|metric| Criterion { metric: metric.into(), ..Criterion::default() });
        let criteria = self.judge.clone().unwrap_or_else(|| standard().into());
        criteria.iter().try_for_each(judge::validate)?;
        if let Some(provider) =
            [&self.a, &self.b].iter().find_map(|side| side.provider.as_ref()).filter(|_| !may_connect)
        {
            return Err(fault!(
                "not-live",
                "这个对比要调用 {provider}：请允许真实调用（--live）",
                "This comparison calls {provider}: allow live calls (--live)"
            ));
        }
        let side = |name: &str, variant: &Variant| {
            variant.side(workspace, options.clone(), store).map_err(|fault| fault.within(Msg::verbatim(name)))
        };
        let sides = vec![side("A", &self.a)?, side("B", &self.b)?];
        let cases = Suite::read(workspace, &self.cases)?.cases;
        if !differ(&sides[0], &sides[1], &cases)? {
            return Err(fault!(
                "same-sides",
                "没有可对比的内容：A 和 B 的文件、模式、参数和模型都相同。请先修改其中一边",
                "There is nothing to compare: A and B have the same files, mode, parameters and model. Change one of them first"
            ));
        }
        let judge = options.provider.clone().or_else(|| sides.iter().find_map(|side| side.options.provider.clone()));
        Ok(Plan { sides, criteria, judge, repeat: self.repeat.unwrap_or(1), ..Plan::test(workspace, options, cases) })
    }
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

impl Variant {
    fn side(&self, workspace: &Workspace, mut options: StageOptions, store: &Store) -> Result<Side, Fault> {
        let mut own = if self.saved == Some(true) { workspace.reopen()? } else { workspace.clone() };
        if let Some(revision) = &self.revision {
            own = at_revision(&own, revision)?;
        }
        for (name, other) in &self.files {
            // A misspelt name would leave both sides the same.
            own.files().path(name)?;
            own = own.with_text(name.trim_start_matches("./"), own.files().read(other)?);
        }
        if let Some(mode) =
            self.mode.as_ref().filter(|mode| own.project().mode(mode).is_none() && own.project().router(mode).is_none())
        {
            return Err(fault!("unknown-mode", "没有名为 {mode} 的模式", "There is no mode {mode}"));
        }
        options.profile = self.profile.or(options.profile);
        options.stand_ins = Arc::new(StandIns { replies: self.replies.clone().into(), ..StandIns::default() });
        options.provider = match (&self.provider, &self.model, options.provider) {
            (Some(provider), model, _) => Some(connections::named_by_file(store, provider, model.as_deref())?),
            (None, Some(model), Some(chosen)) => Some(chosen.with_model(model)),
            (None, Some(model), None) => {
                return Err(fault!("no-provider", "模型 {model} 需要一个服务商", "The model {model} needs a provider"));
            }
            (None, None, chosen) => chosen,
        };
        Ok(Side { label: self.label(), workspace: own, options, mode: self.mode.clone(), params: self.params.clone() })
    }

    /// Empty for the workspace as it is.
    fn label(&self) -> String {
        let named = [&self.mode, &self.revision, &self.provider, &self.model].into_iter().flatten().cloned();
        let parts = (named.chain(self.profile.map(|profile| profile.name().into())))
            .chain(self.files.values().cloned())
            .chain(self.params.keys().map(|name| format!("@{name}")));
        self.label.clone().unwrap_or_else(|| parts.collect::<Vec<_>>().join(" · "))
    }
}
