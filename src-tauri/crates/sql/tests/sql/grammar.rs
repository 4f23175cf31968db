//! The short cut through sqlparser's T-SQL grammar changes no tree and no error.

#[path = "../../src/sql_server.rs"]
mod sql_server;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sqlparser::dialect::{Dialect, MsSqlDialect};
use sqlparser::parser::Parser;

const OPERANDS: &str = r"(a|t\.b|t\.date|t\.b\.c|\[x y\]\.z|t\.\*|f\(a, t\.b\)|t\.f\(1\)|1\.5|\$2|'s'|N'名'|@v|true|convert\(int, a\)|date|\(a\))";
const BETWEEN: &str = r"( , | = | <> | >= | \+ | and | as | |\.| collate | like | from | where |:|\(\+\) )";

fn read(dialect: &dyn Dialect, sql: &str) -> String {
    format!("{:?}", Parser::parse_sql(dialect, sql))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_reads_as_sqlparsers_own_dialect_does(first in OPERANDS, rest in prop::collection::vec((BETWEEN, OPERANDS), 0..4)) {
        let sql = rest.iter().fold(format!("select {first}"), |sql, (between, operand)| sql + between + operand);
        prop_assert_eq!(read(&sql_server::SqlServer, &sql), read(&MsSqlDialect {}, &sql), "{}", sql);
    }
}
