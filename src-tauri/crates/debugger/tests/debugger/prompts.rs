use crate::desk::{Desk, SHOP, find};
use mode_debugger::view::{EventKind, Viewer};
use mode_debugger::{CaveatKind, LivePrompt, LiveQuery, SourceMap, live_prompt};
use mode_syntax::{Loc, ProfileId, Span};
use mode_workspace::{Run, Workspace};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::path::Path;

async fn live(workspace: &Workspace, desk: &Desk, needle: &str, is_later_turn: bool, run: Option<&Run>) -> LivePrompt {
    let offset = workspace.project().file("modes.xml").unwrap().document.text().find(needle).unwrap();
    let cursor = Some(("modes.xml", offset + 1));
    let query = LiveQuery { cursor, is_later_turn, run, label: "(message)", ..LiveQuery::default() };
    live_prompt(workspace, &desk.setup().options, query).await.unwrap()
}

fn text_of(prompt: &LivePrompt) -> String {
    let messages = &prompt.requests[prompt.shown].messages;
    messages.iter().map(|message| message.pieces.iter().map(|piece| &*piece.text).collect::<String>() + "|").collect()
}

#[tokio::test]
async fn the_live_prompt_calls_nothing_and_shows_holes_or_the_runs_answers() {
    let desk = Desk::live_shop();
    let workspace = desk.workspace();
    let first = text_of(&live(&workspace, &desk, "You sell", false, None).await);
    assert!(
        first.starts_with("You sell tea.|Stock: ") && first.ends_with("〔pick 的结果：未获取〕|(message)|"),
        "{first}"
    );
    assert!(text_of(&live(&workspace, &desk, "Pick a tool", false, None).await).starts_with("Pick a tool."));
    assert!(text_of(&live(&workspace, &desk, "You sell", true, None).await).contains("〔sell 的结果：未获取〕"));
    assert!(desk.calls.lock().is_empty());

    let run = desk.send("one").await;
    let edited = workspace.with_text("modes.xml", SHOP.replace("sell tea", "sell coffee").into());
    let later = live(&edited, &desk, "You sell", true, Some(&run)).await;
    let text = text_of(&later);
    assert!(text.starts_with("You sell tea.|") && text.contains("order 2|one|<item>live 3</item>|"), "{text}");
    assert_eq!(later.caveats[0].kind, CaveatKind::Edited);
    let anew = live(&edited, &desk, "You sell", false, Some(&run)).await;
    assert!(text_of(&anew).contains("coffee") && text_of(&anew).contains("order 2"), "{}", text_of(&anew));
    assert_eq!(anew.caveats[0].kind, CaveatKind::OtherTurn);
    assert_eq!(desk.calls.lock().len(), 3);
}

#[tokio::test]
async fn a_cursor_above_a_files_modes_shows_that_files_own() {
    let desk = Desk::scripted_shop();
    let other = r#"<modes><mode name="cafe"><step name="s"><prompts><prompt name="p">Hi</prompt></prompts></step></mode></modes>"#;
    desk.write("cafe.xml", other);
    let workspace = desk.workspace();
    for (file, mode) in [("cafe.xml", "cafe"), ("modes.xml", "shop"), ("studio.toml", "shop")] {
        let query = LiveQuery { cursor: Some((file, 0)), mode: Some("shop"), ..LiveQuery::default() };
        let prompt = live_prompt(&workspace, &desk.setup().options, query).await.unwrap();
        assert_eq!(prompt.mode, mode);
        assert_eq!(prompt.caveats.iter().any(|caveat| caveat.kind == CaveatKind::OtherMode), mode == "cafe");
    }
}

#[tokio::test]
async fn the_live_prompts_writes_are_rolled_back() {
    let desk = Desk::scripted_shop();
    let writing = "INSERT INTO TEA (NAME) VALUES ('new'); SELECT COUNT(*) AS N FROM TEA";
    desk.write("modes.xml", &SHOP.replace("SELECT NAME, NOTE FROM TEA WHERE GRADE = @grade", writing));
    let workspace = desk.workspace();
    let first = text_of(&live(&workspace, &desk, "You sell", false, None).await);
    assert!(first.contains('3'), "{first}");
    assert_eq!(text_of(&live(&workspace, &desk, "You sell", false, None).await), first);
}

#[tokio::test]
async fn the_live_prompt_passes_the_gate_under_either_profile() {
    let desk = Desk::with_files(&[]);
    let travel = Workspace::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../modes/travel")).unwrap();
    for profile in ProfileId::ALL {
        let settings =
            travel.files().read("studio.toml").unwrap().replace("\"reference\"", &format!("{:?}", profile.name()));
        let workspace = travel.with_text("studio.toml", settings.into());
        for is_later_turn in [false, true] {
            let prompt = live(&workspace, &desk, "<prompt name=\"planner\"", is_later_turn, None).await;
            assert_eq!((prompt.step.as_deref(), &prompt.obstacle), (Some("plan"), &None));
            assert!(text_of(&prompt).contains("行程规划师，为用户"));
        }
    }
}

#[tokio::test]
async fn a_stored_runs_pieces_point_into_todays_text() {
    let desk = Desk::scripted_shop();
    let run = desk.send("one").await;
    let today =
        format!("<!-- 新的一行 -->\n{}", SHOP.replace("role=\"system\"", "role=\"system\" description=\"规则\""));
    let workspace = desk.workspace().with_text("modes.xml", today.as_str().into());
    let viewer = Viewer::new(&run, &workspace);
    let (request, _) = viewer.requests_at(find(&run, EventKind::Prompt, "rules").id);
    let messages = viewer.request_of(request.unwrap()).unwrap().messages;
    let written =
        |message: usize, piece: usize| &today[messages[message].pieces[piece].loc.as_ref().unwrap().span.range()];
    assert_eq!([written(0, 0), written(1, 0), written(1, 1)], ["You sell tea.", "Stock: ", "<sql name=\"stock\">"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_place_follows_its_text_whatever_is_edited_around_it(parts in prop::array::uniform4("[a茶 \n]{0,12}")) {
        let folder = tempfile::TempDir::new().unwrap();
        let text = |before: &str, after: &str| format!("<modes><mode/>{before}\n1\n2\nKEPT\n3\n4\n{after}</modes>");
        let (then, now) = (text(&parts[0], &parts[1]), text(&parts[2], &parts[3]));
        std::fs::write(folder.path().join("modes.xml"), &then).unwrap();
        let workspace = Workspace::open(folder.path()).unwrap();
        let map = SourceMap::new(&workspace.sources(), &workspace.with_text("modes.xml", now.as_str().into()));
        let today = |start, end| map.today(&Loc { file: "modes.xml".into(), span: Span::new(start, end) }).unwrap().span.range();
        let kept = then.find("KEPT").unwrap();
        prop_assert_eq!(&now[today(kept, kept + 4)], "KEPT");
        for (start, character) in then.char_indices() {
            prop_assert!(now.get(today(start, start + character.len_utf8())).is_some());
        }
    }
}
