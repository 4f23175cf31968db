//! Finds gaps and repeats in a run of dates or numbers.

use super::Mark;
use crate::{Element, FieldType};
use jiff::civil::Date;
use mode_syntax::msg;
use std::fmt;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Member {
    Date(Date),
    Number(i64),
}

impl Member {
    pub fn of(element: Element) -> Option<Self> {
        let text = element.text();
        if let Some(date) = FieldType::Date.convert(&text) {
            return date.as_str()?.parse().ok().map(Self::Date);
        }
        FieldType::Int.convert(&text)?.as_i64().map(Self::Number)
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::Date(date) => date.tomorrow().ok().map(Self::Date),
            Self::Number(number) => number.checked_add(1).map(Self::Number),
        }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date(date) => date.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// Marks each element that does not follow on from the one before it.
pub(super) fn breaks(elements: &[Element]) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut expected: Option<Member> = None;
    for &element in elements {
        let found = Member::of(element);
        let problem = match (found, expected) {
            (None, _) => {
                let text = element.text();
                Some(msg!("“{text}”既不是日期，也不是整数", "\"{text}\" is neither a date nor a whole number"))
            }
            (Some(found), Some(expected)) if found != expected => {
                Some(msg!("缺少 {expected}：这里是 {found}", "{expected} is missing: {found} stands in its place"))
            }
            _ => None,
        };
        marks.extend(problem.map(|message| Mark::failure(element.span(), message)));
        expected = found.or(expected).and_then(Member::next);
    }
    marks
}
