//! What the mode files declare, and which of it a mention can mean.

use crate::mention::{Scope, Target};
use mode_syntax::{Attr, Element, Project, Tag, same_name};
use mode_workspace::Workspace;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub(crate) struct Declarations<'w> {
    project: &'w Project,
    default_mode: Option<String>,
    /// By scope, then by name in lower case.
    in_scope: RefCell<HashMap<Scope, Rc<ByName<'w>>>>,
}

type ByName<'w> = HashMap<String, Vec<Element<'w>>>;

impl<'w> Declarations<'w> {
    pub fn of(workspace: &'w Workspace) -> Self {
        let default_mode = workspace.settings().mode.clone().or_else(|| workspace.default_mode().ok());
        Self { project: workspace.project(), default_mode, in_scope: RefCell::default() }
    }

    /// Several, where several modes each have their own of that name.
    pub fn meant_by(&self, name: &str, target: Target, scope: &Scope) -> Vec<Element<'w>> {
        let Target::Declared(tags) = target else { return Vec::new() };
        let mut found = self.within(scope).get(&name.to_lowercase()).cloned().unwrap_or_default();
        found.retain(|element| tags.contains(&element.tag()));
        // Of two modes that differ only in letter case, the exact one is meant.
        if found.iter().any(|element| element.tag() == Tag::Mode && element.name() == name) {
            found.retain(|element| element.tag() != Tag::Mode || element.name() == name);
        }
        found
    }

    /// Every name that a mention could have had.
    pub fn names(&self, target: Target, scope: &Scope) -> Vec<String> {
        let Target::Declared(tags) = target else { return Vec::new() };
        let all = self.within(scope);
        let fitting = all.values().flatten().filter(|element| tags.contains(&element.tag()));
        let mut names: Vec<_> = fitting.map(|element| element.name().into_owned()).collect();
        names.sort();
        names
    }

    /// Whether it is in a copy that never runs, because other files have all the modes that could use it.
    pub fn is_shadowed(&self, element: Element<'w>) -> bool {
        let runs = |entry: Element<'w>| self.entry(&entry.name(), entry.tag()) == Some(entry);
        match element.ancestors().find(|around| matches!(around.tag(), Tag::Mode | Tag::RouterMode)) {
            Some(entry) => !runs(entry),
            None => !element.document().modes().any(|mode| runs(*mode)),
        }
    }

    fn entry(&self, name: &str, tag: Tag) -> Option<Element<'w>> {
        match tag {
            Tag::RouterMode => self.project.router(name).map(|router| *router),
            _ => self.project.mode(name).map(|mode| *mode),
        }
    }

    fn within(&self, scope: &Scope) -> Rc<ByName<'w>> {
        if let Some(known) = self.in_scope.borrow().get(scope) {
            return known.clone();
        }
        let holders = match scope {
            Scope::Anywhere => Vec::new(),
            Scope::DefaultMode => self.reached_from(self.default_mode.as_deref().unwrap_or_default()),
            Scope::Mode(name) => self.reached_from(name),
            Scope::File(name) => self.project.file(name).and_then(|file| file.document.root()).into_iter().collect(),
        };
        let elements: Vec<_> = match scope {
            Scope::Anywhere => self.project.files.iter().flat_map(|file| file.document.elements()).collect(),
            // A mode that is not there is reported once, and not again for each of its steps.
            _ if holders.is_empty() => return self.within(&Scope::Anywhere),
            _ => holders.into_iter().flat_map(|holder| holder.descendants().chain([holder])).collect(),
        };
        let mut by_name = ByName::new();
        for element in elements {
            if let Some(name) = element.value(Attr::Name) {
                by_name.entry(name.to_lowercase()).or_default().push(element);
            }
        }
        self.in_scope.borrow_mut().entry(scope.clone()).or_insert(Rc::new(by_name)).clone()
    }

    /// The modes and routers of a name, those that they route to or use as tools, and their files' `common`.
    fn reached_from(&self, name: &str) -> Vec<Element<'w>> {
        let documents = self.project.files.iter().map(|file| &file.document);
        let entries = documents.flat_map(|it| it.routers().map(|router| *router).chain(it.modes().map(|mode| *mode)));
        let mut reached: Vec<_> = entries.filter(|entry| same_name(&entry.name(), name)).collect();
        let mut next = 0;
        while let Some(&holder) = reached.get(next) {
            let document = holder.document();
            let named = holder.descendants().chain([holder]).filter_map(|element| element.mode_reference());
            let modes = named.filter_map(|name| self.project.referenced_mode(document, &name)).map(|mode| *mode);
            for found in modes.chain(document.common()) {
                if !reached.contains(&found) {
                    reached.push(found);
                }
            }
            next += 1;
        }
        reached
    }
}
