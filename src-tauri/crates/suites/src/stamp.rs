//! Identifies a plan and the files that it runs on, so that a resumed batch never mixes results of two versions.
//!
//! Each struct is taken apart without `..`, so a new option does not compile until it is stamped or passed over here.

use crate::plan::{Plan, Side};
use mode_practice::Step;
use mode_workspace::trust::Trust;
use mode_workspace::{SETTINGS_FILE, StageOptions, Workspace};
use mode_world::http::Login;
use mode_world::provider::Provider;
use mode_world::stand_ins::StandIns;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use walkdir::WalkDir;

pub(crate) fn stamp(plan: &Plan) -> Vec<u8> {
    let Plan { cases: _, sides, judge, criteria, repeat, pass_rate, update_snapshots, concurrency: _, ask_again: _ } =
        plan;
    let mut stamp = Stamp(Sha256::new());
    stamp.add(env!("CARGO_PKG_VERSION"));
    stamp.add((judge.as_ref().map(Provider::connection), criteria, repeat, pass_rate, update_snapshots));
    for Side { workspace, options, mode, params, label: _, key: _ } in sides {
        stamp.add((mode, params));
        stamp.add_options(options);
        stamp.add_workspace(workspace);
        stamp.add_files(workspace, files_of(&options.stand_ins).collect());
        stamp.add_cases(plan, workspace);
    }
    stamp.0.finalize().to_vec()
}

struct Stamp(Sha256);

/// For values that cannot be serialised, such as secrets.
impl Hasher for Stamp {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().take(8).fold(0, |sum, &byte| sum << 8 | u64::from(byte))
    }
}

impl Stamp {
    fn add(&mut self, value: impl Serialize) {
        serde_json::to_vec(&value).unwrap_or_default().hash(self);
    }

    fn add_options(&mut self, options: &StageOptions) {
        let StageOptions {
            profile,
            provider,
            trust,
            prefer_live,
            host_base,
            login,
            server,
            unallowed_database: _,
            dialect,
            params,
            secrets,
            sample,
            stand_ins,
            recorded_model,
            is_recorded_request,
            now,
            uuid,
            pace: _,
            query_memo: _,
        } = options;
        self.add((profile, provider.as_ref().map(Provider::connection), prefer_live, host_base, params));
        self.add((stand_ins, recorded_model, is_recorded_request, now.as_ref().map(ToString::to_string), uuid));
        match trust {
            Trust::All => self.add("all"),
            Trust::Only(permits) => self.add(permits),
        }
        login.as_ref().map(|Login { origin, headers }| (origin, headers)).hash(self);
        (server, dialect).hash(self);
        secrets.hash(self);
        self.add(sample.is_some());
        sample.iter().flat_map(|sample| sample.paths()).for_each(|path| self.add_data(path));
    }

    fn add_workspace(&mut self, workspace: &Workspace) {
        for file in &workspace.project().files {
            self.add((&file.name, file.document.text()));
        }
        self.add((workspace.default_mode().ok(), workspace.stand_ins()));
        self.add_files(workspace, files_of(workspace.stand_ins()).chain([SETTINGS_FILE]).collect());
        let settings = workspace.settings();
        let folders = settings.sources.values().filter_map(|source| source.folder.as_ref());
        for name in settings.data.iter().chain(folders) {
            self.add_data(&workspace.root().join(name));
        }
    }

    fn add_cases(&mut self, plan: &Plan, workspace: &Workspace) {
        let mut files = BTreeSet::new();
        let mut last_shared: Option<&Arc<StandIns>> = None;
        for case in &plan.cases {
            self.add((&case.id, &case.recording));
            let [own, shared] = &case.stand_ins;
            files.extend([&*case.file, &*case.suite]);
            files.extend(case.snapshots().chain(files_of(own)));
            // The cases of a file share these, and there may be thousands of both.
            if last_shared.is_none_or(|last| !Arc::ptr_eq(last, shared)) {
                files.extend(files_of(shared));
                last_shared = Some(shared);
            }
        }
        self.add_files(workspace, files);
    }

    fn add_files(&mut self, workspace: &Workspace, files: BTreeSet<&str>) {
        for file in files {
            match workspace.files().read(file) {
                Ok(text) => self.add((file, text)),
                Err(_) => self.add_data(&workspace.root().join(file)),
            }
        }
    }

    /// Sample data and knowledge bases may be large, so each file is known by its place, size and time.
    fn add_data(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or(path.into());
        path.hash(self);
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten() {
            let Some(found) = entry.metadata().ok().filter(|found| found.is_file()) else { continue };
            (entry.path(), found.len(), found.modified().ok()).hash(self);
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
