//! `modectl verify`, on chats that were played through the real library.

use crate::support::{Finished, Sandbox, repository};
use serde_json::{Value, json};

const KEY: &str = "sk-example-7f3a9c1e5b2d";
/// For each chat, how many requests its rows hold.
const REQUESTS: [u32; 8] = [3, 3, 5, 6, 17, 3, 7, 11];

fn chat(number: usize) -> Sandbox {
    let read =
        |name| std::fs::read_to_string(repository().join(format!("tests/production/chat-0{number}/{name}"))).unwrap();
    Sandbox::with_files(&[("rows.csv", &read("AI_CHAT_MSG.csv")), ("modes.xml", &read("modes.xml"))])
}

fn verify(sandbox: &Sandbox) -> Finished {
    sandbox.run(&["verify", "rows.csv", "modes.xml"])
}

/// The kind and the line of each.
#[track_caller]
fn differences(sandbox: &Sandbox) -> Value {
    let finished = sandbox.run(&["verify", "rows.csv", "modes.xml", "--json"]);
    let found: Vec<Value> =
        finished.json()["differences"].as_array().unwrap().iter().map(|it| json!([it["kind"], it["line"]])).collect();
    assert_eq!(finished.status, i32::from(!found.is_empty()), "{finished:?}");
    found.into()
}

fn line_of(sandbox: &Sandbox, needle: &str) -> usize {
    let text = sandbox.read("modes.xml");
    text[..text.find(needle).unwrap()].matches('\n').count() + 1
}

/// The header, and then the rows.
fn cells(sandbox: &Sandbox) -> Vec<Vec<String>> {
    let text = sandbox.read("rows.csv");
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

fn as_csv(rows: &[Vec<String>], separator: u8, quoting: csv::QuoteStyle) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(quoting).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap().replace("\r\n", "\n").replace('\n', "\r\n")
}

fn each_cell(rows: &[Vec<String>], change: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    rows.iter().map(|row| row.iter().map(|cell| change(cell)).collect()).collect()
}

#[test]
fn every_production_chat_verifies_and_nothing_else_is_said() {
    for (index, requests) in REQUESTS.into_iter().enumerate() {
        let finished = verify(&chat(index + 1));
        let expected = format!("the studio predicted all {requests} requests\n");
        assert_eq!((finished.status, &*finished.stdout, &*finished.stderr), (0, &*expected, ""), "chat {}", index + 1);
    }
}

#[test]
fn a_changed_word_is_named_once_at_its_line() {
    let edits = [
        (1, "Arrives", "Comes"),
        (1, "briefly", "at length"),
        (2, "Guest:", "Visitor:"),
        (2, "人数", "住客"),
        (3, "Use <room> tags. ", "Use "),
        (3, "工具结果：", "结果："),
        (4, "你是酒店前台。", "你是前台。"),
        (4, "只输出", "仅输出"),
        (5, "price(room)", "price(room, nights)"),
        (6, "今天是", "日期："),
        (7, "front desk.", "back office."),
        (8, "数据：\"/>", "资料：\"/>"),
    ];
    for (number, old, new) in edits {
        let sandbox = chat(number);
        let line = line_of(&sandbox, old);
        sandbox.write("modes.xml", sandbox.read("modes.xml").replacen(old, new, 1));
        assert_eq!(differences(&sandbox), json!([["wording", line]]), "chat {number}: {old}");
    }
}

#[test]
fn a_difference_is_printed_with_both_texts_and_its_requests() {
    let sandbox = chat(2);
    sandbox.replace("modes.xml", "Chat @request_id", "Talk @request_id");
    let expected = r#"modes.xml:7:1: The wording of <prompt name="rolem"> differs
  the file:   "Talk 3f2b8c1e-7a4d-4e59-9b06-5d1c2a8e4f70"
  production: "Chat 3f2b8c1e-7a4d-4e59-9b06-5d1c2a8e4f70"
  AI_ID 1, turn 1, AIM_ID 3

1 place differs from production; the studio predicted 2 of 3 requests
"#;
    assert_eq!(verify(&sandbox).stdout, expected);
}

#[test]
fn two_prompts_that_change_places_are_one_difference_that_names_both() {
    let element = |text: &str, name: &str| {
        let rest = &text[text.find(&format!("<prompt name=\"{name}\"")).unwrap()..];
        let tag = &rest[..=rest.find('>').unwrap()];
        if tag.ends_with("/>") {
            tag.to_owned()
        } else {
            rest[..rest.find("</prompt>").unwrap()].to_owned() + "</prompt>"
        }
    };
    for (number, first, second) in
        [(1, "p0", "p1"), (3, "p0", "p1"), (4, "p0", "p1"), (6, "p0", "p1"), (7, "p0", "p1"), (8, "p1", "p2")]
    {
        let sandbox = chat(number);
        let text = sandbox.read("modes.xml");
        let (one, other) = (element(&text, first), element(&text, second));
        sandbox.write("modes.xml", text.replace(&one, "\0").replace(&other, &one).replace('\0', &other));
        let found = sandbox.run(&["verify", "rows.csv", "--json"]).json();
        let [difference] = &found["differences"].as_array().unwrap()[..] else { panic!("chat {number}: {found}") };
        let message = difference["message"].as_str().unwrap();
        assert!(difference["kind"] == "order" && message.contains(first) && message.contains(second), "{difference}");
    }
}

#[test]
fn other_edits_are_told_apart() {
    let edits = [
        (7, "temperature=\"0.7\"", "temperature=\"0.2\"", json!([["setting", 3]])),
        (7, "name=\"main\" stream=\"false\"", "name=\"main\"", json!([["setting", 5]])),
        (7, "name=\"p1\" role=\"user\"", "name=\"p1\" role=\"system\"", json!([["role", 11]])),
        (7, "/svc/price", "/svc/cost", json!([["call", 40]])),
        (7, " prefix=\"数据：\"", "", json!([["wording", 9]])),
        (
            7,
            "</prompts>\n      </step>\n      <step",
            "<prompt name=\"n\">New</prompt></prompts></step><step",
            json!([["not-sent", 12]]),
        ),
        (
            7,
            "<prompt name=\"c2\" role=\"user\" toolsCheck=\"true\"><![CDATA[判断是否需要工具，只输出 JSON。]]></prompt>",
            "",
            json!([["not-predicted", 5]]),
        ),
        (6, "dataType=\"json\"", "dataType=\"csv\"", json!([["wording", 8]])),
        (2, "@request_id\nGuest: @who", "@request_id", json!([["wording", 7]])),
        (2, "name=\"more\"", "name=\"later\"", json!([["failure", 3]])),
        (8, "@in_date\nYou work at the front desk.", "@in_date", json!([["wording", 12]])),
        // What only changes the data, or nothing that is sent.
        (6, "top 2 NAME", "top 9 NAME", json!([])),
        (6, "description=\"m 问题\"", "description=\"other\"", json!([])),
    ];
    for (number, old, new, expected) in edits {
        let sandbox = chat(number);
        sandbox.replace("modes.xml", old, new);
        assert_eq!(differences(&sandbox), expected, "chat {number}: {old}");
    }
}

#[test]
fn the_workspaces_own_profile_parameters_and_stand_ins_play_no_part() {
    let sandbox = chat(7);
    let settings = "profile = 'reference'\nhost_base = 'http://other.invalid/x'\n[params]\nwho = 'Bo'\nroom = 'Loft'\n\
        [[replies]]\ntext = 'Scripted.'\n[[apis]]\nname = 'price'\nbody = 'free'";
    sandbox.write("studio.toml", settings);
    let result = sandbox.run(&["verify", "rows.csv", "--json"]).json();
    assert_eq!(
        (&result["passed"], &result["learnt"]),
        (&json!(true), &json!([{"name": "room", "values": ["Lotus"]}])),
        "{result}"
    );
}

#[test]
fn rows_verify_as_database_tools_and_spreadsheets_write_them() {
    use csv::QuoteStyle::{Always, Necessary, Never};
    for number in [2, 4, 7] {
        let sandbox = chat(number);
        let rows = cells(&sandbox);
        let as_bits = each_cell(&rows, |cell| match cell {
            "TRUE" | "FALSE" => u8::from(cell == "TRUE").to_string(),
            _ => cell.replace(".000000", ".000"),
        });
        let with_blanks = each_cell(&as_bits, |cell| if cell == "NULL" { String::new() } else { cell.into() });
        let in_excel = each_cell(&rows, |cell| match cell.strip_prefix("2026-06-02 0") {
            Some(time) => format!("2026/6/2 {}", &time[..4]),
            None => cell.into(),
        });
        let objects =
            with_blanks[1..].iter().rev().map(|row| Value::from_iter(rows[0].iter().cloned().zip(row.clone())));
        let mut workbook = rust_xlsxwriter::Workbook::new();
        workbook.add_worksheet().write_row_matrix(0, 0, &in_excel).unwrap();
        let ssms_text = as_csv(&as_bits, b'\t', Never) + "\r\n(31 rows affected)\r\n";
        let exports: [(&str, Vec<u8>); 7] = [
            ("Excel, workbook", workbook.save_to_buffer().unwrap()),
            ("SSMS, CSV", format!("\u{feff}{}", as_csv(&as_bits, b',', Never)).into()),
            ("SSMS, UTF-16 text", format!("\u{feff}{ssms_text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("Navicat, CSV", as_csv(&with_blanks, b',', Always).into()),
            ("Navicat, JSON, newest first", json!({"RECORDS": Vec::from_iter(objects)}).to_string().into()),
            ("Excel, GBK", encoding_rs::GBK.encode(&as_csv(&in_excel, b',', Necessary)).0.into()),
            ("Excel, semicolons", as_csv(&in_excel, b';', Necessary).into()),
        ];
        for (tool, bytes) in exports {
            sandbox.write("rows.csv", bytes);
            let finished = verify(&sandbox);
            let expected = format!("the studio predicted all {} requests\n", REQUESTS[number - 1]);
            assert_eq!(finished.stdout, expected, "chat {number} from {tool}: {}", finished.stderr);
        }
    }
}

#[test]
fn rows_that_cannot_prove_anything_are_refused_with_the_cause() {
    let sandbox = chat(2);
    let rows = cells(&sandbox);
    let csv = |rows: &[Vec<String>]| as_csv(rows, b',', csv::QuoteStyle::Necessary);
    let without_column = |at: usize| Vec::from_iter(rows.iter().map(|row| [&row[..at], &row[at + 1..]].concat()));
    let exports = [
        (csv(&rows[1..]), "Include column headers"),
        (csv(&rows[..1]), "has no rows"),
        ("[]".into(), "has no rows"),
        (csv(&each_cell(&rows, |cell| cell.replace('\n', "  "))), "Retain CR/LF"),
        (csv(&each_cell(&rows, |cell| cell.chars().take(256).collect())), "cut short after 256 characters"),
        (csv(&without_column(11)), "AIM_PROMPT_NAME is missing"),
        (csv(&[&rows[..1], &rows[5..]].concat()), "first rows are missing"),
        (csv(&Vec::from_iter(rows.iter().filter(|row| row[4] != "curl").cloned())), "hold no request"),
        ("PK\u{3}\u{4}".into(), "Excel workbook"),
    ];
    for (export, cause) in exports {
        sandbox.write("rows.csv", export);
        let finished = verify(&sandbox);
        assert!(
            finished.status == 2 && finished.stderr.contains("rows.csv") && finished.stderr.contains(cause),
            "{cause}: {finished:?}"
        );
    }
}

#[test]
fn each_chat_of_an_export_finds_its_mode_and_one_that_is_damaged_keeps_it_from_passing() {
    let sandbox = chat(2);
    let (mut rows, other) = (cells(&sandbox), chat(6));
    let renumbered = |row: &Vec<String>| [&[format!("10{:0>2}", row[0]), "9".into()], &row[2..]].concat();
    rows.extend(cells(&other)[1..].iter().map(renumbered));
    sandbox.write("other.xml", other.read("modes.xml").replace("name=\"m\"", "name=\"other\""));
    sandbox.write("rows.csv", as_csv(&rows, b',', csv::QuoteStyle::Necessary));
    let result = sandbox.run(&["verify", "rows.csv", "--json"]).json();
    assert_eq!(
        (&result["modes"], &result["passed"], &result["requests"]),
        (&json!(["m", "other"]), &json!(true), &json!(6))
    );

    rows[3][3].truncate(200);
    sandbox.write("rows.csv", as_csv(&rows, b',', csv::QuoteStyle::Necessary));
    let finished = sandbox.run(&["verify", "rows.csv"]);
    assert_eq!(
        (finished.status, &*finished.stdout),
        (1, "the studio predicted 3 of 6 requests, and the rest could not be compared\n")
    );
    assert!(finished.stderr.contains("Chat 1 was not compared"), "{finished:?}");
}

#[test]
fn no_credential_reaches_the_output_or_the_store() {
    const TOKEN: &str = "tok-4be19d07c2a6";
    for is_edited in [false, true] {
        let sandbox = chat(7);
        sandbox.replace("rows.csv", "room=Lotus&who=", &format!("room=Lotus&token={TOKEN}"));
        sandbox.replace("modes.xml", "name=\"who\" value=\"@who\"", "name=\"token\" value=\"@token\"");
        // As the library's error text does.
        sandbox.replace("rows.csv", "好的，已为您查到。", &format!("Bearer {KEY}"));
        if is_edited {
            sandbox.replace("modes.xml", "/svc/price", "/svc/cost");
            sandbox.replace("modes.xml", "description=\"Ask\"", "description=\"Query\"");
        }
        let finished = sandbox.run(&["verify", "rows.csv", "--json"]);
        assert_eq!(finished.json()["passed"], !is_edited, "{finished:?}");
        let mut written = vec![finished.stdout, sandbox.run(&["import", "rows.csv", "--json"]).stdout];
        let files =
            std::fs::read_dir(sandbox.store()).unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok());
        written.extend(files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
        assert!(written[2..].concat().contains("Lotus"));
        assert!(written.iter().all(|text| !text.contains(KEY) && !text.contains(TOKEN)), "edited: {is_edited}");
    }
}
