//! Holds a finished turn to its expectations.

mod data;
mod flow;
mod masks;
mod named;
mod reply;
mod revise;
mod text;
mod validation;

pub(crate) use masks::restored;
pub use named::check_title;
pub(crate) use named::outcomes;
pub(crate) use text::Patterns;
pub(crate) use validation::validate;

use crate::format::{Count, Expect};
use crate::outcome::Miss;
use masks::Tested;
use mode_engine::{Event, EventId, TurnRecord};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::{Run, Stage};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Snapshots {
    Compare,
    Update,
    /// In a comparison: that a variant's text differs is its point, not a fault.
    Ignore,
}

pub(crate) struct Checker<'a> {
    pub stage: &'a Stage,
    /// The run and its last turn, with their credentials restored.
    pub run: &'a Run,
    pub turn: &'a TurnRecord,
    /// The same run as it may be quoted or written down.
    pub masked: &'a Run,
    pub patterns: &'a Patterns,
    pub snapshots: Snapshots,
    pub misses: &'a mut Vec<Miss>,
}

/// The expectation being checked, and the event that it is about.
#[derive(Clone, Copy)]
struct About(&'static str, Option<EventId>);

impl Checker<'_> {
    /// Whether the turn ended as expected. If not, only what led there is checked: the rest would just echo the failure.
    pub fn check(&mut self, expects: &[std::sync::Arc<Expect>]) -> bool {
        let wanted = expects.iter().find_map(|expect| expect.error.as_deref());
        let failed_at = self.turn.events.iter().rfind(|event| event.failure.is_some()).map(|event| event.id);
        match (&self.turn.outcome.error, wanted) {
            (Some(Fault { code, message }), _) if wanted != Some(code) => {
                let before = self.misses.len();
                expects.iter().for_each(|expect| self.way_to_failure(expect));
                self.misses[before..].iter_mut().for_each(|miss| miss.acceptable = false);
                let heading = msg!("这一轮失败了（{code}）", "The turn failed ({code})");
                self.miss(About("turn", failed_at), heading.because(message));
                return false;
            }
            (None, Some(code)) => {
                let message =
                    msg!("这一轮应以 {code} 失败，却成功了", "The turn was to fail with {code}, but succeeded");
                self.miss(About("error", None), message);
            }
            _ => {}
        }
        expects.iter().for_each(|expect| self.expectations(expect));
        true
    }

    fn expectations(&mut self, expect: &Expect) {
        self.flow(expect);
        self.data(expect);
        self.reply(expect);
        self.budgets(expect);
    }

    fn miss(&mut self, About(expectation, event): About, message: Msg) -> &mut Miss {
        let event = event.or(self.turn.events.first().map(|event| event.id));
        let turn = self.run.turns.len() as u32;
        // Of the other kinds only some parts can be accepted, and their checks say which.
        let acceptable =
            ["route", "steps", "tools", "params", "asks", "complete", "error", "findings"].contains(&expectation);
        self.misses.push_mut(Miss {
            turn,
            expectation: expectation.into(),
            check: expectation.into(),
            message,
            event,
            acceptable,
            ..Miss::default()
        })
    }

    /// Puts the misses that `test` finds down to one named check.
    fn named<T>(&mut self, check: &str, test: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.misses.len();
        let result = test(self);
        self.misses[before..].iter_mut().for_each(|miss| miss.check = check.into());
        result
    }

    fn shown(&self, text: &str) -> String {
        self.masked.secrets.mask(text)
    }

    fn is_value(&self, wanted: &str, found: &str) -> bool {
        Tested::of(found, &self.masked.secrets).is_value(wanted)
    }

    fn last_event(&self, fits: impl Fn(&Event) -> bool) -> Option<EventId> {
        self.turn.events.iter().rfind(|event| fits(event)).map(|event| event.id)
    }

    /// Whether there are as many of `what` as expected.
    fn count(&mut self, about: About, what: &Msg, Count { count, min, max }: Count, found: usize) -> bool {
        let least = min.unwrap_or(usize::from(count.is_none() && max.is_none()));
        let wanted = match (count, max) {
            (Some(count), _) if found != count => msg!("应为 {count}", "expected {count}"),
            _ if found < least => msg!("应至少为 {least}", "expected at least {least}"),
            (_, Some(max)) if found > max => msg!("应至多为 {max}", "expected at most {max}"),
            _ => return true,
        };
        self.miss(
            about,
            what.because(&Msg::new(format!("{}，实为 {found}", wanted.zh), format!("{}, found {found}", wanted.en))),
        )
        .acceptable = match about.0 {
            "reply" | "written" => min.is_none() && max.is_none(),
            "requests" => (count, min, max) == (None, None, None),
            _ => false,
        };
        false
    }
}

fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(", "))
}

/// `3` and `3.0` are one number, but `007` is a code.
fn same_value(wanted: &str, found: &str) -> bool {
    let plain = |text: &'_ str| match text.split_once('.') {
        Some((whole, fraction)) if text.parse::<f64>().is_ok() && fraction.bytes().all(|b| b.is_ascii_digit()) => {
            format!("{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').to_owned()
        }
        _ => text.to_owned(),
    };
    wanted == found || plain(wanted) == plain(found)
}
