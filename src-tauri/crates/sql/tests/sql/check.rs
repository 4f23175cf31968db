use mode_sql::Dialect::{MySql, PostgreSql, SqlServer};
use mode_sql::{Column, Dialect, Ground, Schema, Table, Type, check, suggest};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The first column of each table is its key.
fn schema(has_every_column: bool) -> Schema {
    let table = |name: &str, columns: &str| {
        let column = |(index, name)| Column { is_in_key: index == 0, ..Column::new(name, Type::Text) };
        Table { name: name.into(), columns: columns.split(' ').enumerate().map(column).collect(), has_every_column }
    };
    Schema { tables: vec![table("CITY", "ID NAME NAME_CN REGION TEL1"), table("TRIP", "ID CITY_ID DAYS ORDER")] }
}

fn found(sql: &str, dialect: Dialect, schema: &Schema) -> Vec<(Ground, String)> {
    let checked = check(sql, dialect, schema).unwrap_or_else(|error| panic!("{sql}: {error:?}"));
    checked.objections.iter().map(|objection| (objection.ground, sql[objection.span.range()].to_owned())).collect()
}

/// Each line has the word that is objected to between `«` and `»`.
fn objects(ground: Ground, dialect: Dialect, schema: &Schema, lines: &str) {
    for line in lines.lines().map(str::trim) {
        let word = line.split(['«', '»']).nth(1).unwrap();
        assert_eq!(found(&line.replace(['«', '»'], ""), dialect, schema), [(ground, word.to_owned())], "{line}");
    }
}

fn accepts(dialect: Dialect, schema: &Schema, lines: &str) {
    for line in lines.lines().map(str::trim) {
        assert_eq!(found(&line.replace('⏎', "\n"), dialect, schema), [], "{line}");
    }
}

#[test]
fn what_a_server_rejects_needs_no_schema() {
    objects(
        Ground::Rejected,
        SqlServer,
        &Schema::default(),
        "select «order» from T
        select t.«key» from T t
        select A as «desc» from T
        select A from «user»
        insert into T (A, «plan») values (1, 2)
        select A from T «limit» 5
        select «ifnull»(A, 0) from T
        select «datediff»(A, B) from T
        select A from T where B = «true»
        select «A», count(*) from T
        select A, «B» + 1 from T group by A
        select A from T t group by A order by t.«B»
        select «c».A from T",
    );
    objects(
        Ground::Rejected,
        MySql,
        &Schema::default(),
        "select «top» 1 A from T\nselect «isnull»(A, 0), `key` from T",
    );
    objects(Ground::Rejected, PostgreSql, &Schema::default(), "select «getdate»()\nselect «A», max(B) from T");
}

#[test]
fn group_by_may_leave_out_what_follows_from_a_key() {
    for dialect in [MySql, PostgreSql] {
        objects(Ground::Rejected, dialect, &schema(true), "select «NAME», count(*) from CITY group by REGION");
        accepts(dialect, &Schema::default(), "select NAME, count(*) from CITY group by REGION");
        accepts(
            dialect,
            &schema(true),
            "select NAME, count(*) from CITY group by ID
            select left(NAME, 1) as initial, count(*) n from CITY group by initial order by n
            select REGION, count(*) from CITY group by 1",
        );
    }
    accepts(MySql, &schema(true), "select NAME, count(*) from CITY where ID = 1");
}

#[test]
fn a_whole_table_shows_which_columns_there_are() {
    objects(
        Ground::NoSuchColumn,
        SqlServer,
        &schema(true),
        "select «PRICE» from CITY
        select c.«DAYS» from dbo.CITY c join TRIP t on t.CITY_ID = c.ID
        select ID from CITY where exists (select 1 from TRIP where «NIGHTS» = NAME)
        select ID from CITY order by «PRICE»
        update CITY set «PRICE» = 1
        insert into CITY (ID, «PRICE») values (1, 2)
        select «REGION» from (select NAME from CITY) c",
    );
    objects(Ground::NotInSample, SqlServer, &schema(true), "select A from «HOTEL»");
}

#[test]
fn a_partial_sample_objects_only_to_slips() {
    objects(
        Ground::NotInSample,
        SqlServer,
        &schema(false),
        "select «NMAE» from CITY\nselect «REGON» from CITY\nselect 1 from «CTIY»",
    );
    accepts(
        SqlServer,
        &schema(false),
        "select PRICE, NAME_EN, TEL2, TEL, NAMES from CITY
        select h.A, B from HOTEL h join CITYS c on c.ID = h.ID",
    );
}

#[test]
fn right_queries_are_left_alone() {
    accepts(
        SqlServer,
        &schema(true),
        "select [ORDER], datediff(day, 0, getdate()), current_user, user, isnull(DAYS, 0) d from TRIP with (tablock, index(IX)) order by d
        with c as (select ID x from CITY) select x from c union select ID from TRIP order by x
        select ID into #t from CITY select ANYTHING from #t
        declare @t table (A int) insert into @t (A) select ID from CITY select t.A from @t t
        update t set t.DAYS = c.ID from TRIP t join CITY c on c.ID = t.CITY_ID
        select value from CITY cross apply string_split(NAME, ',')
        select REGION, dbo.my_total(ID), stdev(ID), (select max(DAYS) + len(c.REGION) from TRIP) from CITY c group by REGION
        select NAME, count(*) over () from CITY
        select left(NAME, 1), count(*) as ID from CITY group by left(NAME, 1) order by ID
        select name from sys.objects
        select PRICE from OTHER.dbo.CITY
        select ~field from ~source
        select top @n.int NAME from CITY where ID in (@ids_split)
        select (select NAME + ',' from CITY for xml path(''), type).value('.', 'nvarchar(max)')
        select 1 from CITY⏎update TRIP set DAYS = default
        select⏎-- ewa_test @a = 1⏎NAME,⏎-- ewa_test @a = 2⏎count(*),⏎-- ewa_test⏎1 from CITY",
    );
    accepts(
        MySql,
        &schema(true),
        "select t.order, \"text\", timestampdiff(day, now(), now()), 1 as rank from TRIP t having rank > 0 limit 1, 2
        insert into CITY (ID) values (1) on duplicate key update NAME = values(NAME)
        select 1 from dual",
    );
    accepts(
        PostgreSql,
        &schema(true),
        "select t.order, DAYS as end, row_to_json(t), ID::text from public.TRIP t order by ID nulls last limit 1
        select n, count(*) from generate_series(1, 3) n group by n order by count
        insert into CITY (ID) values (1) on conflict (ID) do update set NAME = excluded.NAME",
    );
}

fn suggested(typed: &str) -> String {
    let (offset, schema) = (typed.find('|').unwrap(), schema(false));
    let found = suggest(&typed.replace('|', ""), offset, SqlServer, &schema).map(|(_, found)| found);
    found.into_iter().flatten().map(|suggestion| suggestion.text).collect::<Vec<_>>().join(" ")
}

#[test]
fn tables_and_columns_are_suggested_in_a_half_typed_query() {
    for typed in ["select * from |", "select * from dbo.C|", "select * from CITY c, |", "select 1 from CITY join T| on"]
    {
        assert_eq!(suggested(typed), "CITY TRIP", "{typed}");
    }
    for typed in ["select t.| from CITY c join [dbo].[TRIP] as t", "select D| from TRIP", "update TRIP set D|"] {
        assert_eq!(suggested(typed), "ID CITY_ID DAYS [ORDER]", "{typed}");
    }
    for typed in [
        "select ID,| from CITY",
        "select 'N|' from CITY",
        "select ID from CITY wh|",
        "select 1 from CITY -- N|",
        "select @N| from CITY",
    ] {
        assert_eq!(suggested(typed), "", "{typed}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_span_lies_in_the_text(sql in r"select (( |,|\.|\(|\)|')|名|c|NAME|order|count\(\*\)| from CITY | group by |~a|@b){0,9}") {
        let schema = schema(true);
        for objection in check(&sql, SqlServer, &schema).map(|checked| checked.objections).unwrap_or_default() {
            prop_assert!(sql.get(objection.span.range()).is_some_and(|word| !word.is_empty()));
        }
        for (offset, _) in sql.char_indices() {
            let span = suggest(&sql, offset, SqlServer, &schema).map(|(span, _)| span);
            prop_assert!(span.is_none_or(|span| span.touches(offset) && sql.get(span.range()).is_some()));
        }
    }
}

#[test]
fn an_unknown_columns_table_is_named_once() {
    for sql in ["select c.NOPE from CITY c order by ID", "select NOPE from CITY a, CITY b"] {
        let message = check(sql, SqlServer, &schema(true)).unwrap().objections[0].message.en.to_string();
        assert_eq!(message, "There is no column NOPE in CITY");
    }
}
