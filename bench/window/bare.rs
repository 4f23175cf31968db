//! A Tauri window that holds only a text box: what the studio's start-up and memory are measured against.

use std::borrow::Cow;
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{WebviewUrl, WebviewWindowBuilder, Wry};

struct Page;

impl tauri::Assets<Wry> for Page {
    fn get(&self, _: &AssetKey) -> Option<Cow<'_, [u8]>> {
        Some(Cow::Borrowed(b"<!doctype html><p data-testid=app>Bare <textarea autofocus></textarea>"))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .setup(|app| {
            let builder = WebviewWindowBuilder::new(app, "main", WebviewUrl::default());
            builder.title("Not Mode Studio").inner_size(1280.0, 800.0).build()?;
            Ok(())
        })
        .run(tauri::generate_context!(assets = Page))
}
