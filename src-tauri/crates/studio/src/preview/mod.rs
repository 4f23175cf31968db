//! The chat as its end user sees it: the frame's page, the snippets, Present and the exported demo.

mod assets;
pub(crate) mod bubbles;
mod calls;
pub(crate) mod commands;
mod complete;
mod offline;
mod shell;
pub(crate) mod transcript;

use crate::{Served, Studio};

pub(crate) fn serve(_: &Studio, path: &str) -> Option<Served> {
    (path == "/frame").then(|| Served { content_type: "text/html; charset=utf-8", body: shell::frame().into_bytes() })
}
