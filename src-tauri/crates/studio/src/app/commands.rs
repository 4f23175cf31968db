use super::{CloseRequested, Closing, Dropped, Notice, Startup};
use crate::{Studio, chat, commands, files};
use mode_syntax::{Fault, Lang};
use std::sync::Arc;
use std::sync::atomic::Ordering;

const PREFERENCES: &str = "window.";

commands!(
    type Events = (CloseRequested, Dropped, Notice);

    /// Everything that the first paint needs, in one round trip.
    async fn start(studio: &Arc<Studio>) -> Result<Startup, Fault> {
        let (workspace, open_fault) = match files::open_at_start(studio) {
            Ok(workspace) => (workspace, None),
            Err(fault) => (None, Some(fault)),
        };
        let preferences = studio.store().entries(PREFERENCES).unwrap_or_default();
        Ok(Startup { preferences, workspace, open_fault, store_fault: studio.store_fault() })
    }

    async fn set_preference(studio: &Arc<Studio>, key: String, json: String) -> Result<(), Fault> {
        studio.store().set_value(&format!("{PREFERENCES}{key}"), &json)
    }

    /// The language of what Rust writes by itself, such as reports.
    async fn use_lang(studio: &Arc<Studio>, lang: Lang) -> Result<(), Fault> {
        *studio.lang.lock() = lang;
        Ok(())
    }

    async fn set_title(studio: &Arc<Studio>, subject: String) -> Result<(), Fault> {
        let separator = if subject.is_empty() { "" } else { " — " };
        studio.native().set_title(&format!("{subject}{separator}Mode Studio"));
        Ok(())
    }

    async fn close_request_seen(studio: &Arc<Studio>) -> Result<(), Fault> {
        studio.state::<Closing>().unanswered.store(false, Ordering::Relaxed);
        Ok(())
    }

    async fn quit(studio: &Arc<Studio>) -> Result<(), Fault> {
        chat::end_turn(studio).await;
        studio.native().quit();
        Ok(())
    }
);
