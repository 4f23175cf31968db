use super::{outcome, saved};
use mode_sql::{Dialect, Type};
use mode_world::database::SampleData;
use mode_world::files::Files;
use mode_world::sheets::{Choices, Sheet, read_file};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

type Fill<'f> = &'f dyn Fn(&mut Worksheet);

fn book(sheets: &[(&str, Fill)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, fill) in sheets {
        fill(workbook.add_worksheet().set_name(*name).unwrap());
    }
    workbook.save_to_buffer().unwrap()
}

fn read(fill: Fill) -> String {
    outcome(&saved("a.xlsx", &book(&[("Sheet1", fill)])).1[0], &Choices::default())
}

fn shown_as(format: &str) -> Format {
    Format::new().set_num_format(format)
}

#[test]
fn cells_have_the_values_that_excel_shows() {
    let fill = |sheet: &mut Worksheet| {
        let moment = ExcelDateTime::parse_from_str("2026-06-01 09:30:15").unwrap();
        sheet.write_row(0, 0, ["zip", "price", "sum", "at", "opens", "ok", "id", "phone"]).unwrap();
        sheet.write_with_format(1, 0, 7, &shown_as("000")).unwrap();
        sheet.write_with_format(1, 1, 10.5, &shown_as("#,##0.00")).unwrap();
        sheet.write(1, 2, Formula::new("=0.1+0.2").set_result("0.30000000000000004")).unwrap();
        sheet.write_with_format(1, 3, &moment, &shown_as("m/d/yy")).unwrap();
        sheet.write_with_format(1, 4, 0.375, &shown_as("h:mm")).unwrap();
        sheet.write(1, 5, true).unwrap();
        sheet.write_row(1, 6, ["1234567890123456789", "13800138000"]).unwrap();
    };
    assert_eq!(
        read(&fill),
        "zip|price|sum|at|opens|ok|id|phone: 007|10.5|0.3|2026-06-01 09:30:15|09:00:00|1|1234567890123456789|13800138000"
    );
    let reading = saved("a.xlsx", &book(&[("Sheet1", &fill)])).1[0].reading(&Choices::default(), &[]).unwrap();
    assert_eq!((reading.columns[1].kind, reading.columns[7].kind), (Type::Decimal(2), Type::Text));

    let long_id = |sheet: &mut Worksheet| drop(sheet.write(0, 0, "id").unwrap().write(1, 0, 1.23456789012345e17));
    assert_eq!(read(&long_id), "id: 123456789012345000 !lost-digits");
}

#[test]
fn a_merged_cell_belongs_to_each_of_its_rows() {
    let fill = |sheet: &mut Worksheet| {
        sheet.merge_range(0, 1, 1, 3, "Sights of 2026", &Format::new()).unwrap();
        sheet.write_row(3, 1, ["city", "sight", "fee"]).unwrap();
        sheet.merge_range(4, 1, 5, 1, "杭州", &Format::new()).unwrap();
        sheet.write_column(4, 2, ["西湖", "灵隐", "锦里"]).unwrap().write_column(4, 3, [0, 75, 50]).unwrap();
    };
    assert_eq!(read(&fill), "city|sight|fee: 杭州|西湖|0; 杭州|灵隐|75; NULL|锦里|50");
}

#[test]
fn each_worksheet_is_a_table_and_fails_alone() {
    let column = |cells: &'static [&str]| move |sheet: &mut Worksheet| drop(sheet.write_column(0, 0, cells.to_vec()));
    let sheets: [(&str, Fill); 5] = [
        ("Sheet1", &column(&["a", "x"])),
        ("CITY", &column(&["name", "Rome", "Oslo"])),
        ("Empty", &|_| ()),
        ("BAD", &column(&["day", "01/02/2026"])),
        ("Sheet5", &column(&["b"])),
    ];
    let (folder, _) = saved("trips.XLSX", &book(&sheets));
    let catalogue = SampleData::new(&[folder.path().into()], Dialect::SqlServer).catalogue().unwrap();
    let tables: Vec<_> = catalogue.tables.iter().map(|table| (table.name.as_str(), table.row_count)).collect();
    assert_eq!(tables, [("trips", Some(1)), ("CITY", Some(2)), ("BAD", None), ("trips_Sheet5", Some(0))]);
    assert!(catalogue.tables[2].fault.as_ref().unwrap().message.en.contains("trips.XLSX: BAD: Line 2"));

    let files = Files::new(&dunce::canonicalize(folder.path()).unwrap());
    assert_eq!(read_file(&files, "trips.XLSX#CITY").unwrap().rows.len(), 2);
    assert!(read_file(&files, "trips.XLSX").unwrap_err().message.en.ends_with("Sheet1, CITY, BAD, Sheet5"));
}

#[test]
fn a_workbook_beside_the_csv_file_that_was_saved_from_it_does_not_double_the_rows() {
    let fill = |sheet: &mut Worksheet| drop(sheet.write_column(0, 0, ["name", "Rome"]));
    let (folder, _) = saved("All.xlsx", &book(&[("CITY", &fill), ("PORT", &fill)]));
    std::fs::write(folder.path().join("city.csv"), "name\nRome").unwrap();
    let catalogue = SampleData::new(&[folder.path().into()], Dialect::SqlServer).catalogue().unwrap();
    let tables: Vec<_> = catalogue.tables.iter().map(|table| (table.name.as_str(), table.row_count)).collect();
    assert_eq!(tables, [("city", Some(1)), ("PORT", Some(1))]);
    let reading = catalogue.tables[0].sheet.as_ref().unwrap().reading.as_ref().unwrap();
    assert!(reading.notes[0].message.en.contains("All.xlsx is not loaded"));
}

#[test]
fn a_file_is_known_by_what_it_holds() {
    assert_eq!(outcome(&saved("a.xls", b"a\tb\n1\t2").1[0], &Choices::default()), "a|b: 1|2");
    let (folder, _) = saved("a.csv", b"a");
    std::fs::write(folder.path().join("a.xlsx"), b"PK\x03\x04 and no more").unwrap();
    assert_eq!(Sheet::open(&folder.path().join("a.xlsx")).err().unwrap().code, "bad-workbook");
}

/// Both files were written by Python: `old.xls` by xlwt, and `never-calculated.xlsx` by openpyxl.
#[test]
fn workbooks_of_other_programs() {
    let (_folder, sheets) = saved("old.xls", include_bytes!("old.xls"));
    let rows = "city|sight|fee|since: 杭州|西湖|0|2026-06-01; 杭州|灵隐|75.5|2026-06-13";
    assert_eq!((sheets[0].worksheet(), outcome(&sheets[0], &Choices::default())), (Some("景点"), rows.into()));

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/world/sheets/never-calculated.xlsx");
    let fault = Sheet::open(path.as_ref()).err().unwrap();
    assert!(fault.message.en.contains("The formula in B2 has no value"), "{fault}");
}
