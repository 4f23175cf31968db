//! The core's `Native` trait, on Tauri.

use mode_studio_core::Native;
use mode_syntax::{Fault, fault};
use parking_lot::Mutex;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use tauri::ipc::{Channel, InvokeResponseBody};
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

#[derive(Default)]
pub struct Desktop {
    app: OnceLock<AppHandle>,
    events: Mutex<Events>,
}

#[derive(Default)]
struct Events {
    channel: Option<Channel>,
    /// What was sent before the UI had loaded.
    waiting: Vec<String>,
}

impl Desktop {
    pub fn attach(&self, app: AppHandle) {
        self.app.get_or_init(|| app);
    }

    pub fn subscribe(&self, channel: Channel) {
        self.events.lock().channel = Some(channel);
        let waiting = std::mem::take(&mut self.events.lock().waiting);
        waiting.into_iter().for_each(|message| self.send(message));
    }

    /// False until the UI has loaded, and so can be asked about unsaved work.
    pub fn is_listening(&self) -> bool {
        self.events.lock().channel.is_some()
    }

    fn window(&self) -> Option<WebviewWindow> {
        self.app.get()?.get_webview_window(crate::window::LABEL)
    }

    fn file_dialog(&self) -> FileDialogBuilder<Wry> {
        let dialog = self.app.wait().dialog().file();
        match self.window() {
            Some(window) => dialog.set_parent(&window),
            None => dialog,
        }
    }
}

// Calls on the window fail only once it is gone, when there is nobody left to tell.
impl Native for Desktop {
    fn pick_file(&self, extensions: &[&str]) -> Option<PathBuf> {
        let mut dialog = self.file_dialog();
        if !extensions.is_empty() {
            dialog = dialog.add_filter(extensions.join(", "), extensions);
        }
        dialog.blocking_pick_file()?.into_path().ok()
    }

    fn pick_folder(&self) -> Option<PathBuf> {
        self.file_dialog().blocking_pick_folder()?.into_path().ok()
    }

    fn pick_save_path(&self, suggested_name: &str) -> Option<PathBuf> {
        self.file_dialog().set_file_name(suggested_name).blocking_save_file()?.into_path().ok()
    }

    fn open_url(&self, url: &str) -> Result<(), Fault> {
        tauri_plugin_opener::open_url(url, None::<&str>)
            .map_err(|error| fault!("cannot-open-url", "无法打开 {url}：{error}", "Cannot open {url}: {error}"))
    }

    fn reveal(&self, path: &Path) -> Result<(), Fault> {
        tauri_plugin_opener::reveal_item_in_dir(path).map_err(|error| Fault::io(path, error))
    }

    #[cfg(target_os = "linux")]
    fn trash(&self, path: &Path) -> io::Result<()> {
        use gio::prelude::FileExt;
        gio::File::for_path(path).trash(gio::Cancellable::NONE).map_err(io::Error::other)
    }

    #[cfg(not(target_os = "linux"))]
    fn trash(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn set_full_screen(&self, on: bool) {
        let _ = self.window().map(|window| window.set_fullscreen(on));
    }

    fn set_title(&self, title: &str) {
        let _ = self.window().map(|window| window.set_title(title));
    }

    fn quit(&self) {
        // As a click on its close button would; by now nothing is unsaved.
        let _ = self.window().map(|window| window.close());
    }

    fn send(&self, message: String) {
        let mut events = self.events.lock();
        let Some(channel) = events.channel.clone() else { return events.waiting.push(message) };
        drop(events);
        let _ = channel.send(InvokeResponseBody::Json(message));
    }
}
