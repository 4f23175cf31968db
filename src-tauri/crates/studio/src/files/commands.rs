use super::document::{Document, DocumentStatus, SaveOutcome};
use super::edits::{self, TextEdit};
use super::opening;
use super::views::{
    DiskChanged, OpenedDocument, OpenedWorkspace, SettingsLeftUnsaved, Shelf, WorkspaceChanged, WorkspaceView,
};
use crate::{Studio, commands};
use mode_analysis::FileEdits;
use mode_editing::edits_for_move;
use mode_syntax::edge::FileFormat;
use mode_syntax::{Fault, ProfileId, fault, msg};
use mode_workspace::write_atomically;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

const ENCODINGS: [&str; 3] = ["UTF-8", "UTF-16LE", "GBK"];

/// A new mode is named after its file.
fn from_template(studio: &Studio, template: &str, path: &Path) -> Result<String, Fault> {
    Ok(crate::editor::template(template)?
        .new_file(&path.file_stem().unwrap_or_default().to_string_lossy(), studio.lang()))
}

/// A name as it was typed, in the workspace's own spelling.
fn tidy(typed: &str) -> String {
    typed.replace('\\', "/").trim_end_matches('/').into()
}

fn as_mode_file(name: &str) -> String {
    if name.to_ascii_lowercase().ends_with(".xml") { name.into() } else { format!("{name}.xml") }
}

/// A new name that has no ending keeps the old one's. In `订单 v1.2`, the `2` is none.
fn with_ending_of(old: &str, new: &str) -> String {
    let ending = |name: &str| {
        let ending = Path::new(name).extension()?.to_str()?;
        (ending.is_ascii() && ending.starts_with(char::is_alphabetic)).then(|| ending.to_owned())
    };
    match (ending(old), ending(new)) {
        (Some(kept), None) => format!("{new}.{kept}"),
        _ => new.into(),
    }
}

/// Refuses a name that is taken, and makes the folders on the way.
fn make_room(path: &Path) -> Result<(), Fault> {
    if path.symlink_metadata().is_ok() {
        let name = path.file_name().unwrap_or_default().display();
        return Err(fault!("file-exists", "{name} 已存在", "{name} already exists"));
    }
    path.parent().map_or(io::Result::Ok(()), fs::create_dir_all).map_err(|error| Fault::io(path, error))
}

/// What follows `entry` in `name`, if that is the entry itself or lies in it.
fn rest_after<'a>(name: &'a str, entry: &str) -> Option<&'a str> {
    name.strip_prefix(entry).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Keeps the list of mode files in studio.toml true, where there is one.
fn relist(studio: &Studio, change: impl FnOnce(&mut Vec<String>)) -> Result<(), Fault> {
    let workspace = studio.workspace()?;
    let listed = workspace.settings().files.clone();
    let mut files = listed.clone();
    files.as_mut().map(change);
    let written = if files == listed { Ok(()) } else { workspace.change_setting(&["files"], Some(&listed), &files) };
    studio.refresh();
    written
}

commands!(
    type Events = (DiskChanged, SettingsLeftUnsaved, WorkspaceChanged);

    async fn read_shelf(studio: &Arc<Studio>) -> Result<Shelf, Fault> {
        Ok(opening::shelf(studio))
    }

    async fn pick_path(studio: &Arc<Studio>, folder: bool) -> Result<Option<PathBuf>, Fault> {
        Ok(if folder { studio.native().pick_folder() } else { studio.native().pick_file(&["xml"]) })
    }

    /// The file's name within the open workspace, if it is one of its files.
    async fn name_in_workspace(studio: &Arc<Studio>, path: PathBuf) -> Result<Option<String>, Fault> {
        Ok(studio.desk().ok().and_then(|desk| desk.name_of(&path)))
    }

    async fn open_workspace(studio: &Arc<Studio>, path: PathBuf) -> Result<OpenedWorkspace, Fault> {
        opening::open(studio, &path)
    }

    /// Opens the user's own copy, making it the first time.
    async fn open_example(studio: &Arc<Studio>, name: String) -> Result<OpenedWorkspace, Fault> {
        opening::open_example(studio, &name)
    }

    /// Asks for a folder and starts a workspace in it, unless it is one already. Nothing if the user cancels.
    async fn new_workspace(studio: &Arc<Studio>) -> Result<Option<PathBuf>, Fault> {
        let Some(folder) = studio.native().pick_folder() else { return Ok(None) };
        if !folder.join(mode_workspace::SETTINGS_FILE).exists() {
            mode_workspace::start_workspace(&folder, None, studio.lang())?;
        }
        Ok(Some(folder))
    }

    async fn close_workspace(studio: &Arc<Studio>) -> Result<(), Fault> {
        opening::close(studio)
    }

    async fn look_at_disk(studio: &Arc<Studio>) -> Result<(), Fault> {
        if let Ok(desk) = studio.desk() {
            desk.refresh(studio, false);
        }
        Ok(())
    }

    /// Writes it to studio.toml.
    async fn set_profile(studio: &Arc<Studio>, profile: ProfileId) -> Result<WorkspaceView, Fault> {
        studio.workspace()?.set_profile(profile)?;
        Ok(studio.desk()?.view())
    }

    /// Takes back the last change that a form or a kept answer made to studio.toml.
    async fn undo_settings_change(studio: &Arc<Studio>) -> Result<(), Fault> {
        let desk = studio.desk()?;
        desk.settings_file.undo(&desk.workspace())
    }

    async fn open_document(studio: &Arc<Studio>, file: String) -> Result<OpenedDocument, Fault> {
        studio.desk()?.open_document(studio, &file)
    }

    /// True if another file's modes gave way to this one's.
    async fn bring_to_front(studio: &Arc<Studio>, file: String) -> Result<bool, Fault> {
        let desk = studio.desk()?;
        let was_behind = desk.workspace().project().ahead_of_copies(&file).is_some();
        desk.front.lock().bring(file);
        Ok(was_behind)
    }

    /// Drops its unsaved text, and its draft.
    async fn close_document(studio: &Arc<Studio>, file: String) -> Result<(), Fault> {
        studio.desk()?.close_document(studio, &file);
        Ok(())
    }

    /// `length` is that of the editor's text afterwards.
    async fn edit_document(
        studio: &Arc<Studio>,
        file: String,
        changes: Vec<TextEdit>,
        length: usize,
    ) -> Result<DocumentStatus, Fault> {
        studio.desk()?.change(studio, &file, |document| document.edit(&changes, length))
    }

    async fn replace_document(studio: &Arc<Studio>, file: String, text: String) -> Result<DocumentStatus, Fault> {
        studio.desk()?.change(studio, &file, |document| {
            document.replace(text);
            Ok(())
        })
    }

    async fn set_format(
        studio: &Arc<Studio>,
        file: String,
        encoding: String,
        bom: bool,
        crlf: bool,
    ) -> Result<DocumentStatus, Fault> {
        studio.desk()?.change(studio, &file, |document| {
            let encoding = ENCODINGS.into_iter().find(|name| *name == encoding).unwrap_or(document.format.encoding);
            document.format = FileFormat { encoding, bom, crlf };
            Ok(())
        })
    }

    /// What brings the XML declaration into line with the encoding that was just set.
    async fn declaration_edit(studio: &Arc<Studio>, file: String) -> Result<Option<TextEdit>, Fault> {
        studio.desk()?.with_document(&file, |document| document.declaration_edit())
    }

    async fn save_document(studio: &Arc<Studio>, file: String) -> Result<SaveOutcome, Fault> {
        studio.desk()?.save(studio, &file)
    }

    /// Asks where.
    async fn save_copy(studio: &Arc<Studio>, file: String) -> Result<(), Fault> {
        let bytes = studio.desk()?.with_document(&file, |document| document.bytes_of_copy())?;
        let path = studio.native().pick_save_path(file.rsplit('/').next().unwrap_or(&file));
        path.map_or(Ok(()), |path| write_atomically(&path, &bytes))
    }

    async fn text_on_disk(studio: &Arc<Studio>, file: String) -> Result<Option<String>, Fault> {
        studio.desk()?.with_document(&file, |document| document.text_on_disk().map(|text| text.to_string()))
    }

    /// What turns the editor's text into the one on disk.
    async fn reload_edits(
        studio: &Arc<Studio>,
        file: String,
        only_if_unedited: bool,
    ) -> Result<Option<Vec<TextEdit>>, Fault> {
        let texts = studio.desk()?.with_document(&file, |document| {
            let on_disk = document.text_on_disk().filter(|_| !(only_if_unedited && document.is_edited()))?;
            Some((document.shown().clone(), on_disk.clone()))
        });
        Ok(texts?.map(|(shown, on_disk)| edits::between(&shown, &on_disk)))
    }

    /// What gives the editor a change that a form has made.
    async fn catch_up_edits(studio: &Arc<Studio>, file: String) -> Result<Vec<TextEdit>, Fault> {
        studio.desk()?.with_document(&file, Document::catch_up_edits)
    }

    /// Lets the next save replace the version on disk that has this fingerprint.
    async fn keep_mine(studio: &Arc<Studio>, file: String, fingerprint: String) -> Result<DocumentStatus, Fault> {
        studio.desk()?.change(studio, &file, |document| {
            document.supersede(&fingerprint);
            Ok(())
        })
    }

    /// Gives its name. A file from a template is a mode file, so that ends in `.xml`.
    async fn create_file(studio: &Arc<Studio>, file: String, template: Option<String>) -> Result<String, Fault> {
        let file = if template.is_some() { as_mode_file(&tidy(&file)) } else { tidy(&file) };
        let path = studio.desk()?.path_of(&file)?;
        let text = template.map(|template| from_template(studio, &template, &path)).transpose()?.unwrap_or_default();
        make_room(&path)?;
        write_atomically(&path, text.as_bytes())?;
        relist(studio, |files| files.extend((!text.is_empty()).then(|| file.clone())))?;
        Ok(file)
    }

    /// Asks where to put a new mode file, and writes it.
    async fn pick_new_file(studio: &Arc<Studio>, template: String) -> Result<Option<PathBuf>, Fault> {
        let Some(picked) = studio.native().pick_save_path(&format!("{template}.xml")) else { return Ok(None) };
        let path = picked.with_file_name(as_mode_file(&picked.file_name().unwrap_or_default().to_string_lossy()));
        // The dialog has asked about replacing only the file that was picked.
        if path != picked {
            make_room(&path)?;
        }
        write_atomically(&path, from_template(studio, &template, &path)?.as_bytes())?;
        Ok(Some(path))
    }

    /// A folder too. Open files keep their unsaved text, and the paths to it follow. Gives the new name.
    async fn rename_file(studio: &Arc<Studio>, file: String, to: String) -> Result<String, Fault> {
        let desk = studio.desk()?;
        let to = if desk.path_of(&file)?.is_dir() { tidy(&to) } else { with_ending_of(&file, &tidy(&to)) };
        let (old, new) = (desk.path_of(&file)?, desk.path_of(&to)?);
        if new != old && new.starts_with(&old) {
            return Err(fault!("inside-itself", "不能把 {file} 移到它自己里面", "{file} cannot be moved into itself"));
        }
        make_room(&new)?;
        let new_name = |name: &str| Some(format!("{to}{}", rest_after(name, &file)?));
        let before = desk.workspace();
        let followers = edits_for_move(&before, &desk.scans, new_name);
        desk.move_documents(new_name, || fs::rename(&old, &new).map_err(|error| Fault::io(&old, error)))?;
        for FileEdits { file, edits } in followers {
            let moved = new_name(&file).unwrap_or_else(|| file.to_string());
            let follow = |text: &str| match *before.files().read(&file)? == *text {
                true => Ok(mode_analysis::apply(text, &edits)),
                false => Err(fault!("changed-on-disk", "它刚被改动过", "it has just been changed")),
            };
            // The file has its new name by now, and Problems shows each path that stays behind.
            if let Err(fault) = desk.rewrite(studio, &moved, Box::new(follow)) {
                studio.notice(fault.within(msg!("{moved} 里的路径没有更新", "The paths in {moved} were not updated")));
            }
        }
        studio.refresh();
        Ok(to)
    }

    /// A folder too. Where the trash will not take it, the fault is `no-trash` and nothing has changed.
    async fn trash_file(studio: &Arc<Studio>, file: String) -> Result<(), Fault> {
        let path = studio.desk()?.path_of(&file)?;
        path.symlink_metadata().map_err(|error| Fault::io(&path, error))?;
        studio.native().trash(&path).map_err(|error| {
            fault!("no-trash", "无法把 {file} 移到回收站：{error}", "{file} cannot be moved to the trash: {error}")
        })?;
        relist(studio, |files| files.retain(|name| rest_after(name, &file).is_none()))
    }

    /// For good, and a folder with all that it holds.
    async fn delete_file(studio: &Arc<Studio>, file: String) -> Result<(), Fault> {
        let path = studio.desk()?.path_of(&file)?;
        let removed = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        removed.map_err(|error| Fault::io(&path, error))?;
        relist(studio, |files| files.retain(|name| rest_after(name, &file).is_none()))
    }

    async fn reveal_file(studio: &Arc<Studio>, file: String) -> Result<(), Fault> {
        studio.native().reveal(&studio.desk()?.path_of(&file)?)
    }
);
