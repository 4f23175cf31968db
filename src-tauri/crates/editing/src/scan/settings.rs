//! The names in `studio.toml`, and in the stand-ins of actions.

use super::node::{Node, Written};
use super::{Role, Scanner};
use crate::mention::{Mention, Need, Scope, Spelling, Target};
use mode_syntax::Span;
use regex::Regex;

const ANYWHERE: &Scope = &Scope::Anywhere;

impl Scanner<'_> {
    pub(super) fn settings(&mut self, top: &Node) {
        // A listed file that is missing is reported as the workspace is opened.
        self.paths(&top["files"], Need::Optional);
        self.paths(&top["data"], Need::Required);
        for (sheet, _) in top["sheets"].entries() {
            self.sheet_path(sheet, Need::Expected);
            self.repeats_of("sheets", sheet).iter().for_each(|again| self.sheet_path(again, Need::Optional));
        }
        self.names(&top["mode"], Target::ENTRY, ANYWHERE, Need::Required);
        self.parameters(&top["params"], ANYWHERE);
        for (_, environment) in top["environments"].entries() {
            self.parameters(&environment["params"], ANYWHERE);
        }
        for (mode, requests) in top["page"].entries() {
            self.table_key("page", mode, Target::MODE, ANYWHERE, Need::Expected);
            for (_, steps) in requests.entries() {
                self.names(steps, Target::STEP, &Scope::Mode(mode.value.as_str().into()), Need::Expected);
            }
        }
        for (_, checks) in top["checks"].entries() {
            for known in checks["known"].items() {
                self.names(&known["source"], Target::SOURCE, ANYWHERE, Need::Expected);
            }
            for count in checks["counts"].items() {
                self.names(&count["param"], Target::PARAMETER, ANYWHERE, Need::Optional);
            }
        }
        for (_, source) in top["sources"].entries() {
            let is_disabled = self.is_written(&source["enabled"], "false");
            let need = if is_disabled { Need::Optional } else { Need::Required };
            self.paths(&source["folder"], need);
            self.names(&source["tool"], Target::API, ANYWHERE, need);
        }
        self.stand_ins(top, ANYWHERE, Need::Expected);
    }

    pub(super) fn is_written(&self, node: &Node, wanted: &str) -> bool {
        matches!(node, Node::Other(span) if self.text.get(span.range()) == Some(wanted))
    }

    pub(super) fn actions(&mut self, actions: &Node, scope: &Scope) {
        let first = self.mentions.len();
        for (_, step) in actions.entries() {
            self.action_step(step, scope);
        }
        let is_run = |mention: &&Mention| mention.target == Target::ACTION;
        let run: Vec<_> = self.mentions[first..].iter().filter(is_run).map(|mention| mention.name.clone()).collect();
        for (key, _) in actions.entries() {
            // One that only other stand-ins run needs no `<action>`.
            let need = if run.contains(&key.value) { Need::Optional } else { Need::Expected };
            self.table_key("actions", key, Target::ACTION, scope, need);
        }
    }

    fn table_key(&mut self, parent: &str, key: &Written, target: Target, scope: &Scope, need: Need) {
        self.note(key, target, scope, need);
        for again in self.repeats_of(parent, key) {
            self.note(&again, target, scope, Need::Optional);
        }
    }

    /// TOML writes a table's key again in each heading or dotted key below it, and the parser keeps only one of them.
    fn repeats_of(&self, parent: &str, key: &Written) -> Vec<Written> {
        let name = regex::escape(&key.value);
        let before = format!(r"(?:\[+[\w. ]*\b{parent}[ \t]*\.|{parent}[ \t]*\.|)[ \t]*");
        let pattern = format!(r#"(?m)^[ \t]*{before}(?<key>"{name}"|'{name}'|{name})[ \t]*(?:\.[ \t]*[\w"']|\])"#);
        let Ok(pattern) = Regex::new(&pattern) else { return Vec::new() };
        let repeats = pattern.captures_iter(self.text).filter_map(|found| found.name("key")).map(|found| {
            let whole = Span::new(found.start(), found.end());
            let span = Span::of(found.as_str().trim_matches(['"', '\'']), self.text);
            let spelling = if span == whole { Spelling::BareKey } else { Spelling::Quoted(whole) };
            Written { value: key.value.clone(), span, spelling }
        });
        repeats.filter(|repeat| repeat.span != key.span).collect()
    }

    fn action_step(&mut self, step: &Node, scope: &Scope) {
        for inner in step["steps"].items() {
            self.action_step(inner, scope);
        }
        let answer = &step["answer"];
        let asking = [&step["ask"], &step["tool_loop"], &step["remember"], step].map(|part| &part["template"]);
        for template in asking.into_iter().chain([&answer["good"], &answer["weak"], &answer["none"]]) {
            self.used_files(template, Need::Required, &Role::Template);
        }
        self.used_files(&step["script"], Need::Required, &Role::Prose);
        self.names(&step["run"], Target::ACTION, scope, Need::Optional);
        self.names(&step["tool"]["name"], Target::API, scope, Need::Required);
        self.names(&step["query"]["name"], Target::QUERY, scope, Need::Required);
        self.names(&step["profile"]["from"], Target::PARAMETER, scope, Need::Optional);
        for values in [&step["save"], &step["tool"]["args"], &step["query"]["args"]] {
            self.parameters(values, scope);
        }
        self.settings_named(&step["extract"], "extract");
        self.settings_named(&step["ask"]["shape"], "shapes");
        self.settings_named(&step["parse"]["shape"], "shapes");
        self.settings_named(&step["search"]["source"], "sources");
        self.settings_named(&step["tool_loop"]["sources"], "sources");
        for condition in step["when"].texts() {
            self.placeholders(condition.span);
        }
        for option in option_texts(step) {
            self.slots(option);
        }
    }
}

/// Each string of a step's options, in which slots are filled.
fn option_texts(step: &Node) -> Vec<Span> {
    let options = step.entries().iter().filter(|(key, _)| key.value != "steps");
    let mut waiting: Vec<_> = options.map(|(_, value)| value).collect();
    let mut texts = Vec::new();
    while let Some(node) = waiting.pop() {
        match node {
            Node::Text(written) => texts.push(written.span),
            Node::List(items) => waiting.extend(items),
            _ => waiting.extend(node.entries().iter().map(|(_, value)| value)),
        }
    }
    texts
}
