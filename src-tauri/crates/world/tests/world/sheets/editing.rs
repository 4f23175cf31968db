use super::{saved, utf16};
use mode_sql::SqlValue;
use mode_syntax::Fault;
use mode_world::sheets::{Choices, RowEdit, Sheet, Shown, read_rows};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn shown(sheet: &Sheet, index: usize) -> Shown {
    let mut rows = sheet.rows(&Choices::default()).unwrap();
    Shown { index, values: rows.columns.into_iter().zip(rows.rows.remove(index)).collect() }
}

fn edited(bytes: &[u8], edit: impl Fn(&Sheet) -> RowEdit) -> Result<Vec<u8>, Fault> {
    let (_folder, sheets) = saved("a.csv", bytes);
    sheets[0].edited(&edit(&sheets[0]), &Choices::default(), &[])
}

fn change(bytes: &[u8], index: usize, column: &str, text: &str) -> Result<Vec<u8>, Fault> {
    edited(bytes, |sheet| RowEdit::Change { row: shown(sheet, index), cell: (column.into(), Some(text.into())) })
}

#[test]
fn an_edit_leaves_every_other_byte() {
    let text = "价格表;;\r\n编号;名称;价格\r\n1; \t西湖 ;1.234,50\r\n\r\n2;\"灵隐\n寺\";7,00\n(2 rows affected)";
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    for encode in [&gbk as &dyn Fn(&str) -> Vec<u8>, &utf16, &|text| format!("\u{feff}{text}").into()] {
        let (bytes, with) = (encode(text), |old: &str, new: &str| Ok(encode(&text.replace(old, new))));
        assert_eq!(change(&bytes, 0, "价格", "9.5"), with("1.234,50", "9,5"));
        assert_eq!(change(&bytes, 1, "名称", "=1+1;x"), with("灵隐\n寺", "'=1+1;x"));
        assert_eq!(edited(&bytes, |sheet| RowEdit::Delete { row: shown(sheet, 1) }), with("2;\"灵隐\n寺\";7,00\n", ""));
        let add = |_: &Sheet| RowEdit::Add { cells: vec![("编号".into(), Some("3".into()))] };
        assert_eq!(edited(&bytes, add), with("(2 rows", "3;;\n(2 rows"));
    }
    assert_eq!(change(&gbk(text), 0, "名称", "😀").unwrap_err().code, "unencodable");
    assert_eq!(change(&gbk(text), 0, "价格", "dear").unwrap_err().code, "csv-value");
    assert_eq!(edited(b"a,b\n1,2", |_| RowEdit::Add { cells: Vec::new() }).unwrap(), b"a,b\n1,2\nNULL,NULL");
}

#[test]
fn a_row_is_found_by_its_values() {
    let delete = |index, id: i64| {
        move |_: &Sheet| RowEdit::Delete { row: Shown { index, values: vec![("ID".into(), id.into())] } }
    };
    assert_eq!(edited(b"id,n\n2,a\n1,b\n", delete(0, 1)).unwrap(), b"id,n\n2,a\n");
    assert_eq!(edited(b"id,n\n1,a\n1,b\n", delete(1, 1)).unwrap(), b"id,n\n1,a\n");
    assert_eq!(edited(b"id,n\n2,a\n", delete(0, 1)).unwrap_err().code, "no-such-row");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_typed_text_comes_back_and_is_no_formula(text in "[a北 ,\"\n=+@'-]{0,4}|NULL|#N/A|007") {
        let bytes = match change(b"id,name\n1,x\n2,y\n", 0, "name", &text) {
            Ok(bytes) => bytes,
            Err(fault) => {
                let is_awkward = text.trim() != text || text.contains('\'');
                prop_assert!(fault.code == "not-editable" && is_awkward, "{fault}");
                return Ok(());
            }
        };
        let written = String::from_utf8(bytes).unwrap();
        let rows = read_rows(&written).unwrap().rows;
        prop_assert_eq!(rows, [[SqlValue::Int(1), text.as_str().into()], [SqlValue::Int(2), "y".into()]]);
        let in_excel = csv::Reader::from_reader(written.as_bytes()).into_records().next().unwrap().unwrap();
        prop_assert!(!in_excel[1].trim_start().starts_with(['=', '+', '-', '@']), "{written}");
    }
}
