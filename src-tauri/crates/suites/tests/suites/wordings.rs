//! Wordings, and the file that a grid's forms leave behind.

use crate::support::{Lab, PLAIN};
use mode_suites::grid::{GridEdit, Part};
use mode_suites::{Change, Comparison, Sampling, Variant, Wording};
use mode_workspace::Workspace;
use proptest::prelude::*;

const SHAPES: &str = r#"<modes><mode name="m" temperature='0.7'><step name="answer"><prompts>
  <prompt name="plain" role="system">
    Be brief.
  </prompt>
  <prompt name="section"><![CDATA[
Use <day> tags.
  ]]></prompt>
  <prompt name="split">One <!-- why --> <![CDATA[two]]> three</prompt>
  <prompt name="empty"/>
  <prompt name="blank"></prompt>
  <prompt>First without a name.</prompt>
  <prompt>Second without a name.</prompt>
  <prompt name="rows" sqlRef="all" prefix='Rows:' dataType="json"/>
</prompts></step></mode><common><sqls><sql name="all">SELECT 1 AS A</sql></sqls></common></modes>"#;

fn part_at(workspace: &Workspace, text: &str) -> Part {
    Part::at(workspace, "modes.xml", xml(workspace).find(text).unwrap()).unwrap()
}

fn xml(workspace: &Workspace) -> &str {
    workspace.project().files[0].document.text()
}

fn saying(name: &str, part: &Part, text: &str) -> Wording {
    Wording { name: name.into(), note: None, changes: vec![Change { text: Some(text.into()), ..part.change.clone() }] }
}

fn adding(wording: Wording) -> GridEdit {
    GridEdit::Add { variant: Variant::default(), wording: Some(wording) }
}

#[test]
fn any_text_is_read_back_from_any_shape_of_prompt_and_the_rest_stays() {
    let lab = Lab::with_files(&[("modes.xml", SHAPES)]);
    let workspace = lab.workspace();
    let parts = Part::all(&workspace);
    let config = ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(16), ..ProptestConfig::default() };
    proptest!(config, |(index in 0..7usize, text in r#"[a天](\]\]>|<day>|&amp;|[ \n\]<>&"'@a天]){0,12}"#)| {
        let wording = saying("w", &parts[index], &text);
        let changed = wording.apply(&workspace).unwrap();
        let mut expected: Vec<_> = parts.iter().map(|part| part.text.clone()).collect();
        expected[index] = Some(text.trim().into());
        prop_assert_eq!(Part::all(&changed).into_iter().map(|part| part.text).collect::<Vec<_>>(), expected);
        prop_assert!(xml(&changed).contains("<!-- why -->") && changed.project().files[0].document.errors().is_empty());
        prop_assert_eq!(wording.edits(&changed).unwrap(), []);
    });
}

#[test]
fn attributes_are_set_added_and_removed_and_a_query_of_common_is_reached() {
    let lab = Lab::with_files(&[("modes.xml", SHAPES)]);
    let workspace = lab.workspace();
    let attributes = [("prefix", "It's:\n"), ("dataType", ""), ("role", "system")];
    let attributes = attributes.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    let mut wording = saying("w", &part_at(&workspace, "SELECT"), "SELECT 2 AS A WHERE 1 < 2");
    wording.changes.push(Change { attributes, ..part_at(&workspace, "sqlRef").change });
    let changed = wording.apply(&workspace).unwrap();
    let rows = r#"<prompt name="rows" sqlRef="all" prefix='It&#x27;s:&#10;' role="system"/>"#;
    assert!(xml(&changed).contains(rows), "{}", xml(&changed));
    assert_eq!(part_at(&changed, "SELECT").text.unwrap(), "SELECT 2 AS A WHERE 1 < 2");
}

#[test]
fn a_wording_that_cannot_work_says_why() {
    let lab = Lab::with_files(&[("modes.xml", SHAPES)]);
    let workspace = lab.workspace();
    let (named, unnamed) = (part_at(&workspace, "Be brief"), part_at(&workspace, "Second"));
    let after = |old: &str, new: &str| workspace.with_text("modes.xml", SHAPES.replace(old, new).into());
    let twice = [saying("w", &named, "a").changes, saying("w", &named, "b").changes].concat();
    for (wording, workspace, cause) in [
        (saying("w", &named, "x"), after("\"plain\"", "\"other\""), "no <prompt> named plain"),
        (saying("w", &named, "x"), after("\"answer\"", "\"reply\""), "no <step> named answer"),
        (saying("w", &unnamed, "x"), after("<prompt>Second without a name.</prompt>", ""), "unclear which <prompt>"),
        (saying("w", &named, "a\u{1}b"), workspace.clone(), "no longer be XML"),
        (saying("w", &part_at(&workspace, "sqlRef"), "x"), workspace.clone(), "would have no effect"),
        (Wording { changes: twice, ..Wording::default() }, workspace.clone(), "one thing twice"),
    ] {
        let fault = wording.apply(&workspace).err().expect(cause);
        assert!(fault.message.en.contains(cause), "{}", fault.message.en);
    }
    let moved = after("<prompt>First without a name.</prompt>", "");
    assert!(xml(&saying("w", &unnamed, "Mine.").apply(&moved).unwrap()).contains("<prompt>Mine.</prompt>"));
    assert_eq!(saying("w", &named, "x").overtaken(&after("brief", "kind")), ["m › answer › plain"]);
    assert!(saying("w", &named, "x").overtaken(&workspace).is_empty());
}

#[test]
fn three_wordings_on_two_models_are_one_file_that_holds_each_text_once() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN)]);
    let workspace = lab.workspace();
    let rules = part_at(&workspace, "Be brief");
    let models = GridEdit::Models { provider: "local".into(), models: vec!["small".into(), "large".into()] };
    let file = Comparison::create(&workspace, vec![adding(saying("warm", &rules, "Be warm.")), models]).unwrap();
    let commented = lab.read(&file).replace("[[wordings]]", "# From a complaint.\n[[wordings]]");
    let edit = |text: &str, edit| Comparison::edited(&workspace, &file, text, vec![edit]).unwrap();
    let text = edit(&commented, adding(saying("warm", &rules, "Be kind.\nBe exact.")));
    assert!(
        text.contains("[[wordings.changes]]") && text.contains("text = \"\"\"\nBe kind.\nBe exact.\"\"\"\n"),
        "{text}"
    );
    let grid: Comparison = toml::from_str(&text).unwrap();
    let titles = |grid: &Comparison| -> Vec<_> {
        grid.columns.iter().map(|column| format!("{}/{}", column.title(), column.model.as_ref().unwrap())).collect()
    };
    assert_eq!(titles(&grid), ["/small", "warm/small", "/large", "warm/large", "warm 2/small", "warm 2/large"]);

    let (column, variant) = (grid.key_of(&grid.columns[4]), grid.columns[4].clone());
    let wording = Some(saying("exact", &rules, "Be kind.\nBe right."));
    let changed = edit(&text, GridEdit::Change { column, variant, wording });
    assert_eq!(changed, text.replace("warm 2", "exact").replace("Be exact", "Be right"));
    assert!(changed.contains("# From a complaint."));

    let removing = [1, 3].map(|index| GridEdit::Remove { column: grid.key_of(&grid.columns[index]) });
    let left: Comparison =
        toml::from_str(&Comparison::edited(&workspace, &file, &text, removing.into()).unwrap()).unwrap();
    assert_eq!((left.columns.len(), left.wordings.len(), &*left.wordings[0].name), (4, 1, "warm 2"));
    let again = Comparison::edited(&workspace, &file, &text, vec![adding(saying("other", &rules, "Be warm."))]);
    assert_eq!(again.unwrap_err().code, "same-column");
}

#[test]
fn a_file_of_version_1_keeps_its_judges_also_when_a_form_upgrades_it() {
    let first = "version = 1\ncases = 'scenarios/set.toml'\n\n[b]\nreplies = [{ text = 'ok' }]\n";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("ab/old.toml", first)]);
    let workspace = lab.workspace();
    let judged = |file: &str| {
        let grid = Comparison::read(&workspace, file).unwrap();
        (grid.columns.len(), grid.judge.into_iter().flatten().map(|criterion| criterion.metric).collect::<Vec<_>>())
    };
    let standard = vec!["faithfulness".to_owned(), "relevance".into()];
    assert_eq!(judged("ab/old.toml"), (2, standard.clone()));

    let variant = Variant { sampling: Some(Sampling { temperature: Some(0.0), top_p: None }), ..Variant::default() };
    let cold = || vec![GridEdit::Add { variant: variant.clone(), wording: None }];
    lab.write("ab/upgraded.toml", Comparison::edited(&workspace, "ab/old.toml", first, cold()).unwrap());
    assert_eq!(judged("ab/upgraded.toml"), (3, standard));
    let upgraded = Comparison::read(&workspace, "ab/upgraded.toml").unwrap();
    assert_eq!(upgraded.columns[1].replies.len(), 1);
    assert!(xml(&upgraded.workspace_of(&variant, &workspace).unwrap()).contains(r#"<mode name="m" temperature="0">"#));
    assert_eq!(judged(&Comparison::create(&workspace, cold()).unwrap()), (2, Vec::new()));
}
