//! Replaces a file in one step, so that a crash leaves the old contents or the new, never a part.

use mode_syntax::Fault;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const PREFIX: &str = ".mode-studio-";
const RANDOM_CHARACTERS: usize = 6;
const LONGEST_SAVE: Duration = Duration::from_secs(600);

/// The folders that this process has cleared of abandoned files.
static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Keeps the file's permissions, and writes through a symbolic link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    replace(path, bytes).map_err(|error| Fault::io(path, error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = target.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
    std::fs::create_dir_all(folder)?;
    if SWEPT.lock().insert(folder.into()) {
        std::fs::read_dir(folder).into_iter().flatten().flatten().for_each(|entry| remove_if_abandoned(&entry.path()));
    }
    let mut builder = tempfile::Builder::new();
    // A new file gets the usual permissions, not a temporary file's private ones.
    #[cfg(unix)]
    builder.permissions(permissions.clone().unwrap_or(std::os::unix::fs::PermissionsExt::from_mode(0o666)));
    let mut file = builder.prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS).tempfile_in(folder)?;
    // The lock shows that the save is still going on. Where there are no locks, the file's age has to.
    let _ = file.as_file().try_lock();
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(&target)?;
    Ok(())
}

/// Removes the temporary file of a save that was killed. Any other file is left alone.
pub fn remove_if_abandoned(path: &Path) {
    let random = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
    if random.is_none_or(|it| it.len() != RANDOM_CHARACTERS || !it.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        return;
    }
    let Some(metadata) = path.symlink_metadata().ok().filter(|metadata| metadata.is_file()) else { return };
    let age = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
    // A save takes the lock before it writes.
    let has_lost_its_writer = metadata.len() > 0 && File::open(path).is_ok_and(|file| file.try_lock().is_ok());
    if has_lost_its_writer || age > LONGEST_SAVE {
        let _ = std::fs::remove_file(path);
    }
}
