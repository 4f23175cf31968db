//! The names inside longer texts: a reply's JSON, a template's slots and a condition's placeholders.

use super::Scanner;
use crate::mention::{Need, Scope, Target};
use mode_syntax::Span;
use regex::Regex;
use std::sync::LazyLock;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

// JSON is matched as the file has it, where a TOML string may put a backslash before each quote.
static CHOSEN_MODE: LazyLock<Regex> = LazyLock::new(|| pattern(r#""mode\\?"\s*:\s*\\?"([^"\\]+)"#));
static CHOSEN_TOOL: LazyLock<Regex> = LazyLock::new(|| pattern(r#""tool\\?"\s*:\s*\\?"([^"\\]+)"#));
static MEMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([0-9A-Za-z_]+)\\?"\s*:"#));
static SLOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{\s*([0-9A-Za-z_]+)\s*\}\}"));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern("@([0-9A-Za-z_]+)"));

impl Scanner<'_> {
    fn note_matches(&mut self, pattern: &Regex, within: Span, target: Target, scope: &Scope, need: Need) {
        let text = self.text;
        let names = pattern.captures_iter(&text[within.range()]).filter_map(|found| Some(found.get(1)?.as_str()));
        for name in names.filter(|name| !name.eq_ignore_ascii_case("none")) {
            self.note_part(name, target, scope, need);
        }
    }

    pub(super) fn reply_text(&mut self, within: Span, purpose: &str, scope: &Scope, need: Need) {
        match purpose {
            "route" => self.note_matches(&CHOSEN_MODE, within, Target::MODE, &Scope::Anywhere, need),
            "tools" => {
                self.note_matches(&CHOSEN_TOOL, within, Target::API, scope, need);
                self.note_matches(&MEMBER, within, Target::PARAMETER, scope, Need::Optional);
            }
            "params" => self.note_matches(&MEMBER, within, Target::PARAMETER, scope, Need::Optional),
            // A hidden step gives parameters in its reply.
            "reply" if self.text[within.range()].contains("RST") => {
                self.note_matches(&MEMBER, within, Target::PARAMETER, scope, Need::Optional);
            }
            _ => {}
        }
    }

    pub(super) fn slots(&mut self, within: Span) {
        self.note_matches(&SLOT, within, Target::PARAMETER, &Scope::Anywhere, Need::Optional);
    }

    pub(super) fn placeholders(&mut self, within: Span) {
        self.note_matches(&PLACEHOLDER, within, Target::PARAMETER, &Scope::Anywhere, Need::Optional);
    }
}
