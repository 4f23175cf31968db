use mode_syntax::{Document, Names, Span, placeholders};
use proptest::prelude::*;

const FRAGMENTS: &[&str] = &[
    "<a>",
    "</a>",
    "<b x=\"1\">",
    "</b>",
    "<c/>",
    "<mode name='m'>",
    "</mode>",
    "<",
    ">",
    "/>",
    "</",
    "\"",
    "'",
    "=",
    " ",
    "\n",
    " y=\"2\"",
    " x='<'",
    "<d",
    "&",
    "&amp;",
    "&nbsp;",
    "&#10;",
    "&#x4e2d;",
    "&#0;",
    ";",
    "<!--",
    "-->",
    "--",
    "-",
    "<![CDATA[",
    "]]>",
    "]",
    "<?p ",
    "?>",
    "<!",
    "中文",
    "😀",
    "text",
    "\u{1}",
    "\u{ffff}",
    "\u{feff}",
    "\u{3000}",
    "@x",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(FRAGMENTS), 0..14).prop_map(|parts| parts.concat())
}

/// Well-formed, so that one inserted fragment decides the verdict.
fn well_formed() -> impl Strategy<Value = String> {
    let leaves =
        ["t &lt; 中 ", "<![CDATA[ <x> & ]]>", "<!-- c -->", "<e k=\"v &quot;\n\" l = 'w='/>", "<?p d?>", "\n "];
    let content = prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 12, 4, |inner| {
        prop::collection::vec(inner, 0..4).prop_map(|children| format!("<n a=\"1\">{}</n >", children.concat()))
    });
    content.prop_map(|content| format!("<r>{content}</r>"))
}

fn damaged() -> impl Strategy<Value = String> {
    (well_formed(), any::<prop::sample::Index>(), 0..3usize, prop::sample::select(FRAGMENTS)).prop_map(
        |(mut text, at, removed, inserted)| {
            let start = text.floor_char_boundary(1 + at.index(text.len()));
            text.replace_range(start..text.ceil_char_boundary(start + removed), inserted);
            text
        },
    )
}

fn any_text() -> impl Strategy<Value = String> {
    prop_oneof![soup(), soup().prop_map(|inside| format!("<r>{inside}</r>")), well_formed(), damaged()]
}

proptest! {
    #![proptest_config(crate::seeded(6000))]

    #[test]
    fn tags_and_leaves_tile_the_text(text in any_text()) {
        let document = Document::parse(text.clone());
        let tags = document.elements().flat_map(|element| [Some(element.start_tag()), element.end_tag()]).flatten();
        let mut spans: Vec<Span> = tags.chain(document.leaves().iter().map(|leaf| leaf.span)).collect();
        spans.sort();
        prop_assert_eq!(spans.iter().map(|&span| document.slice(span)).collect::<String>(), text);
        for error in document.errors() {
            prop_assert!(!error.message(&document).zh.is_empty());
        }
    }

    #[test]
    fn agrees_with_a_strict_parser(text in any_text()) {
        // The strict parser skips a leading BOM, which never gets past `edge::decode`, and is lax about instructions.
        prop_assume!(!text.starts_with('\u{feff}') && text.matches("<?").count() == text.matches("<?p ").count());
        let document = Document::parse(text.clone());
        let strict = roxmltree::Document::parse(&text);
        prop_assert_eq!(document.errors().is_empty(), strict.is_ok(), "{:?} against {:?}", document.errors(), strict.as_ref().err());
        for (ours, theirs) in document.elements().zip(strict.iter().flat_map(|d| d.descendants()).filter(|n| n.is_element())) {
            let values: Vec<_> = ours.attributes().map(|attribute| attribute.value()).collect();
            prop_assert_eq!(values, theirs.attributes().map(|attribute| attribute.value()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn read_text_maps_back_to_its_source(text in any_text()) {
        let document = Document::parse(text);
        for read in document.elements().map(|element| element.text()) {
            let mut joined = String::new();
            for run in read.runs_in(Span::new(0, read.as_str().len())) {
                let (part, written) = (&read.as_str()[run.read.range()], document.slice(run.written));
                prop_assert!(part == written || (written.starts_with('&') && part.chars().count() == 1));
                joined += part;
            }
            prop_assert_eq!(joined, read.as_str());
        }
    }

    #[test]
    fn placeholders_never_overlap(text in "(@|EWA|ewa|\\.|cp|DATE|STR|_|-|城| |😀){0,16}") {
        for names in [Names::Exact, Names::RunOn] {
            let mut end = 0;
            for found in placeholders(&text, names) {
                prop_assert!(found.span.start >= end);
                prop_assert_eq!(&text[found.span.range()], format!("@{}", found.name));
                end = found.span.end;
            }
        }
    }
}
