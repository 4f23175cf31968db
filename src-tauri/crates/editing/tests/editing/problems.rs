use crate::support::Folder;

const MODES: &str = r#"<modes>
<mode name="shop" description="d"><step name="sell" action="save" actionSqlRef="q"/>
<sqls><sql name="q">select 1 as full_text</sql></sqls><actions><action name="save" class="a.B"/></actions></mode>
<mode name="help" description="d"><step name="explain"><prompts><prompt name="p" role="user">Hi</prompt></prompts></step></mode>
</modes>"#;

fn found_in(files: &[(&str, &str)]) -> Vec<String> {
    let mut found = Folder::with_files(&[&[("m.xml", MODES), ("studio.toml", "")], files].concat()).problems();
    found.retain(|problem| !problem.starts_with("m.xml"));
    found
}

#[test]
fn the_examples_have_none() {
    for example in mode_workspace::examples::list() {
        assert_eq!(Folder::with_example(example.name).problems(), [""; 0], "{}", example.name);
    }
}

#[test]
fn a_name_changed_by_hand_dangles_in_every_kind_of_file() {
    let folder = Folder::with_example("travel-desk");
    folder
        .write("desk.xml", &folder.read("desk.xml").replace("searchFlights", "find").replace("\"desk\"", "\"front\""));
    let expected = [
        "scenarios/change-of-subject.toml error dangling-name: searchFlights",
        "scenarios/change-of-subject.toml error dangling-name: searchFlights",
        "scenarios/routes.csv error dangling-name: searchFlights",
        "stand-ins/replies.toml warning dangling-name: searchFlights",
        "studio.toml error dangling-name: desk",
        "studio.toml warning dangling-name: searchFlights",
    ];
    assert_eq!(folder.problems(), expected);
}

#[test]
fn settings_name_files_queries_actions_and_their_own_tables() {
    let settings = r#"data = ["data"]
queries = [{ name = "Q", rows = [] }, { name = "old", rows = [] }]
page.gone = {}
[actions]
save = { run = "inner" }
inner = { extract = "trip" }
unused = { text = "" }"#;
    let expected = [
        "studio.toml error missing-file: data",
        "studio.toml warning dangling-name: old",
        "studio.toml warning dangling-name: gone",
        "studio.toml error dangling-name: trip",
        "studio.toml warning dangling-name: unused",
    ];
    assert_eq!(found_in(&[("studio.toml", settings)]), expected);
    let allowing = format!("allow = [\"dangling-name\", \"missing-file\"]\n{settings}");
    assert_eq!(found_in(&[("studio.toml", &allowing)]), [""; 0]);
}

#[test]
fn a_step_is_looked_for_in_the_mode_of_its_case() {
    let files = [
        ("scenarios/default.toml", "message = 'a'\nexpect.steps = ['sell', 'explain']"),
        ("scenarios/set.toml", "mode = 'help'\ncases_from = ['sheets/a.tsv']\ncolumns = { '环节' = 'steps' }"),
        ("sheets/a.tsv", "问题\t模式\t环节\n\"say \"\"sell\"\"\nagain\"\t\texplain、sell\nb\tshop\tsell\n"),
        ("scenarios/b.jsonl", "{\"question\": \"a\", \"mode\": \"help\", \"expect\": {\"steps\": [\"sell\"]}}\n"),
        ("ab/a.toml", "cases = 'scenarios/none.toml'\na.mode = 'old'\nb = { mode = 'old', revision = 'HEAD' }"),
    ];
    let expected = [
        "ab/a.toml error missing-file: scenarios/none.toml",
        "ab/a.toml error dangling-name: old",
        "scenarios/b.jsonl error dangling-name: sell",
        "scenarios/default.toml error dangling-name: explain",
        "sheets/a.tsv error dangling-name: sell",
    ];
    assert_eq!(found_in(&files), expected);
}

#[test]
fn what_cannot_be_read_is_reported_and_sets_off_nothing_else() {
    assert_eq!(found_in(&[("scenarios/a.toml", "mesage = 'a'")]), ["scenarios/a.toml error bad-scenario: mesage"]);
    assert_eq!(found_in(&[("studio.toml", "mode = 'shop'"), ("m.xml", "<modes><mode name=\"sh")]), [""; 0]);
    let expecting = "mode = 'none'\nmessage = 'a'\nexpect.error = 'unknown-mode'";
    assert_eq!(found_in(&[("scenarios/a.toml", expecting)]), [""; 0]);
}

#[test]
fn both_copies_of_a_mode_are_flagged() {
    let folder = Folder::with_example("travel-desk");
    folder.write("glossary_bak.xml", &folder.read("glossary.xml"));
    let expected = ["glossary.xml", "glossary_bak.xml"].map(|file| format!("{file} warning duplicate-name: glossary"));
    assert_eq!(folder.problems(), expected);
}

#[test]
fn a_file_that_is_cut_anywhere_is_still_checked() {
    let folder = Folder::with_example("travel-desk");
    let (workspace, cache) = (folder.open(), mode_editing::ScanCache::default());
    let settings = workspace.analysis_settings();
    for file in ["studio.toml", "scenarios/change-of-subject.toml", "scenarios/routes.csv", "stand-ins/replies.toml"] {
        let whole = folder.read(file);
        for (cut, _) in whole.char_indices().step_by(11) {
            let typed = workspace.with_text(file, whole[..cut].into());
            for checked in mode_editing::problems(&typed, &settings, &cache, |name| name == file) {
                assert!(checked.diagnostics.iter().all(|found| checked.text.get(found.span.range()).is_some()));
            }
        }
    }
}
