//! `modectl`: the studio's checks, runs and tests, with no window.

mod check;
mod completions;
mod data;
mod extract;
mod fmt;
mod import;
mod init;
mod lsp;
mod mode_files;
mod output;
mod run;
mod schema;
mod signals;
mod snapshot;
mod stage_flags;
mod suites;
mod verify;

use clap::{Parser, Subcommand};
use mode_syntax::Lang;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Check, run and test AI Mode XML.
///
/// The exit status is 0 for success, 1 when what was checked or run failed, and 2 for a wrong call or an unreadable file.
#[derive(Parser)]
#[command(name = "modectl", version)]
struct Cli {
    /// The language of messages [default: from LANG]
    #[arg(long, global = true, env = "MODE_STUDIO_LANG", value_parser = ["zh", "en"])]
    lang: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find what will go wrong when mode files run
    Check(check::Args),
    /// Lay mode files out, leaving every prompt's text as it is
    Fmt(fmt::Args),
    /// Serve the Language Server Protocol on standard input and output
    Lsp(lsp::Args),
    Run(run::Args),
    Test(suites::test::Args),
    #[command(visible_alias = "ab")]
    Grid(suites::grid::Args),
    Data(data::Args),
    Extract(extract::Args),
    Import(import::Args),
    Verify(verify::Args),
    Snapshot(snapshot::Args),
    Init(init::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let locale = || {
        ["LC_ALL", "LC_MESSAGES", "LANG"].iter().find_map(|name| std::env::var(name).ok().filter(|set| !set.is_empty()))
    };
    output::set_lang(cli.lang.or_else(locale).map_or(Lang::En, |locale| Lang::from_locale(&locale)));
    mode_workspace::keep_cache_on_disk();
    let result = match cli.command {
        Command::Check(args) => check::run(args),
        Command::Fmt(args) => fmt::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Run(args) => run::run(args),
        Command::Test(args) => suites::test::run(args),
        Command::Grid(args) => suites::grid::run(args),
        Command::Data(args) => data::run(args),
        Command::Extract(args) => extract::run(args),
        Command::Import(args) => import::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Snapshot(args) => snapshot::run(args),
        Command::Init(args) => init::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args),
    };
    result.and_then(|status| output::check_printed().map(|()| status)).unwrap_or_else(|fault| {
        output::print_fault(&fault);
        ExitCode::from(2)
    })
}
