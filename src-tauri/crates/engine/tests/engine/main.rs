//! Tests of mode-engine.
