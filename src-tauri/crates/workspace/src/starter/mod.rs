//! Starts a workspace in a folder, and never replaces a file.

use crate::{SETTINGS_FILE, Workspace, examples, write_atomically};
use mode_syntax::{Fault, Lang, fault};
use std::path::Path;

/// An empty folder gets a small mode with a scripted reply and a scenario, or else a copy of `example`. One that has
/// mode files gets only `studio.toml`.
pub fn start_workspace(path: &Path, example: Option<&str>, lang: Lang) -> Result<(), Fault> {
    let folder = path.display();
    if path.join(SETTINGS_FILE).exists() {
        return Err(fault!("already-exists", "{folder} 已经是工作区", "{folder} is already a workspace"));
    }
    std::fs::create_dir_all(path).map_err(|error| Fault::io(path, error))?;
    let has_modes = path.join("modes.xml").exists() || !Workspace::open(path)?.project().files.is_empty();
    match example {
        Some(_) if has_modes => Err(fault!(
            "already-exists",
            "{folder} 里已有模式文件，请把示例复制到新的文件夹",
            "{folder} already has mode files: copy the example to a new folder"
        )),
        Some(name) => examples::copy_to(name, path),
        None => write_starter(path, has_modes, lang),
    }
}

fn write_starter(folder: &Path, has_modes: bool, lang: Lang) -> Result<(), Fault> {
    macro_rules! starter {
        ($name:literal) => {
            lang.pick(include_str!(concat!("zh/", $name)), include_str!(concat!("en/", $name)))
        };
    }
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
