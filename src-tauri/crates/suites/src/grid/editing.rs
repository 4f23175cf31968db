//! What the window's forms do to a grid's file. Comments, and whatever is not changed, stay as they were written.

use super::AB_FOLDER;
use crate::format::{Comparison, Criterion, Sampling, Variant, Wording};
use crate::writing::{free_name, unfold, write_inside};
use mode_syntax::{Fault, Msg, fault};
use mode_workspace::{Workspace, patch_value};
use serde::Deserialize;
use toml_edit::{DocumentMut, Item};
use ts_rs::TS;

/// A column is named by its key, so that an edit never lands on another that has taken its place.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GridEdit {
    /// A variant that names no model is added once for each model of the grid. `wording` is a new one, for it to use.
    Add { variant: Variant, wording: Option<Wording> },
    /// `wording` replaces the one that the variant names, in every column that has it; or is new, if it names none.
    Change { column: String, variant: Variant, wording: Option<Wording> },
    /// Its wording goes too, unless another column has it.
    Remove { column: String },
    /// The others are compared with the first.
    MakeFirst { column: String },
    /// Every variant is to run on each of these models too. One that named no model now names them.
    Models { provider: String, models: Vec<String> },
    Settings {
        cases: Option<String>,
        repeat: u32,
        #[ts(type = "Array<{ metric: string, rubric?: string | null }>")]
        judge: Vec<Criterion>,
    },
}

impl Comparison {
    /// Writes a grid of the workspace as it is, with these edits. Gives its file's name.
    pub fn create(workspace: &Workspace, edits: Vec<GridEdit>) -> Result<String, Fault> {
        let blank = format!("version = {}\n\n[[columns]]\n", Self::VERSION);
        let text = Self::edited(workspace, "", &blank, edits)?;
        let cases = Self::parse("", &text)?.cases.unwrap_or_default();
        let title = std::path::Path::new(&cases).file_stem().map_or("grid".into(), |stem| stem.to_string_lossy());
        let file = format!("{AB_FOLDER}/{}.toml", free_name(workspace, AB_FOLDER, &title));
        write_inside(workspace, &file, &text).map(|()| file)
    }

    /// The text of a grid's file after these edits, in today's format.
    pub fn edited(workspace: &Workspace, file: &str, text: &str, edits: Vec<GridEdit>) -> Result<String, Fault> {
        let written = Self::parse(file, text)?;
        let mut grid = written.clone().upgraded()?;
        edits.into_iter().try_for_each(|edit| grid.edit(workspace, edit))?;
        grid.check_width()?;
        let mut document: DocumentMut = text.parse().map_err(|error| Fault::new("bad-grid", Msg::verbatim(error)))?;
        // `[a]` and `[b]` go first, or they would be taken for `columns` under other names.
        document.retain(|key, _| key != "a" && key != "b");
        patch_value(document.as_item_mut(), &Self { a: None, b: None, ..written }, &grid)?;
        // A prompt's text stands on lines of its own, so that git shows an edit to it line by line.
        let wordings = document.get_mut("wordings").and_then(Item::as_array_of_tables_mut);
        wordings.into_iter().flat_map(|wordings| wordings.iter_mut()).for_each(unfold);
        Ok(document.to_string())
    }

    fn edit(&mut self, workspace: &Workspace, edit: GridEdit) -> Result<(), Fault> {
        match edit {
            GridEdit::Add { variant, wording } => self.add(workspace, variant, wording)?,
            GridEdit::Change { column, variant, wording } => {
                let index = self.index_of(&column)?;
                // No form shows these.
                let variant = Variant { replies: self.columns[index].replies.clone(), ..variant };
                self.columns[index] = self.with_wording(workspace, variant, wording)?;
            }
            GridEdit::Remove { column } => {
                if self.columns.len() == 1 {
                    return Err(fault!("last-column", "对比表至少要有一列", "A grid needs at least one column"));
                }
                let gone = self.columns.remove(self.index_of(&column)?).wording;
                if !self.columns.iter().any(|column| column.wording == gone) {
                    self.wordings.retain(|wording| Some(&wording.name) != gone.as_ref());
                }
            }
            GridEdit::MakeFirst { column } => {
                let index = self.index_of(&column)?;
                self.columns[..=index].rotate_right(1);
            }
            GridEdit::Models { provider, models } => self.add_models(&provider, &models),
            GridEdit::Settings { cases, repeat, judge } => {
                judge.iter().try_for_each(crate::judge::validate)?;
                self.cases = cases;
                self.repeat = Some(repeat).filter(|&repeat| repeat > 1);
                self.judge = Some(judge).filter(|judge| !judge.is_empty());
            }
        }
        Ok(())
    }

    fn index_of(&self, key: &str) -> Result<usize, Fault> {
        self.columns.iter().position(|column| self.key_of(column) == key).ok_or_else(|| {
            fault!(
                "unknown-column",
                "没有做任何修改：这一列刚被改动或删除了",
                "Nothing was changed: that column has just been edited or removed"
            )
        })
    }

    /// Whether it was new.
    fn push(&mut self, variant: Variant) -> bool {
        let is_new = self.index_of(&self.key_of(&variant)).is_err();
        self.columns.extend(is_new.then_some(variant));
        is_new
    }

    fn add(&mut self, workspace: &Workspace, mut variant: Variant, wording: Option<Wording>) -> Result<(), Fault> {
        if let Some(wording) = &wording {
            variant.wording = None;
            if variant == Variant::default() && wording.edits(workspace)?.is_empty() {
                return Err(fault!(
                    "same-column",
                    "没有添加：这个写法和文件里的一样。请先修改它",
                    "Nothing was added: this wording is what the files say. Change it first"
                ));
            }
        }
        let variant = self.with_wording(workspace, variant, wording)?;
        let names_model = variant.provider.is_some() || variant.model.is_some();
        let model_of = |column: &Variant| {
            let owner = if names_model { &variant } else { column };
            Variant { provider: owner.provider.clone(), model: owner.model.clone(), ..variant.clone() }
        };
        let wanted: Vec<_> = self.columns.iter().map(model_of).collect();
        match wanted.into_iter().map(|column| self.push(column)).filter(|&is_new| is_new).count() {
            0 => Err(fault!(
                "same-column",
                "没有添加：已经有这样一列了。请改一下写法、模型或其他设置",
                "Nothing was added: there is such a column already. Change its wording, its model or something else"
            )),
            _ => Ok(()),
        }
    }

    fn add_models(&mut self, provider: &str, models: &[String]) {
        let before = self.columns.clone();
        self.columns.retain(|column| column.provider.is_some() || column.model.is_some() || models.is_empty());
        for model in models {
            for column in &before {
                self.push(Variant { provider: Some(provider.into()), model: Some(model.clone()), ..column.clone() });
            }
        }
    }

    /// Keeps the wording, and gives the variant that names it, once that is known to work.
    fn with_wording(
        &mut self,
        workspace: &Workspace,
        mut variant: Variant,
        wording: Option<Wording>,
    ) -> Result<Variant, Fault> {
        variant.sampling = variant.sampling.filter(|sampling| *sampling != Sampling::default());
        if let Some(mut wording) = wording {
            let old = variant.wording.take();
            let is_old = |known: &Wording| Some(&known.name) == old.as_ref();
            let is_same = |known: &Wording| old.is_none() && known.changes == wording.changes;
            let place = self.wordings.iter().position(|known| is_old(known) || is_same(known));
            match place {
                Some(place) if old.is_none() => wording = self.wordings[place].clone(),
                _ => wording.name = self.free_wording_name(wording.name.trim(), old.as_deref()),
            }
            for column in self.columns.iter_mut().filter(|column| old.is_some() && column.wording == old) {
                column.wording = Some(wording.name.clone());
            }
            variant.wording = Some(wording.name.clone());
            match place {
                Some(place) => self.wordings[place] = wording,
                None => self.wordings.push(wording),
            }
        }
        self.workspace_of(&variant, workspace).map(|_| variant)
    }

    fn free_wording_name(&self, wanted: &str, own: Option<&str>) -> String {
        let stem = if wanted.is_empty() { "v" } else { &format!("{wanted} ") };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = Some(wanted.to_owned()).filter(|name| !name.is_empty()).into_iter().chain(numbered);
        let is_free = |name: &String| Some(&**name) == own || self.wordings.iter().all(|known| known.name != *name);
        names.find(is_free).unwrap_or_default()
    }
}
