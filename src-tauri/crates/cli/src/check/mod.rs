//! `modectl check`: what will go wrong when a file runs.

mod deploy;
mod machine;
mod text;

use crate::mode_files::{Selection, conclude, select};
use mode_analysis::{Diagnostic, Rule, Settings, Severity, Verdict, check_for_deploy, fix_until_settled, unchecked};
use mode_editing::{ScanCache, WorkspaceRule, problems};
use mode_syntax::{Fault, Msg, ProfileId, Project, SourceFile};
use rayon::prelude::*;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// Mode files, or folders of them
    #[arg(default_value = ".", value_name = "FILE_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// reference or emp-script-ai [default: the workspace's]
    #[arg(long)]
    profile: Option<ProfileId>,
    /// Say whether the files are safe to deploy, with what would go wrong in production grouped by consequence
    #[arg(long, conflicts_with = "profile")]
    deploy: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Short for --format=json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Apply the fixes that involve no guess, then report what is left
    #[arg(long)]
    fix: bool,
    /// Give every problem of a rule its first fix, even if that is a guess; may be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = known_rule)]
    fix_all: Vec<String>,
    /// Leave a rule out; may be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = known_rule)]
    allow: Vec<String>,
    /// Report only errors and warnings
    #[arg(long)]
    no_hints: bool,
    /// Exit with status 1 for a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Like a compiler, with the source
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

fn known_rule(name: &str) -> Result<String, String> {
    let is_known = Rule::find(name).is_some() || WorkspaceRule::find(name).is_some();
    is_known.then(|| name.into()).ok_or_else(|| "there is no such rule; docs/rules.md lists them".into())
}

struct Checked {
    path: String,
    file: Arc<SourceFile>,
    diagnostics: Vec<Diagnostic>,
    /// What a verdict on deploying it takes on trust.
    assumptions: Vec<Msg>,
    was_fixed: bool,
}

impl Checked {
    fn new(path: String, file: Arc<SourceFile>, diagnostics: Vec<Diagnostic>) -> Self {
        Self { path, file, diagnostics, assumptions: Vec::new(), was_fixed: false }
    }
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let (mut selections, mut faults) = select(&args.paths);
    let mut all = Vec::new();
    for selection in &mut selections {
        all.extend(check(selection, &args, &mut faults));
    }
    if args.no_hints {
        all.iter_mut().for_each(|checked| checked.diagnostics.retain(|found| found.severity != Severity::Hint));
    }
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    // With a file left unread, "safe" would be a guess.
    let verdict = (args.deploy && faults.is_empty()).then(|| {
        let assumptions = all.iter().flat_map(|checked| checked.assumptions.clone()).collect();
        Verdict::of(all.iter().flat_map(|checked| &checked.diagnostics), assumptions)
    });
    let format = if args.json { Format::Json } else { args.format };
    let written = match format {
        Format::Text if args.deploy => deploy::write(&mut out, &all, verdict.as_ref()),
        Format::Text if all.is_empty() => Ok(()),
        Format::Text => text::write(&mut out, &all),
        Format::Json => machine::write_json(&mut out, &all, args.deploy),
        Format::Sarif => machine::write_sarif(&mut out, &all),
        Format::Github => machine::write_github(&mut out, &all),
    };
    // A reader such as `head` may stop early, which says nothing about the files.
    let error = written.and_then(|()| out.flush()).err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    faults.extend(error.map(|error| Fault::io(Path::new("stdout"), error)));
    if let Some(verdict) = verdict.filter(|_| format != Format::Text) {
        anstream::eprint!("{}", deploy::conclusion(&verdict));
    }
    let failing = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    let fails = all.iter().flat_map(|checked| &checked.diagnostics).any(|found| found.severity <= failing);
    // The process is about to end, and freeing a large file piece by piece takes a while.
    std::mem::forget((all, selections));
    conclude(fails.into(), faults)
}

fn check(selection: &mut Selection, args: &Args, faults: &mut Vec<Fault>) -> Vec<Checked> {
    selection.workspace.load_schema();
    let own = selection.workspace.analysis_settings();
    let allowed = [own.allowed.as_slice(), &args.allow].concat();
    let settings = Settings { allowed, ..own }.under(args.profile);
    let settings = if args.deploy { settings.in_production() } else { settings };
    let mut project = selection.workspace.project().clone();
    let mut all: Vec<Checked> = Vec::new();
    for (path, file) in std::mem::take(&mut selection.files) {
        let mut checked = Checked::new(path, file, Vec::new());
        faults.extend(fix(&mut checked, selection, &mut project, &settings, args).err());
        all.push(checked);
    }
    let workspace = selection.workspace.with_project(project);
    let places: HashMap<_, _> = all.iter().enumerate().map(|(at, checked)| (checked.file.name.clone(), at)).collect();
    let is_wanted = |name: &str| match workspace.project().file(name) {
        Some(_) => places.contains_key(name) && !args.deploy,
        // Without the settings, every result may be off. The other files are the studio's own, and are not deployed.
        None => {
            let is_broken = workspace.settings_error().is_some_and(|error| *error.loc.file == *name);
            is_broken || selection.is_whole() && !args.deploy
        }
    };
    let mut others = Vec::new();
    for mut found in problems(&workspace, &settings, &ScanCache::default(), is_wanted) {
        if let Some(&at) = places.get(found.name.as_str()) {
            all[at].diagnostics = found.diagnostics;
            continue;
        }
        if args.deploy {
            let errors = found.diagnostics.into_iter().filter(|error| error.rule == "bad-settings");
            found.diagnostics = errors.map(unchecked).collect();
        }
        let file = Arc::new(SourceFile::from_text(&found.name, &*found.text));
        others.push(Checked::new(selection.shown(&found.name), file, found.diagnostics));
    }
    if args.deploy {
        all.par_iter_mut().for_each(|checked| {
            let found = check_for_deploy(&checked.file, workspace.project(), &settings);
            (checked.diagnostics, checked.assumptions) = (found.diagnostics, found.assumptions);
        });
    }
    others.into_iter().chain(all).collect()
}

/// Writes the fixes that were asked for.
fn fix(
    checked: &mut Checked,
    selection: &Selection,
    project: &mut Project,
    settings: &Settings,
    args: &Args,
) -> Result<(), Fault> {
    let choose = |found: Diagnostic| {
        let is_named = args.fix_all.iter().any(|rule| rule == found.rule);
        found.fixes.into_iter().find(|fix| is_named || args.fix && fix.safe)
    };
    let is_asked = args.fix || !args.fix_all.is_empty();
    let edits = if is_asked { fix_until_settled(&checked.file, project, settings, choose) } else { Vec::new() };
    if !edits.is_empty() {
        checked.file = Arc::new(selection.rewrite(&checked.file, &edits)?);
        checked.was_fixed = true;
        project.set(checked.file.clone());
    }
    Ok(())
}
