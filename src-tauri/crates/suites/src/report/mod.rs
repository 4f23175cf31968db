//! Results for others to read: JSON, JUnit and a page of HTML.

mod grid;
mod html;
mod json;
mod junit;

pub use html::html;
pub use json::TestJson;
pub use junit::junit;

use crate::grid::{ColumnTotals, GridReport, letter};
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

/// The lines at the head of a grid, each with a figure for every column: the cases that passed, each check, the spending.
pub fn totals_lines(columns: &[ColumnTotals], lang: Lang) -> Vec<(Msg, Vec<String>)> {
    let line = |title: Msg, figure: &dyn Fn(&ColumnTotals) -> Option<String>| {
        let figures: Vec<_> = columns.iter().map(figure).collect();
        let is_known = figures.iter().any(Option::is_some);
        is_known.then(|| (title, figures.into_iter().map(|figure| figure.unwrap_or("–".into())).collect()))
    };
    let mut lines = vec![line(msg!("用例", "Cases"), &|column| Some(column.tally.summary().get(lang).into()))];
    let checks = columns.iter().flat_map(|column| &column.checks).map(|check| (&check.name, &check.title));
    for (name, title) in checks.collect::<indexmap::IndexMap<_, _>>() {
        lines.push(line(title.clone(), &|column| {
            let check = column.checks.iter().find(|check| check.name == *name)?;
            Some(format!("{}/{}", check.passed, check.decided))
        }));
    }
    lines.push(line(msg!("平均 token 数", "Mean tokens"), &|column| {
        let about = if column.tokens_estimated { "≈" } else { "" };
        (column.replies > 0).then(|| format!("{about}{:.0}", column.mean_tokens))
    }));
    lines.push(line(msg!("总费用", "Total cost"), &|column| column.cost.map(|cost| format!("{cost:.5}"))));
    lines.into_iter().flatten().collect()
}

impl GridReport {
    /// Of the table that compares one column with the first.
    pub fn headings(&self, side: u32, lang: Lang) -> [String; 6] {
        let own = letter(side as usize);
        let [metric, cases, first] =
            lang.pick(["指标", "用例", "A（均值 ± 标准差）"], ["Metric", "Cases", "A (mean ± SD)"]);
        let interval = self.interval_title().get(lang).into();
        [metric.into(), cases.into(), first.into(), own.into(), format!("{own} − A"), interval]
    }
}

impl crate::SideInfo {
    pub fn title(&self) -> Msg {
        if self.label.is_empty() { msg!("当前文件", "As it is") } else { Msg::verbatim(&self.label) }
    }

    /// What answered.
    pub fn answerer(&self) -> Msg {
        self.model.as_ref().map_or_else(|| msg!("模拟数据", "stand-ins"), Msg::verbatim)
    }
}
