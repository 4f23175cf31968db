//! Turns a comparison's two variants into a plan.

use super::revision::at_revision;
use crate::format::{Comparison, Criterion, Variant, parse_toml};
use crate::judge;
use crate::plan::{Plan, Side};
use crate::suite::{Suite, files_under};
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::{StageOptions, Store, Workspace, connections};
use mode_world::stand_ins::StandIns;
use std::sync::Arc;

pub const AB_FOLDER: &str = "ab";

impl Comparison {
    /// The names of a workspace's comparisons.
    pub fn files(workspace: &Workspace) -> Vec<String> {
        files_under(workspace, AB_FOLDER, &["toml"])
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
        let judge = options.provider.clone().or_else(|| sides.iter().find_map(|side| side.options.provider.clone()));
        Ok(Plan { sides, criteria, judge, repeat: self.repeat.unwrap_or(1), ..Plan::test(workspace, options, cases) })
    }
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
