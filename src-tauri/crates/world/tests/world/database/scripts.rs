//! Scripts in the spellings of the tools that write them.

use super::{RunDatabase, SampleData, answer, ask, check, load};
use mode_engine::{Chat, Output};
use mode_sql::Dialect::{self, MySql, PostgreSql, SqlServer};
use mode_sql::SqlValue;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::time::Duration;

/// Nothing in it may fail.
pub fn sound(script: impl AsRef<[u8]>, dialect: Dialect) -> SampleData {
    let sample = load(&[("a.sql", script.as_ref())], dialect).unwrap();
    let faults: Vec<_> = sample.catalogue().unwrap().all_faults().map(ToString::to_string).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    sample
}

fn passed_over(sample: &SampleData) -> Vec<String> {
    let catalogue = sample.catalogue().unwrap();
    catalogue.passed_over.iter().map(|passed| format!("{}: {} × {}", passed.line, passed.what, passed.count)).collect()
}

#[test]
fn management_studio_with_its_database_guards_and_hex_values() {
    let sample = sound(
        "USE [master]
GO
CREATE DATABASE [Desk] CONTAINMENT = NONE ON PRIMARY ( NAME = N'Desk', FILENAME = N'C:\\Desk.mdf' , SIZE = 8192KB )
GO
IF (1 = FULLTEXTSERVICEPROPERTY('IsFullTextInstalled'))
begin
EXEC [Desk].[dbo].[sp_fulltext_database] @action = 'enable'
end
GO
ALTER DATABASE [Desk] SET ANSI_NULLS OFF
GO
CREATE TYPE [dbo].[Phone] FROM [nvarchar](25) NULL
GO
IF NOT EXISTS (SELECT * FROM sys.objects WHERE object_id = OBJECT_ID(N'[dbo].[TOUR]') AND type in (N'U'))
BEGIN
CREATE TABLE [dbo].[TOUR](
    [ID] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL,
    [NAME] [nvarchar](50) COLLATE Chinese_PRC_CI_AS NOT NULL,
    [TEL] [dbo].[Phone] NULL,
    [DAYS] [tinyint] NULL,
    [HOURS]  AS ([DAYS]*(24)) PERSISTED,
    [AT] [datetime] NULL, [ON] [date] NULL, [SMALL] [smalldatetime] NULL,
    [PHOTO] [image] NULL, [GUID] [uniqueidentifier] ROWGUIDCOL NULL, [V] [timestamp] NOT NULL,
 CONSTRAINT [PK_TOUR] PRIMARY KEY CLUSTERED ([ID] ASC)WITH (PAD_INDEX = OFF, IGNORE_DUP_KEY = OFF) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
END
GO
IF NOT EXISTS (SELECT * FROM sys.views WHERE object_id = OBJECT_ID(N'[dbo].[LONG]'))
EXEC dbo.sp_executesql @statement = N'CREATE VIEW [dbo].[LONG] (N) AS SELECT NAME + ''!'' FROM TOUR WHERE DAYS > 2'
GO
SET IDENTITY_INSERT [dbo].[TOUR] ON
INSERT [dbo].[TOUR] ([ID], [NAME], [TEL], [DAYS], [AT], [ON], [SMALL], [PHOTO]) VALUES (4, N'西湖
GO
it''s', N'007', 3, CAST(0x0000B55600A4CB81 AS DateTime), CAST(0xB14A0B00 AS Date), CAST(0xB556025B AS SmallDateTime), 0x89504E47)
INSERT [dbo].[TOUR] ([ID], [NAME], [DAYS]) VALUES (5, N'a' + CHAR(66), -1)
SET IDENTITY_INSERT [dbo].[TOUR] OFF
ALTER TABLE [dbo].[TOUR] ADD  CONSTRAINT [DF_DAYS]  DEFAULT ((7)) FOR [DAYS]
ALTER TABLE [dbo].[TOUR]  WITH CHECK ADD  CONSTRAINT [FK] FOREIGN KEY([DAYS]) REFERENCES [dbo].[X] ([ID])
ON UPDATE CASCADE ON DELETE SET NULL
ALTER TABLE [dbo].[TOUR] CHECK CONSTRAINT [FK]
GO
CREATE PROCEDURE [dbo].[wipe] AS BEGIN DELETE FROM TOUR; END
GO
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'delete from TOUR' , @level0type=N'SCHEMA'
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'线路'
GO",
        SqlServer,
    );
    check(
        &sample,
        "select ID, len(NAME), TEL + '1', HOURS, PHOTO from TOUR => 4|10|0071|72|0x89504E47; 5|2|NULL|-24|NULL
        select AT, [ON], SMALL from TOUR where ID = 4 => 2027-02-06 10:00:00.003|2027-02-06|2027-02-06 10:03:00
        select right(N, 5) from LONG => it's!
        insert into TOUR (NAME) values ('x'); select ID, HOURS from TOUR where NAME = 'X' => 6|168",
    );
    let listed = passed_over(&sample);
    for line in
        ["1: USE × 1", "3: CREATE DATABASE × 1", "42: CREATE PROCEDURE × 1", "44: EXEC sp_addextendedproperty × 2"]
    {
        assert!(listed.contains(&line.to_owned()), "{line} is not in {listed:#?}");
    }
}

#[test]
fn times_as_sql_server_stores_them() {
    let script = "create table T (A time, B time(0), C datetime2(7), D datetime2(0))
        insert T values (cast(0x0700E03495640000 as Time), cast(0x00A08C0000000000 as Time),
            cast(0x0700E0349564B14A0B as DateTime2), cast(0x00A08C00B14A0B0000 as DateTime2))";
    check(&sound(script, SqlServer), "select * from T => 12:00:00|10:00:00|2027-02-06 12:00:00|2027-02-06 10:00:00");
}

#[test]
fn a_missing_semicolon_hides_no_write() {
    let script = "use desk
        create table t (a varchar(9)) engine = innodb
        insert into t values ('a');
        set names utf8
        update t set a = concat(a, _utf8'b');
        grant all on t to guest
        insert into t values (_utf8mb4'c');";
    check(&sound(script, MySql), "select * from t => ab; c");
}

#[test]
fn navicat_and_powerdesigner_for_sql_server() {
    let navicat =
        "IF EXISTS (SELECT * FROM sys.all_objects WHERE object_id = OBJECT_ID(N'[dbo].[U]') AND type IN ('U'))
    DROP TABLE [dbo].[U]
GO
CREATE TABLE [dbo].[U] ([id] bigint  IDENTITY(1,1) NOT NULL, [n] nvarchar(9) COLLATE Chinese_PRC_CI_AS DEFAULT '' NULL,
  [at] datetime2(7) DEFAULT NULL NULL, [ok] bit DEFAULT 0 NOT NULL)
GO
ALTER TABLE [dbo].[U] SET (LOCK_ESCALATION = TABLE)
GO
BEGIN TRANSACTION
GO
INSERT INTO [dbo].[U] ([id], [n], [at], [ok]) VALUES (N'1', N'a', N'2026-06-01 09:30:00.0000000', N'1');
GO
COMMIT
GO
DBCC CHECKIDENT ('[dbo].[U]', RESEED, 99)
GO
ALTER TABLE [dbo].[U] ADD CONSTRAINT [PK__U] PRIMARY KEY CLUSTERED ([id])
WITH (PAD_INDEX = OFF, STATISTICS_NORECOMPUTE = OFF)
ON [PRIMARY]
GO\n";
    // Run twice, its guard must drop the table.
    check(
        &sound(navicat.repeat(2), SqlServer),
        "insert into U (n) values ('b'); select id, n, year(at), ok from U => 1|a|2026|1; 100|b|NULL|0",
    );
    let designer =
        "if exists (select 1 from sys.sysreferences r join sys.sysobjects o on (o.id = r.constid and o.type = 'F')
   where r.fkeyid = object_id('STOP') and o.name = 'FK_STOP')
alter table STOP
   drop constraint FK_STOP
go
if exists (select 1 from sysindexes where id = object_id('STOP') and name = 'IX' and indid > 0)
   drop index STOP.IX
go
create table STOP (CODE char(2) not null, SEATS numeric identity, constraint PK_STOP primary key nonclustered (CODE), )
go
declare @CurrentUser sysname
select @CurrentUser = user_name()
execute sp_addextendedproperty 'MS_Description', '站点', 'user', @CurrentUser, 'table', 'STOP'
go
create unique index IX on STOP (CODE ASC)
go
insert STOP values ('HZ')";
    check(&sound(designer, SqlServer), "select * from STOP => HZ|1\ninsert STOP values ('hz') => sql-failed…");
}

#[test]
fn a_script_written_by_hand_for_sql_server() {
    let script = r#"set nocount on set dateformat mdy
raiserror('Starting at %s', 0, 1, 'once') with nowait
if exists (select * from sysdatabases where name = 'desk') begin drop database desk end
if db_name() <> 'desk' raiserror('No', 22, 127) with log else checkpoint
execute sp_addtype code, 'varchar(6)', 'NOT NULL'
create table "Tour Days" ("ID" "int" not null, CODE code check (CODE like '[0-9]%') constraint K primary key clustered,
    PRICE "money" null constraint "DF" default (0), AT datetime default (getdate()))
grant select, insert, update on "Tour Days" to guest
insert "Tour Days" values (1, '01', $19.99, '06/12/91') insert "Tour Days" values (2, '02', default, '7/4/2026 9:30')
set dateformat dmy
insert "Tour Days" values (3, '03', 1, '7/4/2026')
set dateformat mdy
declare @n int = 3
while @n < 5 begin set @n += 1 if @n = 4 insert "Tour Days" (ID, CODE, AT) values (@n, @n, null) end
if (select count(*) from "Tour Days") = 4 update "Tour Days" set PRICE = case when ID = 4 then 2 else PRICE end
else delete "Tour Days"
if not exists (select 1 from syscolumns where id = object_id('Tour Days') and name = 'NOTE')
    alter table "Tour Days" add NOTE varchar(9) default 'x', KIND int not null default 5
if not exists (select 1 from information_schema.columns where table_name = 'Tour Days' and column_name = 'NOTE')
    delete "Tour Days"
return
delete "Tour Days"
go
insert "Tour Days" (ID, CODE, AT) select 5, '05', null union all select 6, '06', null"#;
    check(
        &sound(script, SqlServer),
        "select CODE, PRICE * 100, AT from [Tour Days] where ID < 5 order by ID => 01|1999|1991-06-12 00:00:00; 02|0|2026-07-04 09:30:00; 03|100|2026-04-07 00:00:00; 4|200|NULL
        select NOTE, KIND from [Tour Days] where ID in (1, 6) order by ID => NULL|5; x|5",
    );
}

#[test]
fn mysqldump_with_bits_blobs_triggers_and_views() {
    let head = r"/*M!999999\- enable the sandbox mode */
/*!50503 SET NAMES utf8mb4 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `desk` /*!40100 DEFAULT CHARACTER SET utf8mb4 */;
DROP TABLE IF EXISTS `t`;
CREATE TABLE `t` (
  `id` bigint(20) unsigned zerofill NOT NULL AUTO_INCREMENT COMMENT '编号; it''s',
  `key` varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL DEFAULT '',
  `on` bit(1) NOT NULL DEFAULT b'1', `mask` bit(8) DEFAULT NULL, `photo` longblob,
  `at` datetime NULL DEFAULT NULL ON UPDATE CURRENT_TIMESTAMP,
  `loud` varchar(21) GENERATED ALWAYS AS (concat(`key`,_utf8mb4'!')) VIRTUAL,
  PRIMARY KEY (`id`) USING BTREE, UNIQUE KEY `u` (`key`(10)), FULLTEXT KEY `f` (`key`)
) ENGINE=InnoDB AUTO_INCREMENT=200 DEFAULT CHARSET=utf8mb4 COMMENT='表' /*!50100 PARTITION BY HASH (`id`) */;
/*!50001 CREATE VIEW `v` AS SELECT 1 AS `key`*/;
/*!40000 ALTER TABLE `t` DISABLE KEYS */;
INSERT INTO `t` (`id`, `key`, `on`, `mask`, `photo`, `at`) VALUES (0,'a',_binary '\0','A',_binary '";
    let tail = r#"\'\0','0000-00-00 00:00:00'),(1,'A',b'1',0x10,'文字','2026-06-01 09:30:00'),(2,"西\"湖\\\%",1,NULL,NULL,NULL);
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `tr` BEFORE INSERT ON `t` FOR EACH ROW BEGIN SET new.key = 'x'; END */;;
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE `p`() BEGIN DELETE FROM t; END$$
DELIMITER ;
/*!50001 DROP VIEW IF EXISTS `v`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50013 DEFINER=`root`@`%` SQL SECURITY DEFINER */
/*!50001 VIEW `v` AS select `t`.`key` AS `key` from `t` where (`t`.`id` = 2) */;"#;
    check(
        &sound([head.as_bytes(), b"\x89P\xff", tail.as_bytes()].concat(), MySql),
        r#"select id, `on`, mask, photo, at, loud from t where id < 2 => 0|0|65|0x8950FF2700|0000-00-00 00:00:00|a!; 1|1|16|文字|2026-06-01 09:30:00|A!
        select * from v => 西"湖\\%
        insert into t (`key`) values ('b'); select id, `on` from t where `key` = 'b' => 200|1"#,
    );
}

#[test]
fn keys_and_columns_that_mysql_scripts_add_later() {
    let script = "CREATE TABLE t (id int NOT NULL, name varchar(9), old int); # a comment
        INSERT INTO t VALUES (2, '7', 0), (1, '8', 0);
        ALTER TABLE t ADD PRIMARY KEY (id), ADD KEY n (name), MODIFY id int NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=9;
        ALTER TABLE t CHANGE name seats int, DROP COLUMN old, ADD kind char(1) DEFAULT 'x' AFTER id;
        INSERT IGNORE INTO t VALUES (1, 'y', 0), (0, 'z', 3);
        REPLACE INTO t VALUES (2, DEFAULT, 5);
        INSERT INTO t VALUES (20, 'w', 0) ON DUPLICATE KEY UPDATE seats = 1;";
    check(&sound(script, MySql), "select * from t => 1|x|8; 2|x|5; 9|z|3; 20|w|0");
}

#[test]
fn pg_dump_with_copy_sequences_types_and_partitions() {
    let script = r#"\restrict abc
SELECT pg_catalog.set_config('search_path', '', false);
CREATE TYPE public.grade AS ENUM ('low', 'high');
CREATE DOMAIN public.seats AS integer CONSTRAINT c CHECK ((VALUE >= 0));
CREATE FUNCTION public.f() RETURNS void LANGUAGE sql AS $_$ DELETE FROM t; $_$;
ALTER FUNCTION public.f() OWNER TO app;
CREATE TABLE public.t (id integer NOT NULL, "Note" character varying(9) DEFAULT 'x'::character varying, ok boolean,
    g public.grade DEFAULT 'low'::public.grade, n public.seats, tags text[], fulltext tsvector, b bytea,
    at timestamp(3) with time zone, u uuid DEFAULT public.uuid_generate_v1());
CREATE SEQUENCE public.t_id_seq AS integer START WITH 1;
ALTER TABLE public.t_id_seq OWNER TO app;
ALTER TABLE ONLY public.t ALTER COLUMN id SET DEFAULT nextval('public.t_id_seq'::regclass);
CREATE TABLE public.sale (day date NOT NULL, id bigint NOT NULL) PARTITION BY RANGE (day);
CREATE TABLE public.sale_1 (day date NOT NULL, id bigint NOT NULL);
ALTER TABLE ONLY public.sale ATTACH PARTITION public.sale_1 FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
COPY public.t (id, "Note", ok, g, n, tags, fulltext, b, at, u) FROM stdin;
1→a\tb\\';→t→high→7→{a,b}→'a':1→\\x89ff→2026-06-01 09:30:00+08→\N
2→→f→\N→\N→\N→\N→\N→\N→\N
\.
INSERT INTO public.sale_1 OVERRIDING SYSTEM VALUE VALUES ('2026-06-01', 5);
INSERT INTO public.t (id, "Note", u) VALUES (3, E'\u897f\\', NULL), (4, 'c:\', NULL);
SELECT pg_catalog.setval('public.t_id_seq', 40, true);
ALTER TABLE ONLY public.t ADD CONSTRAINT t_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.t ADD CONSTRAINT t_note UNIQUE ("Note");
CREATE INDEX i ON public.t USING gist (fulltext);
CREATE TRIGGER touch BEFORE UPDATE ON public.t FOR EACH ROW EXECUTE FUNCTION public.f();
CREATE RULE r AS ON DELETE TO public.t DO ( DELETE FROM public.t; DELETE FROM public.sale_1; );
INSERT INTO public.t (id, u) VALUES (1, NULL) ON CONFLICT DO NOTHING;"#;
    check(
        &sound(script.replace('→', "\t"), PostgreSql),
        r#"select replace("Note", chr(9), 'T'), ok, g, n / 2, tags, b, at from t where id = 1 => aTb\';|1|high|3|{a,b}|0x89FF|2026-06-01 09:30:00
        select "Note" from t where id > 1 order by id => ; 西\; c:\
        insert into t (u) values (null); select id, "Note", g from t where id > 4 => 41|x|low
        insert into t ("Note", u) values ('', null) => sql-failed…
        insert into t ("Note") values ('y') => sql-unsupported: u needs a value…
        select * from sale => 2026-06-01|5"#,
    );
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    // The first character that is not ASCII is far down.
    let script = format!(
        "{}create table T (A nvarchar(20))\nGO\ninsert T values (N'杭州西湖风景区\n断桥残雪') -- 备注\nGO\n",
        "-- a long heading\n".repeat(9000)
    );
    let windows = script.replace('\n', "\r\n");
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [
        script.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{windows}").into_bytes(),
        encoding_rs::GBK.encode(&windows).0.into_owned(),
        wide(&format!("\u{feff}{windows}"), u16::to_be_bytes),
        wide(&windows, u16::to_le_bytes),
    ] {
        check(&sound(bytes, SqlServer), "select replace(A, char(10), '/') from T => 杭州西湖风景区/断桥残雪");
    }
}

#[test]
fn a_script_in_sqlites_own_sql_keeps_what_its_triggers_did() {
    let script = "create table a (n int); create table log (n int);
        create trigger t after insert on a begin insert into log values (new.n); end; insert into a values (1);";
    check(&sound(script, SqlServer), "insert into a values (2); select * from log => 1");
}

#[test]
fn a_view_can_wait_for_a_sheet() {
    let files: [(_, &[u8]); 2] = [("a.sql", b"create view V as select n * 2 as d from t"), ("t.csv", b"id,n\n1,4\n")];
    check(&load(&files, SqlServer).unwrap(), "select d from V => 8");
}

/// SQLite's own account of how it would run a translated query on the one database of a cache.
fn plan_of(sql: &str, cache: &std::path::Path) -> String {
    let mut files = std::fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path());
    let database =
        rusqlite::Connection::open(files.find(|path| path.extension().is_some_and(|it| it == "db")).unwrap()).unwrap();
    // It only has to know their names.
    database.collation_needed(|database, name| database.create_collation(name, str::cmp)).unwrap();
    for function in mode_sql::functions::Function::all() {
        let flags = rusqlite::functions::FunctionFlags::SQLITE_DETERMINISTIC;
        database.create_scalar_function(function.sqlite_name().as_str(), -1, flags, |_| Ok(0)).unwrap();
    }
    database.query_row(&format!("EXPLAIN QUERY PLAN {sql}"), [], |row| row.get(3)).unwrap()
}

#[test]
fn queries_use_the_indexes_of_a_script() {
    let script = "create table T (ID int, CODE varchar(9), AT timestamp, DAY date, PRICE decimal(9, 2), OTHER int, P int,
            primary key (ID), foreign key (P) references T (ID));
        create unique index A on T (CODE); create index B on T (AT); create index C on T (DAY); create index D on T (PRICE);";
    for dialect in [SqlServer, MySql, PostgreSql] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.sql"), script).unwrap();
        let cache = mode_world::cache::Cache::in_folder(&folder.path().join("cache"));
        let run = RunDatabase::new(SampleData::new(&[folder.path().into()], dialect).with_cache(cache), None);
        for (filter, is_indexed) in [
            ("ID = '1'", true),
            ("P = 1", true),
            ("CODE = 'a'", true),
            ("AT between '2026-06-01' and '2026-06-02'", true),
            ("DAY = '2026-06-01'", true),
            ("PRICE = 1.5", true),
            ("OTHER = 1", false),
        ] {
            let sql = format!("select * from T where {filter}");
            let Output::Sql(result) = ask(&run, dialect, &sql, &Chat::default()) else { panic!("{sql}") };
            let plan = plan_of(&result.translated.unwrap(), &folder.path().join("cache"));
            assert_eq!(plan.contains("SEARCH"), is_indexed, "{dialect} {filter}: {plan}");
        }
    }
}

#[test]
fn a_correlated_subquery_on_indexed_text_ends_within_the_time_limit() {
    let numbers = |count| format!("with n(i) as (select 1 union all select i + 1 from n where i < {count})");
    let script = format!(
        "create table A (CODE varchar(9)); create table B (CODE varchar(9)); create index I on B (CODE);
        {} insert into A select concat('k', i) from n; {} insert into B select concat('K', i % 3000) from n",
        numbers(3000),
        numbers(30_000)
    );
    let run = RunDatabase::new(sound(script, SqlServer), None).with_time_limit(Duration::from_secs(20));
    let counted = "select sum(N) from (select (select count(*) from B where B.CODE = A.CODE) N from A) C";
    assert_eq!(answer(&run, SqlServer, counted), "29990");
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    /// The padding moves the values across the edge of a piece that is read.
    #[test]
    fn any_text_comes_back_whole(
        texts in prop::collection::vec(r#"(['"\\;\n\t`$#北a ,()]|--|/\*|\*/|\nGO\n|\\\.|\r){0,8}"#, 1..5),
        padding in 65_400_usize..65_540,
    ) {
        let rows = |quote: &dyn Fn(&String) -> String| texts.iter().map(quote).collect::<Vec<_>>().join(",");
        let doubled = format!("insert into T values {};", rows(&|text| format!("('{}')", text.replace('\'', "''"))));
        let escaped = rows(&|text| format!("('{}')", text.replace('\\', r"\\").replace('\'', r"\'")));
        let copied: String = texts.iter().map(|text| {
            text.replace('\\', r"\\").replace('\n', r"\n").replace('\t', r"\t").replace('\r', r"\r") + "\n"
        }).collect();
        for (dialect, rows) in [
            (SqlServer, doubled.clone()),
            (PostgreSql, doubled.clone()),
            (MySql, format!("insert into T values {escaped};")),
            (PostgreSql, format!("copy T (A) from stdin;\n{copied}\\.\n")),
        ] {
            let sample = sound(format!("create table T (A text);\n/*{}*/{rows}", " ".repeat(padding)), dialect);
            let Output::Sql(result) = ask(&RunDatabase::new(sample, None), dialect, "select A from T", &Chat::default()) else {
                panic!("{rows}");
            };
            prop_assert_eq!(result.rows.rows.concat(), texts.iter().map(|text| text.as_str().into()).collect::<Vec<SqlValue>>());
        }
    }
}
