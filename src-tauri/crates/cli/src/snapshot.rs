//! `modectl snapshot`: copies what the queries use from a database into the workspace.

use crate::output::{BOLD, DIM, ERROR, GOOD, WARNING, inert, lang, print, print_json, print_notice, say};
use crate::signals::interrupted;
use crate::stage_flags::{block_on, open_store, parameter};
use indicatif::{ProgressBar, ProgressStyle};
use mode_syntax::{Fault, Msg, fault, msg, same_name};
use mode_workspace::snapshot::{
    Checked, Choices, Fate, Plan, PlannedTable, Progress, Report, Snapshot, TableChoice, Verdict,
};
use mode_workspace::{StageOptions, Store, Workspace, environments};
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;

/// Copy the tables and columns that the queries use from a database, and check each query on both
///
/// The choices for each table are kept in studio.toml, so the next snapshot repeats them.
#[derive(clap::Args)]
pub struct Args {
    /// A mode file or a workspace's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The database, as sqlserver://, mysql:// or postgresql://USER@HOST:PORT/NAME, or as a JDBC URL. The password is read from MODE_STUDIO_DATABASE_PASSWORD
    #[arg(long, value_name = "URL", required_unless_present = "environment")]
    database: Option<String>,
    /// One of the environments in studio.toml, whose database you have allowed in the window
    #[arg(long = "env", value_name = "NAME")]
    environment: Option<String>,
    /// Allows a stored function or a view of the database that needs a grant; may be repeated
    #[arg(long = "allow-procedure", value_name = "NAME")]
    procedures: Vec<String>,
    /// A request parameter with which the queries are checked; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    params: Vec<(String, String)>,
    /// The most rows to copy of a table [default: 10000]; may be repeated
    #[arg(long, value_name = "TABLE=ROWS", value_parser = limit)]
    limit: Vec<(String, u32)>,
    /// Copies only the rows that meet an SQL condition; may be repeated
    #[arg(long, value_name = "TABLE=CONDITION", value_parser = parameter)]
    filter: Vec<(String, String)>,
    /// Replaces a column's values with made-up ones. Password columns are always masked; may be repeated
    #[arg(long, value_name = "TABLE.COLUMN", value_parser = column)]
    mask: Vec<(String, String)>,
    /// Leaves a table out; may be repeated
    #[arg(long, value_name = "TABLE")]
    skip: Vec<String>,
    /// Forgets a table's earlier choices, its masks too; may be repeated
    #[arg(long, value_name = "TABLE")]
    reset: Vec<String>,
    /// Only shows what would be copied
    #[arg(long)]
    dry_run: bool,
    /// Replaces an earlier snapshot even if it has been edited
    #[arg(long)]
    force: bool,
    /// Prints the plan and the result as JSON
    #[arg(long)]
    json: bool,
    /// The folder that keeps runs [default: the studio's own]
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
}

fn limit(text: &str) -> Result<(String, u32), &'static str> {
    text.split_once('=')
        .and_then(|(table, rows)| Some((table.into(), rows.parse().ok()?)))
        .ok_or("write it as TABLE=ROWS")
}

fn column(text: &str) -> Result<(String, String), &'static str> {
    text.rsplit_once('.').map(|(table, column)| (table.into(), column.into())).ok_or("write it as TABLE.COLUMN")
}

impl Args {
    fn options(&self, store: &Store, workspace: &Workspace) -> Result<StageOptions, Fault> {
        let mut options = StageOptions { params: self.params.iter().cloned().collect(), ..StageOptions::default() };
        if let Some(url) = &self.database {
            options = options.with_server(environments::server_from_flag(store, workspace.root(), url)?);
        }
        if let Some(name) = &self.environment {
            options = options.in_environment(store, workspace, name)?;
        }
        options.server = options.server.map(|server| server.allowing(self.procedures.iter().cloned()));
        Ok(options)
    }

    /// The workspace's choices, with the flags laid over them.
    fn choices(&self, workspace: &Workspace, snapshot: &Snapshot) -> Result<Choices, Fault> {
        let mut choices = workspace.settings().snapshot.clone();
        choices.retain(|table, _| !self.reset.iter().any(|name| same_name(name, table)));
        let mut change = |table: &str, change: &dyn Fn(&mut TableChoice)| {
            if !snapshot.has_table(table) {
                return Err(fault!(
                    "bad-choice",
                    "没有复制任何数据：没有查询用到名为 {table} 的表（表名不带架构）",
                    "Nothing was copied: no query uses a table named {table}. Name a table without its schema"
                ));
            }
            let name = choices.keys().find(|name| same_name(name, table)).map_or(table, String::as_str).to_owned();
            change(choices.entry(name).or_default());
            Ok(())
        };
        self.limit.iter().try_for_each(|(table, rows)| change(table, &|choice| choice.limit = Some(*rows)))?;
        self.filter.iter().try_for_each(|(table, text)| change(table, &|choice| choice.filter.clone_from(text)))?;
        self.skip.iter().try_for_each(|table| change(table, &|choice| choice.skip = true))?;
        for (table, column) in &self.mask {
            change(table, &|choice| {
                if !choice.mask.iter().any(|known| same_name(known, column)) {
                    choice.mask.push(column.clone());
                }
            })?;
        }
        Ok(choices)
    }
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let workspace = Workspace::open(&args.path)?;
    let store = open_store(args.store.as_deref())?;
    block_on(async {
        tokio::select! {
            biased;
            () = interrupted() => {
                print_notice(&msg!("已停止，没有改动任何文件", "It was stopped, and no file was changed"));
                Ok(ExitCode::FAILURE)
            }
            outcome = take(&args, &workspace, &store) => outcome,
        }
    })
}

async fn take(args: &Args, workspace: &Workspace, store: &Store) -> Result<ExitCode, Fault> {
    let mut snapshot = Snapshot::prepare(workspace, store, &args.options(store, workspace)?).await?;
    let choices = args.choices(workspace, &snapshot)?;
    let plan = snapshot.plan(&choices).await?;
    if !args.json {
        print_plan(&plan);
    }
    plan.problem().map_or(Ok(()), Err)?;
    let report = if args.dry_run { None } else { Some(copy(&mut snapshot, store, &choices, args.force).await?) };
    match &report {
        _ if args.json => print_json(&json!({ "plan": plan, "result": report })),
        Some(report) => print_report(report),
        None => {}
    }
    let lacks_table = plan.tables.iter().any(|table| table.fate == Fate::NotOnServer);
    let is_rejected =
        report.iter().flat_map(|report| &report.checks).any(|checked| checked.verdict == Verdict::Rejected);
    Ok(if lacks_table || is_rejected { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn copy(snapshot: &mut Snapshot, store: &Store, choices: &Choices, force: bool) -> Result<Report, Fault> {
    let style = ProgressStyle::with_template("{bar:30} {wide_msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    let show = |Progress { doing, done, total }| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(inert(say(&doing)).into_owned());
    };
    snapshot.take(store, choices, force, show).await.map_err(|mut fault| {
        if fault.code == "snapshot-edited" {
            fault.message.zh += "。要替换它，请加上 --force";
            fault.message.en += ". Pass --force to replace it";
        }
        fault
    })
}

fn print_line(indent: &str, style: clap::builder::styling::Style, message: &Msg) {
    print(format_args!("{indent}{style}{}{style:#}\n", inert(say(message))));
}

fn print_plan(plan: &Plan) {
    let Plan { server, file, .. } = plan;
    print_line("", BOLD, &msg!("从 {server} 复制到 {file}", "From {server} to {file}"));
    plan.tables.iter().for_each(print_table);
    plan.notes.iter().for_each(|note| print_line("  ", WARNING, note));
    print("\n");
}

fn print_table(table: &PlannedTable) {
    print(format_args!("  {BOLD}{}{BOLD:#}  {}\n", inert(&table.name), say(&table.size)));
    if table.fate == Fate::Copied {
        let masked = lang().pick("（脱敏）", " (masked)");
        let columns = table.columns.iter().map(|it| format!("{}{}", it.name, it.mask.map_or("", |_| masked)));
        print_line("    ", DIM, &Msg::verbatim(columns.collect::<Vec<_>>().join(", ")));
        if !table.filter.is_empty() {
            print_line("    ", DIM, &Msg::verbatim(format!("WHERE {}", table.filter)));
        }
    }
    table.about.iter().for_each(|about| print_line("    ", WARNING, about));
}

fn print_report(report: &Report) {
    for table in &report.tables {
        table.notes.iter().for_each(|note| print_line("", WARNING, &Msg::verbatim(&table.name).because(note)));
    }
    report.checks.iter().for_each(print_check);
    print_line("\n", BOLD, &report.summary);
    let files = report.files.join(", ");
    print_line("", DIM, &msg!("已写入 {files}", "Written: {files}"));
}

fn print_check(checked: &Checked) {
    let (style, word) = match checked.verdict {
        Verdict::Rejected => (ERROR, msg!("服务器报错", "rejected")),
        Verdict::Differs => (WARNING, msg!("不一致", "differs")),
        Verdict::Kept => (WARNING, msg!("已保存服务器的行", "server's rows kept")),
        Verdict::NotChecked => (DIM, msg!("未核对", "not checked")),
        Verdict::Same => (GOOD, msg!("一致", "same")),
    };
    let values: String = checked.values.iter().map(|(name, value)| format!(" @{name}={value}")).collect();
    print(format_args!("{}{DIM}{}{DIM:#}  {style}{}{style:#}\n", inert(&checked.name), inert(&values), say(&word)));
    checked.about.iter().for_each(|about| print_line("    ", DIM, about));
}
