//! A workspace's mode files and templates, as git has them at a revision.

use mode_syntax::{Fault, Msg, Project, SourceFile, edge, fault, msg};
use mode_workspace::Workspace;
use std::collections::HashSet;
use std::process::{Command, Stdio};
use std::sync::Arc;

/// Only plumbing is run, which starts no hook, filter or pager that the repository names, and fetches nothing.
fn git(workspace: &Workspace, arguments: &[&str]) -> Result<Vec<u8>, Fault> {
    let mut command = Command::new("git");
    command.arg("-C").arg(workspace.root()).args(["-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]);
    command.args(arguments).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    // CREATE_NO_WINDOW: a console would otherwise flash up for each file.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    let output =
        command.output().map_err(|error| fault!("no-git", "无法运行 git：{error}", "Cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Fault::new("bad-revision", Msg::verbatim(String::from_utf8_lossy(&output.stderr).trim()))),
    }
}

/// Settings, stand-ins and data stay as they are today, so that only the prompts and the flow differ.
pub(super) fn at_revision(workspace: &Workspace, revision: &str) -> Result<Workspace, Fault> {
    read(workspace, revision).map_err(|fault| fault.within(msg!("git 版本 {revision}", "The git revision {revision}")))
}

fn read(workspace: &Workspace, revision: &str) -> Result<Workspace, Fault> {
    let commit = git(workspace, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
    let commit = String::from_utf8_lossy(&commit).trim().to_owned();
    let listing = git(workspace, &["ls-tree", "-r", "-z", "--name-only", &commit])?;
    let listing = String::from_utf8_lossy(&listing);
    let known: HashSet<_> = listing.split('\0').collect();
    let file = |name: &str| edge::decode(git(workspace, &["cat-file", "blob", &format!("{commit}:./{name}")])?);

    let kept = workspace.project().files.iter().filter(|today| known.contains(&*today.name));
    let files = kept.map(|today| Ok(Arc::new(SourceFile::new(&today.name, file(&today.name)?))));
    let project = Project { files: files.collect::<Result<_, Fault>>()? };
    if project.files.is_empty() {
        return Err(fault!(
            "bad-revision",
            "其中没有这个工作区的模式文件",
            "It has none of this workspace's mode files"
        ));
    }
    let mut past = workspace.with_project(project);
    for (name, _) in mode_practice::template_files(&workspace.stand_ins().actions) {
        if known.contains(name) {
            past = past.with_text(name, file(name)?.text.into());
        }
    }
    Ok(past)
}
