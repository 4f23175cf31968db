//! Reads the files around the mode files for the names in them. Each file says which further ones it uses.

mod node;
mod scenario;
mod settings;
mod sheet;
mod stand_ins;
mod texts;

use crate::mention::{Mention, Need, Scope, Spelling, Target};
use mode_suites::{ColumnMap, Comparison, SCENARIOS_FOLDER, SHEET_ENDINGS, Scenario, ending, files_under, normal_name};
use mode_syntax::Span;
use mode_workspace::{SETTINGS_FILE, STAND_INS_FOLDER, SettingsError, Workspace};
use node::{Node, Written};
use parking_lot::Mutex;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

/// What a file is to the workspace, which decides how it is read.
#[derive(Clone, Debug, PartialEq)]
enum Role {
    Settings,
    StandIns,
    Scenario,
    Comparison,
    Sheet {
        columns: ColumnMap,
        scope: Scope,
    },
    /// A model's reply to this kind of request.
    Reply {
        purpose: String,
        scope: Scope,
    },
    Template,
    /// A snapshot of a prompt, or a script.
    Prose,
}

/// What one file mentions.
pub(crate) struct Scan {
    pub text: Arc<str>,
    pub mentions: Vec<Mention>,
    /// Free text, which may speak of a tool as a prompt does.
    pub prose: Vec<Span>,
    /// Why a scenario or an A/B file cannot be read.
    pub error: Option<SettingsError>,
    role: Role,
    uses: Vec<(String, Role)>,
}

/// Keeps each file's scan for as long as its text stays the same.
#[derive(Default)]
pub struct ScanCache(Mutex<HashMap<String, Arc<Scan>>>);

impl ScanCache {
    /// By the name of the file. One that cannot be read is left out.
    pub(crate) fn scan(&self, workspace: &Workspace) -> BTreeMap<String, Arc<Scan>> {
        let mut known = self.0.lock();
        let mut scans = BTreeMap::new();
        let (mut waiting, sheets) = first_files(workspace);
        // A sheet that a scenario takes its cases from is read with that scenario's columns, so the rest come last.
        let mut sheets = sheets.into_iter();
        while let Some((file, role)) = waiting.pop_front().or_else(|| sheets.next()) {
            if scans.contains_key(&file) {
                continue;
            }
            let Ok(text) = workspace.files().read(&file) else { continue };
            let unchanged = known.remove(&file).filter(|scan| scan.role == role && scan.text == text);
            let scan = unchanged.unwrap_or_else(|| Arc::new(Scan::of(&file, text, role)));
            waiting.extend(scan.uses.iter().cloned());
            scans.insert(file, scan);
        }
        *known = scans.clone().into_iter().collect();
        scans
    }
}

/// Its name, and what it is read as.
type FileToScan = (String, Role);

/// The files that count by their place alone, and apart from them the sheets.
fn first_files(workspace: &Workspace) -> (VecDeque<FileToScan>, Vec<FileToScan>) {
    let mut files = VecDeque::from([(SETTINGS_FILE.to_owned(), Role::Settings)]);
    let is_toml = |file: &String| ending(file) == "toml";
    let stand_ins = files_under(workspace, STAND_INS_FOLDER).into_iter().filter(is_toml);
    let (scenarios, others): (Vec<_>, Vec<_>) = files_under(workspace, SCENARIOS_FOLDER).into_iter().partition(is_toml);
    files.extend(stand_ins.map(|file| (file, Role::StandIns)));
    files.extend(scenarios.into_iter().map(|file| (file, Role::Scenario)));
    files.extend(Comparison::files(workspace).into_iter().map(|file| (file, Role::Comparison)));
    let sheets = others.into_iter().filter(|file| SHEET_ENDINGS.contains(&ending(file).as_str()));
    let alone = Role::Sheet { columns: ColumnMap::default(), scope: Scope::DefaultMode };
    (files, sheets.map(|file| (file, alone.clone())).collect())
}

impl Scan {
    fn of(file: &str, text: Arc<str>, role: Role) -> Self {
        let mut scanner = Scanner { text: &text, mentions: Vec::new(), prose: Vec::new(), uses: Vec::new() };
        let whole = Span::new(0, text.len());
        let mut error = None;
        match &role {
            Role::Settings => scanner.settings(&Node::of_toml(&text)),
            Role::StandIns => scanner.stand_ins(&Node::of_toml(&text), &Scope::Anywhere, Need::Expected),
            Role::Scenario => {
                error = SettingsError::parse::<Scenario>(file, &text).err();
                scanner.scenario(&Node::of_toml(&text), &Scope::DefaultMode);
            }
            Role::Comparison => {
                error = SettingsError::parse::<Comparison>(file, &text).err();
                scanner.comparison(&Node::of_toml(&text));
            }
            Role::Sheet { columns, scope } => scanner.sheet(file, columns, scope),
            Role::Reply { purpose, scope } => scanner.reply_text(whole, purpose, scope, Need::Optional),
            Role::Template => {
                scanner.slots(whole);
                scanner.prose.push(whole);
            }
            Role::Prose => scanner.prose.push(whole),
        }
        let Scanner { mut mentions, prose, uses, .. } = scanner;
        mentions.sort_by_key(|mention| mention.span);
        Self { text, mentions, prose, error, role, uses }
    }
}

struct Scanner<'t> {
    text: &'t str,
    mentions: Vec<Mention>,
    prose: Vec<Span>,
    uses: Vec<(String, Role)>,
}

impl Scanner<'_> {
    fn note(&mut self, written: &Written, target: Target, scope: &Scope, need: Need) {
        let Written { value, span, spelling } = written;
        if !value.trim().is_empty() {
            let (name, scope) = (value.clone(), scope.clone());
            self.mentions.push(Mention { name, span: *span, target, scope, need, spelling: *spelling });
        }
    }

    /// `name` is a slice of the text.
    fn note_part(&mut self, name: &str, target: Target, scope: &Scope, need: Need) {
        let written = Written { value: name.into(), span: Span::of(name, self.text), spelling: Spelling::Plain };
        self.note(&written, target, scope, need);
    }

    /// A name, or a list of them.
    fn names(&mut self, node: &Node, target: Target, scope: &Scope, need: Need) {
        for written in node.texts() {
            self.note(written, target, scope, need);
        }
    }

    /// The keys of a table of values by parameter.
    fn parameters(&mut self, table: &Node, scope: &Scope) {
        for (key, _) in table.entries() {
            self.note(key, Target::PARAMETER, scope, Need::Optional);
        }
    }

    fn paths(&mut self, node: &Node, need: Need) {
        self.names(node, Target::Path, &Scope::Anywhere, need);
    }

    /// A path, or a workbook's with a worksheet after it, as in `book.xlsx#Prices`.
    fn sheet_path(&mut self, written: &Written, need: Need) {
        let (file, worksheet) = mode_world::sheets::split_name(&written.value);
        let as_written = &self.text[written.span.range()];
        match as_written.get(..file.len()).filter(|_| worksheet.is_some()) {
            Some(part) if part == file => self.note_part(part, Target::Path, &Scope::Anywhere, need),
            Some(_) => {}
            None => self.note(written, Target::Path, &Scope::Anywhere, need),
        }
    }

    /// Paths of files that are to be scanned too.
    fn used_files(&mut self, node: &Node, need: Need, role: &Role) {
        self.paths(node, need);
        self.uses.extend(node.texts().map(|path| (normal_name(&path.value), role.clone())));
    }

    fn settings_named(&mut self, node: &Node, table: &'static str) {
        self.names(node, Target::Setting(table), &Scope::Anywhere, Need::Required);
    }
}

/// The scope of the mode that a node names, or else the one around it.
fn scope_of(mode: &Node, outer: &Scope) -> Scope {
    mode.text().filter(|name| !name.is_empty()).map_or_else(|| outer.clone(), |name| Scope::Mode(name.into()))
}
