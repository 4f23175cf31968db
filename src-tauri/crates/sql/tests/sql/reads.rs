//! What may be sent to a server, and in which words.

use mode_sql::Dialect::{self, MySql, PostgreSql, SqlServer};
use mode_sql::{Access, SqlValue, access, as_read};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ALL: [Dialect; 3] = [SqlServer, MySql, PostgreSql];

fn sent(sql: &str, dialect: Dialect, values: &[SqlValue]) -> Vec<String> {
    as_read(sql, dialect, values).unwrap().statements.into_iter().map(|statement| statement.text).collect()
}

#[test]
fn ordinary_queries_are_reads() {
    let cases = [
        (
            SqlServer,
            "select top 5 a, convert(varchar(10), d, 120) d, dbo.fn_x(id) n from dbo.T with (nolock) order by a",
        ),
        (SqlServer, "SET NOCOUNT ON; DECLARE @n int = 3\nSET @n = @n + 1\nIF @n > 1 SELECT N'delete' AS [update]"),
        (SqlServer, "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; SELECT a FROM t"),
        (SqlServer, "select 名称, UPDATE_TIME, 1.5e3, 0x1F from 城市 /* drop /* table */ */ for json path -- kill"),
        (MySql, "select `delete`, t.update, insert('abc', 1, 1, 'x'), replace(a, 'b', \"into\") from t # drop"),
        (MySql, "set @rownum := 0; select @rownum := @rownum + 1, a from t limit @n.int"),
        (PostgreSql, "with a as (select $x$ delete $x$, E'it\\'s', j->>'k', v[1], n::int from t) select * from a"),
        (PostgreSql, "(select 1) union (select substring('abc' from 1 for 2)); select 2;"),
    ];
    for (dialect, sql) in cases {
        assert_eq!(access(sql, dialect), Access::Reads, "{sql}");
    }
}

#[test]
fn a_write_is_found_wherever_it_stands() {
    let anywhere = [
        "insert into t values (1)",
        "select 1; delete from t",
        "select * into copy from t",
        "with gone as (delete from t returning *) select * from gone",
        "with a as (select 1 x) update t set n = 1",
        "select 1; drop table t",
    ];
    let cases = ALL.into_iter().flat_map(|dialect| anywhere.map(|sql| (dialect, sql))).chain([
        (SqlServer, "select 1 delete t"),
        (SqlServer, "select 1 [a]update t set n = 1"),
        (SqlServer, "select 'a\\' delete t --'"),
        (SqlServer, "begin try select 1/0 end try begin catch truncate table t end catch"),
        (SqlServer, "select 1 ınſert t values (1)"),
        (MySql, "select * from t into outfile '/tmp/x'"),
        (MySql, "select 1 /* /* */ into dumpfile 'x' -- */"),
        (MySql, "select 1 --1 into outfile 'x'"),
        (PostgreSql, "select a$b$ into x from t --$b$"),
    ]);
    for (dialect, sql) in cases {
        assert_eq!(access(sql, dialect), Access::Writes, "{dialect}: {sql}");
    }
}

#[test]
fn what_a_rollback_would_not_undo_is_refused_by_name() {
    let cases = [
        (SqlServer, "select 1 shutdown", "shutdown"),
        (SqlServer, "select 1 commit", "commit"),
        (SqlServer, "select 1 checkpoint", "checkpoint"),
        (SqlServer, "sp_who", "sp_who"),
        (SqlServer, "select 1; receive a from q", "receive"),
        (SqlServer, "select next value for s", "NEXT VALUE FOR"),
        (SqlServer, "select * from openquery(other, 'exec p')", "openquery"),
        (SqlServer, "select * from t with (nolock, updlock)", "lock"),
        (SqlServer, "exec('drop table t')", "exec ("),
        (SqlServer, "exec sp_executesql N'drop table t'", "sp_executesql"),
        (SqlServer, "exec master..[XP_cmdshell] 'dir'", "XP_cmdshell"),
        (SqlServer, "declare @p sysname = 'x' exec @p", "exec @p"),
        (SqlServer, "exec other.db.dbo.p", "other.db.dbo.p"),
        (SqlServer, "set implicit_transactions off select 1", "implicit_transactions"),
        (SqlServer, "set transaction isolation level serializable", "set transaction"),
        (SqlServer, "select 1delete t", "1delete"),
        (SqlServer, "select 0xdelete t", "0xdelete"),
        (SqlServer, "select 1\u{200B}x", "u{200b}"),
        (SqlServer, "select 1 ｄｅｌｅｔｅ", "ｄ"),
        (MySql, "select 1 /*!50000 into outfile 'x' */", "/*!"),
        (MySql, "select 1 /*M! into outfile 'x' */", "/*!"),
        (MySql, "select 1e0into outfile 'x'", "1e0into"),
        (MySql, "select \\Ninto outfile 'x'", "\\"),
        (MySql, "select * from t for update", "lock"),
        (MySql, "select * from t lock in share mode", "lock"),
        (MySql, "select get_lock ('a', 1)", "get_lock"),
        (MySql, "select nextval(s)", "nextval"),
        (MySql, "set global max_connections = 1", "global"),
        (MySql, "set @a = (select 1, 2), @@global.max_connections = 1", "@@global"),
        (MySql, "select 1; commit", "commit"),
        (MySql, "do sleep(1)", "do"),
        (PostgreSql, "select setval('s', 1)", "setval"),
        (PostgreSql, "select public.\"dblink_exec\"/**/('x')", "dblink_exec"),
        (PostgreSql, "select ('x'::text).dblink_exec", "dblink_exec"),
        (PostgreSql, "select U&\"\\0064blink\"('x')", "U&"),
        (PostgreSql, "select query_to_xml('select 1', true, true, '')", "query_to_xml"),
        (PostgreSql, "select * from t for no key update", "lock"),
        (PostgreSql, "select E'a'\n'b'", "might read"),
        (PostgreSql, "set transaction read write; select 1", "set"),
        (PostgreSql, "copy t to program 'sh'", "copy"),
        (PostgreSql, "explain analyze select 1", "explain"),
        (PostgreSql, "select 'open", "not closed"),
        (PostgreSql, "select (1 from t", "parsed"),
    ];
    for (dialect, sql, named) in cases {
        let Access::Refused(reason) = access(sql, dialect) else { panic!("{sql}: {:?}", access(sql, dialect)) };
        assert!(reason.en.contains(named), "{sql}: {}", reason.en);
        assert_eq!(as_read(sql, dialect, &[]).unwrap_err().code, mode_sql::NOT_A_READ);
    }
}

#[test]
fn a_procedure_is_named() {
    let calls = |names: &[&str]| Access::Calls(names.iter().map(|&name| name.into()).collect());
    assert_eq!(access("exec dbo.pr_Prices @enq_id", SqlServer), calls(&["dbo.pr_prices"]));
    assert_eq!(access("select 1 as a; EXECUTE [b] 1; exec a", SqlServer), calls(&["a", "b"]));
    assert_eq!(access("CALL `shop`.prices(@id)", MySql), calls(&["shop.prices"]));
    assert_eq!(access("call prices(1, null)", PostgreSql), calls(&["prices"]));
}

#[test]
fn values_are_bound_and_comments_stay_behind() {
    let sql = "select @a, @b.int, @none -- @c\nfrom t where x=@a/* ; */and y in (@b.int); select @a";
    let (text, seven) = (SqlValue::from("'; drop table t --"), SqlValue::Int(7));
    let values = [text.clone(), seven.clone(), SqlValue::Null, text.clone(), seven.clone(), text.clone()];
    assert_eq!(
        sent(sql, SqlServer, &values),
        ["select @P1, @P2, NULL  \nfrom t where x= @P1 and y in (@P2); select @P1"]
    );
    assert_eq!(sent(sql, MySql, &values), ["select ?, ?, NULL  \nfrom t where x= ? and y in (?)", "select ?"]);
    assert_eq!(
        sent(sql, PostgreSql, &values),
        ["select $1, $2, NULL  \nfrom t where x= $3 and y in ($2)", "select $1"]
    );
    assert_eq!(as_read(sql, PostgreSql, &values).unwrap().statements[0].values, [text.clone(), seven, text]);
}

#[test]
fn a_text_ends_in_the_same_place_whatever_the_server_makes_of_backslashes() {
    assert_eq!(sent(r#"select 'a\'b\\', "c\"d""#, MySql, &[]), [r#"select 'a''b\\', "c""d""#]);
    assert_eq!(sent("select 2--/**/1", MySql, &[]), ["select 2- - 1"]);
}

fn fragments() -> impl Strategy<Value = String> {
    let pieces = "select |a|1|, | from t|'x'|'|\"|`|[|]|\\|--|-|#|/*|*/|\n|\r| |$$|E|.|;|(|)|@v|名|e| as b";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..7).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    /// So the server, reading what was sent, finds the very tokens that were checked.
    #[test]
    fn what_is_sent_reads_as_itself(tail in fragments(), dialect in prop::sample::select(ALL.to_vec())) {
        let nulls = vec![SqlValue::Null; 7];
        for statement in as_read(&format!("select 1 {tail}"), dialect, &nulls).into_iter().flat_map(|read| read.statements) {
            if let Ok(again) = as_read(&statement.text, dialect, &[]) {
                prop_assert_eq!(again.statements, [statement]);
            }
        }
    }

    /// A write either is seen, or lies in a comment and stays behind, or lies in quotes.
    #[test]
    fn no_write_is_sent_bare(before in fragments(), after in fragments(), dialect in prop::sample::select(ALL.to_vec())) {
        let sql = format!("select 1 {before} into victim {after}");
        for statement in as_read(&sql, dialect, &vec![SqlValue::Null; 14]).into_iter().flat_map(|read| read.statements) {
            if let Some((start, end)) = statement.text.split_once("into victim") {
                prop_assert!(start.contains(['\'', '"', '`', '[', '$']) && end.contains(['\'', '"', '`', ']', '$']));
            }
        }
    }
}
