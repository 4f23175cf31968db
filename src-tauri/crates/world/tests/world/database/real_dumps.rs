//! What `pg_dump` and `mariadb-dump` write of a real database must answer as that database does.

use super::scripts::sound;
use super::{RunDatabase, answer};
use crate::servers::TestDatabase;
use mode_sql::Dialect::{MySql, PostgreSql};
use std::process::Command;

const POSTGRES: &str = r"
create schema sales; create type grade as enum ('low', 'high'); create domain seats as int check (value >= 0);
create table city (id serial primary key, name varchar(40) not null unique, g grade default 'low', n seats, fee money,
    price numeric(10, 2), at timestamp, tags text[], photo bytea, twice int generated always as (n * 2) stored);
insert into city (name, g, n, fee, price, at, tags, photo) values
    (E'西湖''a''\\\n\\.;--', 'high', 3, 1234.5, 10.25, '2026-06-01 09:30', '{a,b}', '\x89ff'), ('', 'low', 0, 0, -0.01, '2026-01-01', '{}', null);
create table sales.trip (id bigint generated always as identity (start with 100) primary key,
    city_id int references city on delete cascade, note text);
insert into sales.trip (city_id, note) values (1, 'x'), (2, 'y'), (2, 'gone'); delete from sales.trip where note = 'gone';
create index on sales.trip (lower(note)); create unique index on sales.trip (city_id) where note = 'x';
create table sale (day date, amount int, primary key (day, amount)) partition by range (day);
create table sale_a partition of sale for values from ('2026-01-01') to ('2027-01-01');
create table sale_b partition of sale default; insert into sale values ('2026-02-02', 1), ('2020-01-01', 2);
create view trips as select c.id, t.note from city c join sales.trip t on t.city_id = c.id where c.name <> 'q';
create function touch() returns trigger language plpgsql as $$ begin new.at = now(); return new; end $$;
create trigger touch before insert on city for each row execute function touch();
create rule r as on delete to sale_a do also (delete from sale_b; delete from sales.trip);
comment on table city is 'delete from city; 城市'; grant select on city to public;";

const MYSQL: &str = r"
create table city (id int unsigned auto_increment primary key, name varchar(40) not null unique comment '名;称',
    g enum('low', 'it''s') default 'low', tags set('a', 'b'), ok bit(1) default b'1', mask bit(12), price decimal(10, 2),
    at datetime default current_timestamp on update current_timestamp, photo blob, spot point,
    twice int as (id * 2) virtual, key (at, price), fulltext (name));
insert into city (name, g, tags, ok, mask, price, at, photo, spot) values
    ('西湖\'a\'\\\n;--', 'it''s', 'a,b', 0, b'100000100111', 10.25, '2026-06-01 09:30', x'89ff275c00', point(1, 2)),
    ('', 'low', '', 1, 0, -0.01, '2026-01-01', null, null);
create table trip (id bigint auto_increment primary key, city_id int unsigned, note text,
    foreign key (city_id) references city (id) on delete cascade) auto_increment = 100;
insert into trip (city_id, note) values (1, 'x'), (2, 'y'), (2, 'gone'); delete from trip where note = 'gone';
create view trips as select c.id, t.note from city c join trip t on t.city_id = c.id; create view a as select note from trips;
delimiter //
create trigger tr before insert on trip for each row begin if new.note = '' then set new.note = 'e'; end if; end//
create procedure p() begin delete from trip; end//";

/// The queries follow `write`, which shows that the table goes on numbering as the server's does.
fn compare(database: &TestDatabase, dumps: Vec<Command>, queries: &[&str], write: &str) {
    let dialect = database.host.dialect;
    let dump = |mut command: Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        RunDatabase::new(sound(output.stdout, dialect), None)
    };
    let runs: Vec<_> = dumps.into_iter().map(dump).collect();
    database.run(write);
    for run in runs {
        assert_eq!(answer(&run, dialect, write), "");
        for sql in queries {
            assert_eq!(answer(&run, dialect, sql).replace("; ", "\n"), database.run(sql), "{sql}");
        }
    }
}

#[test]
fn pg_dump_in_each_of_its_forms() {
    let database = TestDatabase::new(PostgreSql, POSTGRES);
    let forms = [
        "--no-owner",
        "--inserts --clean --if-exists",
        "--column-inserts --rows-per-insert=5 --on-conflict-do-nothing --create",
    ];
    let dump = |flags: &str| {
        let mut command = Command::new("pg_dump");
        command.arg(database.url()).args(flags.split(' ')).env("PGPASSWORD", database.password());
        command
    };
    let queries = [
        "select id, name, g, n, price, at, tags, twice from city order by id",
        "select id from city where cast(fee as numeric(9, 2)) = 1234.5 and photo is not null",
        "select * from sale order by day",
        "select * from trips order by note",
        "select id from sales.trip order by id",
    ];
    compare(&database, forms.map(dump).into(), &queries, "insert into sales.trip (city_id, note) values (2, 'z')");
}

#[test]
fn mariadb_dump_in_each_of_its_forms() {
    let database = TestDatabase::new(MySql, MYSQL);
    let forms =
        ["--routines", "--hex-blob --skip-extended-insert --complete-insert --databases", "--replace --compact"];
    let dump = |flags: &str| {
        let socket = format!("--socket={}", database.host.folder.join("socket").display());
        let mut command = Command::new("mariadb-dump");
        command.args(["--no-defaults", "--user=root", &socket]).args(flags.split(' ')).arg(&database.name);
        command
    };
    let queries = [
        "select id, name, g, tags, ok + 0, mask + 0, price, at, twice from city order by id",
        "select id from city where photo is not null",
        "select * from a order by note",
        "select id from trip order by id",
    ];
    compare(&database, forms.map(dump).into(), &queries, "insert into trip (city_id, note) values (2, 'z')");
}
