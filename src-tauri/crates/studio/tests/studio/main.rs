//! Tests of mode-studio-core.
