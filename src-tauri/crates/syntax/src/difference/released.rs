//! The first release numbered the differences from 1 to 18, some under one number. Stored findings and the `row` of
//! `modectl run --json` still have those numbers.

use super::Difference::{self, *};

/// What each number stands for, from 1.
const ROWS: [Difference; 18] = [
    OneStep,
    HiddenReplyForgotten,
    Streaming,
    Gate,
    StepApi,
    StaleResponse,
    PromptPlaceholders,
    UndefinedPlaceholder,
    PlaceholderNames,
    Builtins,
    Body,
    RefRequest,
    ApiStatus,
    ToolResults,
    Sampling,
    ActionInput,
    OnlyUserMessages,
    Complete,
];

/// The differences that share a number with one of those, each with the code of a finding that tells it apart.
const SHARING: [(u8, &str, Difference); 9] = [
    (2, "hidden-step-shown", HiddenStepShown),
    (2, "wrapped-json", HiddenJson),
    (4, "params-extracted-again", Extraction),
    (4, "param-lost", Extraction),
    (12, "key-not-sent", ApiKey),
    (14, "tools-run-twice", ToolsTwice),
    (14, "wrapped-json", ToolJson),
    (14, "call-skipped", ToolArgs),
    (16, "exchange-forgotten", ActionHistory),
];

impl Difference {
    /// Its number in the first release, if it had one.
    pub fn row(self) -> Option<u8> {
        let shared = SHARING.iter().find(|(.., difference)| *difference == self).map(|&(row, ..)| row);
        shared.or_else(|| (1..).zip(ROWS).find(|&(_, difference)| difference == self).map(|(row, _)| row))
    }

    /// What a finding with this number and code was about.
    pub fn of_row(row: u8, code: &str) -> Option<Self> {
        match SHARING.iter().find(|&&(shared, known, _)| shared == row && known == code) {
            Some(&(.., difference)) => Some(difference),
            None => ROWS.get(usize::from(row).checked_sub(1)?).copied(),
        }
    }
}
