//! A store that keeps nothing, for when the real one is refused and the user still has files to edit.

use super::{MIGRATIONS, Store};
use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite_migration::Migrations;

impl Store {
    pub fn in_memory() -> Self {
        let mut connection = Connection::open_in_memory().expect("it needs only memory");
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).expect("the schema is valid");
        Self {
            path: ":memory:".into(),
            connection: Mutex::new(connection),
            set_aside: None,
            last_source: Mutex::default(),
        }
    }
}
