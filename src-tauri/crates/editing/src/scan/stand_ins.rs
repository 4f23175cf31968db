//! The names in stand-ins, which settings, scenarios and A/B files write alike.

use super::node::Node;
use super::{Role, Scanner, scope_of};
use crate::mention::{Need, Scope, Target};

/// What the `name` of a model request is, by its kind.
pub(super) fn asker(purpose: &str) -> Option<Target> {
    match purpose {
        "reply" | "params" => Some(Target::STEP),
        "route" => Some(Target::ROUTER),
        "tools" => Some(Target::PROMPT),
        "use-mode" => Some(Target::MODE),
        "action" => Some(Target::Template),
        _ => None,
    }
}

impl Scanner<'_> {
    /// `in_replies` is for the modes and tools that a reply picks. A scenario may have one pick what is not there.
    pub(super) fn stand_ins(&mut self, holder: &Node, scope: &Scope, in_replies: Need) {
        for reply in holder["replies"].items() {
            self.scripted_reply(reply, scope, in_replies);
        }
        for (list, target) in [("apis", Target::API), ("queries", Target::QUERY)] {
            for stand_in in holder[list].items() {
                self.names(&stand_in["name"], target, scope, Need::Expected);
                self.parameters(&stand_in["args"], scope);
                stand_in["file"].texts().for_each(|file| self.sheet_path(file, Need::Required));
                self.used_files(&stand_in["script"], Need::Required, &Role::Prose);
            }
        }
        self.actions(&holder["actions"], scope);
        for kept in holder["kept"].items() {
            self.kept_answer(kept, scope);
        }
    }

    fn scripted_reply(&mut self, reply: &Node, outer: &Scope, in_text: Need) {
        let (scope, purpose) = (scope_of(&reply["mode"], outer), reply["kind"].text().unwrap_or("reply"));
        self.names(&reply["mode"], Target::ENTRY, &Scope::Anywhere, Need::Expected);
        self.names(&reply["step"], Target::STEP, &scope, Need::Expected);
        if let Some(target) = asker(purpose) {
            self.names(&reply["name"], target, &scope, Need::Expected);
        }
        self.answer(reply, purpose, &scope, in_text);
    }

    fn kept_answer(&mut self, kept: &Node, outer: &Scope) {
        let asked = &kept["asked"];
        let in_file = asked["file"].text().map_or_else(|| outer.clone(), |file| Scope::File(file.into()));
        let (scope, purpose) = (scope_of(&asked["mode"], &in_file), asked["purpose"].text().unwrap_or_default());
        let target = match asked["kind"].text().unwrap_or_default() {
            "query" => Some(Target::QUERY),
            "api" | "command" => Some(Target::API),
            "action" => Some(Target::ACTION),
            _ => asker(purpose),
        };
        if let Some(target) = target {
            self.names(&asked["name"], target, &scope, Need::Expected);
        }
        self.paths(&asked["file"], Need::Expected);
        self.names(&asked["mode"], Target::ENTRY, &Scope::Anywhere, Need::Expected);
        // Only the model's answers are told apart by their step.
        let need = if purpose.is_empty() { Need::Optional } else { Need::Expected };
        self.names(&asked["step"], Target::STEP, &scope, need);
        self.parameters(&asked["values"], &scope);
        self.answer(kept, purpose, &scope, Need::Optional);
    }

    /// The `text`, or the `file` that holds it.
    fn answer(&mut self, holder: &Node, purpose: &str, scope: &Scope, need: Need) {
        if !matches!(purpose, "reply" | "route" | "tools" | "params") {
            return self.paths(&holder["file"], Need::Required);
        }
        self.used_files(
            &holder["file"],
            Need::Required,
            &Role::Reply { purpose: purpose.into(), scope: scope.clone() },
        );
        for text in holder["text"].texts() {
            self.reply_text(text.span, purpose, scope, need);
        }
    }
}
