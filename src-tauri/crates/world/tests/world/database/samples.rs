use super::{SampleData, brief, check, load};
use mode_sql::Dialect::{MySql, PostgreSql, SqlServer};
use mode_world::sheets::read_rows;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_management_studio_script() {
    let script = "USE [Travel]\r\nGO\r\nSET ANSI_NULLS ON\r\nGO\r\nCREATE TABLE [dbo].[CITY](
        [ID] [int] IDENTITY(1,1) NOT NULL, [NAME] [nvarchar](max) NULL, [PRICE] [decimal](10, 2) NULL, [AT] [datetime] NULL, [OK] [bit] NOT NULL,
        CONSTRAINT [PK_CITY] PRIMARY KEY CLUSTERED ([ID] ASC) WITH (PAD_INDEX = OFF, ALLOW_ROW_LOCKS = ON) ON [PRIMARY]
        ) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
        GO
        SET IDENTITY_INSERT [dbo].[CITY] ON
        INSERT [dbo].[CITY] ([ID], [NAME], [PRICE], [AT], [OK]) VALUES (7, N'北京', CAST(10.00 AS Decimal(10, 2)), CAST(N'2026-06-01T09:30:00.000' AS DateTime), 0)
        SET IDENTITY_INSERT [dbo].[CITY] OFF
        GO
        ALTER TABLE [dbo].[CITY] ADD CONSTRAINT [DF_OK] DEFAULT ((1)) FOR [OK]
        GO
        ALTER TABLE [dbo].[CITY] WITH CHECK ADD CONSTRAINT [FK] FOREIGN KEY([ID]) REFERENCES [dbo].[X] ([ID])
        GO
        CREATE PROCEDURE p AS BEGIN SELECT 1; DELETE FROM CITY; END
        GO
        CREATE NONCLUSTERED INDEX [IX] ON [dbo].[CITY] ([AT] ASC)
        GO
        EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'城市'";
    let utf16: Vec<u8> = format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    check(
        &load(&[("a.sql", &utf16)], SqlServer).unwrap(),
        "insert into CITY (NAME) values ('x'); select ID, NAME, PRICE / 4, AT, OK from CITY => 7|北京|2.5|2026-06-01 09:30:00|0; 8|x|NULL|NULL|1",
    );
}

#[test]
fn dumps_of_mysql_postgresql_and_sqlite() {
    let mysql = r"/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */; SET NAMES utf8mb4; DROP TABLE IF EXISTS `t`;
        CREATE TABLE `t` (`id` int(11) unsigned NOT NULL AUTO_INCREMENT, `s` varchar(9) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'x',
        PRIMARY KEY (`id`), KEY `k` (`s`)) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4;
        LOCK TABLES `t` WRITE; /*!40000 ALTER TABLE `t` DISABLE KEYS */; INSERT INTO `t` VALUES (1,'it\'s'); UNLOCK TABLES;";
    let postgres = "SET statement_timeout = 0; SELECT pg_catalog.set_config('search_path', '', false);
        CREATE TABLE public.t (id integer NOT NULL, s character varying(9) DEFAULT 'x'::character varying); ALTER TABLE public.t OWNER TO app;
        INSERT INTO public.t VALUES (1, 'it''s'); ALTER TABLE ONLY public.t ADD CONSTRAINT k PRIMARY KEY (id);";
    let sqlite = "PRAGMA foreign_keys=OFF; BEGIN TRANSACTION; CREATE TABLE t (id, s); INSERT INTO t VALUES (1, printf('%s', 'it''s')); COMMIT;";
    for (script, dialect) in [(mysql, MySql), (postgres, PostgreSql), (sqlite, SqlServer)] {
        check(&load(&[("a.sql", script.as_bytes())], dialect).unwrap(), "select * from t => 1|it's");
    }
}

#[test]
fn a_broken_script_names_its_file_and_line() {
    let fault = load(&[("a.sql", b"create table t (a int);\ninsert into t values ('x');")], SqlServer).err().unwrap();
    assert!(fault.to_string().contains("a.sql: SQL line 2: Cannot convert"), "{fault}");
}

#[test]
fn a_sqlite_file_is_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("旅行 100%#.db");
    let script = "create table t (id integer primary key, at datetime, p numeric(9,2), s text); insert into t values (1, '2026-06-01T09:30', 10, 'Ab')";
    rusqlite::Connection::open(&path).unwrap().execute_batch(script).unwrap();
    let before = std::fs::read(&path).unwrap();
    check(
        &SampleData::load(std::slice::from_ref(&path), SqlServer).unwrap(),
        "select p / 4 from t where at = '2026-06-01 09:30:00' and s = 'aB' => 2.5
        delete from t; select count(*) from t => 0",
    );
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let gbk = encoding_rs::GBK
        .encode("编号,城市,价格,日期\r\n007,\"北京,中国\",1234.5,2026-06-01\r\n8,天津,,2026-06-13\r\n")
        .0;
    for bytes in [
        &gbk,
        "```\n编号,城市,价格,日期\n007,\"北京,中国\",¥１２３４.５,1-Jun-26\n8,天津,#N/A,13 Jun 2026\n```".as_bytes(),
        "\u{feff}城市表,,,\n导出:,今天,,\n,,,\n编号,城市,价格,日期,\n007,\"北京,中国\",\"1,234.50\",2026/6/1,\n\n8,天津,NULL,2026/6/13,\n,,,\n".as_bytes(),
        "sep=;\n编号;城市;价格;日期\n007;北京,中国;1.234,5;01.06.2026\n8;天津;;13.06.2026".as_bytes(),
        "编号\t城市\t价格\t日期\n007\t北京,中国\t1234.5\t6/1/2026\n8\t天津\t\t6/13/2026".as_bytes(),
    ] {
        check(
            &load(&[("City.CSV", bytes), ("~$City.csv", b"\"")], SqlServer).unwrap(),
            "select 编号 + '号', 城市, 价格 * 2, dateadd(day, 1, 日期) from city => 007号|北京,中国|2469|2026-06-02; 8号|天津|NULL|2026-06-14",
        );
    }
}

#[test]
fn a_last_row_is_kept_whatever_it_looks_like() {
    let menu = "ID,NAME,DELETED\n10,明细,0\n20,趋势,0\n30,汇总,0\n";
    check(&load(&[("menu.csv", menu.as_bytes())], SqlServer).unwrap(), "select count(*) from menu => 3");
    assert_eq!(brief(&read_rows("item,n\na,1\nb,2\nTotal,3").unwrap()), "a|1; b|2; Total|3");
}

#[test]
fn a_column_with_no_heading_does_not_make_a_row_the_header() {
    let rows = read_rows("name,city,\nAl,Rome,new\nBo,Oslo,moved\n").unwrap();
    assert_eq!(
        (rows.columns.join(" "), brief(&rows)),
        ("name city column3".into(), "Al|Rome|new; Bo|Oslo|moved".into())
    );
    let fault = read_rows("\n\nname,city\nAl,Rome,new\nBo,Oslo,moved\n").unwrap_err();
    assert!(fault.message.en.starts_with("Line 4 has 3 values"), "{fault}");
}

#[test]
fn a_script_can_give_a_sheet_its_types() {
    let files: [(_, &[u8]); 2] =
        [("t.csv", b"phone,n\n13800138000,01\n"), ("z.sql", b"create table t (n int, phone varchar(20))")];
    check(&load(&files, SqlServer).unwrap(), "select n, phone + '1' from t => 1|138001380001");
}

#[test]
fn a_doubtful_sheet_is_refused_with_its_cause() {
    for (text, code) in [
        ("a,b\n1,01/02/2026", "csv-date"),
        ("a,b\n1,\"open\n2,x", "csv-quote"),
        ("a,b\n1,x\n2,y,z", "csv-width"),
        ("a,b\n2,y,z", "csv-width"),
        ("a,A\n1,2", "csv-header"),
        ("\n\n", "csv-empty"),
    ] {
        assert_eq!(read_rows(text).map(|rows| brief(&rows)).unwrap_err().code, code, "{text}");
    }
    assert_eq!(brief(&read_rows("note\nOne; two\nthree\nfour | five").unwrap()), "One; two; three; four | five");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn quoted_cells_come_back_whole(rows in prop::collection::vec(["x[a北,;|\t\"\n]{0,5}x"; 3], 0..5)) {
        let quoted = |row: &[String; 3]| row.each_ref().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(",") + "\n";
        let read = read_rows(&format!("a,b,c\n{}", rows.iter().map(quoted).collect::<String>())).unwrap();
        prop_assert_eq!(read.rows, rows.iter().map(|row| row.iter().map(|cell| cell.as_str().into()).collect()).collect::<Vec<Vec<_>>>());
    }
}
