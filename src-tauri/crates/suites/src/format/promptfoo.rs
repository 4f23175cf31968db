//! The assertions of promptfoo's `__expected` columns, as the expectations that mean the same here.

use super::columns::{expect, reply, set};
use super::{Criterion, Scalar, Scenario};
use mode_syntax::{Fault, fault};
use regex::{Regex, escape};
use std::sync::LazyLock;

/// `type: value`, with a threshold in brackets after the type. A few types stand alone, such as `is-json`.
static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
    let form = r"(?s)^(?<kind>[a-z][a-z0-9-]*)(?:\((?<threshold>[0-9.]+)\))?(?::(?<value>.*))?$";
    Regex::new(form).expect("the pattern is valid")
});
const FAMILIES_WITHOUT_VALUE: [&str; 6] = ["is-", "contains-", "context-", "answer-", "perplexity-", "not-"];

struct Assertion<'c> {
    kind: &'c str,
    threshold: Option<&'c str>,
    value: &'c str,
}

impl<'c> Assertion<'c> {
    /// A cell that names no type is the whole text to expect.
    fn of(cell: &'c str) -> Self {
        let whole = Self { kind: "equals", threshold: None, value: cell };
        let Some(parts) = ASSERTION.captures(cell) else { return whole };
        let part = |name| parts.name(name).map(|found| found.as_str());
        let (kind, threshold, value) = (part("kind").unwrap_or_default(), part("threshold"), part("value"));
        let stands_alone = FAMILIES_WITHOUT_VALUE.iter().any(|family| kind.starts_with(family));
        if value.is_none() && threshold.is_none() && !stands_alone {
            return whole;
        }
        Self { kind, threshold, value: value.unwrap_or_default().trim() }
    }

    fn items(&self) -> impl Iterator<Item = &'c str> {
        self.value.split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    /// The pattern that a reply matches if it meets a test of this kind.
    fn pattern(&self, kind: &str) -> Option<String> {
        let any = || self.items().map(escape).collect::<Vec<_>>().join("|");
        Some(match kind {
            "regex" => self.value.into(),
            "icontains" => format!("(?i){}", escape(self.value)),
            "contains-any" => any(),
            "icontains-any" => format!("(?i){}", any()),
            "starts-with" => format!("^{}", escape(self.value)),
            "equals" => format!(r"^\s*{}\s*$", escape(self.value)),
            _ => return None,
        })
    }

    fn refusal(&self) -> Fault {
        let kind = self.kind;
        fault!(
            "bad-expectation",
            "这里无法检查 promptfoo 的 {kind}。可用的有 equals、contains、icontains（及其 -all、-any）、starts-with、regex、llm-rubric 和 cost；若整格就是期望的回复，请以 equals: 开头",
            "promptfoo's {kind} cannot be checked here. Those that can are equals, contains, icontains (also with -all or -any), starts-with, regex, llm-rubric and cost. If the cell is the expected reply, begin it with equals:"
        )
    }
}

pub(super) fn add_assertion(case: &mut Scenario, cell: &str) -> Result<(), Fault> {
    let assertion = Assertion::of(cell.trim());
    let Assertion { kind, threshold, value } = assertion;
    if value.contains("{{") && value.contains("}}") {
        return Err(fault!(
            "bad-expectation",
            "“{value}”里的模板不会被填入，请直接写出它的值",
            "The template in \"{value}\" would not be filled in: write out its value"
        ));
    }
    if let ("cost", Some(Ok(most))) = (kind, threshold.map(str::parse)) {
        return set(&mut expect(case).max_cost, most);
    }
    if threshold.is_some() || assertion.items().next().is_none() {
        return Err(assertion.refusal());
    }
    match kind {
        "equals" => set(&mut reply(case).text.equals, Scalar(value.into()))?,
        "contains" => reply(case).text.contains.0.push(value.into()),
        "not-contains" => reply(case).text.not_contains.0.push(value.into()),
        "contains-all" => reply(case).text.contains.0.extend(assertion.items().map(String::from)),
        "icontains-all" => {
            let patterns = assertion.items().map(|item| format!("(?i){}", escape(item)));
            reply(case).text.matches.0.extend(patterns);
        }
        "llm-rubric" | "grade" => {
            let criteria = &mut expect(case).judge;
            let metric = format!("rubric {}", criteria.len() + 1);
            let rubric = format!("Does the answer meet this requirement? 5: fully. 1: not at all.\n{value}");
            criteria.push(Criterion { metric, rubric: Some(rubric), min: None });
        }
        _ => {
            let negated = kind.strip_prefix("not-");
            let pattern = assertion.pattern(negated.unwrap_or(kind)).ok_or_else(|| assertion.refusal())?;
            let text = &mut reply(case).text;
            let patterns = if negated.is_some() { &mut text.not_matches } else { &mut text.matches };
            patterns.0.push(pattern);
        }
    }
    Ok(())
}
