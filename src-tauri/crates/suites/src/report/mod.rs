//! Results for others to read: JSON, JUnit and a page of HTML.

mod html;
mod json;
mod junit;

pub use html::{ab_html, test_html};
pub use json::TestJson;
pub use junit::junit;

use crate::outcome::{CaseResult, Miss, Status};
use mode_syntax::{Lang, Msg, msg};
use similar::{ChangeTag, TextDiff};

impl Miss {
    /// The lines that differ, each after `-`, `+` or a space. Empty where the message says it all.
    pub fn diff(&self) -> Vec<String> {
        let has_lines = |(wanted, found): &&(String, String)| wanted.contains('\n') || found.contains('\n');
        let Some((wanted, found)) = self.difference.as_ref().filter(has_lines) else { return Vec::new() };
        let (wanted, found) = (format!("{wanted}\n"), format!("{found}\n"));
        let diff = TextDiff::from_lines(&wanted, &found);
        let changes =
            diff.grouped_ops(2).into_iter().flatten().flat_map(|op| diff.iter_changes(&op).collect::<Vec<_>>());
        let sign = |tag| match tag {
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
            ChangeTag::Equal => ' ',
        };
        changes.map(|change| format!("{} {}", sign(change.tag()), change.value().trim_end_matches('\n'))).collect()
    }

    /// Such as `turn 2, tools`.
    pub fn place(&self) -> Msg {
        let Self { turn, expectation, .. } = self;
        msg!("第 {turn} 轮，{expectation}", "turn {turn}, {expectation}")
    }

    pub fn line(&self, lang: Lang) -> String {
        self.place().because(&self.message).get(lang).into()
    }
}

impl CaseResult<'_> {
    /// How its repeats went, if it has several.
    pub fn repeats(self) -> Option<Msg> {
        let (passed, repeat, needed) = (self.count(Status::Passed), self.repeat, self.attempts[0].pass_rate * 100.0);
        (repeat > 1).then(|| {
            msg!("{repeat} 次中通过 {passed} 次，需要 {needed:.0}%", "{passed} of {repeat} passed, {needed:.0}% needed")
        })
    }
}

impl crate::SideInfo {
    /// What answered.
    pub fn answerer(&self) -> Msg {
        self.model.as_ref().map_or_else(|| msg!("模拟数据", "stand-ins"), Msg::verbatim)
    }
}
