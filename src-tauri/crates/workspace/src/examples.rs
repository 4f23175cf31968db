//! The example workspaces, built into the binaries. They are copied before use, so they can be edited.

use crate::write_atomically;
use include_dir::{Dir, DirEntry, include_dir};
use mode_syntax::{Fault, Msg, fault};
use serde::Serialize;
use std::path::{Path, PathBuf};
use ts_rs::TS;

static MODES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../modes");

#[derive(Clone, Debug, Serialize, TS)]
pub struct Example {
    pub name: &'static str,
    pub title: Msg,
    pub blurb: Msg,
}

pub fn list() -> Vec<Example> {
    let example = |name, title: [&str; 2], blurb: [&str; 2]| Example {
        name,
        title: Msg::new(title[0], title[1]),
        blurb: Msg::new(blurb[0], blurb[1]),
    };
    vec![
        example(
            "travel",
            ["行程规划", "Trip planner"],
            ["参数校验、SQL 数据、工具调用和导出", "A parameter gate, SQL data, tools and an export, in Chinese"],
        ),
        example(
            "crm-lead",
            ["销售线索", "Sales leads"],
            ["从邮件中提取线索并入库（英文）", "Leads out of an e-mail, stored by an action"],
        ),
        example(
            "travel-desk",
            ["出行问询台", "Travel desk"],
            ["路由、公共工具和 useMode", "A router, common tools and useMode, in Chinese"],
        ),
        example(
            "knowledge-qa",
            ["知识库问答", "Knowledge-base answers"],
            ["检索、引用、用例集和 A/B", "Retrieval, citations, a golden set and A/B"],
        ),
    ]
}

/// The user's own copy of an example, made on first use.
pub fn install(name: &str, data_dir: &Path) -> Result<PathBuf, Fault> {
    let folder = data_dir.join("examples").join(name);
    copy_to(name, &folder)?;
    Ok(folder)
}

/// Writes the files of an example that a folder does not have yet.
pub fn copy_to(name: &str, folder: &Path) -> Result<(), Fault> {
    let example = MODES.get_dir(name).filter(|_| list().iter().any(|example| example.name == name));
    let mut pending = vec![
        example.ok_or_else(|| fault!("unknown-example", "没有名为“{name}”的示例", "There is no example \"{name}\""))?,
    ];
    while let Some(directory) = pending.pop() {
        for entry in directory.entries() {
            let target = folder.join(entry.path().strip_prefix(name).unwrap_or(entry.path()));
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) if !target.exists() => write_atomically(&target, file.contents())?,
                DirEntry::File(_) => {}
            }
        }
    }
    Ok(())
}
