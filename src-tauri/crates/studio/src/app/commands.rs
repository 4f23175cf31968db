use super::startup::{PREFERENCES, Startup};
use super::{CloseRequested, Closing, Dropped, Notice};
use crate::{Studio, chat, commands};
use mode_syntax::{Fault, Lang};
use std::sync::Arc;
use std::sync::atomic::Ordering;

commands!(
    type Events = (CloseRequested, Dropped, Notice);

    /// Everything that the first paint needs, in one round trip.
    async fn start(studio: &Arc<Studio>) -> Result<Startup, Fault> {
        studio.restart_order();
        Ok(Startup::of(studio))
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
