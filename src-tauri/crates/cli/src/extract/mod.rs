//! `modectl extract`: tags, rows and JSON out of a reply.

mod readable;

use crate::output::{print, print_fault, print_json, print_notice};
use indexmap::IndexMap;
use mode_debugger::share::RunFile;
use mode_extract::{CheckStatus, Element, Evidence, Structured, TagTree, find_json};
use mode_syntax::{Fault, edge, fault};
use mode_workspace::{SETTINGS_FILE, Store, Workspace};
use mode_world::files::read_text;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Read tags, rows or JSON out of a model's reply
///
/// With no option, prints the tag tree as jsoup reads it, and what a lenient parser hides.
#[derive(clap::Args)]
pub struct Args {
    /// The reply; - is standard input
    #[arg(value_name = "FILE|-", required_unless_present = "java")]
    file: Option<PathBuf>,
    /// The text of each match of a jsoup selector
    #[arg(long, value_name = "CSS", group = "what")]
    select: Option<String>,
    /// The JSON value in the reply; status 1 if there is none, or it is cut off
    #[arg(long, conflicts_with_all = ["select", "rule", "checks"])]
    object: bool,
    /// That JSON held to a [shapes.NAME] of studio.toml; status 1 if the fallback was used
    #[arg(long, value_name = "NAME", group = "what")]
    shape: Option<String>,
    /// The rows of an [extract.NAME]
    #[arg(long, value_name = "NAME", group = "what")]
    rule: Option<String>,
    /// Run a [checks.NAME]; status 1 if one fails
    #[arg(long, value_name = "NAME", group = "what")]
    checks: Option<String>,
    /// The run whose data the checks compare ids with: its request_id, or an exported run file
    #[arg(long, value_name = "UUID|FILE", requires = "checks")]
    run: Option<String>,
    /// The folder that keeps runs [default: the studio's own]
    #[arg(long, value_name = "DIR", requires = "run")]
    store: Option<PathBuf>,
    /// The folder of studio.toml [default: the nearest above the reply or the current folder]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Print JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print the rule's rows as CSV that a spreadsheet opens as text
    #[arg(long, group = "format", requires = "rule")]
    csv: bool,
    /// Print the rule as a Java class that uses jsoup; no reply is read
    #[arg(long, group = "format", requires = "rule")]
    java: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    if let Some(name) = args.rule.as_ref().filter(|_| args.java) {
        print(named(&args.workspace()?.settings().extract, "extract", name)?.to_java(name)?);
        return Ok(ExitCode::SUCCESS);
    }
    let reply = read_reply(args.file.as_deref())?;
    let passed = if args.object || args.shape.is_some() {
        args.json_in(&reply)?
    } else {
        args.tags_in(&TagTree::parse(&reply)?)?
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Args {
    fn json_in(&self, reply: &str) -> Result<bool, Fault> {
        let found = match &self.shape {
            Some(name) => Ok(named(&self.workspace()?.settings().shapes, "shapes", name)?.read(reply)),
            None => find_json(reply).map(Structured::from),
        };
        match &found {
            Err(reason) => print_fault(&Fault::from(*reason)),
            Ok(found) if self.json && self.shape.is_some() => print_json(found),
            Ok(found) if self.json => print_json(&found.value),
            Ok(found) => readable::structured(found),
        }
        Ok(found.is_ok_and(|found| !found.degraded))
    }

    fn tags_in(&self, tree: &TagTree) -> Result<bool, Fault> {
        if let Some(name) = &self.checks {
            let workspace = self.workspace()?;
            let results =
                named(&workspace.settings().checks, "checks", name)?.run(tree, &self.evidence(&workspace)?)?;
            if self.json {
                print_json(&results)
            } else {
                readable::checks(tree.source(), &results)
            }
            return Ok(results.iter().all(|result| result.status != CheckStatus::Failed));
        }
        if let Some(name) = &self.rule {
            self.rows(name, tree)?;
        } else if let Some(selector) = &self.select {
            let texts: Vec<_> = tree.select(selector)?.into_iter().map(Element::text).collect();
            if self.json { print_json(&texts) } else { readable::matches(selector, &texts) }
        } else if self.json {
            let tags = tree.outline().map(|(depth, tag)| {
                serde_json::json!({ "name": tag.name(), "depth": depth, "text": tag.text(), "span": tag.span() })
            });
            print_json(&serde_json::json!({ "tags": tags.collect::<Vec<_>>(), "pitfalls": tree.pitfalls() }));
        } else {
            readable::outline(tree);
        }
        if !self.json {
            readable::pitfalls(tree);
        }
        Ok(true)
    }

    fn rows(&self, name: &str, tree: &TagTree) -> Result<(), Fault> {
        let workspace = self.workspace()?;
        let extraction = named(&workspace.settings().extract, "extract", name)?.apply(tree)?;
        let tables = extraction.tables(name);
        match (self.json, self.csv) {
            (true, _) => print_json(&extraction.to_json()),
            (_, true) => print(extraction.to_csv()),
            _ => readable::tables(&tables),
        }
        let cells = tables.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells);
        cells.filter_map(|cell| cell.problem.as_ref()).for_each(print_notice);
        Ok(())
    }

    fn workspace(&self) -> Result<Workspace, Fault> {
        let starts =
            self.file.iter().map(PathBuf::as_path).chain([Path::new(".")]).filter_map(|path| path.canonicalize().ok());
        let mut nearest = starts.filter_map(|start| {
            start.ancestors().find(|folder| folder.join(SETTINGS_FILE).is_file()).map(Path::to_owned)
        });
        let folder = self.workspace.clone().or_else(|| nearest.next()).ok_or_else(|| {
            fault!(
                "no-settings",
                "附近没有 studio.toml；请用 --workspace 指定",
                "There is no studio.toml nearby; name its folder with --workspace"
            )
        })?;
        let workspace = Workspace::open(&folder)?;
        workspace.settings_error().map_or(Ok(()), |error| Err(error.fault.clone()))?;
        Ok(workspace)
    }

    fn evidence(&self, workspace: &Workspace) -> Result<Evidence, Fault> {
        let Some(named) = &self.run else { return Ok(Evidence::default()) };
        let run = match uuid::Uuid::try_parse(named) {
            Ok(_) => Store::open(&self.store.clone().unwrap_or_else(mode_workspace::data_dir))?.chat(named)?,
            Err(_) => Some(RunFile::read(Path::new(named))?.into_run(workspace)),
        };
        let run = run.ok_or_else(|| {
            fault!("unknown-run", "没有 request_id 为 {named} 的运行", "No run has the request_id {named}")
        })?;
        Ok(run.evidence().0)
    }
}

fn named<'a, T>(all: &'a IndexMap<String, T>, table: &str, name: &str) -> Result<&'a T, Fault> {
    all.get(name).ok_or_else(|| {
        let known = all.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        match known.is_empty() {
            true => {
                fault!("unknown-name", "studio.toml 里没有 [{table}.{name}]", "studio.toml has no [{table}.{name}]")
            }
            false => fault!(
                "unknown-name",
                "studio.toml 里没有 [{table}.{name}]，只有 {known}",
                "studio.toml has no [{table}.{name}], only {known}"
            ),
        }
    })
}

fn read_reply(file: Option<&Path>) -> Result<String, Fault> {
    if let Some(file) = file.filter(|file| file.as_os_str() != "-") {
        return Ok(read_text(file)?.text);
    }
    let mut bytes = Vec::new();
    let mut input = std::io::stdin().take(edge::MAX_FILE_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| Fault::io(Path::new("-"), error))?;
    Ok(edge::decode(bytes)?.text)
}
