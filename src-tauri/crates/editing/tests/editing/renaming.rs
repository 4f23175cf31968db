use crate::support::Folder;
use mode_editing::{Change, Names, ScanCache, edits_for_move};
use mode_workspace::Workspace;

/// Each file's name, with a `?` for a change that is in doubt.
fn files_of(changes: &[Change]) -> String {
    let show = |change: &Change| format!("{}{}", change.file, if change.doubt.is_some() { "?" } else { "" });
    changes.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn references_are_the_same_from_the_declaration_and_from_a_sheet() {
    let folder = Folder::with_example("travel-desk");
    let names = Names::new(&folder.open(), &ScanCache::default());
    let from = |file, before: &str| names.references(file, folder.read(file).find(before).unwrap() + before.len());
    let places = from("desk.xml", "<tool name=\"search");
    assert_eq!(places.len(), 8);
    assert!(places.iter().all(|place| names.text(&place.file).unwrap()[place.span.range()] == *"searchFlights"));
    assert_eq!(from("scenarios/routes.csv", ",search"), places);
}

#[test]
fn a_cell_that_only_reads_like_the_mode_stays() {
    let folder = Folder::with_example("travel-desk");
    folder.make(&folder.propose("desk.xml", "<mode name=\"sights", "景点"));
    assert!(folder.read("scenarios/routes.csv").contains("\nsights,成都有什么适合下雨天去的景点？,景点,weather,"));
    assert!(folder.read("stand-ins/replies.toml").contains(r#"'{"mode": "景点"}'"#));
    assert!(folder.read("desk.xml").contains("sqlRef=\"sights\""));
}

const TWO_MODES: &str = r#"<modes>
<mode name="a"><step name="answer"/><sqls><sql name="rows"/></sqls><actions><action name="save"/></actions></mode>
<mode name="b"><step name="answer"/></mode>
</modes>"#;

#[test]
fn a_name_that_two_modes_have_is_in_doubt_unless_its_mode_is_given() {
    let files = [
        ("m.xml", TWO_MODES),
        ("stand-ins/any.toml", "replies = [{ step = 'answer' }]"),
        ("stand-ins/of-a.toml", "replies = [{ step = 'answer', mode = 'a' }]"),
        ("stand-ins/of-b.toml", "replies = [{ step = 'answer', mode = 'b' }]"),
        ("scenarios/default.toml", "expect.steps = ['answer']"),
        (
            "studio.toml",
            "kept = [{ asked = { kind = 'model', purpose = 'reply', name = 'answer', step = 'answer', mode = 'a', turn = 1 } }]",
        ),
    ];
    let changes = Folder::with_files(&files).propose("m.xml", "<step name=\"answer", "reply");
    assert_eq!(
        files_of(&changes),
        "m.xml scenarios/default.toml stand-ins/any.toml? stand-ins/of-a.toml studio.toml studio.toml"
    );
}

#[test]
fn stand_ins_follow_the_file_that_runs_and_not_its_copy() {
    let files = [("m.xml", TWO_MODES), ("m_bak.xml", TWO_MODES), ("studio.toml", "queries = [{ name = 'rows' }]")];
    let folder = Folder::with_files(&files);
    assert_eq!(files_of(&folder.propose("m.xml", "\"rows", "all")), "m.xml studio.toml");
    assert_eq!(files_of(&folder.propose("m_bak.xml", "\"rows", "all")), "m_bak.xml studio.toml?");
}

#[test]
fn a_key_is_renamed_in_each_heading_and_quoted_if_it_has_to_be() {
    let settings = "[[actions.save.steps]]\ntext = 'save'\n[[actions.\"save\".steps]]\nwarn = 'x'\n[actions.other]\nrun = 'save'\n";
    let folder = Folder::with_files(&[("m.xml", TWO_MODES), ("studio.toml", settings)]);
    folder.make(&folder.propose("studio.toml", "[[actions.save", "保存"));
    let expected = "[[actions.\"保存\".steps]]\ntext = 'save'\n[[actions.\"保存\".steps]]\nwarn = 'x'\n[actions.other]\nrun = '保存'\n";
    assert_eq!(folder.read("studio.toml"), expected);
}

#[test]
fn a_lone_files_mode_is_renamed_in_the_neighbour_that_uses_it() {
    let user = "<modes><routerMode name=\"r\"><route>b</route></routerMode></modes>";
    let own_copy = "<modes><routerMode name=\"s\"><route>b</route></routerMode><mode name=\"b\"/></modes>";
    let folder = Folder::with_files(&[("m.xml", TWO_MODES), ("user.xml", user), ("other.xml", own_copy)]);
    let names = Names::new(&Workspace::open(&folder.path("m.xml")).unwrap(), &ScanCache::default());
    let changes = names.rename("m.xml", TWO_MODES.find("b\">").unwrap(), "c").unwrap();
    assert_eq!(files_of(&changes), "m.xml user.xml");
}

#[test]
fn a_moved_template_keeps_its_paths_and_its_scripted_replies() {
    let folder = Folder::with_example("knowledge-qa");
    let new_name = |path: &str| (path == "templates/plan.txt").then(|| "prompts/planner.txt".to_owned());
    for moved in edits_for_move(&folder.open(), &ScanCache::default(), new_name) {
        folder.write(&moved.file, &mode_analysis::apply(&folder.read(&moved.file), &moved.edits));
    }
    assert_eq!(folder.problems(), ["studio.toml error missing-template: prompts/planner.txt"]);
    let replies = folder.read("stand-ins/replies.toml");
    assert!(replies.contains("name = \"planner\"") && !replies.contains("name = \"plan\""));
}

#[test]
fn a_wording_follows_its_prompt_its_step_and_its_parameters() {
    let modes = r#"<modes><mode name="a"><step name="answer"><prompts><prompt name="rules">Hi</prompt></prompts></step>
        <paramChecks><paramCheck name="city"/></paramChecks></mode></modes>"#;
    let grid = "[[wordings]]\nname = 'rules'\nchanges = [{ mode = 'a', step = 'answer', prompt = 'rules', text = 'To @city.' }]";
    let folder = Folder::with_files(&[("m.xml", modes), ("studio.toml", ""), ("ab/g.toml", grid)]);
    folder.make(&folder.propose("m.xml", "<prompt name=\"rules", "style"));
    folder.make(&folder.propose("m.xml", "<step name=\"answer", "reply"));
    folder.make(&folder.propose("m.xml", "<paramCheck name=\"city", "town"));
    assert_eq!(
        folder.read("ab/g.toml"),
        grid.replace("@city", "@town").replace("'answer', prompt = 'rules'", "'reply', prompt = 'style'")
    );
}
