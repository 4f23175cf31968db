//! What only the desktop can do. The Tauri crate implements it; tests supply their own.

use mode_syntax::Fault;
use std::io;
use std::path::{Path, PathBuf};

/// The pickers block until the user answers, and give `None` on cancel.
pub trait Native: Send + Sync {
    /// No extensions means any file.
    fn pick_file(&self, extensions: &[&str]) -> Option<PathBuf>;
    fn pick_folder(&self) -> Option<PathBuf>;
    fn pick_save_path(&self, suggested_name: &str) -> Option<PathBuf>;
    fn open_url(&self, url: &str) -> Result<(), Fault>;
    /// Shows a file in the system's file manager.
    fn reveal(&self, path: &Path) -> Result<(), Fault>;
    /// Moves a file or folder to the system's trash.
    fn trash(&self, path: &Path) -> io::Result<()>;
    fn set_full_screen(&self, on: bool);
    fn set_title(&self, title: &str);
    fn quit(&self);
    /// Delivers `[name, payload]`, as JSON text, to the UI in order.
    fn send(&self, message: String);
}

/// A response of the `preview` scheme.
pub struct Served {
    pub content_type: &'static str,
    pub body: Vec<u8>,
}
