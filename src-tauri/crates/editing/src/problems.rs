//! Everything that is wrong with a workspace. The window, `check` and the language server all ask here.

use crate::declarations::Declarations;
use crate::mention::{Mention, Need, Target};
use crate::scan::{Scan, ScanCache};
use mode_analysis::{Analysis, Diagnostic, Fix, Settings, Severity, nearest};
use mode_suites::normal_name;
use mode_syntax::{Msg, SourceFile, Tag, msg};
use mode_workspace::{SettingsError, Workspace};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A rule about the files around the mode files.
pub struct WorkspaceRule {
    pub name: &'static str,
    about: (&'static str, &'static str),
}

impl WorkspaceRule {
    pub fn find(name: &str) -> Option<&'static Self> {
        WORKSPACE_RULES.iter().find(|rule| rule.name == name)
    }

    pub fn about(&self) -> Msg {
        Msg::new(self.about.0, self.about.1)
    }
}

const DANGLING_NAME: &str = "dangling-name";
const MISSING_FILE: &str = "missing-file";
const MISSING_TEMPLATE: &str = "missing-template";
const BAD_SCENARIO: &str = "bad-scenario";
const BAD_SETTINGS: &str = "bad-settings";
const UNREADABLE_FILE: &str = "unreadable-file";

static WORKSPACE_RULES: [WorkspaceRule; 6] = [
    WorkspaceRule {
        name: DANGLING_NAME,
        about: (
            "设置、模拟数据、用例或 A/B 文件里写的名称没有声明过，通常是改名时漏掉了。",
            "Settings, a stand-in, a case or an A/B file names something that nothing declares, often after a rename.",
        ),
    },
    WorkspaceRule {
        name: MISSING_FILE,
        about: ("这个路径在工作区里不存在。", "The workspace has no file or folder at this path."),
    },
    WorkspaceRule {
        name: MISSING_TEMPLATE,
        about: ("模拟动作使用的模板文件不存在。", "A template that an action's stand-in uses is not there."),
    },
    WorkspaceRule {
        name: BAD_SCENARIO,
        about: (
            "用例文件或 A/B 文件无法读取，所以不会运行。",
            "A scenario or an A/B file cannot be read, so it does not run.",
        ),
    },
    WorkspaceRule {
        name: BAD_SETTINGS,
        about: (
            "studio.toml 或模拟数据文件无法读取，修好之前什么都不能运行。",
            "studio.toml or a file of stand-ins cannot be read. Nothing runs until it is mended.",
        ),
    },
    WorkspaceRule {
        name: UNREADABLE_FILE,
        about: ("模式文件不存在、太大，或者不是文本。", "A mode file is missing, too large, or not text."),
    },
];

/// A file, and what is wrong with it.
pub struct Checked {
    pub name: String,
    /// What the spans count in.
    pub text: Arc<str>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Of the files that are wanted: each mode file and template, and each other file that has a problem.
pub fn problems(
    workspace: &Workspace,
    settings: &Settings,
    cache: &ScanCache,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Checked> {
    let mut others = of_other_files(workspace, cache);
    others.retain(|file, _| is_wanted(file));
    let mut all = Vec::new();
    for (name, mut diagnostics) in others {
        let can_be_allowed = |found: &Diagnostic| ![BAD_SETTINGS, UNREADABLE_FILE].contains(&found.rule);
        diagnostics.retain(|found| !(can_be_allowed(found) && settings.allowed.iter().any(|rule| rule == found.rule)));
        diagnostics.sort_by_key(|found| found.span);
        all.push(Checked { text: workspace.files().read(&name).unwrap_or_default(), name, diagnostics });
    }
    let project = workspace.project();
    let check = |file: &&Arc<SourceFile>| Checked {
        name: file.name.to_string(),
        text: file.document.text().into(),
        diagnostics: Analysis::check(file, project, settings),
    };
    match project.files.iter().filter(|file| is_wanted(&file.name)).collect::<Vec<_>>().as_slice() {
        [only] => all.push(check(only)),
        several => all.par_extend(several.par_iter().map(check)),
    }
    all
}

fn of_other_files(workspace: &Workspace, cache: &ScanCache) -> BTreeMap<String, Vec<Diagnostic>> {
    let mut found = BTreeMap::<String, Vec<Diagnostic>>::new();
    let scans = cache.scan(workspace);
    let unread = (workspace.settings_error().map(|error| (BAD_SETTINGS, error)).into_iter())
        .chain(workspace.unreadable().iter().map(|error| (UNREADABLE_FILE, error)))
        .chain(scans.values().filter_map(|scan| Some((BAD_SCENARIO, scan.error.as_ref()?))));
    for (rule, SettingsError { loc, fault }) in unread {
        let diagnostic = Diagnostic::new(rule, Severity::Error, loc.span, fault.message.clone());
        found.entry(loc.file.to_string()).or_default().push(diagnostic);
    }
    for name in workspace.template_names() {
        if let Ok(text) = workspace.files().read(name) {
            found.entry(name.into()).or_default().extend(workspace.template_diagnostics(name, &text));
        }
    }
    let mut checker = MentionChecker::new(workspace);
    for (file, scan) in &scans {
        let dangling = checker.check(scan);
        if !dangling.is_empty() {
            found.entry(file.clone()).or_default().extend(dangling);
        }
    }
    found
}

struct MentionChecker<'w> {
    workspace: &'w Workspace,
    declarations: Declarations<'w>,
    /// Every mode file is there and whole, so what is not found in them is really not declared.
    knows_all_names: bool,
}

/// What is wrong with a mention, wherever it is written.
struct Lack {
    rule: &'static str,
    cause: Msg,
    meant: Option<String>,
}

impl<'w> MentionChecker<'w> {
    fn new(workspace: &'w Workspace) -> Self {
        let files = &workspace.project().files;
        let are_whole = !files.is_empty() && files.iter().all(|file| file.document.errors().is_empty());
        let knows_all_names = are_whole && workspace.unreadable().is_empty() && !workspace.is_lone_file();
        Self { workspace, declarations: Declarations::of(workspace), knows_all_names }
    }

    fn check(&mut self, scan: &Scan) -> Vec<Diagnostic> {
        // A sheet says the same thing in thousands of rows.
        let mut lacks = HashMap::new();
        let mut found = Vec::new();
        for mention in scan.mentions.iter().filter(|mention| mention.need != Need::Optional) {
            let key = (&mention.name, mention.target, &mention.scope);
            let lack = lacks.entry(key).or_insert_with(|| self.lack(mention));
            found.extend(lack.as_ref().map(|lack| lack.at(mention)));
        }
        found
    }

    fn lack(&self, Mention { name, target, scope, .. }: &Mention) -> Option<Lack> {
        let (cause, known) = match *target {
            Target::Path if !self.workspace.root().join(normal_name(name)).exists() => {
                let cause = msg!("工作区里没有 {name}", "the workspace has no {name}");
                let is_template = self.workspace.template_names().contains(name.as_str());
                let rule = if is_template { MISSING_TEMPLATE } else { MISSING_FILE };
                return Some(Lack { rule, cause, meant: None });
            }
            Target::Declared(tags) if self.knows_all_names => {
                if !self.declarations.meant_by(name, *target, scope).is_empty() {
                    return None;
                }
                (undeclared(tags, name), self.declarations.names(*target, scope))
            }
            Target::Setting(table) if self.workspace.settings_error().is_none() => {
                let known = Some(self.entries_of(table)).filter(|known| !known.contains(name))?;
                (msg!("studio.toml 里没有 [{table}.{name}]", "studio.toml has no [{table}.{name}]"), known)
            }
            _ => return None,
        };
        Some(Lack { rule: DANGLING_NAME, cause, meant: nearest(name, known) })
    }

    fn entries_of(&self, table: &str) -> Vec<String> {
        let settings = self.workspace.settings();
        match table {
            "extract" => settings.extract.keys().cloned().collect(),
            "checks" => settings.checks.keys().cloned().collect(),
            "shapes" => settings.shapes.keys().cloned().collect(),
            _ => settings.sources.keys().cloned().collect(),
        }
    }
}

fn undeclared(tags: &[Tag], name: &str) -> Msg {
    let kinds: Vec<_> = tags.iter().map(|tag| format!("<{}>", tag.name())).collect();
    let (zh, en) = (kinds.join(" 或 "), kinds.join(" or "));
    msg!("找不到名为 {name} 的 {zh}", "there is no {en} named {name} that it could mean")
}

impl Lack {
    fn at(&self, mention: &Mention) -> Diagnostic {
        let (severity, consequence) = match mention.need {
            Need::Required => (Severity::Error, msg!("运行到这里会失败", "This fails when it runs")),
            Need::Expected | Need::Optional => (Severity::Warning, msg!("这一项不会生效", "This has no effect")),
        };
        let mut found = Diagnostic::new(self.rule, severity, mention.span, consequence.because(&self.cause));
        if let Some(meant) = &self.meant {
            found.message.zh += &format!("。是不是想写 {meant}？");
            found.message.en += &format!(". Did you mean {meant}?");
            let title = msg!("改为 {meant}", "Change to {meant}");
            found.fixes.push(Fix { title, edits: vec![mention.edit(meant)], safe: false });
        }
        found
    }
}
