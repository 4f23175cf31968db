//! Tests of mode-suites.
