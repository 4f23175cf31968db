//! `modectl completions`: a completion script for a shell.

use crate::output::print;
use clap::CommandFactory;
use clap_complete::Shell;
use mode_syntax::Fault;
use std::process::ExitCode;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "modectl", &mut script);
    print(String::from_utf8_lossy(&script));
    Ok(ExitCode::SUCCESS)
}
