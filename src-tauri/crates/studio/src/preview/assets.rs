//! The images and stylesheets of a snippet: read from the workspace, or else listed as blocked.

use base64::prelude::{BASE64_STANDARD, Engine};
use mode_extract::AssetKind;
use mode_syntax::{Fault, fault};
use mode_world::files::Files;
use serde::Serialize;
use ts_rs::TS;
use url::Url;

pub const FOLDER: &str = "preview";
/// The workspace's own stylesheet, within `FOLDER`.
pub const STYLESHEET: &str = "style.css";
pub const MAX_MEBIBYTES: usize = 8;

const IMAGE_TYPES: [(&str, &str); 13] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("bmp", "image/bmp"),
    ("ico", "image/x-icon"),
    ("svg", "image/svg+xml"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BlockedAsset {
    pub kind: AssetKind,
    /// As the snippet has it.
    pub reference: String,
    /// Where production would fetch it, if that is a real address.
    pub url: Option<String>,
    /// Where in the workspace a copy is looked for.
    pub file: String,
}

pub struct Assets<'a> {
    files: &'a Files,
    host_base: &'a str,
    pub blocked: Vec<BlockedAsset>,
}

impl<'a> Assets<'a> {
    pub fn new(files: &'a Files, host_base: &'a str) -> Self {
        Self { files, host_base, blocked: Vec::new() }
    }

    pub fn load(&mut self, kind: AssetKind, reference: &str) -> Option<String> {
        let asset = self.describe(kind, reference);
        let beside_the_modes = asset.file.strip_prefix(FOLDER).unwrap_or_default().trim_start_matches('/');
        let found = [asset.file.as_str(), beside_the_modes].into_iter().find_map(|file| self.read(kind, file));
        if found.is_none() && !self.blocked.contains(&asset) {
            self.blocked.push(asset);
        }
        found
    }

    pub fn own_stylesheet(&mut self) -> String {
        let css = self.read(AssetKind::Stylesheet, &format!("{FOLDER}/{STYLESHEET}")).unwrap_or_default();
        mode_extract::inline_css(&css, "", &mut |kind, reference| self.load(kind, reference))
    }

    pub fn describe(&self, kind: AssetKind, reference: &str) -> BlockedAsset {
        let reference = reference.trim();
        let url = super::calls::resolve(self.host_base, reference);
        let base = Url::parse(self.host_base).ok();
        let is_relative = !reference.starts_with('/') && Url::parse(reference).is_err();
        let path = match (&url, &base) {
            (Some(url), Some(base)) if !is_relative && url.origin() == base.origin() => url
                .path()
                .strip_prefix(&format!("{}/", base.path().trim_end_matches('/')))
                .unwrap_or(url.path())
                .to_owned(),
            (Some(url), _) if !is_relative => format!("{}/{}", url.host_str().unwrap_or_default(), url.path()),
            _ => reference.split(['?', '#']).next().unwrap_or_default().to_owned(),
        };
        BlockedAsset {
            kind,
            reference: reference.to_owned(),
            url: url.filter(super::calls::is_reachable).map(String::from),
            file: file_for(kind, &path),
        }
    }

    fn read(&self, kind: AssetKind, file: &str) -> Option<String> {
        let path = self.files.path(file).ok()?;
        check_size(path.metadata().ok()?.len()).ok()?;
        Some(match kind {
            AssetKind::Stylesheet => self.files.read(file).ok()?.to_string(),
            AssetKind::Image => {
                format!("data:{};base64,{}", image_type(file)?, BASE64_STANDARD.encode(std::fs::read(path).ok()?))
            }
        })
    }
}

/// Writes a file of the workspace, unless a linked folder on the way leads out of it.
pub fn store(files: &Files, file: &str, bytes: &[u8]) -> Result<(), Fault> {
    for (end, _) in file.match_indices('/') {
        let folder = files.root().join(&file[..end]);
        std::fs::create_dir_all(&folder).map_err(|error| Fault::io(&folder, error))?;
        files.path(&file[..end])?;
    }
    mode_workspace::write_atomically(&files.root().join(file), bytes)
}

pub fn check_size(bytes: u64) -> Result<(), Fault> {
    match bytes > (MAX_MEBIBYTES as u64) << 20 {
        true => Err(fault!(
            "too-large",
            "文件超过 {MAX_MEBIBYTES} MB 的上限",
            "The file is over the limit of {MAX_MEBIBYTES} MB"
        )),
        false => Ok(()),
    }
}

fn image_type(file: &str) -> Option<&'static str> {
    let extension = file.rsplit_once('.')?.1;
    IMAGE_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|(_, media_type)| *media_type)
}

/// Always below `FOLDER`, and always named as an image or a stylesheet, so that no other file can be asked for.
fn file_for(kind: AssetKind, path: &str) -> String {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop()),
            _ => parts.push(part.replace(|c: char| c.is_control() || ":*?\"<>|".contains(c), "_")),
        }
    }
    let file = format!("{FOLDER}/{}", parts.join("/"));
    match kind {
        AssetKind::Stylesheet if !file.to_ascii_lowercase().ends_with(".css") => file + ".css",
        AssetKind::Image if image_type(&file).is_none() => file + ".png",
        _ => file,
    }
}
