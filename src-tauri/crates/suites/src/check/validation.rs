//! Finds mistakes in the expectations themselves, before anything is run or paid for.

use super::{Patterns, listed};
use crate::format::{Expect, TextExpect};
use crate::judge;
use mode_extract::Selector;
use mode_syntax::{Fault, fault};
use mode_workspace::Settings;

pub(crate) fn validate(expect: &Expect, settings: &Settings, patterns: &Patterns) -> Result<(), Fault> {
    expect.texts().try_for_each(|text| validate_text(text, patterns))?;
    for select in expect.reply.iter().flat_map(|reply| &reply.select) {
        Selector::parse(&select.select)?;
    }
    if let Some(reply) = &expect.reply {
        declared("shapes", reply.shape.iter(), settings.shapes.keys())?;
        declared("checks", reply.checks.0.iter(), settings.checks.keys())?;
    }
    expect.judge.iter().try_for_each(judge::validate)
}

fn declared<'n>(
    section: &str,
    mut names: impl Iterator<Item = &'n String>,
    known: impl Iterator<Item = &'n String> + Clone,
) -> Result<(), Fault> {
    let Some(name) = names.find(|name| !known.clone().any(|known| known == *name)) else { return Ok(()) };
    let known = listed(known);
    Err(fault!(
        "bad-expectation",
        "studio.toml 里没有 [{section}.{name}]，只有 {known}",
        "studio.toml has no [{section}.{name}], only {known}"
    ))
}

fn validate_text(text: &TextExpect, patterns: &Patterns) -> Result<(), Fault> {
    for pattern in text.matches.0.iter().chain(&text.not_matches.0) {
        patterns.get(pattern)?;
    }
    if text.contains.0.iter().any(String::is_empty) {
        return Err(fault!("bad-expectation", "contains 是空的，永远不会失败", "An empty contains could never fail"));
    }
    // Snapshots get written, so a scenario may not name just any file.
    let is_own = |file: &String| {
        file.starts_with("scenarios/") && file.ends_with(".txt") && !file.split(['/', '\\']).any(|part| part == "..")
    };
    match text.snapshot.as_ref().filter(|file| !is_own(file)) {
        Some(file) => Err(fault!(
            "bad-expectation",
            "快照应是 scenarios/ 下的 .txt 文件，而不是 {file}",
            "A snapshot is a .txt file under scenarios/, not {file}"
        )),
        None => Ok(()),
    }
}
