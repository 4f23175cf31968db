//! TLS and signing in, on all three kinds of server.

use crate::servers::{TestDatabase, TestServer};
use mode_sql::Dialect;
use mode_world::secrets::Secret;
use mode_world::server::{Address, Encryption, Server, was_not_asked};

const ALL: [Dialect; 3] = [Dialect::PostgreSql, Dialect::MySql, Dialect::SqlServer];

/// The encryption that came about, or the fault's code.
async fn tested(database: &TestDatabase<'_>, host: &str, options: &str) -> Result<Encryption, String> {
    let url = format!("{}?{options}", database.url().replace("127.0.0.1", host));
    let outcome = database.server_at(&url).test().await;
    outcome
        .map(|probe| probe.encryption)
        .map_err(|fault| if was_not_asked(&fault) { fault.code.into() } else { fault.message.en })
}

#[tokio::test]
async fn a_certificate_must_come_from_a_known_authority_and_name_the_host() {
    let refused = Err("database-certificate".to_owned());
    for dialect in ALL {
        let database = TestDatabase::new(dialect, "");
        let (ca, folder) = (format!("ca={}", database.host.ca), database.host.folder.display());
        let other_ca = TestServer::shared(if dialect == Dialect::MySql { Dialect::PostgreSql } else { Dialect::MySql });
        let cases = [
            ("localhost", "tls=verified".into(), refused.clone()),
            ("localhost", ca.clone(), Ok(Encryption::Verified)),
            ("localhost", format!("ca={}", other_ca.ca), refused.clone()),
            ("127.0.0.1", ca.clone(), refused.clone()),
            ("127.0.0.1", format!("{ca}&hostNameInCertificate=localhost"), Ok(Encryption::Verified)),
            ("127.0.0.1", "tls=unverified".into(), Ok(Encryption::Unverified)),
            ("127.0.0.1", String::new(), Ok(Encryption::Unverified)),
            ("localhost", format!("ca={folder}/log"), Err("database-unreachable".into())),
        ];
        for (host, options, expected) in cases {
            assert_eq!(tested(&database, host, &options).await, expected, "{dialect}: {host}?{options}");
        }
        if dialect == Dialect::PostgreSql {
            assert_eq!(
                tested(&database, "127.0.0.1", &format!("{ca}&sslmode=verify-ca")).await,
                Ok(Encryption::VerifiedCa)
            );
        }
    }
}

#[tokio::test]
async fn a_server_without_tls_is_used_only_if_the_address_allows_that() {
    for dialect in ALL {
        let host = TestServer::start(dialect, &["--no-tls"]);
        let database = host.database("");
        for options in ["tls=verified", "tls=unverified"] {
            assert_eq!(tested(&database, "localhost", options).await, Err("database-no-tls".into()), "{dialect}");
        }
        for options in ["tls=off", "tls=optional", "encrypt=false", ""] {
            assert_eq!(tested(&database, "localhost", options).await, Ok(Encryption::Off), "{dialect}: {options}");
        }
    }
}

#[tokio::test]
async fn sql_server_speaks_strict_tls() {
    let host = TestServer::start(Dialect::SqlServer, &["--strict"]);
    let database = host.database("");
    assert_eq!(tested(&database, "localhost", &format!("encrypt=strict&ca={}", host.ca)).await, Ok(Encryption::Strict));
    assert_eq!(tested(&database, "localhost", "encrypt=strict").await, Err("database-certificate".into()));
}

#[tokio::test]
async fn a_wrong_password_is_reported_and_not_repeated() {
    for (dialect, product) in [(Dialect::PostgreSql, "PostgreSQL 1"), (Dialect::MySql, "MariaDB")] {
        let database = TestDatabase::new(dialect, "");
        assert!(database.server().test().await.unwrap().version.contains(product));
        let address = Address::parse(&database.url()).unwrap().address;
        let wrong = Server::new(address.clone(), Some(Secret::new("not-the-password")));
        let fault = wrong.test().await.unwrap_err();
        assert_eq!(fault.code, "database-sign-in");
        assert!(!format!("{fault:?} {wrong:?}").contains("not-the-password"));
        let fault = Server::new(address, None).test().await.unwrap_err();
        assert!(fault.message.en.contains("MODE_STUDIO_DATABASE_PASSWORD"), "{fault}");
    }
}
