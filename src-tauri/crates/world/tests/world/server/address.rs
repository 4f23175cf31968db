//! Connection strings. Nothing here connects.

use mode_world::secrets::Secret;
use mode_world::server::{Address, Encryption};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn what_a_team_has_at_hand_is_read_and_its_password_is_taken_out() {
    let cases = [
        ("postgresql://ann:p%40ss@db.test:5433/shop", "postgresql://ann@db.test:5433/shop", Some("p@ss")),
        ("postgres://ann:p@ss@[::1]/商店", "postgresql://ann@[::1]/%E5%95%86%E5%BA%97", Some("p@ss")),
        (
            "jdbc:postgresql://db.test/shop?user=ann&password=x1&currentSchema=sales,public&sslmode=verify-full",
            "postgresql://ann@db.test/shop?tls=verified&currentSchema=sales,public",
            Some("x1"),
        ),
        (
            "spring.datasource.url=jdbc:mysql://DB.test:3306/ry?useSSL=false&amp;zeroDateTimeBehavior=CONVERT_TO_NULL",
            "mysql://db.test:3306/ry?tls=off&zeroDateTimeBehavior=convertToNull",
            None,
        ),
        (
            " jdbc:sqlserver://db.test:1433;DatabaseName=oa;user=sa;password={a;b}}c};encrypt=true;trustServerCertificate=true; ",
            "sqlserver://sa@db.test:1433/oa?tls=unverified",
            Some("a;b}c"),
        ),
        (r"jdbc:sqlserver://db.test\SQLEXPRESS;databaseName=oa", "sqlserver://db.test/oa?instance=SQLEXPRESS", None),
        (
            "jdbc:sqlserver://;serverName=db.test;instanceName=A;portNumber=14",
            "sqlserver://db.test:14/?instance=A",
            None,
        ),
        (
            "jdbc:jtds:sqlserver://db.test:1433/oa;instance=A;ssl=require",
            "sqlserver://db.test:1433/oa?instance=A&tls=unverified",
            None,
        ),
        (
            r#"Data Source=tcp:db.test,1444;Initial Catalog=oa;User ID=corp\ann;Password="a;""b";Encrypt=Strict"#,
            "sqlserver://corp%5Cann@db.test:1444/oa?tls=strict",
            Some("a;\"b"),
        ),
        (
            r"Server=.\A;Database=oa;Trusted_Connection=True",
            "sqlserver://localhost/oa?instance=A&integratedSecurity=true",
            None,
        ),
        ("Server=db.test;Port=3306;Database=ry;Uid=ann;Pwd=x1", "mysql://ann@db.test:3306/ry", Some("x1")),
        (
            "Host=db.test;Database=shop;Username=ann;SSL Mode=Require",
            "postgresql://ann@db.test/shop?tls=unverified",
            None,
        ),
    ];
    for (text, stored, password) in cases {
        let parsed = Address::parse(text).unwrap();
        assert_eq!((parsed.address.to_string(), parsed.password), (stored.to_owned(), password.map(Secret::new)));
        assert_eq!(Address::parse(stored).unwrap().address, parsed.address);
    }
    let parsed = Address::parse("jdbc:mysql://db.test/ry?useUnicode=true&serverTimezone=GMT%2B8").unwrap();
    assert_eq!(parsed.ignored, ["useUnicode", "serverTimezone"]);
}

#[test]
fn the_certificate_is_checked_unless_the_address_says_otherwise() {
    use Encryption::{Login, Off, Optional, Unverified, Verified, VerifiedCa};
    let cases = [
        ("jdbc:sqlserver://db.test", Verified),
        ("jdbc:sqlserver://db.test;encrypt=true", Verified),
        ("jdbc:sqlserver://db.test;trustServerCertificate=true", Unverified),
        ("jdbc:sqlserver://db.test;encrypt=false", Login),
        ("jdbc:mysql://db.test/a", Verified),
        ("jdbc:mysql://db.test/a?useSSL=true", Verified),
        ("jdbc:mysql://db.test/a?useSSL=true&verifyServerCertificate=false", Unverified),
        ("jdbc:mysql://db.test/a?sslMode=REQUIRED&useSSL=false", Unverified),
        ("jdbc:mysql://db.test/a?sslMode=VERIFY_CA&ca=a.pem", Verified),
        ("jdbc:mariadb://db.test/a?sslMode=disable", Off),
        ("jdbc:postgresql://db.test/a", Verified),
        ("jdbc:postgresql://db.test/a?ssl", Verified),
        ("jdbc:postgresql://db.test/a?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", Unverified),
        ("jdbc:postgresql://db.test/a?sslmode=prefer", Optional),
        ("jdbc:postgresql://db.test/a?sslmode=require&sslrootcert=a.pem", VerifiedCa),
        ("jdbc:postgresql://db.test/a?sslmode=verify-ca", Verified),
        ("postgresql://localhost/a", Optional),
        ("postgresql://localhost/a?ca=a.pem", Verified),
        ("postgresql://localhost.db.test/a", Verified),
    ];
    for (text, expected) in cases {
        assert_eq!(Address::parse(text).unwrap().address.encryption(), expected, "{text}");
    }
}

#[test]
fn a_bad_address_is_explained_without_being_repeated() {
    let cases = [
        ("jdbc:oracle:thin:ann/hunter2@db.test", "JDBC URL"),
        ("mysql://ann:hunter2/x@db.test/a", "special signs"),
        ("mysql://ann:1?hunter2@db.test/a", "special signs"),
        ("mysql://ann:hunter2", "port"),
        ("mysql://a.test:1,b.test:2/a?password=hunter2", "several hosts"),
        ("jdbc:sqlserver://db.test;password={hunter2", "special signs"),
        ("jdbc:sqlserver://db.test;password=hunter2;encrypt=ture", "encrypt"),
        ("jdbc:sqlserver://db.test;authentication=ActiveDirectoryPassword;password=hunter2", "authentication"),
        ("postgresql:///a?password=hunter2", "no host"),
        ("postgresql://db.test/a?sslmode=hunter2", "sslmode"),
        ("Server=db.test;Port=7;Pwd=hunter2", "which kind"),
    ];
    for (text, cause) in cases {
        let message = Address::parse(text).unwrap_err().message;
        assert!(message.en.contains(cause) && !format!("{message:?}").contains("hunter2"), "{text}: {}", message.en);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    /// A grant is for the text, so no name may change what the rest of the text says.
    #[test]
    fn an_address_reads_back_from_its_text(user in "[a@:/?;&=% 名\\\\]{0,8}", database in "[a:?;&=%名]{0,8}", file in "[a@:/?;&=%名\\\\]{1,8}") {
        let mut address = Address::parse("sqlserver://db.test:1").unwrap().address;
        (address.user, address.database, address.authority_file) = (user, database, Some(file));
        let parsed = Address::parse(&address.to_string()).unwrap();
        prop_assert_eq!((parsed.address, parsed.password), (address, None));
    }
}
