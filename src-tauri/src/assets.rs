//! What the web view may load: the UI, and the sandboxed preview frame.

use mode_studio_core::Studio;
use std::borrow::Cow;
use std::sync::Arc;
use tauri::http::{Request, Response, StatusCode, header};
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Manager, UriSchemeContext, UriSchemeResponder, Wry};

const PREVIEW_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
    font-src data:; form-action 'none'; base-uri 'none'; sandbox allow-scripts";

pub struct Ui;

impl tauri::Assets<Wry> for Ui {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        read(key.as_ref().trim_start_matches('/'))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    /// The page has no inline script or style to allow.
    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}

#[cfg(embedded_ui)]
fn read(path: &str) -> Option<Cow<'static, [u8]>> {
    static FILES: include_dir::Dir = include_dir::include_dir!("$OUT_DIR/ui");
    FILES.get_file(path).map(|file| file.contents().into())
}

/// From disk, so that a change to the UI needs `npm run build` and no cargo.
#[cfg(not(embedded_ui))]
fn read(path: &str) -> Option<Cow<'static, [u8]>> {
    let folder = std::env::var("MODE_STUDIO_UI_DIR").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/ui/dist").into());
    let bytes = if path.contains("..") { None } else { std::fs::read(format!("{folder}/{path}")).ok() };
    let advice = || (path == "index.html").then(|| b"<!doctype html><p>Run <code>npm run build</code> first.".to_vec());
    bytes.or_else(advice).map(Cow::Owned)
}

pub fn serve_preview(context: UriSchemeContext<'_, Wry>, request: Request<Vec<u8>>, responder: UriSchemeResponder) {
    let studio = context.app_handle().state::<Arc<Studio>>().inner().clone();
    tauri::async_runtime::spawn_blocking(move || {
        let response = Response::builder().header(header::CONTENT_SECURITY_POLICY, PREVIEW_POLICY);
        let response = match mode_studio_core::serve_preview(&studio, request.uri().path()) {
            Some(page) => response.header(header::CONTENT_TYPE, page.content_type).body(page.body),
            None => response.status(StatusCode::NOT_FOUND).body(Vec::new()),
        };
        responder.respond(response.expect("the headers are constants"));
    });
}
