//! Tests of mode-workspace.
