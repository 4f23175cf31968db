//! The findings of some events, each told once.

use super::Viewer;
use indexmap::IndexMap;
use mode_engine::{Event, EventId, MORE_FINDINGS};
use mode_syntax::{Difference, DifferenceText, Loc, Msg, msg};
use serde::Serialize;
use ts_rs::TS;

const MOST_FINDINGS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindingView {
    /// The first event that has it.
    pub event: EventId,
    pub code: String,
    pub message: Msg,
    pub loc: Option<Loc>,
    /// Only the library would do this.
    pub hypothetical: bool,
    /// The difference between the profiles that explains it.
    pub difference: Option<DifferenceText>,
    pub count: u32,
}

impl Viewer<'_> {
    /// What happened comes first; then what the library would do, the gravest first.
    pub(crate) fn findings<'e>(&self, events: impl Iterator<Item = &'e Event>) -> Vec<FindingView> {
        let mut found = IndexMap::new();
        for (event, finding) in events.flat_map(|event| event.findings.iter().map(move |finding| (event, finding))) {
            let view = || FindingView {
                event: event.id,
                code: finding.code.clone(),
                message: finding.message.clone(),
                loc: self.today(event, finding.loc.as_ref().or(event.loc.as_ref())),
                hypothetical: finding.hypothetical,
                difference: finding.difference.map(Difference::text),
                count: 0,
            };
            found.entry((&finding.message.en, finding.hypothetical)).or_insert_with(view).count += 1;
        }
        let mut findings: Vec<FindingView> = found.into_values().collect();
        findings.sort_by_key(|view| {
            view.hypothetical
                .then(|| view.difference.as_ref().map(|difference| (difference.consequence, difference.name)))
        });
        if let Some(first_left_out) = findings.get(MOST_FINDINGS).cloned() {
            let count = findings.len() - MOST_FINDINGS;
            let message = msg!(
                "还有 {count} 条没有列出。选中一个事件可以看到它自己的。",
                "{count} more are not listed here. Select an event to see its own."
            );
            findings.truncate(MOST_FINDINGS);
            let code = MORE_FINDINGS.into();
            findings.push(FindingView { code, message, loc: None, difference: None, count: 1, ..first_left_out });
        }
        findings
    }
}
