//! Real database servers on loopback, for the tests of any crate. `tests/servers/start.py` starts and stops them.
#![allow(dead_code, reason = "each crate's tests use a part of it")]

use mode_sql::Dialect;
use mode_world::secrets::Secret;
use mode_world::server::{Address, Server};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// It stops when this is dropped, or else when the tests' process ends.
pub struct TestServer {
    pub dialect: Dialect,
    pub port: u16,
    pub user: String,
    pub password: String,
    /// The authority of its certificate, which is for `localhost`.
    pub ca: String,
    /// The server may write here.
    pub folder: PathBuf,
    client: Vec<String>,
    first_database: String,
    script: Child,
}

impl TestServer {
    /// The one that all tests share. For MySQL it is MariaDB, and for SQL Server a mock.
    pub fn shared(dialect: Dialect) -> &'static Self {
        static POSTGRES: LazyLock<TestServer> = LazyLock::new(|| TestServer::start(Dialect::PostgreSql, &[]));
        static MYSQL: LazyLock<TestServer> = LazyLock::new(|| TestServer::start(Dialect::MySql, &[]));
        static MOCK: LazyLock<TestServer> = LazyLock::new(|| TestServer::start(Dialect::SqlServer, &[]));
        match dialect {
            Dialect::PostgreSql => &POSTGRES,
            Dialect::MySql => &MYSQL,
            Dialect::SqlServer => &MOCK,
        }
    }

    pub fn start(dialect: Dialect, flags: &[&str]) -> Self {
        let mut script = Command::new("python3")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/servers/start.py"))
            .arg(scheme(dialect))
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(script.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let ready: serde_json::Value = serde_json::from_str(&line).expect("the server should have started");
        let text = |key: &str| ready[key].as_str().unwrap_or_default().to_owned();
        Self {
            dialect,
            port: ready["port"].as_u64().unwrap() as u16,
            user: text("user"),
            password: text("password"),
            ca: text("ca"),
            folder: text("folder").into(),
            client: serde_json::from_value(ready["client"].clone()).unwrap(),
            first_database: text("database"),
            script,
        }
    }

    /// A new database, in which the server's own client has run a script.
    pub fn database(&self, script: &str) -> TestDatabase<'_> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let database = TestDatabase { host: self, name: format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed)) };
        if !self.client.is_empty() {
            self.run(&self.first_database, &format!("CREATE DATABASE {}", database.name));
            database.run(script);
        }
        database
    }

    fn run(&self, database: &str, sql: &str) -> String {
        let mut client = Command::new(&self.client[0]);
        client.args(&self.client[1..]).arg(database).env("PGCLIENTENCODING", "UTF8");
        let mut client = client.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        client.stdin.take().unwrap().write_all(sql.as_bytes()).unwrap();
        let output = client.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().replace('\t', "|")
    }
}

impl Drop for TestServer {
    /// Waiting closes the script's input.
    fn drop(&mut self) {
        self.script.wait().ok();
    }
}

fn scheme(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::PostgreSql => "postgresql",
        Dialect::MySql => "mysql",
        Dialect::SqlServer => "sqlserver",
    }
}

pub struct TestDatabase<'s> {
    pub host: &'s TestServer,
    pub name: String,
}

impl TestDatabase<'static> {
    /// On the shared server.
    pub fn new(dialect: Dialect, script: &str) -> Self {
        TestServer::shared(dialect).database(script)
    }
}

impl TestDatabase<'_> {
    /// Without the password.
    pub fn url(&self) -> String {
        let TestServer { dialect, user, port, .. } = self.host;
        format!("{}://{user}@127.0.0.1:{port}/{}", scheme(*dialect), self.name)
    }

    pub fn password(&self) -> &str {
        &self.host.password
    }

    pub fn server(&self) -> Server {
        self.server_at(&self.url())
    }

    pub fn server_at(&self, url: &str) -> Server {
        Server::new(Address::parse(url).unwrap().address, Some(Secret::new(self.password())))
    }

    /// Runs any SQL with the server's own client. Gives a line for each row, with `|` between the cells.
    pub fn run(&self, sql: &str) -> String {
        self.host.run(&self.name, sql)
    }
}
