//! Every name of an example is renamed, one after another. Its checks and its tests must pass as before.

use crate::support::Sandbox;
use mode_analysis::{apply, declared_name};
use mode_editing::{Names, ScanCache};
use mode_syntax::{Attr, Tag};
use mode_workspace::Workspace;

fn rename_everything(sandbox: &Sandbox) {
    let first = Workspace::open(sandbox.root()).unwrap();
    let cache = ScanCache::default();
    for (number, file) in first.project().files.iter().enumerate() {
        let named = file.document.elements().filter(|element| element.given(Attr::Name).is_some());
        for index in named.filter(|it| !matches!(it.tag(), Tag::Header | Tag::Field)).map(|it| it.index()) {
            let workspace = Workspace::open(sandbox.root()).unwrap();
            let element = workspace.project().files[number].document.element(index);
            let (offset, name) =
                (declared_name(element).start as usize, format!("{}_{number}_{index}", element.name()));
            let mut changes = Names::new(&workspace, &cache).rename(&file.name, offset, &name).unwrap();
            changes.retain(|change| change.doubt.is_none());
            for changes in changes.chunk_by(|a, b| a.file == b.file) {
                let edits: Vec<_> = changes.iter().map(|change| change.edit.clone()).collect();
                sandbox.write(&changes[0].file, apply(&sandbox.read(&changes[0].file), &edits));
            }
        }
    }
}

#[test]
fn the_examples_pass_with_every_name_changed() {
    for example in mode_workspace::examples::list() {
        let sandbox = Sandbox::with_example(example.name);
        rename_everything(&sandbox);
        for command in [&["check", "--deny-warnings", "--no-hints"][..], &["test"]] {
            let finished = sandbox.run(command);
            assert_eq!(finished.status, 0, "{}: {}{}", example.name, finished.stdout, finished.stderr);
        }
    }
}
