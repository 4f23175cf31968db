//! CSV, TSV and pasted rows.

use super::{outcome, saved, utf16};
use mode_sql::{Column, SqlValue, Type};
use mode_world::sheets::{Choices, Sheet, read_rows};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let found =
        cases.iter().map(|(text, expected)| (text, expected, outcome(&Sheet::of_text(text), &Choices::default())));
    let wrong: Vec<_> = found.filter(|(_, expected, found)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_tools_put_around_the_rows_is_left_out() {
    let rows = "id|name: 1|Al; 2|Bo b";
    check(&[
        ("id\tname\n1\tAl\n2\tBo b\n\n(2 rows affected)\n\nCompletion time: 2026-06-01T09:30:00+08:00", rows),
        ("id,name\n--,----\n1,Al\n2,Bo b\n\n(2 行受影响)", rows),
        ("id          name\n----------- ------\n1           Al\n2           Bo b\n\n(2 rows affected)", rows),
        (
            "+----+------+\n| id | name |\n+----+------+\n|  1 | Al   |\n|  2 | Bo b |\n+----+------+\n2 rows in set (0.00 sec)",
            rows,
        ),
        (" id | name\n----+------\n  1 | Al\n  2 | Bo b\n(2 rows)", rows),
        ("Here they are:\n```\n| id | name |\n|---|---|\n| 1 | Al |\n| 2 | Bo b |\n```", rows),
        ("id,name\n1,Al\n\u{feff}id,name\n2,Bo b", rows),
        ("a,b\n-,-\nx,y\n---,---", "a|b: -|-; x|y; ---|---"),
    ]);
    let reading = Sheet::of_text("Guests\nid,name\n1,Al\n2,Bo\n(2 rows)").reading(&Choices::default(), &[]).unwrap();
    let skipped: Vec<_> = reading.skipped.iter().map(|line| (line.line, line.text.as_str())).collect();
    assert_eq!((reading.header_line, skipped), (Some(2), vec![(1, "Guests"), (5, "(2 rows)")]));
}

#[test]
fn quotes_and_line_breaks_that_are_text_stay_in_the_value() {
    check(&[
        ("id\tname\n1\t\"Best\" hotel\n2\t5\" disk", "id|name: 1|\"Best\" hotel; 2|5\" disk"),
        ("id\tname\n1\t\"Best\"", "id|name: 1|\"Best\" !quotes"),
        ("id\tname\n1\t\"Best\n2\tInn", "id|name: 1|\"Best; 2|Inn"),
        ("\"id\"\t\"name\"\n\"1\"\t\"Best\"\n\"2\"\t\"\"", "id|name: 1|Best; 2|NULL"),
        ("id,note,n\n1,one\n\ntwo,5\n2,x,6", "id|note|n: 1|one\n\ntwo|5; 2|x|6 !joined-lines"),
        ("id,note\n1,one\ntwo\n2,x", "id|note: 1|one\ntwo; 2|x !joined-lines"),
        ("id,note,n\n1,a\n2,b", "id|note|n: 1|a|NULL; 2|b|NULL !short-row"),
        ("name,note,city\nAl,one\ntwo,Rome", "csv-short"),
        ("id,a\n1,\"\"\n2,\"NULL\"\n3,\" x\"\n4,", "id|a: 1|; 2|NULL; 3| x; 4|NULL"),
        ("id,a\n1,'=1+1\n2,\"=\"\"007\"\"\"\n3,'-'", "id|a: 1|=1+1; 2|007; 3|'-'"),
    ]);
    assert_eq!(read_rows("id,a\n1,\"NULL\"").unwrap().rows[0][1], SqlValue::from("NULL"));
}

#[test]
fn no_value_is_changed_on_a_guess() {
    check(&[
        ("id,ids\n1,\"101,102\"\n2,\"103,205,306\"", "id|ids: 1|101,102; 2|103,205,306 !list-or-number"),
        ("id,n\n1,\"101,102\"\n2,\"5,000\"", "id|n: 1|101102; 2|5000"),
        ("id,n\n1,\"1,234\"", "id|n: 1|1234 !list-or-number"),
        ("id\tn\n1\t12,5", "id|n: 1|12,5 !list-or-number"),
        ("id;n\n1;1.234", "csv-number"),
        ("id;n\n1;1.5\n2;1.234", "id|n: 1|1.5; 2|1.234"),
        ("id,n\n1,5\n2,n/a\n3,7", "id|n: 1|5; 2|n/a; 3|7 !nearly-typed"),
        ("id,n\n1,#DIV/0!\n2,3", "id|n: 1|NULL; 2|3 !error-cell"),
        ("id,n\n1,1.38001E+11", "id|n: 1|138001000000 !lost-digits"),
        ("id,order_date\n1,46174", "id|order_date: 1|46174 !date-serials"),
        ("id,n\n1,1234567890123456789\n2,+8613800138000", "id|n: 1|1234567890123456789; 2|+8613800138000"),
        ("id,at\n1,2026/6/1 下午 2:05:00", "id|at: 1|2026-06-01 14:05:00"),
        (
            "id,at\n1,2026-06-01 09:30:00.000\n2,2026-06-01 09:30:00.120",
            "id|at: 1|2026-06-01 09:30:00; 2|2026-06-01 09:30:00.120",
        ),
        ("1,西湖,0\n2,锦里,50", "csv-no-header"),
        ("西湖,NULL\n锦里,Chengdu", "csv-no-header"),
        ("city,2025,2026\nRome,1,2", "city|2025|2026: Rome|1|2"),
        (",a\n0,x\n1,y", "column1|a: 0|x; 1|y"),
        ("ID      NAME\n1       Al", "sheet-format"),
        ("<html><table><tr><td>1", "sheet-format"),
    ]);
}

#[test]
fn each_remedy_gives_what_it_says() {
    for (text, label, expected) in [
        ("id,n\n1,5\n2,n/a\n3,7", "“n/a” means NULL", "id|n: 1|5; 2|NULL; 3|7"),
        ("name,n\n,kg\nAl,5\nBo,7", "Line 2 is no row", "name|n: Al|5; Bo|7"),
        ("id,ids\n1,\"101,102\"", "It is a number", "id|ids: 1|101102"),
        ("id,ids\n1,\"1,102\"", "It is text", "id|ids: 1|1,102"),
        ("id\tn\n1\t12,5", "The comma is a decimal sign", "id|n: 1|12.5"),
        ("id,day\n1,46174", "It is a date", "id|day: 1|2026-06-01"),
        ("id,day\n1,46174.5", "It is a date and time", "id|day: 1|2026-06-01 12:00:00"),
        ("id,name\n1,\"Best\"", "Read it as SSMS writes it", "id|name: 1|\"Best\""),
        ("id\tname\n1\t\"Best\"", "Read quotes as CSV does", "id|name: 1|Best"),
    ] {
        let sheet = Sheet::of_text(text);
        let notes = sheet.reading(&Choices::default(), &[]).unwrap().notes;
        let remedy = notes.iter().flat_map(|note| &note.remedies).find(|remedy| remedy.label.en == label);
        assert_eq!(outcome(&sheet, &remedy.unwrap_or_else(|| panic!("{text}: {notes:?}")).choices), expected);
    }
}

#[test]
fn the_user_settles_what_is_ambiguous() {
    for (text, chosen, expected) in [
        ("1,西湖\n2,锦里", r#"{"header": 0, "names": ["ID", "NAME"]}"#, "ID|NAME: 1|西湖; 2|锦里"),
        ("a,b\nc,d\ne,f", r#"{"header": 2}"#, "c|d: e|f"),
        ("a,b\n1,01/02/2026", r#"{"day_first": true}"#, "a|b: 1|2026-02-01"),
        ("id;n\n1;1.234", r#"{"decimal_comma": false}"#, "id|n: 1|1.234"),
        ("name,note,city\nAl,one\ntwo,Rome", r#"{"quotes": false}"#, "name|note|city: Al|one\ntwo|Rome"),
        ("a:b\n1:2", r#"{"separator": ":"}"#, "a|b: 1|2"),
        ("a,b\n1,Y\n2,否", r#"{"types": {"B": "bit"}}"#, "a|b: 1|1; 2|0"),
        ("a,b\n1,x", r#"{"types": {"b": "number"}}"#, "csv-value"),
    ] {
        assert_eq!(outcome(&Sheet::of_text(text), &serde_json::from_str(chosen).unwrap()), expected);
    }
    let defined = [Column::new("ID", Type::Int), Column::new("NAME", Type::Text)];
    let reading = Sheet::of_text("1,西湖\n2,锦里").reading(&Choices::default(), &defined).unwrap();
    assert_eq!((reading.header_line, reading.row_count, &*reading.columns[1].name), (None, 2, "NAME"));
}

#[test]
fn a_file_of_many_pieces_is_read_whole() {
    // Rows of an odd length, so that pieces end inside a character, and between a CR and its LF.
    let row = |number: usize| format!("{number:06},\"北\r\n京\",x\r\n");
    let text = format!("id,name,more\r\n{}", (0..40_000).map(row).collect::<String>());
    let expected = read_rows(&text).unwrap();
    assert_eq!((expected.rows.len(), &expected.rows[39_999][1]), (40_000, &SqlValue::from("北\n京")));
    for bytes in [text.as_bytes(), &encoding_rs::GBK.encode(&text).0, &utf16(&text)] {
        let (_folder, sheets) = saved("a.csv", bytes);
        assert!(sheets[0].rows(&Choices::default()).unwrap() == expected);
    }
    let (_folder, sheets) = saved("a.csv", &[text.as_bytes(), b"1,\xff,x"].concat());
    assert!(sheets[0].rows(&Choices::default()).unwrap_err().message.en.starts_with("Line 80002 has bytes"));
}
