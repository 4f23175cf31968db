//! The state that every command is given.

use crate::files::Desk;
use crate::states::States;
use crate::{Native, UiEvent};
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Lang, fault, msg};
use mode_workspace::{Store, Workspace};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What the command line asked to open.
#[derive(Default)]
pub struct Launch {
    pub path: Option<PathBuf>,
    pub example: Option<String>,
}

pub struct Studio {
    data_dir: PathBuf,
    native: Arc<dyn Native>,
    /// With what the user should know, if it was set aside or is only in memory.
    store: OnceLock<(Arc<Store>, Option<Fault>)>,
    states: States,
    pub(crate) launch: Mutex<Launch>,
    pub(crate) lang: Mutex<Lang>,
    pub(crate) desk: Mutex<Option<Arc<Desk>>>,
}

impl Studio {
    pub fn new(data_dir: PathBuf, native: Arc<dyn Native>, launch: Launch) -> Arc<Self> {
        Arc::new(Self {
            data_dir,
            native,
            store: OnceLock::new(),
            states: States::default(),
            launch: Mutex::new(launch),
            lang: Mutex::default(),
            desk: Mutex::default(),
        })
    }

    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    pub fn native(&self) -> &dyn Native {
        &*self.native
    }

    pub fn lang(&self) -> Lang {
        *self.lang.lock()
    }

    /// A store that cannot be opened must not stop anyone from editing, so one in memory takes its place.
    fn opened_store(&self) -> &(Arc<Store>, Option<Fault>) {
        self.store.get_or_init(|| match Store::open(&self.data_dir) {
            Ok(store) => {
                let notice = store.notice().map(|message| Fault::new("store-set-aside", message));
                (Arc::new(store), notice)
            }
            Err(fault) => {
                let loss = msg!(
                    "运行记录、草稿和设置在退出后不会保留",
                    "Runs, drafts and settings will not be kept after you quit"
                );
                (Arc::new(Store::in_memory()), Some(fault.within(loss)))
            }
        })
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.opened_store().0
    }

    pub(crate) fn store_fault(&self) -> Option<Fault> {
        self.opened_store().1.clone()
    }

    pub(crate) fn desk(&self) -> Result<Arc<Desk>, Fault> {
        let desk = self.desk.lock().clone();
        desk.ok_or_else(|| fault!("no-workspace", "请先打开一个文件或文件夹", "Open a file or a folder first"))
    }

    /// A snapshot of the open workspace, with unsaved text laid over its files.
    pub fn workspace(&self) -> Result<Arc<Workspace>, Fault> {
        Ok(self.desk()?.workspace())
    }

    /// Rereads the workspace now, rather than when the watcher notices, and tells the UI.
    pub fn refresh(&self) {
        if let Ok(desk) = self.desk() {
            desk.refresh(self, true);
        }
    }

    /// An area's own state, for as long as the process lives.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.states.get()
    }

    /// An area's own state, until another workspace is opened.
    pub fn workspace_state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.desk().map_or_else(|_| Arc::default(), |desk| desk.states.get())
    }

    /// Converts a place in the editor, which counts UTF-16 units.
    pub fn byte_offset(&self, file: &str, utf16: usize) -> Result<usize, Fault> {
        Ok(Offsets::new(&self.desk()?.text(file)?).from_utf16(utf16))
    }

    pub fn emit<E: UiEvent>(&self, event: &E) {
        self.native.send(serde_json::to_string(&(E::NAME, event)).expect("an event is plain data"));
    }
}
