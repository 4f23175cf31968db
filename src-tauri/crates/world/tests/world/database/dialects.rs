use super::{check, trips};
use mode_sql::Dialect::{MySql, PostgreSql};

#[test]
fn mysql() {
    check(
        &trips(MySql),
        r#"select `NAME` from CITY where REGION = "NORTH" order by ID limit 1, 1 => Tianjin
        select '1' + '2', '3x' + 1, 7 / 2, 7 div 2, 1 / 0, 1 / 3, 1 / 3 * 3 => 3|4|3.5|3|NULL|0.3333|0.9999
        select concat(NAME, REGION), ifnull(REGION, 0), if(ID = '3', 'y', 'n'), length('北京'), char_length('北京') from CITY where ID = 3 => NULL|0|y|6|2
        select group_concat(distinct CITY_ID order by CITY_ID desc separator '/'), group_concat(DAYS), avg(DAYS) from TRIP => 2/1|3,4,10|5.6667
        select CITY_ID c, count(*) n from TRIP group by c having n > 1 => 1|2
        select date_add(OPENED, interval 1 month), datediff('2026-02-02', OPENED), date_format(OPENED, '%Y/%c/%e') from CITY where ID = 1 => 2026-02-28|2|2026/1/31
        select timestampdiff(month, '2026-01-31', '2026-02-28'), curdate() - interval 1 day => 0|2026-06-14
        select substring('abcdef', -2), substring_index('a.b.c', '.', -2), locate('B', 'abc'), lpad('7', 3, '0'), replace('aA', 'a', '') => ef|b.c|2|007|A
        select cast(2.5 as signed), 'a_c' like 'a\_c', 'abc' like 'a\_c', 'ABC' regexp '^a', null <=> null => 3|1|0|1|1
        select * from (select ID, DAYS from TRIP) t join (select ID, NAME from CITY) c using (ID) where ID = 2 => 2|4|Tianjin
        set @d = @n + 1; update TRIP t join CITY c on c.ID = t.CITY_ID set t.DAYS = @d where c.ID = 2; select max(DAYS) from TRIP => 4
        select ascii('北'), round(-2.5), 7.5 % 2, cast('12.7' as signed) => 229|-3|1.5|12
        select 'a' || 'b' => sql-unsupported…"#,
    );
}

#[test]
fn postgresql() {
    check(
        &trips(PostgreSql),
        "select ID from CITY where REGION = 'north' or NAME like 'AMOY' => 2
        select ID from public.CITY where NAME ilike 'AMOY' or NAME ~ '^T' order by ID => 2; 3
        select ID from CITY order by OPENED desc limit 2 offset 0 => 2; 3
        select 7 / 2, @n::int * 2, 2.5::int, 'a' || 1 + 2, PRICE::text, concat('a', null) from CITY where ID = 1 => 3|4|3|a3|10.00|a
        select OPENED + 1, date '2026-02-02' - OPENED, OPENED + interval '1 month 2 hours' from CITY where ID = 1 => 2026-02-01|2|2026-02-28 02:00:00
        select to_char(AT, 'YYYY-MM-DD HH24:MI'), date_trunc('month', AT), extract(dow from AT) from TRIP where ID = 1 => 2026-06-01 09:30|2026-06-01 00:00:00|1
        select string_agg(DAYS::text, ',' order by DAYS desc), count(*) filter (where DAYS > 3) from TRIP => 10,4,3|2
        select split_part('a,b', ',', 2), left('abc', -1), position('B' in 'abc'), '{\"a\": 1}'::json ->> 'a' => b|ab|0|1
        select t.DAYS from CITY c join lateral (select max(DAYS) DAYS from TRIP where CITY_ID = c.ID) t on true where c.ID = 1 => 4
        insert into CITY (ID) values (1), (4) on conflict do nothing; select count(*) from CITY => 4
        update TRIP set DAYS = 0 from CITY where CITY.ID = TRIP.CITY_ID and NAME = '北京'; select sum(DAYS) from TRIP => 10
        select 't'::boolean, extract(second from timestamp '2026-01-01 01:02:03.5'), ascii('北') => 1|3.5|21271
        select distinct on (REGION) ID from CITY => sql-unsupported: DISTINCT ON is not supported on sample data. Connect the database to have the server answer",
    );
}

#[test]
fn mysql_sorts_by_pinyin_when_text_is_converted_to_gbk() {
    let names = "(select '张伟' as n union select '李婷' union select '黎明' union select '安') v";
    check(
        &trips(MySql),
        &format!(
            "select group_concat(n order by convert(n using gbk)) from {names} => 安,黎明,李婷,张伟
            select group_concat(n order by convert(n using gbk) collate gbk_chinese_ci desc) from {names} => 张伟,李婷,黎明,安
            select group_concat(n order by n) from {names} => 安,张伟,李婷,黎明"
        ),
    );
}
