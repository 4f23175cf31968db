//! Renames a declaration and all that refers to it.

use super::symbols::{Meaning, Named};
use crate::cues::leading_word;
use crate::schema::Symbol;
use crate::{Analysis, Edit};
use mode_syntax::{Builtin, Element, Fault, Names, Span, Tag, fault, same_name};
use serde::Serialize;
use std::sync::Arc;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "FileSpanEdits")]
pub struct FileEdits {
    pub file: Arc<str>,
    pub edits: Vec<Edit>,
}

impl<'a> Analysis<'a> {
    /// The name at a place, and its declaration.
    pub fn renamed_at(&self, offset: usize) -> Result<(Span, Element<'a>), Fault> {
        match self.named_at(offset) {
            Some(Named { span, meaning: Meaning::Declared(element), .. }) => Ok((span, element)),
            Some(Named { meaning: Meaning::Placeholder(name), .. }) => Err(fault!(
                "not-renamable",
                "@{name} 不是在文件里声明的，无法在这里重命名",
                "@{name} is not declared in the file, so it cannot be renamed here"
            )),
            None => {
                Err(fault!("not-renamable", "光标处没有可以重命名的名称", "There is no declared name here to rename"))
            }
        }
    }

    /// The name that a rename at this place would change.
    pub fn rename_target(&self, offset: usize) -> Result<Span, Fault> {
        self.renamed_at(offset).map(|(span, _)| span)
    }

    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<FileEdits>, Fault> {
        let ((_, declaration), name) = (self.renamed_at(offset)?, name.trim());
        self.check_new_name(declaration, name)?;
        let places = self.references(offset);
        let files = places.chunk_by(|a, b| a.file == b.file).map(|places| FileEdits {
            file: places[0].file.clone(),
            edits: places.iter().map(|place| Edit::replace(place.span, name)).collect(),
        });
        Ok(files.collect())
    }

    pub fn check_new_name(&self, declaration: Element<'a>, name: &str) -> Result<(), Fault> {
        check_spelling(declaration.tag(), name)?;
        match self.is_taken(declaration, name) {
            true => Err(fault!("name-taken", "名称 {name} 已经被使用", "The name {name} is already in use")),
            false => Ok(()),
        }
    }

    /// Whether some reference would mean something else afterwards.
    fn is_taken(&self, declaration: Element<'a>, name: &str) -> bool {
        let is_other = |element: Element<'_>| element != declaration && same_name(&element.name(), name);
        match Symbol::declared_by(declaration.tag()) {
            _ if matches!(declaration.tag(), Tag::Mode | Tag::RouterMode) => {
                let others = self.project.files.iter().filter(|file| file.name != self.file.name);
                self.document.entries().chain(others.flat_map(|file| file.document.entries())).any(is_other)
            }
            Some(symbol) => {
                let users = self.document.modes().map(|mode| mode.0).filter(|_| self.is_in_common(declaration));
                users.chain([declaration]).any(|from| self.resolve(from, symbol, name).is_some_and(is_other))
            }
            None => self.holder(declaration).find_all(declaration.tag()).any(is_other),
        }
    }
}

/// A name is pasted into attributes, lists, CDATA, JSON and sheets alike, so it must need no escaping in any of them.
fn check_spelling(tag: Tag, name: &str) -> Result<(), Fault> {
    if name.is_empty() || name.contains(|character: char| character.is_control() || "<>&\"',[];|\\".contains(character))
    {
        return Err(fault!(
            "bad-name",
            "名称不能为空，也不能含有 < > & \" ' , [ ] ; | \\",
            "A name cannot be empty, or hold any of < > & \" ' , [ ] ; | \\"
        ));
    }
    if tag == Tag::ParamCheck && (leading_word(name) != name || Builtin::find(name, Names::RunOn).is_some()) {
        return Err(fault!(
            "bad-name",
            "参数名只能由英文字母、数字和 _ 组成，且不能与内置占位符同名",
            "A parameter's name is made of ASCII letters, digits and _, and is not that of a built-in"
        ));
    }
    Ok(())
}
