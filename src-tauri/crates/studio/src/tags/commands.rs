use super::inspection::{self, Inspection};
use super::replies::{self, ReadReply, ReplySource};
use super::reports::{self, CheckReport, JsonReport};
use super::wide;
use crate::preview::transcript::Transcript;
use crate::{Studio, commands};
use mode_engine::EventId;
use mode_extract::{Checks, Evidence, FlatTable, Rule, RuleChoice, TagTree};
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Loc, Span, fault};
use mode_workspace::{SETTINGS_FILE, write_atomically};
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::Arc;
use ts_rs::TS;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RuleFormat {
    Json,
    Csv,
    Java,
}

fn as_text(name: &str, rule: &Rule, reply: &str, format: RuleFormat) -> Result<String, Fault> {
    Ok(match format {
        RuleFormat::Json => format!("{:#}\n", rule.apply(&TagTree::parse(reply)?)?.to_json()),
        RuleFormat::Csv => rule.apply(&TagTree::parse(reply)?)?.to_csv(),
        RuleFormat::Java => rule.to_java(name)?,
    })
}

fn evidence(studio: &Arc<Studio>, run: Option<&str>) -> (Evidence, Vec<EventId>) {
    Transcript::of(studio, run).map(|transcript| transcript.run.evidence()).unwrap_or_default()
}

fn name_taken(name: &str) -> Fault {
    fault!("name-taken", "名称 {name} 已被使用，请换一个", "{name} already exists; choose another name")
}

commands!(
    async fn read_reply(studio: &Arc<Studio>, run: Option<String>, source: ReplySource) -> Result<ReadReply, Fault> {
        replies::read(studio, Transcript::of(studio, run.as_deref()).as_ref(), &source)
    }

    async fn inspect_reply(
        _studio: &Arc<Studio>,
        reply: String,
        selector: String,
        whole: bool,
    ) -> Result<Inspection, Fault> {
        Ok(inspection::inspect(&TagTree::parse(&reply)?, &selector, whole))
    }

    /// With no name, runs the checks whose tags fit the reply best.
    async fn check_reply(
        studio: &Arc<Studio>,
        reply: String,
        name: Option<String>,
        run: Option<String>,
    ) -> Result<CheckReport, Fault> {
        let evidence = if reply.is_empty() { Default::default() } else { evidence(studio, run.as_deref()) };
        Ok(reports::check(studio.workspace()?.settings(), &TagTree::parse(&reply)?, name, evidence))
    }

    /// Writes to studio.toml the checks that suit this reply, those that it fails included.
    async fn add_checks(studio: &Arc<Studio>, name: String, reply: String, run: Option<String>) -> Result<(), Fault> {
        let checks = Checks::suggest(&TagTree::parse(&reply)?, &evidence(studio, run.as_deref()).0);
        if checks == Checks::default() {
            return Err(fault!(
                "no-tags",
                "没有生成检查：这段回复里没有自定义标签",
                "No checks were made: this reply has no tags of its own"
            ));
        }
        let workspace = studio.workspace()?;
        if workspace.settings().checks.contains_key(&name) {
            return Err(name_taken(&name));
        }
        workspace.set_setting(&["checks", &name], &checks)
    }

    async fn read_json(studio: &Arc<Studio>, reply: String, shape: Option<String>) -> Result<JsonReport, Fault> {
        Ok(reports::json(studio.workspace()?.settings(), &reply, shape.as_deref()))
    }

    /// The one whose tags fit the reply best comes first.
    async fn list_rules(studio: &Arc<Studio>, reply: String) -> Result<Vec<(String, Rule)>, Fault> {
        let workspace = studio.workspace()?;
        let rules = &workspace.settings().extract;
        let fits = reports::by_fit(rules, &TagTree::parse(&reply)?, Rule::selectors);
        Ok(fits.into_iter().map(|(name, _)| (name.clone(), rules[name].clone())).collect())
    }

    async fn apply_rule(
        _studio: &Arc<Studio>,
        name: String,
        rule: Rule,
        reply: String,
    ) -> Result<Vec<FlatTable>, Fault> {
        let (mut tables, offsets) = (rule.apply(&TagTree::parse(&reply)?)?.tables(&name), Offsets::new(&reply));
        for row in tables.iter_mut().flat_map(|table| &mut table.rows) {
            let cells = row.cells.iter_mut().flat_map(|cell| &mut cell.span);
            cells.chain([&mut row.span]).for_each(|span| *span = wide(&offsets, *span));
        }
        Ok(tables)
    }

    /// What a click on an element of the reply could add to the rule.
    async fn rule_choices(
        _studio: &Arc<Studio>,
        rule: Rule,
        reply: String,
        element: u32,
    ) -> Result<Vec<RuleChoice>, Fault> {
        let tree = TagTree::parse(&reply)?;
        Ok(tree.written().find(|found| found.id() == element).map(|found| rule.choices(found)).unwrap_or_default())
    }

    async fn save_rule(studio: &Arc<Studio>, name: String, rule: Rule, replace: bool) -> Result<(), Fault> {
        rule.validate()?;
        let workspace = studio.workspace()?;
        let old = workspace.settings().extract.get(&name);
        if old.is_some() && !replace {
            return Err(name_taken(&name));
        }
        workspace.change_setting(&["extract", &name], old, &rule)
    }

    async fn rule_as_text(
        _studio: &Arc<Studio>,
        name: String,
        rule: Rule,
        reply: String,
        format: RuleFormat,
    ) -> Result<String, Fault> {
        Ok(as_text(&name, &rule, &reply, format)?.trim_start_matches('\u{FEFF}').to_owned())
    }

    async fn export_rows(
        studio: &Arc<Studio>,
        name: String,
        rule: Rule,
        reply: String,
        format: RuleFormat,
    ) -> Result<Option<PathBuf>, Fault> {
        let text = as_text(&name, &rule, &reply, format)?;
        let suggested = match format {
            RuleFormat::Json => format!("{name}.json"),
            RuleFormat::Csv => format!("{name}.csv"),
            RuleFormat::Java => format!("{}.java", Rule::java_class(&name)),
        };
        let path = studio.native().pick_save_path(&suggested);
        path.map(|path| write_atomically(&path, text.as_bytes()).map(|()| path)).transpose()
    }

    /// Where `[table.name]` stands in studio.toml.
    async fn find_section(studio: &Arc<Studio>, table: String, name: String) -> Result<Loc, Fault> {
        let document = toml_edit::Document::parse(studio.desk()?.text(SETTINGS_FILE)?.to_string()).ok();
        let key = document.as_ref().and_then(|document| document.get(&table)?.as_table_like()?.key(&name)?.span());
        Ok(Loc { file: SETTINGS_FILE.into(), span: key.map_or(Span::default(), |key| Span::new(key.start, key.end)) })
    }
);
