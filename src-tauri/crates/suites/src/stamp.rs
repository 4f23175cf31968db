//! Identifies a plan and the files that it runs on, so that a resumed batch never mixes results of two versions.

use crate::format::Expect;
use crate::plan::{Plan, Side};
use mode_practice::Step;
use mode_world::stand_ins::StandIns;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use walkdir::WalkDir;

struct Stamp(Sha256);

impl Stamp {
    fn add(&mut self, value: impl Serialize) {
        self.0.update(serde_json::to_vec(&value).unwrap_or_default());
    }

    fn add_side(&mut self, plan: &Plan, Side { workspace, options, mode, params, .. }: &Side) {
        self.add((mode, params, options.profile, &options.host_base, &options.params, options.prefer_live));
        self.add((options.provider.as_ref().map(|provider| provider.connection()), &options.stand_ins));
        self.add((workspace.sources(), workspace.stand_ins()));
        let mut files = BTreeSet::from([mode_workspace::SETTINGS_FILE]);
        let mut previous = None;
        for case in &plan.cases {
            files.extend([&*case.file, &*case.suite]);
            files.extend(case.expects().flat_map(Expect::texts).filter_map(|text| text.snapshot.as_deref()));
            self.add((&case.id, case.recording.as_deref().and_then(<[_]>::last).map(|turn| &turn.uuid)));
            files.extend(files_of(&case.stand_ins[0]));
            if previous
                .replace(&case.stand_ins[1])
                .is_none_or(|shared| !std::sync::Arc::ptr_eq(shared, &case.stand_ins[1]))
            {
                files.extend(files_of(&case.stand_ins[1]));
            }
        }
        files.extend(files_of(workspace.stand_ins()).chain(files_of(&options.stand_ins)));
        files.into_iter().for_each(|file| self.add((file, workspace.files().read(file).ok())));
        // Sample data and knowledge bases may be large, and are seldom edited.
        let folders = workspace.settings().sources.values().filter_map(|source| source.folder.as_ref());
        let data = workspace.settings().data.iter().chain(folders).filter_map(|name| workspace.files().path(name).ok());
        for entry in data.flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten() {
            self.add(entry.metadata().ok().map(|found| (found.len(), found.modified().ok())));
        }
    }
}

fn files_of(stand_ins: &StandIns) -> impl Iterator<Item = &str> {
    let named = (stand_ins.replies.iter().map(|reply| &reply.file))
        .chain(stand_ins.apis.iter().flat_map(|api| [&api.file, &api.script]))
        .chain(stand_ins.queries.iter().map(|query| &query.file))
        .chain(stand_ins.kept.iter().map(|kept| &kept.file));
    let templates = mode_practice::template_files(&stand_ins.actions).into_iter().map(|(file, _)| file);
    named.flatten().map(String::as_str).chain(templates).chain(stand_ins.actions.values().flat_map(scripts_of))
}

fn scripts_of(step: &Step) -> Vec<&str> {
    step.script.as_deref().into_iter().chain(step.steps.iter().flatten().flat_map(scripts_of)).collect()
}

pub(crate) fn stamp(plan: &Plan) -> Vec<u8> {
    let mut stamp = Stamp(Sha256::new());
    stamp.add((plan.repeat, plan.pass_rate, &plan.criteria, plan.judge.as_ref().map(|judge| judge.connection())));

    plan.sides.iter().for_each(|side| stamp.add_side(plan, side));
    stamp.0.finalize().to_vec()
}
