use crate::support::{SAMPLE, seeded};
use mode_analysis::{apply, format};
use mode_syntax::{Document, LeafKind};
use proptest::prelude::*;

fn formatted(text: &str) -> String {
    apply(text, &format(&Document::parse(text)).unwrap())
}

/// All that the library reads of a file, and its comments.
fn meaning(text: &str) -> Vec<String> {
    let document = Document::parse(text);
    assert_eq!(document.errors(), [], "{text}");
    let elements = document.elements().map(|element| {
        let attributes: Vec<_> = element.attributes().map(|it| (it.name(), it.value())).collect();
        format!("{} {} {attributes:?} {:?}", element.ancestors().count(), element.tag_name(), element.text().as_str())
    });
    let comments = document.leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment);
    elements.chain(comments.map(|leaf| document.slice(leaf.span).into())).collect()
}

#[test]
fn elements_are_laid_out_and_texts_are_left_alone() {
    let messy = "<?xml version=\"1.0\"?><modes>\n  <mode  name = \"m\"\ndescription='d' ><step name=\"s\"  /> <!-- last -->\n\n\n\n\
        <sqls><sql name=\"q\">\n<![CDATA[\n   select 1\n ]]>\n</sql ></sqls></mode></modes>";
    let tidy = r#"<?xml version="1.0"?>
<modes>
  <mode name="m"
        description='d'>
    <step name="s" /> <!-- last -->

    <sqls>
      <sql name="q">
        <![CDATA[
   select 1
 ]]>
      </sql>
    </sqls>
  </mode>
</modes>
"#;
    assert_eq!(formatted(messy), tidy);
}

#[test]
fn a_long_start_tag_is_wrapped() {
    let url = "x".repeat(100);
    let expected = format!("<api name=\"a\" method=\"post\"\n     url=\"{url}\"/>\n");
    assert_eq!(formatted(&format!("<api name=\"a\" method=\"post\" url=\"{url}\"/>")), expected);
}

#[test]
fn the_templates_are_formatted() {
    for text in crate::support::template_files("m") {
        assert_eq!(formatted(&text), text);
    }
}

#[test]
fn a_broken_file_is_refused() {
    assert_eq!(format(&Document::parse("<modes><mode></modes>")).unwrap_err().code, "malformed-xml");
}

fn element() -> impl Strategy<Value = String> {
    let leaves = [
        " ",
        "\n",
        "\n\n\t ",
        "word",
        "two  words\n  here",
        "\u{3000}",
        "&#10;",
        "&#32;",
        "&amp;",
        "<![CDATA[ a\n  b ]]>",
        "<![CDATA[]]>",
        "<!-- c -->",
        "<?p d?>",
        "<field name='a'\n value = \"b\n c\" />",
    ];
    let tags = ["mode", "step", "prompts", "prompt", "api", "sql", "steps", "b", "route"];
    let wrap = move |content: BoxedStrategy<String>| {
        (prop::sample::select(tags.to_vec()), prop::collection::vec(content, 0..5))
            .prop_map(|(tag, children)| format!("<{tag}  name=\" n \">{}</{tag}\n>", children.concat()))
    };
    wrap(prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(4, 24, 4, wrap).boxed())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn formatting_keeps_every_text_and_settles(text in prop_oneof![30 => element(), 1 => Just(SAMPLE.to_owned())]) {
        let once = formatted(&text);
        prop_assert_eq!(meaning(&once), meaning(&text));
        prop_assert_eq!(formatted(&once), once);
    }
}
