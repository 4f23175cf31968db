//! A studio on a temporary workspace, with no window.

use mode_studio_core::{Launch, Native, Studio};
use mode_syntax::Fault;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

#[derive(Default)]
struct Screen {
    events: Mutex<Vec<(String, Value)>>,
    /// What the user will pick in the next dialog; nothing means they cancel.
    pick: Mutex<Option<PathBuf>>,
    is_broken: Mutex<bool>,
}

impl Screen {
    fn record(&self, name: &str, value: Value) {
        assert!(!*self.is_broken.lock(), "the window is broken");
        self.events.lock().push((name.to_owned(), value));
    }
}

impl Native for Screen {
    fn pick_file(&self, _: &[&str]) -> Option<PathBuf> {
        self.pick.lock().take()
    }

    fn pick_folder(&self) -> Option<PathBuf> {
        self.pick.lock().take()
    }

    fn pick_save_path(&self, _: &str) -> Option<PathBuf> {
        self.pick.lock().take()
    }

    fn open_url(&self, url: &str) -> Result<(), Fault> {
        self.record("open_url", json!(url));
        Ok(())
    }

    fn reveal(&self, path: &Path) -> Result<(), Fault> {
        self.record("reveal", json!(path));
        Ok(())
    }

    fn trash(&self, _: &Path) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }

    fn set_full_screen(&self, on: bool) {
        self.record("set_full_screen", json!(on));
    }

    fn set_title(&self, title: &str) {
        self.record("set_title", json!(title));
    }

    fn quit(&self) {
        self.record("quit", Value::Null);
    }

    fn send(&self, message: String) {
        self.events.lock().push(serde_json::from_str(&message).unwrap());
    }
}

pub struct Bench {
    pub studio: Arc<Studio>,
    screen: Arc<Screen>,
    runtime: tokio::runtime::Runtime,
    folder: TempDir,
}

impl Bench {
    /// With the folder of these files open.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let (folder, screen) = (TempDir::new().unwrap(), Arc::new(Screen::default()));
        let studio = Studio::new(folder.path().join("data"), screen.clone(), Launch::default());
        let bench = Self { studio, screen, runtime: tokio::runtime::Runtime::new().unwrap(), folder };
        fs::create_dir(bench.path("")).unwrap();
        files.iter().for_each(|(file, text)| bench.write(file, text));
        bench.call("files.open_workspace", json!([bench.path("")])).unwrap();
        bench
    }

    /// A new studio on the same data folder. Gives what its UI would be told at start-up.
    pub fn restart(&mut self) -> Value {
        self.restart_on(self.data_dir())
    }

    pub fn restart_on(&mut self, data_dir: PathBuf) -> Value {
        self.screen = Arc::default();
        self.studio = Studio::new(data_dir, self.screen.clone(), Launch::default());
        self.studio.prepare();
        self.call("app.start", json!([])).unwrap()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("workspace").join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    pub fn will_pick(&self, path: PathBuf) {
        *self.screen.pick.lock() = Some(path);
    }

    /// From now on, a command that uses the window panics.
    pub fn break_the_window(&self) {
        *self.screen.is_broken.lock() = true;
    }

    pub fn call(&self, name: &str, arguments: Value) -> Result<Value, Fault> {
        let text = self.runtime.block_on(self.studio.call(name, serde_json::from_value(arguments).unwrap()))?;
        Ok(serde_json::from_str(&text).unwrap())
    }

    /// The payloads of the events of this name so far, or the arguments of the `Native` method of this name.
    pub fn events(&self, name: &str) -> Vec<Value> {
        self.screen.events.lock().iter().filter(|(found, _)| found == name).map(|(_, value)| value.clone()).collect()
    }

    #[track_caller]
    pub fn wait_until(&self, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds() {
            assert!(Instant::now() < deadline, "timed out");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
