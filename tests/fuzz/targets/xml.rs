//! Any text as a mode file: the tree is lossless, every span fits, and fixes and formatting add no error.
#![no_main]

use mode_analysis::{Analysis, Settings, apply, fix_all, format};
use mode_syntax::{Document, Project, SourceFile, edge};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let project = Project::of(SourceFile::from_text("m.xml", edge::to_lf(text)));
    let (file, settings) = (&project.files[0], Settings::default());
    let (document, text) = (&file.document, file.document.text());
    let tags = document.elements().flat_map(|element| [Some(element.start_tag()), element.end_tag()]).flatten();
    let mut spans: Vec<_> = tags.chain(document.leaves().iter().map(|leaf| leaf.span)).collect();
    spans.sort();
    assert_eq!(spans.iter().map(|&span| document.slice(span)).collect::<String>(), text);

    let analysis = Analysis::new(file, &project, &settings);
    for diagnostic in analysis.diagnostics() {
        assert!(text.get(diagnostic.span.range()).is_some());
        diagnostic.fixes.iter().for_each(|fix| drop(apply(text, &fix.edits)));
    }
    drop((analysis.outline(), analysis.folds(), analysis.regions(), analysis.placeholders()));
    for offset in (0..=8).map(|eighth| text.floor_char_boundary(text.len() * eighth / 8)) {
        drop((analysis.completions(offset), analysis.hover(offset, &|_, _| None), analysis.rename(offset, "other")));
    }
    if document.errors().is_empty() {
        for edits in [fix_all(file, &project, &settings), format(document).unwrap()] {
            assert_eq!(Document::parse(apply(text, &edits)).errors(), []);
        }
    }
});
