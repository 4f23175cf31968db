//! Tests of modectl.
