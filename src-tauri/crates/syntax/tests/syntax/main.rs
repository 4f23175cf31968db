//! Tests of mode-syntax.
