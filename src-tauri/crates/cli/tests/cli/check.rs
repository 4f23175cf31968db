use crate::support::{Sandbox, repository};
use mode_syntax::edge::{FileFormat, encode};
use serde_json::{Value, json};

pub const CLEAN: &str = r#"<modes>
    <mode name="chat" description="闲聊">
        <step name="reply">
            <prompts>
                <prompt name="role" role="system">你是导游，必须按格式回答，例如：杭州很美，欢迎常来。</prompt>
            </prompts>
        </step>
    </mode>
</modes>
"#;

fn broken() -> String {
    CLEAN.replace("<step name=\"reply\">", "<step name=\"回😀\" stream=\"ture\">")
}

fn rules(found: &Value) -> Vec<String> {
    let entry = |found: &Value| {
        format!("{} {}", found["file"].as_str().unwrap().replace('\\', "/"), found["rule"].as_str().unwrap())
    };
    found.as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn json_counts_characters_from_one_and_the_status_tells_of_errors() {
    let sandbox = Sandbox::with_files(&[("good.xml", CLEAN), ("bad.xml", &broken())]);
    let good = sandbox.run(&["check", "good.xml", "--json"]);
    assert_eq!((good.status, good.json()), (0, json!([])));
    let bad = sandbox.run(&["check", "good.xml", "bad.xml", "./bad.xml", "--json"]);
    let message = "stream is true or false; ture is read as false. Did you mean true?";
    let entry = json!({"file": "bad.xml", "rule": "bad-boolean", "severity": "error", "line": 3, "column": 33, "message": message});
    assert_eq!((bad.status, bad.json()), (1, json!([entry])));
    assert!(sandbox.run(&["check", "bad.xml", "--lang=zh"]).stdout.contains("只能是 true 或 false"));
}

#[test]
fn text_shows_the_source_and_never_a_secret() {
    let api = "<apis><api name=\"a\" url=\"/a?api_key=s3cr3t-value\" timeout=\"x\"/></apis></mode>";
    let shown = Sandbox::with_files(&[("a.xml", &broken().replace("</mode>", api))]).run(&["check"]).stdout;
    for part in [
        "error[bad-boolean]: stream is",
        "--> a.xml:3:33",
        "3 |         <step name",
        "^^^^",
        "help: Change to true (--fix)",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
    assert!(shown.contains("a.xml:8:22: hint[unused-declaration]") && !shown.contains("s3cr3t"), "{shown}");
    assert!(shown.ends_with("Checked 1 file: 2 errors, 1 warning, 2 hints. --fix mends 1 of them.\n"), "{shown}");
}

#[test]
fn sarif_and_github_name_the_place() {
    let sandbox = Sandbox::with_files(&[("a, 乙.xml", &broken().replace("ture", "10%"))]);
    let result = &sandbox.run(&["check", "--format=sarif"]).json()["runs"][0]["results"][0];
    let region = json!({"startLine": 3, "startColumn": 33, "endLine": 3, "endColumn": 36});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%2C%20%E4%B9%99.xml"}, "region": region})
    );
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("bad-boolean"), &json!("error")));
    assert_eq!(
        sandbox.run(&["check", "--format=github"]).stdout,
        "::error file=a%2C 乙.xml,line=3,endLine=3,col=33,endColumn=35,title=bad-boolean::stream is true or false; 10%25 is read as false\n"
    );
}

#[test]
fn each_folder_is_checked_under_its_own_settings() {
    let file = CLEAN.replace("description=\"闲聊\"", "temperature=\"0\"");
    let sandbox = Sandbox::with_files(&[
        ("all/pom.xml", "<project><model/></project>"),
        ("all/plain/m.xml", &file),
        ("all/strict/m.xml", &file),
        ("all/strict/studio.toml", "profile = \"emp-script-ai\"\nallow = [\"missing-description\"]"),
        ("all/typo/m.xml", CLEAN),
        ("all/typo/studio.toml", "profil = 1"),
    ]);
    let found = sandbox.run(&["check", "all", "--json", "--no-hints"]).json();
    let expected = [
        "all/plain/m.xml missing-description",
        "all/strict/m.xml sampling-not-sent",
        "all/typo/studio.toml bad-settings",
    ];
    assert_eq!(rules(&found), expected);
    let status = |more: &[&str]| sandbox.run(&[&["check", "all/strict/m.xml"], more].concat()).status;
    assert_eq!([status(&[]), status(&["--deny-warnings"])], [0, 1]);
    assert_eq!(status(&["--deny-warnings", "--profile=reference"]), 0);
    assert_eq!(status(&["--deny-warnings", "--allow=sampling-not-sent"]), 0);
}

#[test]
fn a_workspaces_templates_are_checked_too() {
    let settings = "[actions.a]\ntemplate = \"a.txt\"\n[actions.b]\ntemplate = \"gone.txt\"";
    let sandbox = Sandbox::with_files(&[("m.xml", CLEAN), ("studio.toml", settings), ("a.txt", "{{qestion}}")]);
    assert_eq!(
        rules(&sandbox.run(&["check", "--json", "--allow=dangling-name"]).json()),
        ["a.txt unknown-slot", "studio.toml missing-template"]
    );
}

#[test]
fn what_cannot_be_read_is_status_two_and_the_rest_is_still_checked() {
    let sandbox = Sandbox::with_files(&[("bad.xml", &broken()), ("empty/note.txt", "")]);
    let missing = sandbox.run(&["check", "gone.xml", "bad.xml", "--json"]);
    assert_eq!((missing.status, rules(&missing.json())), (2, vec!["bad.xml bad-boolean".into()]));
    assert!(missing.stderr.contains("gone.xml"));
    for wrong in ["empty", "--profile=other", "--allow=no-such-rule"] {
        assert_eq!(sandbox.run(&["check", wrong]).status, 2, "{wrong}");
    }
}

/// Every other line ends in CRLF.
pub fn saved_oddly(text: &str, encoding: &'static str) -> Vec<u8> {
    let lines = text.split_inclusive('\n').enumerate();
    let format =
        |line: usize| FileFormat { encoding, bom: line == 0 && encoding != "GBK", crlf: line.is_multiple_of(2) };
    lines.flat_map(|(line, text)| encode(text, format(line)).unwrap()).collect()
}

#[test]
fn a_fix_changes_no_other_byte() {
    let slips = CLEAN
        .replace("role=\"system\"", "Role=\"system\"")
        .replace("很美", "很美&好")
        .replace("\n    </mode>", "\n    </mdoe>");
    let mended = CLEAN.replace("很美", "很美&amp;好");
    for encoding in ["UTF-8", "GBK", "UTF-16LE", "UTF-16BE"] {
        // A euro sign has two spellings in GBK, and this is the one that an encoder does not write.
        let tail: &[u8] = if encoding == "GBK" { b"<!-- \xA2\xE3 -->" } else { b"" };
        let sandbox = Sandbox::with_files(&[]);
        sandbox.write("a.xml", [&saved_oddly(&slips, encoding), tail].concat());
        let fixed = sandbox.run(&["check", "a.xml", "--fix", "--json"]);
        assert_eq!((fixed.status, rules(&fixed.json())), (0, vec!["a.xml file-encoding".into()]));
        assert_eq!(
            std::fs::read(sandbox.path("a.xml")).unwrap(),
            [&saved_oddly(&mended, encoding), tail].concat(),
            "{encoding}"
        );
    }
}

#[test]
fn the_examples_have_no_warning_and_the_reference_cases_no_error() {
    let sandbox = Sandbox::with_files(&[]);
    let check = |folder: &str, more: &[&str]| {
        sandbox.run(&[&["check", repository().join(folder).to_str().unwrap()], more].concat())
    };
    let examples = check("modes", &["--deny-warnings", "--no-hints"]);
    assert_eq!(examples.status, 0, "{}", examples.stdout);
    let cases = check("tests/conformance/reference", &[]);
    assert!(cases.status == 0 && cases.stdout.contains("Checked 30 files"), "{}", cases.stdout);
}

#[test]
fn xml_that_is_no_mode_file_may_be_huge_or_binary() {
    let sandbox = Sandbox::with_example("travel");
    sandbox.write("icon.xml", b"\x03\x00\x08\x00\xFF\xFF\x81\x00\xFF");
    sandbox.write("dump.xml", "<project><modelVersion>4</modelVersion>");
    std::fs::File::options().write(true).open(sandbox.path("dump.xml")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(sandbox.run(&["check"]).status, 0);

    sandbox.write("broken.xml", b"\xEF\xBB\xBF<modes>\xFF</modes>");
    assert_eq!(sandbox.run(&["check"]).status, 2);
}

#[test]
fn rewriting_a_file_leaves_its_declaration_true_and_no_temporary_file() {
    let file = |encoding, indent| {
        format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\n<modes>\n{indent}<mode name=\"行程\"/>\n</modes>\n")
    };
    let sandbox = Sandbox::with_files(&[("a.xml", &file("GBK", "")), (".mode-studio-aB3dE9", "half")]);
    assert_eq!(sandbox.run(&["fmt"]).status, 0);
    assert_eq!(sandbox.read("a.xml"), file("UTF-8", "    "));
    assert!(!sandbox.path(".mode-studio-aB3dE9").exists());
}
