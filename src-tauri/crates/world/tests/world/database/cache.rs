//! Each `Cache::in_folder` stands for another process: it shares nothing with the others but the folder.

use super::{RunDatabase, SampleData, answer};
use mode_sql::Dialect::SqlServer;
use mode_world::cache::Cache;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.path("data")).unwrap();
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path("data").join(name), text).unwrap();
    }

    fn cache(&self) -> Cache {
        Cache::in_folder(&self.path("缓存 #1%"))
    }

    fn sample(&self) -> SampleData {
        SampleData::new(&[self.path("data")], SqlServer).with_cache(self.cache())
    }

    fn ask(&self, sql: &str) -> String {
        answer(&RunDatabase::new(self.sample(), None), SqlServer, sql)
    }

    fn cached(&self, extension: &str) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path("缓存 #1%")).unwrap().map(|entry| entry.unwrap().path());
        files.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
    }

    fn holds(&self, text: &str) -> bool {
        self.cached("db").iter().any(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text))
    }
}

fn set_time(path: &PathBuf, time: SystemTime) {
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn another_process_reads_what_one_has_built() {
    let desk = Desk::with(&[("t.csv", "id,name\n1,loaded\n")]);
    assert!(desk.sample().catalogue_if_loaded().is_none());
    assert_eq!(desk.ask("select name from t"), "loaded");
    // Only a reader of the cache can see this.
    rusqlite::Connection::open(&desk.cached("db")[0]).unwrap().execute("update t set name = 'kept'", []).unwrap();
    assert_eq!(desk.ask("select name from t"), "kept");
    assert_eq!(desk.sample().catalogue_if_loaded().unwrap().tables[0].row_count, Some(1));
}

#[test]
fn an_edit_is_seen_at_once_and_what_it_removed_leaves_the_cache() {
    let desk = Desk::with(&[("t.csv", "id,name\n1,secret\n")]);
    let sample = desk.sample();
    let ask = || answer(&RunDatabase::new(sample.clone(), None), SqlServer, "select name from t");
    for name in ["secret", "abcdef", "******"] {
        desk.write("t.csv", &format!("id,name\n1,{name}\n"));
        assert_eq!(ask(), name);
        assert_eq!(desk.holds("secret"), name == "secret");
    }
    assert_eq!((desk.cached("db").len(), desk.cached("sources").len()), (1, 1));
}

#[test]
fn a_sweep_removes_the_data_of_a_deleted_file_and_what_is_no_longer_used() {
    let long_ago = SystemTime::now() - Duration::from_secs(15 * 24 * 3600);
    for is_deleted in [true, false] {
        let desk = Desk::with(&[("t.csv", "id,name\n1,secret\n")]);
        desk.ask("select 1");
        let sweep = || {
            set_time(&desk.path("缓存 #1%/swept"), long_ago);
            desk.cache().sweep_if_due();
        };
        sweep();
        assert!(desk.holds("secret"));
        match is_deleted {
            true => fs::remove_dir_all(desk.path("data")).unwrap(),
            false => set_time(&desk.cached("sources")[0], long_ago),
        }
        sweep();
        assert_eq!((desk.cached("db"), desk.cached("sources")), (vec![], vec![]));
    }
}

#[test]
fn no_write_of_a_run_reaches_the_shared_file() {
    let rows = "create table T (ID int primary key, NOTE varchar(900));
        with n(i) as (select 1 union all select i + 1 from n where i < 5000) insert into T select i, replicate('x', 900) from n";
    let desk = Desk::with(&[("a.sql", rows)]);
    desk.ask("select 1");
    let before = fs::read(&desk.cached("db")[0]).unwrap();
    let run = RunDatabase::new(desk.sample(), None).with_time_limit(Duration::from_secs(60));
    // More pages than SQLite's cache holds.
    let write = "update T set NOTE = 'y'; create table OWN (A int); select count(*) from T where NOTE = 'y'";
    assert_eq!(answer(&run, SqlServer, write), "5000");
    assert!(answer(&run, SqlServer, "delete from T; select 1 / 0").starts_with("sql-"));
    assert_eq!(answer(&run, SqlServer, "select count(*) from T"), "5000");
    assert_eq!(desk.ask("select count(*) from T where NOTE = 'y'"), "0");
    drop(run);
    assert!(before == fs::read(&desk.cached("db")[0]).unwrap());
}

#[test]
fn what_a_kill_or_a_full_disk_left_behind_is_built_again() {
    let desk = Desk::with(&[("t.csv", "id,name\n1,a\n")]);
    desk.ask("select 1");
    let database = desk.cached("db").remove(0);
    let slot = database.file_name().unwrap().to_str().unwrap().split('.').next().unwrap().to_owned();
    for part in [slot, "0other".into()] {
        fs::write(database.with_file_name(format!("{part}.part")), "half a database").unwrap();
    }
    fs::File::options().write(true).open(&database).unwrap().set_len(5000).unwrap();
    assert_eq!(desk.ask("select name from t"), "a");
    assert_eq!((desk.cached("db").len(), desk.cached("part").len()), (1, 0));
}

#[test]
fn processes_that_start_together_all_get_the_whole_table() {
    let rows: String = (0..3000).map(|id| format!("{id},name\n")).collect();
    let desk = Desk::with(&[("t.csv", &format!("id,name\n{rows}"))]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(desk.ask("select count(*) from t"), "3000"));
        }
    });
    assert_eq!(desk.cached("db").len(), 1);
}

#[test]
fn without_a_folder_to_write_to_the_data_is_held_in_memory() {
    let desk = Desk::with(&[("t.csv", "id,name\n1,a\n")]);
    fs::write(desk.path("缓存 #1%"), "a file in the folder's place").unwrap();
    assert_eq!(desk.ask("insert into t values (2, 'b'); select name from t"), "a; b");
}

#[test]
fn a_sheet_that_does_not_load_fails_only_its_own_queries() {
    let desk = Desk::with(&[("good.csv", "id,name\n1,a\n"), ("bad.csv", "id,name\n1,\"open\n2,b\n")]);
    assert_eq!(desk.ask("select name from good"), "a");
    let found = desk.ask("select * from BAD");
    assert!(
        found.starts_with("missing: BAD of the sample data could not be loaded") && found.contains("bad.csv"),
        "{found}"
    );
    assert!(desk.ask("select * from [catalogue of the sample]").starts_with("missing: The sample data has no table"));

    let catalogue = desk.sample().catalogue().unwrap();
    let good = catalogue.table("good").unwrap();
    assert_eq!((good.columns.len(), good.row_count, &good.file), (2, Some(1), &desk.path("data").join("good.csv")));
    assert!(catalogue.require_use_of(&good.file).is_ok());
    assert!(catalogue.require_use_of(&catalogue.table("bad").unwrap().file).is_err());
}
