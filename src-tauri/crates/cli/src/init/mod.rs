//! `modectl init`: starts a workspace, and never replaces a file.

use crate::output::{lang, print, say};
use clap::builder::PossibleValuesParser;
use mode_syntax::{Fault, fault, msg};
use mode_workspace::{SETTINGS_FILE, Workspace, examples, write_atomically};
use std::path::{Path, PathBuf};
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

macro_rules! starter {
    ($name:literal) => {
        lang().pick(include_str!(concat!("zh/", $name)), include_str!(concat!("en/", $name)))
    };
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let folder = args.folder.display();
    if args.folder.join(SETTINGS_FILE).exists() {
        return Err(fault!("already-exists", "{folder} 已经是工作区", "{folder} is already a workspace"));
    }
    std::fs::create_dir_all(&args.folder).map_err(|error| Fault::io(&args.folder, error))?;
    let has_modes =
        args.folder.join("modes.xml").exists() || !Workspace::open(&args.folder)?.project().files.is_empty();
    match (&args.example, has_modes) {
        (Some(_), true) => {
            return Err(fault!(
                "already-exists",
                "{folder} 里已有模式文件，请把示例复制到新的文件夹",
                "{folder} already has mode files: copy the example to a new folder"
            ));
        }
        (Some(name), false) => examples::copy_to(name, &args.folder)?,
        (None, _) => write_starter(&args.folder, has_modes)?,
    }
    print(say(&msg!("已在 {folder} 建立工作区。接下来可以：", "Started a workspace in {folder}. Next:")));
    let quoted = if folder.to_string().contains(' ') { format!("\"{folder}\"") } else { folder.to_string() };
    print(format!("\n  mode-studio {quoted}\n  modectl check {quoted}\n"));
    Ok(ExitCode::SUCCESS)
}

fn write_starter(folder: &Path, has_modes: bool) -> Result<(), Fault> {
    let sample = [
        ("modes.xml", starter!("modes.xml")),
        ("stand-ins/replies.toml", starter!("replies.toml")),
        ("scenarios/hello.toml", starter!("scenario.toml")),
    ];
    let wanted = sample.into_iter().filter(|_| !has_modes).chain([(SETTINGS_FILE, starter!("studio.toml"))]);
    wanted
        .map(|(name, text)| (folder.join(name), text))
        .filter(|(path, _)| !path.exists())
        .try_for_each(|(path, text)| write_atomically(&path, text.as_bytes()))
}
