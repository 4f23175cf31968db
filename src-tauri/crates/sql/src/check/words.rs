//! Each dialect's reserved words, and the functions that only some dialects have.

use crate::Dialect;

/// From Microsoft's list, less `disk`, `dump`, `load`, `precision` and `securityaudit`, which servers let through.
const SQL_SERVER: &str = "add all alter and any as asc authorization backup begin between break browse bulk by cascade \
    case check checkpoint close clustered coalesce collate column commit compute constraint contains containstable \
    continue convert create cross current cursor database dbcc deallocate declare default delete deny desc distinct \
    distributed double drop else end errlvl escape except exec execute exists exit external fetch file fillfactor for \
    foreign freetext freetexttable from full function goto grant group having holdlock identity identity_insert if in \
    index inner insert intersect into is join key kill left like lineno merge national nocheck nonclustered not null \
    nullif of off offsets on open opendatasource openquery openrowset openxml option or order outer over percent pivot \
    plan primary print proc procedure public raiserror read readtext reconfigure references replication restore \
    restrict return revert revoke right rollback rowcount rule save schema select set setuser shutdown some statistics \
    table tablesample textsize then to top tran transaction trigger truncate tsequal union unique unpivot update \
    updatetext use user values varying view waitfor when where while with writetext";

/// Those of MySQL 9 that 5.7 reserves too, since the studio does not know the server's version.
const MYSQL: &str = "accessible add all alter analyze and as asc before between bigint blob both by call cascade case \
    change char character check collate column condition constraint continue convert create cross cursor database \
    databases dec decimal declare default delayed delete desc describe deterministic distinct div double drop each else \
    elseif enclosed escaped exists exit explain fetch float for force foreign from fulltext grant group having if \
    ignore in index infile inner inout insert int integer interval into is iterate join key keys kill leading leave \
    left like limit linear lines load lock long loop match maxvalue mod natural not null numeric on optimize option or \
    order out outer outfile partition precision primary procedure purge range read reads real references regexp release \
    rename repeat replace require restrict return revoke right rlike schema schemas select sensitive separator set \
    show signal smallint spatial specific sql ssl starting table terminated then tinyint to trailing trigger undo union \
    unique unlock unsigned update usage use using values varchar varying when where while with write xor year_month \
    zerofill";

const POSTGRESQL: &str = "all analyse analyze and any array as asc asymmetric authorization binary both case cast check \
    collate collation column concurrently constraint create cross default deferrable desc distinct do else end except \
    fetch for foreign freeze from full grant group having ilike in initially inner intersect into is isnull join \
    lateral leading left like limit natural not notnull null offset on only or order outer overlaps placing primary \
    references returning right select similar some symmetric table tablesample then to trailing union unique user \
    using variadic verbose when where window with";

/// Words that stand where a column could, and are none.
const BARE_VALUES: &str = "default true false user current_user session_user system_user current_date current_time \
    current_timestamp current_role current_catalog current_schema localtime localtimestamp utc_date utc_time \
    utc_timestamp identitycol rowguidcol ctid xmin xmax tableoid oid _rowid distinctrow high_priority straight_join \
    sql_calc_found_rows sql_no_cache sql_cache sql_small_result sql_big_result sql_buffer_result binary";

/// In T-SQL these may begin the next statement, which the parser then takes for an alias.
const STATEMENT_STARTS: &str = "alter backup break checkpoint close continue create dbcc deallocate delete deny drop \
    else end exec execute fetch goto grant if insert kill merge open raiserror restore revert revoke rollback save set \
    truncate update use waitfor holdlock option";

/// Built-in functions, by the dialects that have them. MySQL's include MariaDB's.
const FUNCTIONS: [(&[Dialect], &str); 6] = [
    (
        &[Dialect::SqlServer],
        "getdate getutcdate sysdatetime sysutcdatetime newid len datalength charindex patindex stuff replicate dateadd \
        datepart datename datetrunc eomonth datefromparts datediff_big iif choose isnumeric isdate isjson \
        scope_identity object_id count_big square atn2 str",
    ),
    (
        &[Dialect::MySql],
        "ifnull nvl if curdate date_format date_add date_sub adddate subdate timestampdiff timestampadd group_concat \
        find_in_set substring_index locate instr ucase lcase mid uuid last_insert_id utc_timestamp last_day dayofweek \
        dayofmonth dayofyear weekday elt field json_valid sysdate str_to_date unix_timestamp from_unixtime quarter hour \
        minute second truncate",
    ),
    (
        &[Dialect::PostgreSql],
        "date_trunc date_part split_part strpos btrim random gen_random_uuid make_date bool_or bool_and lastval",
    ),
    (
        &[Dialect::MySql, Dialect::PostgreSql],
        "now length char_length character_length octet_length lpad rpad repeat pow ln mod date md5 to_char chr trunc",
    ),
    (&[Dialect::SqlServer, Dialect::MySql], "year month day rand space datediff isnull"),
    (&[Dialect::SqlServer, Dialect::PostgreSql], "string_agg"),
];

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

pub(crate) fn is_reserved(word: &str, dialect: Dialect) -> bool {
    let list = match dialect {
        Dialect::SqlServer => SQL_SERVER,
        Dialect::MySql => MYSQL,
        Dialect::PostgreSql => POSTGRESQL,
    };
    has(list, word)
}

pub(super) fn is_bare_value(word: &str) -> bool {
    has(BARE_VALUES, word)
}

pub(super) fn may_start_statement(word: &str) -> bool {
    has(STATEMENT_STARTS, word)
}

/// A dialect that has this function, if the given one does not.
pub(super) fn other_owner(function: &str, argument_count: usize, dialect: Dialect) -> Option<Dialect> {
    let owners: &[Dialect] = match (function, argument_count) {
        ("isnull", 2) | ("datediff", 3) => &[Dialect::SqlServer],
        ("isnull", 1) | ("datediff", 2) => &[Dialect::MySql],
        _ => FUNCTIONS.iter().find(|(_, names)| has(names, function))?.0,
    };
    (!owners.contains(&dialect)).then(|| owners[0])
}
