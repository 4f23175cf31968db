//! Opens the one window, cut off from the network.

use crate::desktop::Desktop;
use mode_studio_core::Studio;
use std::error::Error;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use tauri::{App, DragDropEvent, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};

pub const LABEL: &str = "main";
const GEOMETRY: &str = "main-window";
/// Width, height, and whether it is maximised.
const FIRST_GEOMETRY: (f64, f64, bool) = (1280.0, 800.0, false);

pub fn open(app: &App) -> Result<(), Box<dyn Error>> {
    let saved = app.state::<Arc<Studio>>().store().value(GEOMETRY).ok().flatten();
    let (width, height, maximized) = saved.unwrap_or(FIRST_GEOMETRY);
    let mut builder = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Mode Studio")
        .inner_size(width, height)
        .prevent_overflow()
        .maximized(maximized)
        .min_inner_size(860.0, 520.0);
    // `tauri dev` loads the UI from Vite's server, which these guards would block.
    if !tauri::is_dev() {
        builder = builder.proxy_url(dead_proxy()?).on_navigation(is_own_page);
    }
    builder.build()?;
    Ok(())
}

/// `<link rel=preconnect>` opens a connection whatever the CSP says, so all of them go to a listener that hangs up.
fn dead_proxy() -> Result<Url, Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let url = format!("http://{}", listener.local_addr()?).parse()?;
    std::thread::spawn(move || listener.incoming().for_each(drop));
    Ok(url)
}

/// Windows serves a custom scheme as `http://SCHEME.localhost`.
fn is_own_page(url: &Url) -> bool {
    matches!(url.scheme(), "tauri" | "preview" | "about")
        || cfg!(windows) && matches!(url.host_str(), Some("tauri.localhost" | "preview.localhost"))
}

/// The size of a maximised or full-screen window is the screen's, and not one to come back to.
fn keep_geometry(window: &Window) -> Option<()> {
    let size = window.inner_size().ok()?.to_logical(window.scale_factor().ok()?);
    let fills_screen = window.is_maximized().ok()? || window.is_fullscreen().ok()?;
    let geometry =
        if fills_screen { (FIRST_GEOMETRY.0, FIRST_GEOMETRY.1, true) } else { (size.width, size.height, false) };
    window.state::<Arc<Studio>>().store().set_value(GEOMETRY, &geometry).ok()
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            keep_geometry(window);
            if window.state::<Arc<Desktop>>().is_listening() && window.state::<Arc<Studio>>().ask_before_closing() {
                api.prevent_close();
            }
        }
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => window.state::<Arc<Studio>>().dropped(paths),
        _ => {}
    }
}
