//! Tests of mode-studio-core.

mod commands;
mod data;
mod deploy;
mod editor;
mod encodings;
mod files;
mod live;
mod map;
mod predictions;
mod preview;
mod released;
mod runs;
mod saved_values;
mod settings_file;
mod suites;
mod support;
mod tables;
mod tags;
mod tree;
