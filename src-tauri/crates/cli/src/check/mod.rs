//! `modectl check`: what will go wrong when a file runs.

mod machine;
mod text;

use crate::mode_files::{Selection, conclude, select};
use mode_analysis::{Analysis, Diagnostic, Rule, Settings, Severity, fix_all};
use mode_syntax::{Fault, ProfileId, SourceFile, Span};
use rayon::prelude::*;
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
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Short for --format=json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Apply the fixes that involve no guess, then report what is left
    #[arg(long)]
    fix: bool,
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

#[derive(Clone, Copy, clap::ValueEnum)]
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
    Rule::find(name)
        .map(|rule| rule.name.into())
        .ok_or_else(|| "there is no such rule; docs/rules.md lists them".into())
}

struct Checked {
    path: String,
    file: Arc<SourceFile>,
    diagnostics: Vec<Diagnostic>,
    was_fixed: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let (mut selections, mut faults) = select(&args.paths);
    let mut all = Vec::new();
    for selection in &mut selections {
        all.extend(check_surroundings(selection));
        all.extend(check_modes(selection, &args, &mut faults));
    }
    if args.no_hints {
        all.iter_mut().for_each(|checked| checked.diagnostics.retain(|found| found.severity != Severity::Hint));
    }
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = match if args.json { Format::Json } else { args.format } {
        Format::Text if all.is_empty() => Ok(()),
        Format::Text => text::write(&mut out, &all),
        Format::Json => machine::write_json(&mut out, &all),
        Format::Sarif => machine::write_sarif(&mut out, &all),
        Format::Github => machine::write_github(&mut out, &all),
    };
    // A reader such as `head` may stop early, which says nothing about the files.
    let error = written.and_then(|()| out.flush()).err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    faults.extend(error.map(|error| Fault::io(Path::new("stdout"), error)));
    let failing = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    let fails = all.iter().flat_map(|checked| &checked.diagnostics).any(|found| found.severity <= failing);
    // The process is about to end, and freeing a large file piece by piece takes a while.
    std::mem::forget((all, selections));
    conclude(fails.into(), faults)
}

fn check_modes(selection: &mut Selection, args: &Args, faults: &mut Vec<Fault>) -> Vec<Checked> {
    let own = selection.workspace.analysis_settings();
    let allowed = [own.allowed.as_slice(), &args.allow].concat();
    let settings = Settings { profile: args.profile.unwrap_or(own.profile), allowed, ..own };
    let mut project = selection.workspace.project().clone();
    let mut all: Vec<Checked> = Vec::new();
    for (path, file) in std::mem::take(&mut selection.files) {
        let mut checked = Checked { path, file, diagnostics: Vec::new(), was_fixed: false };
        let edits = if args.fix { fix_all(&checked.file, &project, &settings) } else { Vec::new() };
        match (!edits.is_empty()).then(|| selection.rewrite(&checked.file, &edits)) {
            Some(Ok(fixed)) => {
                (checked.file, checked.was_fixed) = (Arc::new(fixed), true);
                project.set(checked.file.clone());
            }
            Some(Err(fault)) => faults.push(fault),
            None => {}
        }
        all.push(checked);
    }
    let check = |checked: &mut Checked| checked.diagnostics = Analysis::check(&checked.file, &project, &settings);
    match all.as_mut_slice() {
        [only] => check(only),
        several => several.par_iter_mut().for_each(check),
    }
    all
}

/// Broken settings and, when the whole workspace is checked, its templates.
fn check_surroundings(selection: &Selection) -> Vec<Checked> {
    let workspace = &selection.workspace;
    let checked = |name: &str, text: &str, diagnostics| {
        let file = Arc::new(SourceFile::from_text(name, text));
        Checked { path: selection.shown(name), file, diagnostics, was_fixed: false }
    };
    let error =
        |rule, span, message| vec![Diagnostic { rule, severity: Severity::Error, span, message, fixes: Vec::new() }];
    let broken = workspace.settings_error().map(|broken| {
        let text = workspace.files().read(&broken.loc.file).unwrap_or_default();
        checked(&broken.loc.file, &text, error("bad-settings", broken.loc.span, broken.fault.message.clone()))
    });
    let names = workspace.template_names().into_iter().filter(|_| selection.is_whole());
    let templates = names.map(|name| match workspace.files().read(name) {
        Ok(text) => checked(name, &text, workspace.template_diagnostics(name, &text)),
        Err(fault) => checked(name, "", error("missing-template", Span::default(), fault.message)),
    });
    broken.into_iter().chain(templates).collect()
}
