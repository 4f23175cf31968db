//! Where the glance answers, the parser must answer the same.

use mode_sql::{Dialect, glance, inspect};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sqlparser::keywords::ALL_KEYWORDS;

const DIALECTS: [Dialect; 3] = [Dialect::SqlServer, Dialect::MySql, Dialect::PostgreSql];

/// Their tokens are apart, so that they can be swapped and dropped.
const QUERIES: [&str; 8] = [
    "select top 5 a.ID , NAME as [名 称] , b.* from dbo.CITY a with ( nolock ) left outer join T as b on b.X = a.X order by 1 desc ;",
    "select distinct A x , count( * ) as N from T , U where B >= @n.int and not C like N'%it''s%' group by A having sum( D ) > 1.5",
    "select count( distinct A ) as N from T where A is not null or B not in ( 1 , - 2 ) or C between 1 and @x + 2",
    "select case when A = 1 then 'a' else B end as K , cast( A as decimal ( 10 , 2 ) ) as L from ( select A from T ) t",
    "declare @d datetime = dateadd( day , - 1 , getdate( ) ) ; select convert( varchar ( 10 ) , @d , 120 ) , max( A ) from T",
    "select A from T where exists ( select 1 from U ) union all select ( select 2 ) as B order by A limit 3",
    "select sum( A ) over ( partition by B order by C ) as S , ( A + 1 ) * 2 as `P` from T inner join U on ( A <> B ) -- note\n",
    "select * from T where A in ( select B from U ) and isnull( C , null ) != 'x'",
];

#[track_caller]
fn agrees(sql: &str) {
    for dialect in DIALECTS {
        if let Some(shape) = glance(sql, dialect) {
            assert_eq!(Ok(shape), inspect(sql, dialect), "{dialect}: {sql}");
        }
    }
}

#[test]
fn everyday_queries_need_no_parsing() {
    for sql in QUERIES {
        assert!(DIALECTS.iter().any(|&dialect| glance(sql, dialect).is_some()), "{sql}");
        agrees(sql);
    }
}

#[test]
fn no_keyword_is_taken_for_a_name_that_the_parser_would_not() {
    let places = [
        "select # from T",
        "select #( A ) as B , # as # from # where # = t.# order by #",
        "select A # from T # where # is null",
        "select #( A ) from T",
        "select A as # , # from #.# as #",
    ];
    for (keyword, place) in ALL_KEYWORDS.iter().flat_map(|keyword| places.map(|place| (keyword, place))) {
        agrees(&place.replace('#', keyword));
    }
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_query_is_judged_as_the_parser_judges_it(
        query in 0..QUERIES.len(),
        changes in prop::collection::vec((0..60usize, 0..400usize, 0..4u8), 1..3),
    ) {
        let pool: Vec<&str> = QUERIES.iter().flat_map(|sql| sql.split(' ')).collect();
        let mut tokens: Vec<String> = QUERIES[query].split(' ').map(String::from).collect();
        for (at, other, kind) in changes {
            let (at, other) = (at % tokens.len(), pool[other % pool.len()].to_owned());
            match kind {
                0 => tokens[at] = other,
                1 => tokens.insert(at, other),
                2 => tokens[at] += &other,
                _ => drop(tokens.remove(at)),
            }
        }
        agrees(&tokens.join(" "));
    }
}
