//! Looking into the current run: details, requests, breakpoints, and the live prompt.

pub(crate) mod commands;

use crate::Studio;
use mode_debugger::Breakpoints;
use mode_syntax::Fault;

fn breakpoints_key(studio: &Studio) -> Result<String, Fault> {
    Ok(format!("breakpoints:{}", studio.workspace()?.root().display()))
}

pub(crate) fn breakpoints(studio: &Studio) -> Result<Breakpoints, Fault> {
    Ok(studio.store().value(&breakpoints_key(studio)?)?.unwrap_or_default())
}
