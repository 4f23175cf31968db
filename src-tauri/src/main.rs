//! The window: a thin shell around the commands of `mode-studio-core`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod desktop;
mod window;

use clap::Parser;
use desktop::Desktop;
use mode_studio_core::{Order, Studio};
use mode_syntax::Fault;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use tauri::ipc::{Channel, Response};
use tauri::{Manager, State};

/// A desktop studio for writing, debugging and testing AI Mode XML.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A mode file or a workspace folder; by default, the one opened last
    #[arg(value_name = "FILE|FOLDER")]
    path: Option<PathBuf>,

    /// Open your copy of a built-in example, such as `travel`
    #[arg(long, value_name = "NAME", conflicts_with = "path")]
    example: Option<String>,

    /// Regenerate the UI's typed commands in this folder, and exit
    #[cfg(debug_assertions)]
    #[arg(long, value_name = "FOLDER")]
    write_bindings: Option<PathBuf>,
}

#[tauri::command]
async fn call(
    studio: State<'_, Arc<Studio>>,
    order: Order,
    name: String,
    values: Vec<serde_json::Value>,
) -> Result<Response, Fault> {
    studio.call_in_order(order, &name, values).await.map(Response::new)
}

#[tauri::command]
fn subscribe(desktop: State<'_, Arc<Desktop>>, events: Channel) {
    desktop.subscribe(events);
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    #[cfg(debug_assertions)]
    if let Some(folder) = arguments.write_bindings {
        return Ok(mode_studio_core::bindings::write(&folder)?);
    }
    let launch = mode_studio_core::Launch { path: arguments.path, example: arguments.example };

    let desktop = Arc::new(Desktop::default());
    let studio = Studio::new(mode_studio_core::data_dir(), desktop.clone(), launch);
    studio.prepare();

    tauri::Builder::default()
        .manage(studio)
        .manage(desktop)
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![call, subscribe])
        .register_asynchronous_uri_scheme_protocol("preview", assets::serve_preview)
        .on_window_event(window::on_event)
        .setup(|app| {
            app.state::<Arc<Desktop>>().attach(app.handle().clone());
            window::open(app)
        })
        .run(tauri::generate_context!(assets = assets::Ui))?;
    Ok(())
}
