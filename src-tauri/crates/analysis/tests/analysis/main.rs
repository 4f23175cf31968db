//! Tests of mode-analysis.
