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
use std::process::ExitCode;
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

/// Tauri would panic without a display. `packaging/run.sh` knows this status.
#[cfg(target_os = "linux")]
fn report_missing_display() -> Option<ExitCode> {
    gtk::init().err()?;
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].map(|name| std::env::var(name).unwrap_or_default());
    let lang = locale.iter().find(|value| !value.is_empty()).map(|value| mode_syntax::Lang::from_locale(value));
    let message = lang.unwrap_or_default().pick(
        "没有图形界面，无法打开窗口。请在桌面环境里运行，或在终端里使用 modectl。",
        "The window cannot open, because there is no display. Run it on a desktop, or use modectl in the terminal.",
    );
    eprintln!("{message}");
    Some(ExitCode::from(3))
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> Result<ExitCode, Box<dyn Error>> {
    #[cfg(debug_assertions)]
    if let Some(folder) = arguments.write_bindings {
        mode_studio_core::bindings::write(&folder)?;
        return Ok(ExitCode::SUCCESS);
    }
    let launch = mode_studio_core::Launch { path: arguments.path, example: arguments.example };

    mode_studio_core::keep_cache_on_disk();
    std::thread::spawn(mode_studio_core::sweep_cache);
    let desktop = Arc::new(Desktop::default());
    let studio = Studio::new(mode_studio_core::data_dir(), desktop.clone(), launch);
    studio.prepare();
    #[cfg(target_os = "linux")]
    if let Some(status) = report_missing_display() {
        return Ok(status);
    }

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
    Ok(ExitCode::SUCCESS)
}
