//! Writes docs/rules.md from the rules themselves.

use super::{Level, Rule};
use crate::rules::GROUPS;
use mode_syntax::DifferenceText;

const INTRODUCTION: &str = include_str!("reference.md");

const HEADINGS: [(&str, &str); 4] = [
    ("Errors", "The file will not load, or a turn will fail."),
    ("Warnings", "The file runs, but not as written."),
    (
        "Portability",
        "The two profiles differ here. These are hints under `reference`. Under `emp-script-ai` they are warnings \
         where the library would not do what the file says. Until a workspace has chosen a profile, those that break \
         the chat are warnings too, and [`modectl check --deploy`](deploying.md) makes them errors.",
    ),
    ("Hints", "The craft of prompts."),
];

pub fn rule_reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for ((heading, meaning), rules) in HEADINGS.iter().zip(GROUPS) {
        let links: Vec<String> = rules.iter().map(|rule| format!("[{0}](#{0})", rule.name)).collect();
        page += &format!("\n## {heading}\n\n{meaning}\n\n{}\n", links.join(" · "));
        page.extend(rules.iter().map(|rule| section(rule)));
    }
    page
}

fn section(rule: &Rule) -> String {
    let Rule { name, about: (zh, en), bad, good, .. } = rule;
    let [zh, en] = [zh, en].map(|words| as_markdown(words));
    let mut text = format!("\n### {name}\n\n{en}\n\n{zh}\n");
    if let Level::Portability(difference) = rule.level {
        let DifferenceText { reference, library, .. } = difference.text();
        let [reference, library] = [reference.en, library.en].map(|words| as_markdown(&words));
        text += &format!("\n- `reference`: {reference}\n- `emp-script-ai`: {library}\n");
    }
    text + &format!("\n```xml\n{bad}\n```\n\nInstead:\n\n```xml\n{good}\n```\n")
}

fn as_markdown(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;")
}
