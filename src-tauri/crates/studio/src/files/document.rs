//! An open file: the editor's text, and how it stands to the disk.
//!
//! Text changes in one direction only, from the editor to here. Even a reload is offered to the editor as edits and
//! comes back like typing, so it cannot race with a keystroke, and it can be undone.
//!
//! The exception is a form's change to `studio.toml`, which counts at once. The editor is then behind until it has
//! taken that change as edits, and what is typed meanwhile is merged in.

use super::edits::{self, TextEdit};
use mode_syntax::edge::{self, FileFormat, Offsets};
use mode_syntax::{Fault, fault};
use mode_workspace::Rewrite;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};
use ts_rs::TS;

/// A file's contents at one moment.
#[derive(Clone, Default)]
struct Contents {
    fingerprint: String,
    /// Unknown when a draft was typed over contents that have since been replaced.
    text: Option<Arc<str>>,
    format: FileFormat,
}

enum Disk {
    Same,
    Changed(Contents),
    Missing,
    Unreadable(Fault),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum DiskStatus {
    Same,
    Changed { fingerprint: String },
    Missing,
    Unreadable { fault: Fault },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct DocumentStatus {
    pub edited: bool,
    pub format: FileFormat,
    pub disk: DiskStatus,
    /// The editor has yet to take a change that a form made.
    pub behind: bool,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SaveOutcome {
    Saved,
    /// Saved, with the XML declaration changed to name the encoding that the file has.
    Redeclared {
        encoding: &'static str,
    },
    /// Nothing was written, because the file on disk is no longer the one that was edited.
    Conflict,
    /// Nothing was written. The range is that of the first such character.
    Unencodable {
        character: char,
        from: usize,
        to: usize,
    },
}

pub struct Document {
    path: PathBuf,
    pub text: Arc<str>,
    pub format: FileFormat,
    /// What the text was loaded from, or last saved as.
    base: Contents,
    disk: Disk,
    behind: Option<Behind>,
}

/// An editor that does not have the document's text yet.
struct Behind {
    shown: Arc<str>,
    /// The texts that it has been given edits for. One of them coming back is not typing.
    offered: Vec<Arc<str>>,
}

impl Document {
    pub fn open(path: PathBuf) -> Result<Self, Fault> {
        let base = read(&path, "")?.ok_or_else(|| Fault::io(&path, io::Error::from(io::ErrorKind::NotFound)))?;
        Ok(Self {
            path,
            text: base.text.clone().unwrap_or_default(),
            format: base.format,
            base,
            disk: Disk::Same,
            behind: None,
        })
    }

    /// A draft that was typed over the contents with this fingerprint.
    pub fn recover(path: PathBuf, text: Arc<str>, fingerprint: String) -> Self {
        let unknown = Contents { fingerprint, ..Contents::default() };
        let found = read(&path, "").ok().flatten().unwrap_or_default();
        let format = found.format.following(found.text.as_deref().unwrap_or_default(), &text);
        let is_base = found.fingerprint == unknown.fingerprint;
        let base = if is_base { found } else { Contents { format: found.format, ..unknown } };
        let mut document = Self { path, text, format, base, disk: Disk::Same, behind: None };
        document.look_at_disk();
        document
    }

    pub fn base_fingerprint(&self) -> &str {
        &self.base.fingerprint
    }

    pub fn is_edited(&self) -> bool {
        self.base.text.as_ref() != Some(&self.text) || self.format != self.base.format
    }

    /// Then a run has to be given this text, since it would not find it in the file.
    pub fn differs_from_disk(&self) -> bool {
        self.text_on_disk() != Some(&self.text)
    }

    pub fn status(&self) -> DocumentStatus {
        let disk = match &self.disk {
            Disk::Same => DiskStatus::Same,
            Disk::Changed(contents) => DiskStatus::Changed { fingerprint: contents.fingerprint.clone() },
            Disk::Missing => DiskStatus::Missing,
            Disk::Unreadable(fault) => DiskStatus::Unreadable { fault: fault.clone() },
        };
        DocumentStatus { edited: self.is_edited(), format: self.format, disk, behind: self.behind.is_some() }
    }

    /// `length` is the editor's own afterwards, which shows whether the two still agree.
    pub fn edit(&mut self, edits: &[TextEdit], length: usize) -> Result<(), Fault> {
        let text = edits::apply(self.shown(), edits).filter(|text| edge::utf16_len(text) == length);
        let text = text.ok_or_else(|| fault!("out-of-step", "编辑与文本不一致", "The edits do not fit the text"))?;
        self.replace(text);
        Ok(())
    }

    /// Takes the editor's text.
    pub fn replace(&mut self, text: String) {
        let shown: Arc<str> = text.into();
        self.format = self.format.following(self.shown(), &shown);
        match self.behind.take() {
            None => self.text = shown,
            Some(behind) => {
                if !behind.offered.contains(&shown) {
                    self.text = edits::merge(&behind.shown, &shown, &self.text).text.into();
                }
                self.behind = (shown != self.text).then_some(Behind { shown, ..behind });
            }
        }
        self.settle();
    }

    /// The text in the editor.
    pub fn shown(&self) -> &Arc<str> {
        self.behind.as_ref().map_or(&self.text, |behind| &behind.shown)
    }

    /// The text for a new editor.
    pub fn show(&mut self) -> &Arc<str> {
        self.behind = None;
        &self.text
    }

    /// What brings the editor up to date with a form's change.
    pub fn catch_up_edits(&mut self) -> Vec<TextEdit> {
        let Some(behind) = &mut self.behind else { return Vec::new() };
        behind.offered.push(self.text.clone());
        edits::between(&behind.shown, &self.text)
    }

    /// Makes a form's change. It is saved, unless that would also save what the user has typed and not saved.
    pub fn rewrite(&mut self, rewrite: Rewrite<'_>) -> Result<(), Fault> {
        self.look_at_disk();
        let was_edited = self.is_edited();
        if let Some(newer) = self.text_on_disk().filter(|_| !was_edited).cloned() {
            self.set_ahead(newer);
        }
        let before = self.text.clone();
        self.set_ahead(rewrite(&before)?.into());
        if !was_edited && let Err(fault) = self.save() {
            self.set_ahead(before);
            return Err(fault);
        }
        Ok(())
    }

    fn set_ahead(&mut self, text: Arc<str>) {
        let behind = self.behind.take().unwrap_or_else(|| Behind { shown: self.text.clone(), offered: Vec::new() });
        self.text = text;
        self.behind = (behind.shown != self.text).then_some(behind);
        self.settle();
    }

    pub fn look_at_disk(&mut self) {
        self.disk = match read(&self.path, &self.base.fingerprint) {
            Ok(Some(found)) if found.fingerprint == self.base.fingerprint => Disk::Same,
            Ok(Some(found)) => Disk::Changed(found),
            Ok(None) => Disk::Missing,
            Err(fault) => Disk::Unreadable(fault),
        };
        self.settle();
    }

    /// Once the text equals what is on disk, there is nothing left to choose between.
    fn settle(&mut self) {
        if let Disk::Changed(found) = &self.disk
            && found.text.as_ref() == Some(&self.text)
        {
            self.format = found.format;
            self.base = found.clone();
            self.disk = Disk::Same;
        }
    }

    pub fn text_on_disk(&self) -> Option<&Arc<str>> {
        match &self.disk {
            Disk::Changed(found) => found.text.as_ref(),
            Disk::Same => self.base.text.as_ref(),
            Disk::Missing | Disk::Unreadable(_) => None,
        }
    }

    /// Lets the next save replace the contents that the user was shown, and no later ones.
    pub fn supersede(&mut self, fingerprint: &str) {
        if let Disk::Changed(found) = &self.disk
            && found.fingerprint == fingerprint
        {
            self.base = found.clone();
            self.disk = Disk::Same;
        }
    }

    pub fn save(&mut self) -> Result<SaveOutcome, Fault> {
        self.look_at_disk();
        match self.disk {
            Disk::Same | Disk::Changed(_) if !self.is_edited() => return Ok(SaveOutcome::Saved),
            Disk::Changed(_) | Disk::Unreadable(_) => return Ok(SaveOutcome::Conflict),
            Disk::Same | Disk::Missing => {}
        }
        let mut outcome = SaveOutcome::Saved;
        if self.format.misdeclared(&self.text).is_some() {
            self.set_ahead(self.format.declaring(&self.text).into());
            outcome = SaveOutcome::Redeclared { encoding: self.format.label() };
        }
        let bytes = match edge::encode(&self.text, self.format) {
            Ok(bytes) => self.spliced().unwrap_or(bytes),
            Err(edge::Unencodable { character, offset }) => {
                let from = Offsets::new(&self.text).to_utf16(offset);
                return Ok(SaveOutcome::Unencodable { character, from, to: from + character.len_utf16() });
            }
        };
        edge::check_size(bytes.len() as u64)?;
        mode_workspace::write_atomically(&self.path, &bytes)?;
        self.base = Contents { fingerprint: fingerprint(&bytes), text: Some(self.text.clone()), format: self.format };
        self.disk = Disk::Same;
        Ok(outcome)
    }

    /// In the file's own format, or in UTF-8 if that cannot hold the text. The declaration says which.
    pub fn bytes_of_copy(&self) -> Vec<u8> {
        let encode = |format: FileFormat| edge::encode(&format.declaring(&self.text), format);
        let utf8 = FileFormat { crlf: self.format.crlf, ..FileFormat::default() };
        encode(self.format).or_else(|_| encode(utf8)).unwrap_or_default()
    }

    /// What brings the XML declaration into line with the format.
    pub fn declaration_edit(&self) -> Option<TextEdit> {
        let span = self.format.misdeclared(&self.text)?;
        Some(TextEdit::new(&Offsets::new(&self.text), span, self.format.label()))
    }

    /// The file has been renamed.
    pub fn move_to(&mut self, path: PathBuf) {
        self.path = path;
    }

    /// Encoding afresh would alter lines that were not edited if, say, their endings are mixed. These bytes do not.
    fn spliced(&self) -> Option<Vec<u8>> {
        let before = self.base.text.as_ref().filter(|_| self.format == self.base.format)?;
        let original =
            fs::read(&self.path).ok().filter(|bytes| edge::encode(before, self.format).as_ref() != Ok(bytes))?;
        let changes = edits::changed_lines(before, &self.text);
        let bytes = edge::splice(&original, changes.iter().map(|(span, text)| (*span, text.as_str()))).ok()?;
        edge::decode(bytes.as_slice()).is_ok_and(|decoded| decoded.text == *self.text).then_some(bytes)
    }
}

fn fingerprint(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// `None` if there is no such file. Contents with the `known` fingerprint are not decoded again.
fn read(path: &Path, known: &str) -> Result<Option<Contents>, Fault> {
    let size = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| Fault::io(path, error))?.len(),
    };
    edge::check_size(size)?;
    let bytes = fs::read(path).map_err(|error| Fault::io(path, error))?;
    let fingerprint = fingerprint(&bytes);
    if fingerprint == known {
        return Ok(Some(Contents { fingerprint, ..Contents::default() }));
    }
    let decoded = edge::decode(bytes)?;
    if decoded.text.contains('\0') {
        let path = path.display();
        return Err(fault!("not-text", "{path} 不是文本文件", "{path} is not a text file"));
    }
    Ok(Some(Contents { fingerprint, text: Some(decoded.text.into()), format: decoded.format }))
}
