//! Runs the built binary in a folder of its own, with a store of its own.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const MODECTL: &str = env!("CARGO_BIN_EXE_modectl");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap().into()
}

pub struct Sandbox {
    folder: TempDir,
    store: TempDir,
}

#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }
}

impl Sandbox {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap(), store: TempDir::new().unwrap() };
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn with_example(name: &str) -> Self {
        let sandbox = Self::with_files(&[]);
        mode_workspace::examples::copy_to(name, sandbox.root()).unwrap();
        sandbox
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn store(&self) -> &Path {
        self.store.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Those of the folder and of the store.
    pub fn all_files(&self) -> Vec<PathBuf> {
        fn files_under(folder: &Path) -> Vec<PathBuf> {
            let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
        }
        [self.root(), self.store()].into_iter().flat_map(files_under).collect()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old}");
        self.write(name, text.replace(old, new));
    }

    /// Any program, with the environment that keeps `modectl` inside the sandbox.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env("MODE_STUDIO_DATA_DIR", self.store());
        command.env("MODE_STUDIO_KEYCHAIN", "off").env("MODE_STUDIO_LANG", "en").env_remove("MODE_STUDIO_API_KEY");
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(MODECTL);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Finished {
        Finished::of(&mut self.command(args))
    }
}
