//! The one typed list of commands behind the window. It knows nothing of Tauri.

pub mod bindings;
mod command;
mod native;
mod order;
mod states;
mod stopping;
mod studio;

mod app;
mod chat;
mod data;
mod debug;
mod deploy;
mod editor;
mod files;
mod map;
mod preview;
mod query;
mod runs;
mod settings;
mod snapshot;
mod suites;
mod tags;

use command::{Area, areas, commands};

pub use command::UiEvent;
pub use mode_workspace::{data_dir, keep_cache_on_disk, sweep_cache};
pub use native::{Native, Served};
pub use order::Order;
pub use studio::{Launch, Studio};

#[rustfmt::skip]
const AREAS: &[Area] = areas![
    app,
    chat,
    data,
    debug,
    deploy,
    editor,
    files,
    map,
    preview,
    query,
    runs,
    settings,
    snapshot,
    suites,
    tags,
];

/// Answers a request of the `preview` scheme.
pub fn serve_preview(studio: &Studio, path: &str) -> Option<Served> {
    preview::serve(studio, path)
}
