//! Tests of mode-studio-core.

mod commands;
mod editor;
mod files;
mod map;
mod preview;
mod released;
mod runs;
mod settings_file;
mod support;
mod tags;
