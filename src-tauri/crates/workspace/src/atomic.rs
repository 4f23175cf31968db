//! Replaces a file in one step, so that a crash leaves the old contents or the new, never a part.

use mode_syntax::Fault;
use std::io::{self, Write};
use std::path::Path;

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
    let mut builder = tempfile::Builder::new();
    // A new file gets the usual permissions, not a temporary file's private ones.
    #[cfg(unix)]
    builder.permissions(permissions.clone().unwrap_or(std::os::unix::fs::PermissionsExt::from_mode(0o666)));
    let mut file = builder.prefix(".mode-studio-").tempfile_in(folder)?;
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(&target)?;
    Ok(())
}
