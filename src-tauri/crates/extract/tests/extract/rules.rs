use mode_extract::{FieldType, Rule, TagTree};
use serde_json::json;

pub const RULE: &str = r#"
    record = "day"
    fields.no = { type = "position" }
    fields.kind = { attribute = "kind", default = "a \"tour\"\n\\u000a" }
    fields.date = { select = "rq", type = "date" }
    fields.cost = { select = "cost", type = "number" }
    fields."含餐" = { select = "meal", type = "bool" }
    [lists.services]
    paired = true
    fields.id = { select = "id", type = "int" }
    fields.num = { select = "num", type = "int", default = 1 }
"#;

pub const REPLY: &str = "<day kind=free><rq>2026年1月5日</rq><cost>¥1,200.50</cost><meal>是</meal>\
    <id>101</id><num>22</num><id>x7</id></day><day kind=x><rq>2026-02-30</rq><meal>No</meal></day>";

#[test]
fn a_rule_gives_typed_nested_rows() {
    let rule: Rule = toml::from_str(RULE).unwrap();
    let extraction = rule.apply(&TagTree::parse(REPLY).unwrap()).unwrap();
    assert_eq!(
        extraction.to_json(),
        json!([
            {"no": 1, "kind": "free", "date": "2026-01-05", "cost": 1200.5, "含餐": true,
             "services": [{"id": 101, "num": 22}, {"id": null, "num": 1}]},
            {"no": 2, "kind": "x", "date": null, "cost": null, "含餐": false, "services": []},
        ])
    );
    let [days, services] = &extraction.tables("days")[..] else { panic!("two tables") };
    assert_eq!((days.parent, services.parent, services.name.as_str()), (None, Some(0), "services"));
    assert_eq!(services.rows.iter().map(|row| row.parent).collect::<Vec<_>>(), [Some(0), Some(0)]);
    let refused = &days.rows[1].cells[2];
    assert_eq!(&REPLY[refused.span.unwrap().range()], "<rq>2026-02-30</rq>");
    assert!(refused.problem.as_ref().unwrap().en.contains("not a date"));
    assert_eq!(
        extraction.to_csv(),
        "\u{FEFF}no,kind,date,cost,含餐,services.id,services.num\r\n1,free,2026-01-05,1200.5,true,101,22\r\n\
         1,free,2026-01-05,1200.5,true,,1\r\n2,x,,,false,,\r\n"
    );
}

#[test]
fn a_spreadsheet_opens_the_csv_as_text() {
    let rule: Rule = toml::from_str("record = 'v'\nfields.text = {}\nfields.n = { type = 'int' }").unwrap();
    let reply = "<v>=SUM(A1,\"x\")</v><v>-5</v><v>@a</v><v>0571</v><v>110101199003071234</v>";
    let csv = rule.apply(&TagTree::parse(reply).unwrap()).unwrap().to_csv();
    assert_eq!(
        csv.lines().skip(1).collect::<Vec<_>>(),
        ["\"'=SUM(A1,\"\"x\"\")\",", "'-5,-5", "'@a,", "'0571,571", "'110101199003071234,110101199003071234"]
    );
}

#[test]
fn mistakes_in_a_rule_are_named() {
    for (rule, code) in [
        ("record = 'day >'", "bad-selector"),
        ("fields.n = { type = 'int', default = 'many' }", "bad-rule"),
        ("paired = true\nfields.n = { type = 'position' }", "bad-rule"),
        ("fields.a = {}\nlists.a = {}", "bad-rule"),
    ] {
        assert_eq!(toml::from_str::<Rule>(rule).unwrap().validate().unwrap_err().code, code);
    }
}

#[test]
fn types_are_guessed_from_samples() {
    assert_eq!(FieldType::guess(["1", "", "22"]), FieldType::Int);
    assert_eq!(FieldType::guess(["1", "¥2.5"]), FieldType::Number);
    assert_eq!(FieldType::guess(["2026-12-20"]), FieldType::Date);
    assert_eq!(FieldType::guess(["13800138000"]), FieldType::Text);
    assert_eq!(FieldType::guess(["007"]), FieldType::Text);
}

#[test]
fn taking_the_likeliest_choice_for_each_click_builds_a_rule() {
    let reply = "<gn>Trip</gn><day><rq>2026-12-20</rq><id>1</id><num>2</num><id>3</id><num>4</num></day><day></day>";
    let tree = TagTree::parse(reply).unwrap();
    let mut rule = Rule::default();
    for tag in ["day", "rq", "id", "num", "gn"] {
        rule = rule.choices(tree.select(tag).unwrap()[0]).remove(0).rule;
    }
    let days = json!([
        {"rq": "2026-12-20", "id_list": [{"id": 1, "num": 2}, {"id": 3, "num": 4}]},
        {"rq": null, "id_list": []},
    ]);
    assert_eq!(rule.apply(&tree).unwrap().to_json(), json!([{"gn": "Trip", "day_list": days}]));
}
