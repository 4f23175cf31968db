//! Fingerprints the code that fills the cache, so that no build reads what another build's code made of the same files.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const FOLDERS: [&str; 4] = ["src", "../sql/src", "../practice/src", "../syntax/src/edge"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=CODE_FINGERPRINT={:x}", hasher.finish());
    Ok(())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        hasher.write(&fs::read(path)?);
        return Ok(());
    }
    let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    inside.sort();
    inside.iter().try_for_each(|path| add(path, hasher))
}
