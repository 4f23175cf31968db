//! The columns that a query needs, and where its result shows them.

use mode_sql::Dialect::{self, MySql, PostgreSql, SqlServer};
use mode_sql::{columns_used, exposure};
use std::collections::BTreeSet;

/// Every table has the columns `id`, `name`, `phone` and `city`.
#[track_caller]
fn needs(dialect: Dialect, sql: &str, expected: &str) {
    let mut needed = BTreeSet::new();
    for table in columns_used(sql, dialect).unwrap().tables {
        let columns: Vec<_> = ["id", "name", "phone", "city"].into_iter().filter(|it| table.needs(it)).collect();
        needed.insert(format!("{}({})", table.path.join("."), columns.join(" ")));
    }
    assert_eq!(Vec::from_iter(needed).join(" "), expected, "{sql}");
}

#[test]
fn a_column_belongs_to_the_table_that_qualifies_it() {
    needs(SqlServer, "select a.name as phone from dbo.A a join B b on a.id = b.city", "B(city) dbo.A(id name)");
    needs(MySql, "select phone from A join B using (id)", "A(id phone) B(id phone)");
    needs(PostgreSql, r#"with x as (select NAME from Sales."A") select * from x"#, "sales.A(name)");
    needs(SqlServer, "update t set name = @n from A t where t.id = 1", "A(id name)");
    needs(SqlServer, "insert into A (name) select b.city from B b", "A(name) B(name city)");
}

#[test]
fn a_star_needs_every_column_unless_it_is_only_counted() {
    let all = "(id name phone city)";
    needs(SqlServer, "select a.*, b.id from A a, B b", &format!("A{all} B(id)"));
    needs(SqlServer, "select count(*) from A where exists (select * from B b where b.id = 1)", "A() B(id)");
    needs(PostgreSql, "select row_to_json(u) from a u", &format!("a{all}"));
    needs(MySql, "select 1 from A natural join B", &format!("A{all} B{all}"));
    needs(MySql, "insert into A values (1)", &format!("A{all}"));
}

#[test]
fn every_branch_of_the_framework_counts() {
    let sql = "select top @n.int id from A where 1 = 1\n-- ewa_test @c is not null\nand city = @c\n-- ewa_test\n";
    needs(SqlServer, sql, "A(id city)");
    needs(SqlServer, "select ~wanted from A join ~other o on o.id = 1", "A(id name phone city)");
}

#[track_caller]
fn exposes(dialect: Dialect, sql: &str, expected: &str) {
    let found = exposure(sql, dialect, &[("users".into(), "phone".into())]).unwrap();
    let mut labels: Vec<_> = found.labels.into_iter().map(|(label, _)| label).collect();
    labels.sort();
    let shown = if found.is_untraced { "untraced".into() } else { labels.join(" ") };
    assert_eq!(shown, expected, "{sql}");
}

#[test]
fn a_watched_column_is_followed_through_aliases_and_stars() {
    exposes(SqlServer, "select name, upper(city) from users where phone is not null", "");
    exposes(SqlServer, "select s.phone from users u join shops s on s.id = u.id where u.phone <> ''", "");
    exposes(SqlServer, "select tel = phone from users", "tel");
    exposes(MySql, "select * from users", "phone");
    exposes(PostgreSql, "with a as (select phone as b from users) select x.b as c from a x", "b c");
}

#[test]
fn any_other_way_to_the_result_is_untraced() {
    for (dialect, sql) in [
        (SqlServer, "select left(phone, 7) from users"),
        (SqlServer, "select name from shops union select phone from users"),
        (SqlServer, "select * from users for json auto"),
        (SqlServer, "declare @p varchar(20) select @p = phone from users select @p"),
        (SqlServer, "select v.x from users u cross apply (values (u.phone)) v(x)"),
        (SqlServer, "select value from users u cross apply string_split(u.phone, '-')"),
        (MySql, "select concat(t, '') from (select phone as t from users) a"),
        (MySql, "select (select phone from users limit 1) as first"),
        (PostgreSql, "select to_json(u) from users u"),
        (PostgreSql, "select x from (select phone from users) x"),
        (PostgreSql, "select json_agg(u.*) from users u"),
        (PostgreSql, "with a(b) as (select phone from users) select b from a"),
    ] {
        exposes(dialect, sql, "untraced");
    }
}

#[test]
fn a_placeholder_that_is_compared_with_a_watched_column_is_noticed() {
    let compares = |test: &str| {
        let sql = format!("select name from users where {test}");
        exposure(&sql, SqlServer, &[("users".into(), "phone".into())]).unwrap().has_watched_placeholder
    };
    assert!(compares("phone = @p") && compares("id = 1 and phone like '%' + @p") && compares("@p in (phone, city)"));
    assert!(!compares("id = @id and (phone is not null or city = @c)"));
}
