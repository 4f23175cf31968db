//! Diagnostics for people. An error or a warning shows its source; a hint takes one line.

use super::Checked;
use crate::output::{inert, lang};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use mode_analysis::{Diagnostic, Severity};
use mode_engine::secrets::Secrets;
use mode_syntax::edge::{LineWalk, Position};
use mode_syntax::{Lang, Project, Span, msg};
use std::cell::LazyCell;
use std::io::{self, Write};

/// Nobody reads more snippets than this, so later diagnostics take one line too.
const MAX_SNIPPETS: usize = 100;
/// A snippet shows whole lines, so a file that is all one line gets none.
const MAX_SNIPPET_BYTES: usize = 4096;

pub fn write(out: &mut impl Write, all: &[Checked]) -> io::Result<()> {
    let lang = lang();
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    let mut snippets = 0;
    for Checked { path, file, diagnostics, .. } in all {
        let mut walk = LineWalk::new(file.document.text());
        // The output often ends up in a CI log.
        let starred =
            LazyCell::new(|| Secrets::of_project(&Project { files: vec![file.clone()] }).star_out(&file.document));
        for found in diagnostics {
            let Position { line, column } = walk.to(found.span.start as usize);
            let is_shown = found.severity != Severity::Hint && snippets < MAX_SNIPPETS;
            snippets += usize::from(is_shown);
            match is_shown.then(|| lines_around(file.document.text(), found.span)).flatten() {
                Some(lines) => {
                    let snippet = Excerpt { text: &starred, lines, first_line: line as usize + 1 };
                    writeln!(out, "{}\n", snippet.render(&renderer, path, found, lang))?;
                }
                None => {
                    let (severity, message) = (found.severity.name(), inert(found.message.get(lang)));
                    writeln!(out, "{path}:{}:{}: {severity}[{}]: {message}", line + 1, column + 1, found.rule)?;
                }
            }
        }
    }
    writeln!(out, "{}", summary(all, lang))
}

fn lines_around(text: &str, span: Span) -> Option<Span> {
    let start = text[..span.start as usize].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end as usize..].find('\n').map_or(text.len(), |length| span.end as usize + length);
    (end - start <= MAX_SNIPPET_BYTES).then(|| Span::new(start, end))
}

struct Excerpt<'t> {
    text: &'t str,
    lines: Span,
    first_line: usize,
}

impl Excerpt<'_> {
    fn render(&self, renderer: &Renderer, path: &str, found: &Diagnostic, lang: Lang) -> String {
        let within = |span: Span| (span.start - self.lines.start) as usize..(span.end - self.lines.start) as usize;
        let source = &self.text[self.lines.range()];
        let snippet = Snippet::source(source).path(path).line_start(self.first_line).fold(true);
        let level = if found.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let helps = found.fixes.iter().map(|fix| {
            let title = fix.title.get(lang);
            Level::HELP.message(if fix.safe { format!("{title} (--fix)") } else { title.to_owned() })
        });
        let title = level.primary_title(found.message.get(lang)).id(found.rule);
        renderer.render(&[title
            .element(snippet.annotation(AnnotationKind::Primary.span(within(found.span))))
            .elements(helps)])
    }
}

fn summary(all: &[Checked], lang: Lang) -> String {
    let diagnostics = || all.iter().flat_map(|checked| &checked.diagnostics);
    let counted = |count: usize, zh: &str, en: &str| match lang {
        Lang::Zh => format!("{count} 个{zh}"),
        Lang::En => format!("{count} {en}{}", if count == 1 { "" } else { "s" }),
    };
    let kinds = [(Severity::Error, "错误"), (Severity::Warning, "警告"), (Severity::Hint, "提示")];
    let [errors, warnings, hints] = kinds
        .map(|(severity, zh)| counted(diagnostics().filter(|it| it.severity == severity).count(), zh, severity.name()));
    let hints = if diagnostics().any(|it| it.severity == Severity::Hint) {
        format!("{}{hints}", lang.pick("，", ", "))
    } else {
        String::new()
    };
    let files = counted(all.len(), "文件", "file");
    let mut parts =
        vec![msg!("检查了 {files}：{errors}，{warnings}{hints}。", "Checked {files}: {errors}, {warnings}{hints}.")];
    let fixed = all.iter().filter(|checked| checked.was_fixed).count();
    if fixed > 0 {
        let files = counted(fixed, "文件", "file");
        parts.push(msg!("修复了 {files}。", " Fixed {files}."));
    }
    let fixable = diagnostics().filter(|found| found.fixes.iter().any(|fix| fix.safe)).count();
    if fixable > 0 {
        parts.push(msg!("其中 {fixable} 个可以用 --fix 修复。", " --fix mends {fixable} of them."));
    }
    parts.iter().map(|part| part.get(lang)).collect()
}
