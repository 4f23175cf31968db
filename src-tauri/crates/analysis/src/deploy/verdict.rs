//! The answer for a set of files, and its problems in the order in which every view lists them.

use crate::{Diagnostic, Severity};
use mode_syntax::{Consequence, Difference, Msg, msg};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DeployVerdict")]
pub struct Verdict {
    pub is_safe: bool,
    pub headline: Msg,
    /// What it takes on trust.
    pub assumptions: Vec<Msg>,
    /// The library can leak the provider's key, whatever the files say.
    pub key_notice: Msg,
}

impl Verdict {
    /// Of what `check_for_deploy` found in every file.
    pub fn of<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>, assumptions: Vec<Msg>) -> Self {
        let errors = diagnostics.into_iter().filter(|found| found.severity == Severity::Error).count();
        let headline = match errors {
            0 => msg!("可以上线：没有发现会导致对话出错的问题", "Safe to deploy: nothing was found that breaks a chat"),
            1 => msg!("还不能上线：有 1 个问题必须先解决", "Not safe to deploy: 1 problem must be fixed first"),
            _ => msg!(
                "还不能上线：有 {errors} 个问题必须先解决",
                "Not safe to deploy: {errors} problems must be fixed first"
            ),
        };
        Self { is_safe: errors == 0, headline, assumptions, key_notice: key_notice() }
    }
}

fn key_notice() -> Msg {
    let text = Difference::KeyInError.text();
    let zh = format!("任何用户都可能看到你的服务商密钥。{}{}", text.library.zh, text.fix.zh);
    let en = format!("Any user may get to see your provider key. {} {}", text.library.en, text.fix.en);
    Msg::new(zh, en)
}

/// The problems that have one consequence.
pub struct Group<T> {
    pub consequence: Consequence,
    pub kinds: Vec<Kind<T>>,
}

/// Those of them that one rule reports.
pub struct Kind<T> {
    pub rule: &'static str,
    pub problems: Vec<T>,
}

impl<T> Group<T> {
    pub fn count(&self) -> usize {
        self.kinds.iter().map(|kind| kind.problems.len()).sum()
    }
}

/// The gravest first, and within a group the rules in the order in which they first occur.
pub fn group_by_consequence<T>(
    problems: impl IntoIterator<Item = T>,
    diagnostic_of: impl Fn(&T) -> &Diagnostic,
) -> Vec<Group<T>> {
    let mut groups = Vec::from(Consequence::ALL.map(|consequence| Group { consequence, kinds: Vec::new() }));
    for problem in problems {
        let &Diagnostic { rule, consequence, .. } = diagnostic_of(&problem);
        let Some(group) = groups.iter_mut().find(|group| Some(group.consequence) == consequence) else { continue };
        match group.kinds.iter_mut().find(|kind| kind.rule == rule) {
            Some(kind) => kind.problems.push(problem),
            None => group.kinds.push(Kind { rule, problems: vec![problem] }),
        }
    }
    groups.retain(|group| !group.kinds.is_empty());
    groups
}
