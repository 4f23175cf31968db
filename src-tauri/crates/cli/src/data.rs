//! `modectl data`: what the sample data holds, what was passed over, and what did not load.

use crate::output::{BOLD, DIM, ERROR, inert, print, print_json, say};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::Workspace;
use mode_world::database::{Catalogue, SampleTable};
use mode_world::sheets::SkippedLine;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// List the tables of the sample data, what its scripts passed over, and what did not load
#[derive(clap::Args)]
pub struct Args {
    /// A mode file, or a workspace's folder
    #[arg(default_value = ".")]
    file: PathBuf,
    /// Prints the result as JSON, with each table's columns
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let workspace = Workspace::open(&args.file)?;
    if let Some(error) = workspace.settings_error() {
        return Err(error.fault.clone());
    }
    mode_workspace::sweep_cache();
    let catalogue = workspace.sample_data()?.catalogue()?;
    match args.json {
        true => print_json(&to_json(&catalogue, workspace.root())),
        false => print_catalogue(&catalogue, workspace.root()),
    }
    Ok(ExitCode::from(u8::from(catalogue.all_faults().next().is_some())))
}

fn name_in(root: &Path, file: &Path) -> String {
    file.strip_prefix(root).unwrap_or(file).display().to_string()
}

fn print_catalogue(catalogue: &Catalogue, root: &Path) {
    let heading = |heading: Msg| print(format_args!("{BOLD}{}{BOLD:#}\n", say(&heading)));
    let (failed, loaded): (Vec<_>, Vec<_>) = catalogue.tables.iter().partition(|table| table.fault.is_some());
    let count = loaded.len();
    heading(msg!("已载入的表和视图：{count}", "Tables and views loaded: {count}"));
    for table in loaded {
        let size = table.row_count.map_or_else(|| msg!("视图", "view"), |rows| msg!("{rows} 行", "rows: {rows}"));
        let (name, file) = (inert(&table.name), name_in(root, &table.file));
        print(format_args!("  {name}  {DIM}{}, {}{DIM:#}\n", say(&size), inert(&file)));
        for remark in remarks(table) {
            print(format_args!("    {}\n", inert(say(&remark))));
        }
    }
    if !catalogue.passed_over.is_empty() {
        heading(msg!("不影响任何行，已跳过", "Passed over, since it changes no rows"));
    }
    for passed in &catalogue.passed_over {
        let times = if passed.count > 1 { format!(" × {}", passed.count) } else { String::new() };
        let file = name_in(root, &passed.file);
        print(format_args!("  {DIM}{}:{}{DIM:#}  {}{times}\n", inert(&file), passed.line, inert(&passed.what)));
    }
    if !failed.is_empty() {
        heading(msg!("没能载入，用到它们的查询会失败", "Not loaded, so the queries that use them fail"));
    }
    for (table, fault) in failed.iter().filter_map(|table| Some((table, table.fault.as_ref()?))) {
        print(format_args!("  {ERROR}{}{ERROR:#}  {}\n", inert(&table.name), inert(say(&fault.message))));
    }
    if !catalogue.faults.is_empty() {
        heading(msg!("没有运行，可能因此缺少表或行", "Not run, so tables or rows may be missing"));
    }
    for fault in &catalogue.faults {
        print(format_args!("  {ERROR}{}{ERROR:#}\n", inert(say(&fault.message))));
    }
}

/// The lines of a table's sheet that are no rows, and what could have been read another way.
fn remarks(table: &SampleTable) -> Vec<Msg> {
    let Some(reading) = table.sheet.as_ref().and_then(|sheet| sheet.reading.as_ref()) else { return Vec::new() };
    let skipped = |SkippedLine { line, text }: &SkippedLine| {
        msg!("第 {line} 行不是数据：{text}", "Line {line} is no row: {text}")
    };
    reading.skipped.iter().map(skipped).chain(reading.notes.iter().map(|note| note.message.clone())).collect()
}

fn to_json(catalogue: &Catalogue, root: &Path) -> Value {
    let fault = |fault: &Fault| json!({"code": fault.code, "message": say(&fault.message)});
    let table = |table: &SampleTable| {
        json!({
            "name": table.name,
            "file": name_in(root, &table.file),
            "is_view": table.is_view,
            "rows": table.row_count,
            "columns": table.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
            "notes": remarks(table).iter().map(say).collect::<Vec<_>>(),
            "error": table.fault.as_ref().map(fault),
        })
    };
    let passed_over = catalogue.passed_over.iter().map(
        |passed| json!({"file": name_in(root, &passed.file), "line": passed.line, "what": passed.what, "count": passed.count}),
    );
    json!({
        "tables": catalogue.tables.iter().map(table).collect::<Vec<_>>(),
        "passed_over": passed_over.collect::<Vec<_>>(),
        "errors": catalogue.faults.iter().map(fault).collect::<Vec<_>>(),
    })
}
