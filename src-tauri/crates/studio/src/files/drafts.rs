//! Keeps unsaved text in the store, so that it survives a crash.

use super::Desk;
use super::document::Document;
use super::listing;
use crate::Studio;
use mode_syntax::{Fault, msg};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// At most this much typing can be lost.
const DELAY: Duration = Duration::from_millis(200);

/// A text, and the fingerprint of the file that it was typed over.
type Draft = (Arc<str>, String);

#[derive(Default)]
pub struct Drafts {
    /// What the store holds for open files. Locked throughout a write, so that an older draft cannot land last.
    stored: Mutex<BTreeMap<String, Draft>>,
    is_due: AtomicBool,
    is_failing: AtomicBool,
}

impl Drafts {
    /// The workspace's files that have a draft.
    pub fn list(desk: &Desk, studio: &Studio) -> Vec<String> {
        let listed = desk.file_names();
        let drafts = studio.store().drafts_under(&desk.root).unwrap_or_default();
        let names = drafts.iter().filter_map(|draft| listing::name_in(&desk.root, &draft.path));
        names.filter(|name| !desk.is_lone() || listed.contains(name)).collect()
    }

    /// Opens a file, from its draft if it has one. True if that holds text that the file does not.
    pub fn open(&self, desk: &Desk, studio: &Studio, file: &str) -> Result<bool, Fault> {
        let mut stored = self.stored.lock();
        if desk.documents.lock().contains_key(file) {
            return Ok(false);
        }
        let path = desk.path_of(file)?;
        let drafts = studio.store().drafts_under(&desk.root).unwrap_or_default();
        let document = match drafts.into_iter().find(|draft| draft.path == path) {
            Some(draft) => {
                let (text, base) = (Arc::<str>::from(draft.text), draft.base);
                stored.insert(file.to_owned(), (text.clone(), base.clone()));
                Document::recover(path, text, base)
            }
            None => Document::open(path)?,
        };
        let recovered = document.is_edited();
        desk.documents.lock().insert(file.to_owned(), document);
        Ok(recovered)
    }

    pub fn write_soon(desk: &Arc<Desk>, studio: &Arc<Studio>) {
        if desk.drafts.is_due.swap(true, Ordering::AcqRel) {
            return;
        }
        let (desk, studio) = (desk.clone(), studio.clone());
        std::thread::spawn(move || {
            std::thread::sleep(DELAY);
            desk.drafts.is_due.store(false, Ordering::Release);
            desk.drafts.write(&desk, &studio);
        });
    }

    /// A failure is told once, not at every keystroke.
    pub fn write(&self, desk: &Desk, studio: &Studio) {
        let result = self.try_write(desk, studio);
        let was_failing = self.is_failing.swap(result.is_err(), Ordering::Relaxed);
        if let (Err(fault), false) = (result, was_failing) {
            studio.notice(fault.within(msg!("无法保存草稿，请尽快保存文件", "No draft can be kept, so save soon")));
        }
    }

    fn try_write(&self, desk: &Desk, studio: &Studio) -> Result<(), Fault> {
        let mut stored = self.stored.lock();
        let draft_of = |document: &Document| (document.text.clone(), document.base_fingerprint().to_owned());
        let documents = desk.documents.lock();
        let edited = documents.iter().filter(|(_, document)| document.is_edited());
        let wanted: BTreeMap<_, _> = edited.map(|(file, document)| (file.clone(), draft_of(document))).collect();
        drop(documents);
        for file in stored.keys().filter(|file| !wanted.contains_key(*file)) {
            studio.store().delete_draft(&desk.root.join(file))?;
        }
        for (file, (text, base)) in wanted.iter().filter(|(file, draft)| stored.get(*file) != Some(draft)) {
            studio.store().put_draft(&desk.root.join(file), text, base)?;
        }
        *stored = wanted;
        Ok(())
    }
}
