//! Tests of mode-practice.
