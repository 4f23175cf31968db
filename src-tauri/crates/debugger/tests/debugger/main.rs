//! Tests of mode-debugger.
mod sharing;
