//! Everything outside the engine: providers, HTTP, SQLite, commands and scripts.
