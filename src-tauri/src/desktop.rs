//! The core's `Native` trait, on Tauri.

use mode_studio_core::Native;
use mode_syntax::{Fault, fault};
use parking_lot::Mutex;
use std::io;
use std::path::{Path, PathBuf};
use tauri::ipc::{Channel, InvokeResponseBody};
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

pub struct Desktop {
    app: AppHandle,
    events: Mutex<Option<Channel>>,
}

impl Desktop {
    pub fn new(app: AppHandle) -> Self {
        Self { app, events: Mutex::default() }
    }

    pub fn subscribe(&self, events: Channel) {
        *self.events.lock() = Some(events);
    }

    /// False until the UI has loaded, and so can be asked about unsaved work.
    pub fn is_listening(&self) -> bool {
        self.events.lock().is_some()
    }

    fn window(&self) -> Option<WebviewWindow> {
        self.app.get_webview_window(crate::window::LABEL)
    }

    fn file_dialog(&self) -> FileDialogBuilder<Wry> {
        let dialog = self.app.dialog().file();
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
        let events = self.events.lock().clone();
        let _ = events.map(|events| events.send(InvokeResponseBody::Json(message)));
    }
}
