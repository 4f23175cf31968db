use super::{RunDatabase, ask, check, trips};
use mode_engine::{Chat, Output};
use mode_sql::Dialect::SqlServer;

#[test]
fn syntax_that_sqlite_lacks() {
    check(
        &trips(SqlServer),
        "select top 2 [NAME] from [db].dbo.[CITY] with (nolock) order by ID desc => amoy; Tianjin
        select top (@n) c.ID from dbo.CITY c (nolock) where dbo.c.NAME <> N'x' order by 1 option (recompile) => 1; 2
        select top 100 percent ID from CITY order by ID offset 1 rows fetch next 1 rows only => 2
        select top 1 'a b' = ID, N'c' = iif('x' = NAME, 1, 0) from CITY where 'amoy' = NAME order by [a b] => 3|0
        select label = NAME from CITY order by label => amoy; Tianjin; 北京
        select * from (select top 1 ID from CITY order by ID desc) a union all select top 1 9 from CITY order by ID desc => 9; 3
        select 1 union select 2 intersect select 3 => 1
        select v.b from (values (1, 'x'), (2, 'y')) v(a, b) where v.a = @n => y
        with n(i) as (select 1 union all select i + 1 from n where i < 3) select sum(i) from n => 6
        select c.ID, t.DAYS from CITY c outer apply (select top 1 DAYS from TRIP where CITY_ID = c.ID order by DAYS desc) t => 1|4; 2|10; 3|NULL
        select NAME from CITY where ID in (select value from string_split('3,2', ',')) order by ID => Tianjin; amoy
        select ID, value from CITY cross apply string_split(REGION, 'r') where ID = 1 => 1|No; 1|th
        select stuff((select ',' + NAME + '&' from CITY order by ID desc for xml path('')), 1, 1, '') => amoy&amp;,Tianjin&amp;,北京&amp;
        select (select NAME + '&' from CITY where ID > 1 for xml path(''), type).value('.', 'nvarchar(max)') => Tianjin&amoy&
        select string_agg(NAME, '/') within group (order by ID desc) from CITY => amoy/Tianjin/北京
        select row_number() over (partition by REGION order by ID desc) from CITY order by ID => 2; 1; 1
        select sum(DAYS) over (order by ID rows unbounded preceding) from TRIP => 3; 7; 17
        select json_value('{\"a\":[{\"b\":true}]}', '$.a[0].b') => true",
    );
}

#[test]
fn operators_follow_their_types() {
    check(
        &trips(SqlServer),
        "select '1' + '2', '1' + 2, @n + 1, @n + '1', @n.int + '1', NAME + '-' + REGION from CITY where ID = 1 => 12|3|3|21|3|北京-North
        select NAME + REGION, concat(NAME, REGION, ID) from CITY where ID = 3 => NULL|amoy3
        select NAME + ID from CITY => sql-conversion: Cannot convert “北京”…
        select 7 / 2, -7 / 2, 7 / 2.0, 7 % 4, PRICE / 4, 10.0 / 3, 2 - -1, 2 * (1 + 2) from CITY where ID = 1 => 3|-3|3.5|3|2.5|3.333333|3|6
        select 1 / 0 => sql-division-by-zero…
        select sum(PRICE), avg(ID), max(PRICE) * 3 from CITY where ID > 1 => 0.3|2|0.6
        select ID from TRIP where @n > 5 or DAYS > '9' => 3
        select ID from TRIP where DAYS + 0 between @n and '3' or DAYS * 1 in (@n, '4') => 1; 2
        select case @n when 2 then 'two' end, iif(@n = 2.0, 'y', 'n'), case when 1 = 1 then '07' else 1 end => two|y|7
        select isnull(@nobody, 'x'), isnull(null, 1), isnull(max(ID), ''), coalesce(@nobody, @n, 0) + 1 from CITY where ID > 9 => x|1|0|3
        select ID from CITY where NAME = @quote =>
        select (select ID from CITY) => sql-subquery: A subquery gave 3 rows…
        select top (@nobody) ID from CITY => sql-arguments…
        select @city.int => sql-conversion: @city.int: Cannot convert…",
    );
}

#[test]
fn letter_case_and_trailing_spaces_do_not_count() {
    check(
        &trips(SqlServer),
        "select ID from CITY where NAME = @city and name in ('tianjin  ') and 'É' = 'é' and upper(NAME) = lower(NAME) => 2
        select count(distinct REGION), min(NAME) from CITY => 1|amoy
        select count(*) from CITY group by REGION + '' order by 1 => 1; 2
        select count(*) from (select distinct left(REGION, 1) r from CITY union select 'N') t => 2
        select count(*) from CITY a join CITY b on a.REGION + '' = b.REGION + '' => 4
        select ID from CITY where NAME like 't[h-j]%' or NAME like '[^a-z]_' => 1; 2
        select charindex('JIN', NAME), replace(NAME, 'N', '_'), patindex('%[j]%', NAME), nullif(NAME, @city) from CITY where ID = 2 => 5|Tia_ji_|5|NULL",
    );
}

#[test]
fn text_and_number_functions() {
    check(
        &trips(SqlServer),
        "select len('北京  '), left('北京市', 2), right('000' + cast(7 as varchar), 3), substring('abc', 0, 2), charindex('b', 'abab', 3) => 2|北京|007|a|4
        select left('a', -1) => sql-arguments…
        select '[' + ltrim(rtrim(' a ')) + trim(' b ') + space(1) + replicate('ab', 2) + reverse('北京') + char(65) + str(1.25, 5, 1) + ']' => [ab abab京北A  1.3]
        select cast(PRICE as varchar(10)), concat(PRICE, '元'), format(1234.5, 'N2'), format(7, '000'), format(1.5, '0.##') from CITY where ID = 1 => 10.00|10.00元|1,234.50|007|1.5
        select cast(2.9 as int), cast('abcdef' as varchar(3)), cast(1.005 as decimal(9, 2)), try_cast('x' as int), try_convert(int, '1.5') => 2|abc|1.01|NULL|NULL
        select round(2.5, 0), round(1250, -2), ceiling(1.2), floor(-1.2), abs('-3'), power(2, 10) => 3|1300|2|-2|3|1024
        select replicate('x', 2000000000) => sql-too-large…",
    );
}

#[test]
fn dates() {
    check(
        &trips(SqlServer),
        "select getdate(), getutcdate(), current_timestamp - 1, year(getdate()) => 2026-06-15 14:05:09|2026-06-15 06:05:09|2026-06-14 14:05:09|2026
        select dateadd(month, 1, OPENED), dateadd(dd, @n, '2026-02-27'), eomonth(OPENED, 1) from CITY where ID = 1 => 2026-02-28|2026-03-01 00:00:00|2026-02-28
        select datediff(year, AT, '2026-01-01'), datediff(hour, AT, '2026-01-01'), datediff(week, '2026-06-13', '2026-06-14') from TRIP where ID = 3 => 1|1|1
        select dateadd(day, datediff(day, 0, getdate()), 0), dateadd(mm, datediff(mm, 0, getdate()), 0) => 2026-06-15 00:00:00|2026-06-01 00:00:00
        select convert(varchar(10), AT, 120), convert(varchar, AT, 112), convert(varchar(5), AT, 108), convert(varchar, AT, 3), cast(AT as varchar) from TRIP where ID = 1 => 2026-06-01|20260601|09:30|01/06/26|Jun  1 2026  9:30AM
        select convert(varchar, getdate(), 121), convert(date, '01/06/2026', 103), format(getdate(), 'yyyy年M月d日 HH:mm') => 2026-06-15 14:05:09.000|2026-06-01|2026年6月15日 14:05
        select datepart(weekday, getdate()), datename(year, getdate()), datepart(week, getdate()), datepart(qq, getdate()) => 2|2026|25|2
        select ID from TRIP where AT = '2026/6/2' or cast(AT as date) = '20251231' => 2; 3
        select ID from TRIP where AT between '2026-06-01' and '2026-06-02' => 1; 2
        select ID from CITY where OPENED > 'soon' => sql-conversion…",
    );
}

#[test]
fn batches() {
    check(
        &trips(SqlServer),
        "select 1; select 2 => 2
        set nocount on declare @d int = @n, @s varchar(3) set @s = 'abcdef' set @d = @d + 1 select @d, @s => 3|abc
        declare @top int select @top = max(DAYS) from TRIP select @top, @@rowcount => 10|1
        if @n = 2 begin select 'a' select 'b' end else select 'c' => b
        if not exists (select 1 from CITY where ID = 9) begin select 'none' return end select 'some' => none
        declare @t table (i int identity(5, 1), s varchar(9)) declare @i int = 0 while @i < 2 begin insert into @t values ('x') set @i = @i + 1 end select * from @t => 5|x; 6|x
        if object_id('tempdb..#t') is not null drop table #t select ID, PRICE into #t from CITY select PRICE / 4 from #t where ID = 1 => 2.5
        insert CITY (ID, NAME, OPENED) values ('4', 5, '2026/7/1'); select ID + 1, NAME + 'x', OPENED from CITY where ID = 4 => 5|5x|2026-07-01
        insert into TRIP (ID, AT) select ID + 10, OPENED from CITY where ID = 1; select AT from TRIP where ID = 11 => 2026-01-31 00:00:00
        update CITY set NAME = NAME + '!', PRICE = PRICE / 3 where ID = 1; select NAME, PRICE from CITY where ID = 1 => 北京!|3.33
        update t set t.DAYS = c.ID from TRIP t join CITY c on c.ID = t.CITY_ID where c.NAME = @city; select DAYS from TRIP => 3; 4; 2
        delete t from TRIP t join CITY c on c.ID = t.CITY_ID where c.ID = 1; select @@rowcount, count(*) from TRIP => 2|1
        declare @a int = 1 set @a += 2 update TRIP set DAYS += @a select max(DAYS) from TRIP => 13
        begin try select 1 end try begin catch select 2 end catch => 1
        begin tran delete TRIP where ID > 1 commit select count(*) from TRIP => 1
        insert into CITY (ID) values (1) => sql-failed: SQLite reports: UNIQUE…",
    );
}

#[test]
fn what_cannot_be_translated_is_refused_by_name() {
    check(
        &trips(SqlServer),
        "select dbo.fn_pinyin(NAME) from CITY => sql-unsupported: DBO.FN_PINYIN() is not supported…
        select top 1 with ties ID from CITY order by ID => sql-unsupported: TOP … WITH TIES is not supported…
        select top 10 percent ID from CITY => sql-unsupported: TOP … PERCENT is not supported…
        select * from TRIP pivot (sum(DAYS) for CITY_ID in ([1], [2])) p => sql-unsupported: PIVOT is not supported…
        select ID from CITY for json path => sql-unsupported: FOR JSON PATH is not supported…
        select ID from CITY group by rollup (ID) => sql-unsupported: ROLLUP…
        select ID from CITY order by NAME collate Chinese_PRC_Stroke_CI_AS => sql-unsupported: COLLATE Chinese_PRC_Stroke_CI_AS…
        select convert(varchar, getdate(), 131) => sql-unsupported: CONVERT(…, 131)…
        exec dbo.orders 1 => sql-unsupported: EXECUTE dbo.orders…
        set datefirst 1 => sql-unsupported: SET DATEFIRST…
        select NOPE from CITY => sql-column: There is no column NOPE; the columns are ID, NAME, REGION, PRICE, OPENED
        select ID from CITY, TRIP => sql-column: More than one table…
        select 1 from NOWHERE => missing: The sample data has no table NOWHERE",
    );
}

#[test]
fn columns_keep_their_written_names_and_the_translation_is_shown() {
    let sql = "select top 1 name, c.Id, 价格 = PRICE, len(NAME) from CITY c where NAME = @city";
    let Output::Sql(result) = ask(&RunDatabase::new(trips(SqlServer), None), SqlServer, sql, &Chat::default()) else {
        panic!()
    };
    assert_eq!(result.rows.columns, ["name", "Id", "价格", ""]);
    assert!(
        result.translated.unwrap().ends_with("\nFROM \"CITY\" AS \"c\"\nWHERE \"c\".\"NAME\" COLLATE ci = ?1\nLIMIT 1")
    );
}

#[test]
fn what_the_server_would_reject_does_not_run() {
    check(
        &trips(SqlServer),
        "select ID from CITY limit 1 => sql-rejected: SQL line 1: SQL Server has no LIMIT…
        select NAME, count(*) from CITY => sql-rejected: SQL line 1: NAME is neither in GROUP BY…",
    );
    check(
        &trips(mode_sql::Dialect::PostgreSql),
        "select NAME from CITY group by REGION => sql-rejected…
        select NAME from CITY where ID = 2 group by ID => Tianjin",
    );
}
