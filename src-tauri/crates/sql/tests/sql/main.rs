//! Tests of mode-sql.
