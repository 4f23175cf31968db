//! What cannot be loaded fails the tables that it bears on, and no others.

use super::{RunDatabase, SampleData, answer, load};
use mode_sql::Dialect::{self, MySql, PostgreSql, SqlServer};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// `middle` starts on line 3. `SET` shows that the script is not in SQLite's own SQL.
fn around(middle: &str, dialect: Dialect) -> SampleData {
    let end = if dialect == SqlServer { "\nGO\n" } else { "\n" };
    let script = format!(
        "set names utf8; create table T (A int primary key, B int); create view V as select A from T;
        create table GOOD (A int); insert into T values (1, 1); insert into GOOD values (1);
{middle}{end}insert into GOOD values (2);"
    );
    load(&[("a.sql", script.as_bytes())], dialect).unwrap()
}

#[test]
fn a_statement_that_is_not_run_fails_the_table_that_it_would_change() {
    for (dialect, middle, line, cause) in [
        (SqlServer, "insert T values (2, 0),\n(3, 'x'), (4, 0)", 4, "Cannot convert “x”"),
        (SqlServer, "insert T values (2, 0),\n(1, 0)", 4, "the key of an earlier row"),
        (SqlServer, "insert T values (2)", 3, "takes 2 values"),
        (SqlServer, "insert T (C) values (2)", 3, "no column C"),
        (SqlServer, "insrt into T values (2, 0)", 3, "is not expected"),
        (SqlServer, "GO\ninsert T values (2, 0)\nGO 5", 5, "GO 5"),
        (SqlServer, "bulk insert T from 'rows.txt'", 3, "BULK"),
        (SqlServer, "merge T using GOOD on 1 = 1 when matched then delete;", 3, "MERGE"),
        (SqlServer, "update x set B = dbo.f(1) from T x", 3, "not supported"),
        (SqlServer, "if serverproperty('Edition') = 1\ndelete from T", 4, "IF cannot be decided"),
        (SqlServer, "if exists (select * from sys.indexes) drop table T", 3, "IF cannot be decided"),
        (SqlServer, "begin tran delete from T\nrollback", 4, "ROLLBACK"),
        (SqlServer, "exec ('delete from T where A = ' + @n)", 3, "is not run here"),
        (SqlServer, "go\ncreate proc fill as insert T values (5, 5)\ngo\nexec fill", 6, "EXEC fill would change"),
        (SqlServer, "declare @n int = 2 select @n = dbo.f()\ninsert T values (@n, 0)", 4, "@n"),
        (SqlServer, "set dateformat dmy\nupdate T set B = day('1/2/2026')", 4, "DATEFORMAT"),
        (SqlServer, "exec sp_rename 'dbo.T.B', 'C', 'COLUMN'", 3, "sp_rename"),
        (SqlServer, "create table sales.T (A int)", 3, "does not tell databases or schemas apart"),
        (SqlServer, "insert T values (2, 1)\ncreate unique index U on T (B)", 4, "UNIQUE"),
        (SqlServer, "insert T values (2, 0) (3, 0)", 3, "is not expected"),
        (MySql, "insert into T values (2, 'n/a');", 3, "(column B)"),
        (MySql, "load data infile 'x' into table T;", 3, "LOAD"),
        (MySql, "insert into T values (1, 5) on duplicate key update B = 5;", 3, "ON DUPLICATE KEY"),
        (MySql, "create trigger tr after insert on GOOD for each row begin delete from T; end;", 4, "sets off tr"),
        (PostgreSql, "do $$ begin update T set B = 2; end $$;", 3, "DO would change"),
        (PostgreSql, "create function f() returns void as $$ delete from T $$ language sql;\nselect f();", 4, "SELECT"),
        (PostgreSql, "copy T from '/rows.txt';", 3, "COPY"),
        (PostgreSql, "copy T from stdin;\n2\t0\n3\tx\n4\t0\n\\.", 5, "Cannot convert “x”"),
    ] {
        let run = RunDatabase::new(around(middle, dialect), None);
        for name in ["T", "V"] {
            let found = answer(&run, dialect, &format!("select * from {name}"));
            let is_named = found.contains(&format!("a.sql: SQL line {line}: ")) && found.contains(cause);
            assert!(found.starts_with("missing: ") && is_named, "{middle}\n{found}");
        }
        assert_eq!(answer(&run, dialect, "select * from GOOD"), "1; 2", "{middle}");
    }
}

#[test]
fn what_reads_a_failed_table_fails_and_a_drop_begins_afresh() {
    let broken = "insert T values (2, 'x')\nselect A into COPIED from T\ndrop table T\ncreate table T (A int)";
    let run = RunDatabase::new(around(broken, SqlServer), None);
    assert!(answer(&run, SqlServer, "select * from COPIED").contains("T could not be loaded"));
    assert_eq!(answer(&run, SqlServer, "select count(*) from T"), "0");
}

#[test]
fn what_may_change_any_table_is_a_fault_of_the_file() {
    for (dialect, middle) in [(SqlServer, "exec fill_all"), (SqlServer, "exec (@sql)"), (PostgreSql, r"\i rows.sql")] {
        let sample = around(middle, dialect);
        let faults = &sample.catalogue().unwrap().faults;
        assert!(matches!(&faults[..], [only] if only.message.en.contains("a.sql: SQL line 3")), "{faults:?}");
        assert_eq!(answer(&RunDatabase::new(sample, None), dialect, "select * from GOOD"), "1; 2");
    }
}

#[test]
fn a_file_that_breaks_off_fails_all_its_tables() {
    for (dialect, end, cause) in [
        (SqlServer, "insert A values ('x", "never closed"),
        (MySql, "insert into A values (1), (2", "ends in the middle"),
        (MySql, "insert into A values (1),", "ends in the middle"),
        (PostgreSql, "copy A from stdin;\n1\n", "ends in the middle"),
    ] {
        let script = format!("create table A (N int); create table B (N int);\n{end}");
        let files: [(_, &[u8]); 2] = [("a.sql", script.as_bytes()), ("b.sql", b"create table C (N int)")];
        let run = RunDatabase::new(load(&files, dialect).unwrap(), None);
        let found = answer(&run, dialect, "select * from B");
        assert!(found.contains("a.sql: SQL line 2") && found.contains(cause), "{found}");
        assert_eq!(answer(&run, dialect, "select count(*) from C"), "0");
    }
}

#[test]
fn a_dump_in_another_dialect_says_so() {
    let dump = b"-- MySQL dump 10.13\nCREATE TABLE `t` (`a` int, KEY `k` (`a`)) ENGINE=InnoDB;\nINSERT INTO `t` VALUES ('it\\'s');";
    let fault = load(&[("a.sql", dump)], SqlServer).err().unwrap();
    assert!(fault.message.en.contains("written for MySQL, but the workspace's SQL dialect is SQL Server"), "{fault}");
}

const WORDS: &str = "create table alter add drop T A ( ( ) ) , ; . insert into values 1 'x' 0x if else begin end while_ default \
    constraint primary key index on view as select exists exec \nGO\n copy from stdin :: cast null like trigger $$ [ ] ` \\ identity";

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_jumble_of_words_ends_the_load(
        opening in prop::sample::select(&["", "alter table T", "create table N (", "insert into T", "if", "create"]),
        words in prop::collection::vec(prop::sample::select(WORDS.split(' ').collect::<Vec<_>>()), 0..12),
        dialect in prop::sample::select(&[SqlServer, MySql, PostgreSql]),
    ) {
        let script = format!("create table T (A int);\n{opening} {}", words.join(" "));
        let files: [(_, &[u8]); 2] = [("a.sql", script.as_bytes()), ("b.sql", b"create table GOOD (N int)")];
        let run = RunDatabase::new(load(&files, dialect).unwrap(), None);
        prop_assert_eq!(answer(&run, dialect, "select count(*) from GOOD"), "0");
    }
}
