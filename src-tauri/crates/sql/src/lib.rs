//! The SQL in mode files: parsing, translation to SQLite, and the complete test.
