//! A folder of mode files with its settings and stand-ins, the store, and running a turn in it.

mod analysis;
mod atomic;
pub mod connections;
mod discovery;
mod editing;
pub mod environments;
mod evidence;
pub mod examples;
mod keeping;
pub mod needs;
mod page;
pub mod queries;
mod released;
pub mod replay;
mod run;
mod schema;
mod settings;
pub mod snapshot;
mod stage;
mod starter;
pub mod store;
pub mod trust;
mod used_files;
mod workspace;

pub use atomic::{remove_if_abandoned, write_atomically};
pub use discovery::{find_workspaces, is_mode_file, name_in};
pub use editing::{Rewrite, SettingsOwner, patch_value};
pub use run::{Run, RunKind, Source, parse_time};
pub use settings::{SETTINGS_FILE, Settings, SettingsError};
pub use stage::{Route, STAYED_LOCAL, Stage, StageOptions};
pub use starter::start_workspace;
pub use store::{Store, data_dir, keep_cache_on_disk, sweep_cache};
pub use used_files::ParsedSources;
pub use workspace::{STAND_INS_FOLDER, Workspace};
