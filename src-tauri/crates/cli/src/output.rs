//! What every subcommand prints with: the language, JSON, and errors.

use clap::builder::styling::{AnsiColor, Style};
use mode_syntax::{Fault, Lang, Msg, fault};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::OnceLock;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();

static LANG: OnceLock<Lang> = OnceLock::new();
static PRINT_ERROR: OnceLock<io::Error> = OnceLock::new();

pub fn set_lang(lang: Lang) {
    LANG.get_or_init(|| lang);
}

pub fn lang() -> Lang {
    LANG.get().copied().unwrap_or_default()
}

pub fn say(message: &Msg) -> &str {
    message.get(lang())
}

/// A model's or a server's text, with nothing in it that a terminal would obey.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_command = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    match text.contains(is_command) {
        true => text.replace("\r\n", "\n").replace(is_command, "\u{fffd}").into(),
        false => text.into(),
    }
}

/// Styles are dropped when it is no terminal.
pub fn print(text: impl std::fmt::Display) {
    let mut out = anstream::stdout().lock();
    note_printed(write!(out, "{text}").and_then(|()| out.flush()));
}

pub fn print_json(value: &impl Serialize) {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
    note_printed(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()));
}

/// A reader that has gone away, as `head` does, is no error.
fn note_printed(outcome: io::Result<()>) {
    if let Err(error) = outcome
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        PRINT_ERROR.get_or_init(|| error);
    }
}

/// Fails if any output was lost, as on a full disk. The work goes on until then, so that its files are still written.
pub fn check_printed() -> Result<(), Fault> {
    let Some(error) = PRINT_ERROR.get() else { return Ok(()) };
    Err(fault!(
        "io",
        "输出不完整：无法写入标准输出：{error}",
        "The output is incomplete: standard output cannot be written: {error}"
    ))
}

pub fn print_fault(fault: &Fault) {
    anstream::eprintln!("{ERROR}{}{ERROR:#} {}", lang().pick("错误：", "error:"), inert(say(&fault.message)));
}

pub fn print_notice(message: &Msg) {
    anstream::eprintln!("{WARNING}{}{WARNING:#} {}", lang().pick("注意：", "note:"), inert(say(message)));
}
