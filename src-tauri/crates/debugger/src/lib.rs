//! Stepping, forking, comparing and sharing runs.
