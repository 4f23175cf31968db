//! What the conformance cases cannot see: origins, findings, escaping, limits and stopping.

mod control;
mod findings;
mod library;
mod secrets;
mod support;
mod text_stays_text;
