//! Tests of mode-world.
