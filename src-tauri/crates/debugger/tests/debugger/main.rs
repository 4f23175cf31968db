//! Tests of mode-debugger.
