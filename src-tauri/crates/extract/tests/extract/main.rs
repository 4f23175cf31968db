//! Tests of mode-extract.
