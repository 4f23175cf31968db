//! `modectl init`: starts a workspace, and never replaces a file.

use crate::output::{lang, print, say};
use clap::builder::PossibleValuesParser;
use mode_syntax::{Fault, msg};
use mode_workspace::{examples, start_workspace};
use std::path::PathBuf;
use std::process::ExitCode;

/// Start a workspace
///
/// An empty folder gets a small mode with a scripted reply and a scenario. One that has mode files gets only studio.toml.
#[derive(clap::Args)]
pub struct Args {
    /// Created if need be
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Copies one of the examples instead
    #[arg(long, value_parser = PossibleValuesParser::new(examples::list().iter().map(|example| example.name)))]
    example: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let folder = args.folder.display();
    start_workspace(&args.folder, args.example.as_deref(), lang())?;
    print(say(&msg!("已在 {folder} 建立工作区。接下来可以：", "Started a workspace in {folder}. Next:")));
    let quoted = if folder.to_string().contains(' ') { format!("\"{folder}\"") } else { folder.to_string() };
    print(format!("\n  mode-studio {quoted}\n  modectl check {quoted}\n"));
    Ok(ExitCode::SUCCESS)
}
