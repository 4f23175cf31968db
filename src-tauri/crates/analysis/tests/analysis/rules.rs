//! Every rule, by the examples in its own file.

use crate::support::{Fixture, SAMPLE};
use mode_analysis::{Level, Rule, Severity, templates};
use mode_syntax::{Lang, ProfileId};

#[test]
fn each_rule_fires_on_its_bad_example() {
    let silent: Vec<_> =
        Rule::all().filter(|rule| Fixture::new(rule.bad).found(rule.name).is_empty()).map(|rule| rule.name).collect();
    assert_eq!(silent, [""; 0]);
}

#[test]
fn no_rule_fires_on_its_good_example() {
    for (rule, profile) in Rule::all().flat_map(|rule| ProfileId::ALL.map(|profile| (rule, profile))) {
        let good = Fixture::new(rule.good).under(profile);
        assert_eq!(good.found(rule.name), [], "{}", rule.name);
        assert_eq!(good.file().document.errors(), [], "{}", rule.name);
    }
}

#[test]
fn each_message_is_in_both_languages_and_underlines_something() {
    let is_chinese = |text: &str| text.contains(|character| ('\u{4e00}'..='\u{9fff}').contains(&character));
    for rule in Rule::all() {
        assert!(is_chinese(&rule.about().zh) && !is_chinese(&rule.about().en), "{}", rule.name);
        for found in Fixture::new(rule.bad).found(rule.name) {
            assert!(is_chinese(&found.message.zh) && found.message.zh != found.message.en, "{found:?}");
            assert!(!found.span.is_empty(), "{found:?}");
        }
    }
}

#[test]
fn portability_is_a_hint_under_reference_and_names_both_profiles() {
    let only_differs =
        ["tool-check-repeats", "complete-may-not-fire", "extraction-repeats", "fetch-repeats", "thinking-not-sent"];
    let mut rows = Vec::new();
    for rule in Rule::all() {
        let Level::Portability(difference) = rule.level else { continue };
        rows.extend(difference.row());
        let [reference, library] =
            ProfileId::ALL.map(|profile| Fixture::new(rule.bad).under(profile).found(rule.name).remove(0));
        assert_eq!(reference.severity, Severity::Hint, "{}", rule.name);
        assert_eq!(library.severity == Severity::Hint, only_differs.contains(&rule.name), "{}", rule.name);
        let (chinese, english) = (&library.message.zh, &library.message.en);
        assert!(chinese.contains("手册") && chinese.contains("Java 库"), "{chinese}");
        assert!(ProfileId::ALL.iter().all(|profile| english.contains(profile.name())), "{english}");
    }
    // Which status an API answers with cannot be seen in a file.
    rows.sort_unstable();
    rows.dedup();
    assert_eq!(rows, (1..=18).filter(|&row| row != 13).collect::<Vec<_>>());
}

#[test]
fn the_sample_and_the_templates_are_correct() {
    assert_eq!(Fixture::new(SAMPLE).problems(), [""; 0]);
    for text in crate::support::template_files("新 & \"mode\"") {
        let fixture = Fixture::new(&text);
        assert_eq!(fixture.problems(), [""; 0], "{text}");
        assert!(fixture.file().document.mode("新 & \"mode\"").is_some());
        let is_craft = |rule: &&str| matches!(Rule::find(rule).unwrap().level, Level::Hint);
        assert_eq!(fixture.analysis().diagnostics().iter().map(|found| found.rule).find(is_craft), None, "{text}");
    }
}

#[test]
fn a_template_is_added_once_and_indented_as_the_file_is() {
    let fixture = Fixture::verbatim("<modes>\n  <common/>\n</modes>\n");
    let added =
        mode_analysis::apply(fixture.text(), &[fixture.analysis().add_mode(&templates()[0], "new", Lang::En).unwrap()]);
    assert!(
        added.starts_with("<modes>\n  <common/>\n  <mode name=\"new\"") && added.ends_with("\n  </mode>\n</modes>\n")
    );
    assert_eq!(
        Fixture::verbatim(&added).analysis().add_mode(&templates()[0], "new", Lang::En).unwrap_err().code,
        "name-taken"
    );
}

#[test]
fn a_comment_silences_a_rule_where_it_stands() {
    let left = |piece: &str| {
        Fixture::new(&piece.replace('#', "<!-- studio: allow missing-role, empty-step: why not -->"))
            .underlined("missing-role")
            .concat()
    };
    let [a, b] = ["a", "b"].map(|name| format!("<prompt name=\"{name}\">x</prompt>"));
    assert_eq!(left(&format!("{a}\n{b}")), "ab");
    assert_eq!(left(&format!("{a}\n#\n<!-- more -->\n{b}")), "a");
    assert_eq!(left(&format!("{a} #\n{b}")), "b");
    assert_eq!(left(&format!("<prompt name=\"a\">#x</prompt>\n{b}")), "b");
    assert_eq!(left(&format!("<step name=\"s\">\n#\n<prompts>{a}{b}</prompts></step>")), "");
    assert_eq!(left(&format!("<modes><mode><step><prompts>{a}{b}</prompts></step></mode></modes>#")), "");
}

#[test]
fn each_rule_is_silenced_by_the_settings_and_by_the_offered_comment() {
    for rule in Rule::all() {
        let mut fixture = Fixture::new(rule.bad);
        let found = fixture.found(rule.name);
        let comment = fixture.analysis().silence(rule.name, found[0].span).unwrap();
        let commented = Fixture::new(&mode_analysis::apply(fixture.text(), &comment.edits));
        assert!(commented.found(rule.name).len() < found.len(), "{}", commented.text());
        fixture.settings.allowed.push(rule.name.into());
        assert_eq!(fixture.found(rule.name), []);
    }
}

#[test]
fn an_error_is_never_offered_the_comment() {
    let fixture = Fixture::new("<modes><mode name=\"m\" colour=\"red\">&</mode></modes>");
    let is_offered = |rule| fixture.analysis().offered_silence(&fixture.found(rule)[0]).is_some();
    assert!(!is_offered("malformed-xml") && !is_offered("no-steps"));
    assert!(is_offered("unknown-attribute"));
}

#[test]
fn a_file_that_is_checked_in_parallel_gets_what_its_parts_get() {
    let mode =
        |number| format!("<mode name=\"m{number}\"><step name=\"s\" stream=\"maybe\" action=\"gone\"/></mode>\n");
    let problems = Fixture::new(&(0..3000).map(mode).collect::<String>()).problems();
    assert_eq!(problems, Fixture::new(&mode(0)).problems().repeat(3000));
}
