//! Diagnostics for programs: JSON, SARIF and GitHub's annotations.

use super::Checked;
use crate::output::lang;
use mode_analysis::{Diagnostic, PageRequest, Rule, Severity};
use mode_syntax::Consequence;
use mode_syntax::edge::{LineWalk, Position};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::Path;

/// A diagnostic, with where it starts and ends. Lines and columns count characters, from 1.
pub(super) fn placed(all: &[Checked]) -> impl Iterator<Item = (&str, &Diagnostic, Position, Position)> {
    let from_one = |Position { line, column }| Position { line: line + 1, column: column + 1 };
    all.iter().flat_map(move |checked| {
        let mut walk = LineWalk::new(checked.file.document.text());
        checked.diagnostics.iter().map(move |found| {
            let start = walk.to(found.span.start as usize);
            (checked.path.as_str(), found, from_one(start), from_one(walk.peek(found.span.end as usize)))
        })
    })
}

pub fn write_json(out: &mut impl Write, all: &[Checked], is_for_deploy: bool) -> io::Result<()> {
    #[derive(Serialize)]
    struct Entry<'a> {
        file: &'a str,
        rule: &'a str,
        severity: Severity,
        line: u32,
        column: u32,
        message: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        consequence: Option<Consequence>,
        #[serde(skip_serializing_if = "Option::is_none")]
        request: Option<String>,
    }
    let lang = lang();
    let mut separator = "[";
    for (file, found, Position { line, column }, _) in placed(all) {
        out.write_all(std::mem::replace(&mut separator, ",\n ").as_bytes())?;
        let entry = Entry {
            file,
            rule: found.rule,
            severity: found.severity,
            line,
            column,
            message: found.message.get(lang),
            consequence: found.consequence.filter(|_| is_for_deploy),
            request: found.request.as_ref().filter(|_| is_for_deploy).map(PageRequest::address),
        };
        serde_json::to_writer(&mut *out, &entry)?;
    }
    writeln!(out, "{}]", if separator == "[" { "[" } else { "" })
}

pub fn write_sarif(out: &mut impl Write, all: &[Checked]) -> io::Result<()> {
    let lang = lang();
    let rule = |rule: &Rule| json!({"id": rule.name, "shortDescription": {"text": rule.about().get(lang)}});
    let results = placed(all).map(|(path, found, start, end)| {
        let region =
            json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
        json!({
            "ruleId": found.rule,
            "level": if found.severity == Severity::Hint { "note" } else { found.severity.name() },
            "message": {"text": found.message.get(lang)},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri_of(path)}, "region": region}}],
        })
    });
    let driver = json!({"name": "modectl", "version": env!("CARGO_PKG_VERSION"), "rules": Rule::all().map(rule).collect::<Value>()});
    let run =
        json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results.collect::<Value>()});
    let log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]});
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn uri_of(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let relative = || utf8_percent_encode(&with_slashes(path), ESCAPED).to_string();
    url::Url::from_file_path(Path::new(path)).map_or_else(|()| relative(), String::from)
}

fn with_slashes(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn write_github(out: &mut impl Write, all: &[Checked]) -> io::Result<()> {
    let lang = lang();
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    for (path, found, start, end) in placed(all) {
        let level = if found.severity == Severity::Hint { "notice" } else { found.severity.name() };
        let file = data(&with_slashes(path)).replace(':', "%3A").replace(',', "%2C");
        // GitHub takes columns only within one line, and counts the last one in.
        let (first, last) = (start.column, start.column.max(end.column - 1));
        let columns = if start.line == end.line { format!(",col={first},endColumn={last}") } else { String::new() };
        let (line, end_line, rule, message) = (start.line, end.line, found.rule, data(found.message.get(lang)));
        writeln!(out, "::{level} file={file},line={line},endLine={end_line}{columns},title={rule}::{message}")?;
    }
    Ok(())
}
