//! What every subcommand prints with: the language, JSON, and errors.

use clap::builder::styling::{AnsiColor, Style};
use mode_syntax::{Fault, Lang, Msg};
use serde::Serialize;
use std::borrow::Cow;
use std::io::Write;
use std::sync::OnceLock;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();

static LANG: OnceLock<Lang> = OnceLock::new();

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

/// Styles are dropped when it is no terminal. A reader that has gone away, as `head` does, is no error.
pub fn print(text: impl std::fmt::Display) {
    let mut out = anstream::stdout().lock();
    let _ = write!(out, "{text}").and_then(|()| out.flush());
}

pub fn print_json(value: &impl Serialize) {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let _ = serde_json::to_writer(&mut out, value).map(|()| writeln!(out));
}

pub fn print_fault(fault: &Fault) {
    anstream::eprintln!("{ERROR}{}{ERROR:#} {}", lang().pick("错误：", "error:"), inert(say(&fault.message)));
}

pub fn print_notice(message: &Msg) {
    anstream::eprintln!("{WARNING}{}{WARNING:#} {}", lang().pick("注意：", "note:"), inert(say(message)));
}
