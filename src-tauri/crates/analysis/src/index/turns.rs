//! The turns that the library plays with a mode, given what the workspace says of its page.

use super::Analysis;
use super::names::fingerprint;
use mode_syntax::{Attr, Mode, PageSteps, Plan, ProfileId, Step, TurnStart, plan_steps};
use rustc_hash::FxHashSet;

impl<'a> Analysis<'a> {
    pub(crate) fn page_steps(&self, mode: Mode<'_>) -> Option<&'a PageSteps> {
        self.settings.page.get(&*mode.name())
    }

    pub(crate) fn first_turn<'d>(&self, mode: Mode<'d>) -> Plan<'d> {
        self.library_turn(mode, None, true)
    }

    /// The turn that each further message of the user's starts.
    pub(crate) fn later_turn<'d>(&self, mode: Mode<'d>) -> Plan<'d> {
        let sent = self.page_steps(mode).and_then(|page| page.step_sent(false));
        let named = sent.filter(|_| !self.is_routed_to(mode)).and_then(|name| mode.step(name));
        self.library_turn(mode, named, false)
    }

    /// The first turn, a later one, and those that the page requests by name.
    pub(crate) fn turns<'d>(&self, mode: Mode<'d>) -> Vec<Plan<'d>> {
        let mut turns = vec![self.first_turn(mode), self.later_turn(mode)];
        let requested = self.page_steps(mode).into_iter().flat_map(|page| &page.requested_steps);
        for step in requested.filter_map(|name| mode.step(name)) {
            turns.push(self.library_turn(mode, Some(step), false));
        }
        turns
    }

    fn library_turn<'d>(&self, mode: Mode<'d>, named: Option<Step<'d>>, is_new_chat: bool) -> Plan<'d> {
        let start = TurnStart::new_chat(ProfileId::EmpScriptAi);
        plan_steps(mode, TurnStart { named, is_new_chat, ai_stream: self.settings.ai_stream, ..start })
    }

    /// A page that talks to a router does not know which mode will answer, so it cannot name a step with each message.
    pub(crate) fn is_routed_to(&self, mode: Mode<'_>) -> bool {
        let collect = || {
            let mut routed = FxHashSet::default();
            for router in self.project.files.iter().flat_map(|file| file.document.routers()) {
                let targets = router.routes().map(|(_, target)| target).chain(router.value(Attr::Default));
                routed.extend(targets.map(|target| fingerprint(&target)));
            }
            routed
        };
        self.routed_modes.get_or_init(collect).contains(&fingerprint(&mode.name()))
    }

    /// No chat runs the steps of a mode that serves as a tool: all its prompts are sent together.
    pub(crate) fn is_chat_mode(&self, mode: Mode<'_>) -> bool {
        !self.node(*mode).is_sub_mode
    }
}
