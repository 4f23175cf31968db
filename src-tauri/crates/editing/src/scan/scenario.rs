//! The names in scenarios and grids.

use super::node::Node;
use super::stand_ins::asker;
use super::{Role, Scanner, scope_of};
use crate::mention::{Need, Scope, Target};
use mode_suites::{Column, ColumnMap};
use mode_syntax::{Names, placeholders};

impl Scanner<'_> {
    /// A whole file, or one of its cases.
    pub(super) fn scenario(&mut self, scenario: &Node, outer: &Scope) {
        let inherited = scope_of(&scenario["mode"], outer);
        // What a file says of all its cases holds in whichever modes they name.
        let is_set = scenario["cases"].is_given() || scenario["cases_from"].is_given();
        let changes_mode = scenario["turns"].items().iter().any(|turn| turn["mode"].is_given());
        let own = if is_set && !scenario["mode"].is_given() || changes_mode { &Scope::Anywhere } else { &inherited };
        self.turn(scenario, own);
        self.paths(&scenario["recording"], Need::Required);
        self.stand_ins(scenario, own, Need::Optional);
        for turn in scenario["turns"].items() {
            self.turn(turn, &scope_of(&turn["mode"], own));
        }
        for case in scenario["cases"].items() {
            self.scenario(case, &inherited);
        }
        let mut columns = ColumnMap::default();
        for (heading, meaning) in scenario["columns"].entries() {
            columns.insert(heading.value.clone(), meaning.text().unwrap_or_default().into());
            for meaning in meaning.texts() {
                self.parameter_heading(&self.text[meaning.span.range()], &inherited);
            }
        }
        self.used_files(&scenario["cases_from"], Need::Required, &Role::Sheet { columns, scope: inherited });
    }

    /// The name in `param.city`, which is a slice of the text.
    pub(super) fn parameter_heading(&mut self, heading: &str, scope: &Scope) {
        if let (Some(Column::Param(_)), Some((_, name))) = (Column::named(heading), heading.split_once('.')) {
            self.note_part(name.trim_end(), Target::PARAMETER, scope, Need::Optional);
        }
    }

    /// A scenario gives the keys of its only turn itself.
    fn turn(&mut self, turn: &Node, scope: &Scope) {
        let expect = &turn["expect"];
        let failure = expect["error"].text().unwrap_or_default();
        let need = if failure.starts_with("unknown-") { Need::Optional } else { Need::Required };
        let scope = &scope_of(&expect["route"], scope);
        self.names(&turn["mode"], Target::ENTRY, &Scope::Anywhere, need);
        self.names(&turn["step"], Target::STEP, scope, need);
        self.parameters(&turn["params"], scope);
        for edit in turn["edits"].items() {
            self.parameters(&edit["params"], scope);
            let target = match edit["kind"].text().unwrap_or_default() {
                "step" => Target::STEP,
                "prompt" => Target::PROMPT,
                "tool" | "http" | "command" => Target::API,
                "sql" => Target::QUERY,
                "action" => Target::ACTION,
                "route" => Target::ROUTER,
                _ => continue,
            };
            self.names(&edit["name"], target, scope, Need::Expected);
        }
        self.expectation(expect, scope);
    }

    fn expectation(&mut self, expect: &Node, scope: &Scope) {
        self.names(&expect["route"], Target::MODE, &Scope::Anywhere, Need::Required);
        self.names(&expect["steps"], Target::STEP, scope, Need::Required);
        self.names(&expect["allowed_repeats"], Target::API, scope, Need::Expected);
        self.parameters(&expect["params"], scope);
        for tool in expect["tools"].items() {
            self.names(&tool["name"], Target::API, scope, Need::Required);
            self.parameters(&tool["args"], scope);
        }
        for request in expect["requests"].items() {
            // A test that something is not called passes all too easily once that has another name.
            let wants_none = self.is_written(&request["count"], "0") || self.is_written(&request["max"], "0");
            let need = if wants_none { Need::Expected } else { Need::Required };
            self.names(&request["name"], Target::CALLED, scope, need);
        }
        for prompt in expect["prompts"].items() {
            self.names(&prompt["step"], Target::STEP, scope, Need::Required);
            if let Some(target) = asker(prompt["kind"].text().unwrap_or("reply")) {
                self.names(&prompt["name"], target, scope, Need::Required);
            }
            let quoted = ["equals", "contains", "not_contains"].into_iter().flat_map(|key| prompt[key].texts());
            self.prose.extend(quoted.map(|text| text.span));
            self.used_files(&prompt["snapshot"], Need::Optional, &Role::Prose);
        }
        let reply = &expect["reply"];
        self.settings_named(&reply["shape"], "shapes");
        self.settings_named(&reply["checks"], "checks");
        for tested in [reply, &reply["select"], &expect["requests"], &expect["notes"]].into_iter().flat_map(Node::items)
        {
            self.paths(&tested["snapshot"], Need::Optional);
        }
    }

    pub(super) fn comparison(&mut self, comparison: &Node) {
        self.paths(&comparison["cases"], Need::Required);
        let sides: Vec<_> = ["a", "b", "columns"].into_iter().flat_map(|key| comparison[key].items()).collect();
        for wording in comparison["wordings"].items() {
            // One that is tried only on other mode files has the names of those.
            let mut users = sides.iter().filter(|side| side["wording"].text() == wording["name"].text()).peekable();
            if users.peek().is_none() || !users.all(|side| has_other_modes(side)) {
                wording["changes"].items().iter().for_each(|change| self.change(change));
            }
        }
        for side in sides {
            for (replaced, replacement) in side["files"].entries() {
                self.note(replaced, Target::Path, &Scope::Anywhere, Need::Expected);
                self.paths(replacement, Need::Required);
            }
            if has_other_modes(side) {
                continue;
            }
            let scope = scope_of(&side["mode"], &Scope::Anywhere);
            self.names(&side["mode"], Target::ENTRY, &Scope::Anywhere, Need::Required);
            self.parameters(&side["params"], &scope);
            self.stand_ins(side, &scope, Need::Optional);
        }
    }

    /// One change of a wording.
    fn change(&mut self, change: &Node) {
        let scope = &scope_of(&change["mode"], &Scope::Anywhere);
        self.names(&change["mode"], Target::ENTRY, &Scope::Anywhere, Need::Required);
        for (key, target) in
            [("step", Target::STEP), ("prompt", Target::PROMPT), ("sql", Target::QUERY), ("tool", Target::API)]
        {
            self.names(&change[key], target, scope, Need::Required);
        }
        self.paths(&change["template"], Need::Required);
        for written in change["text"].texts() {
            self.prose.push(written.span);
            for placeholder in placeholders(&self.text[written.span.range()], Names::Exact) {
                self.note_part(placeholder.name, Target::PARAMETER, scope, Need::Optional);
            }
        }
    }
}

/// The names of a side with other mode files are those that these files have.
fn has_other_modes(side: &Node) -> bool {
    let swaps_modes = side["files"].entries().iter().any(|(replaced, _)| mode_suites::ending(&replaced.value) == "xml");
    side["revision"].is_given() || swaps_modes
}
