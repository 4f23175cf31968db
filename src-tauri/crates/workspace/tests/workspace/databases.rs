//! An environment's database: what is shared, what is the user's own, and when that stops counting.

use crate::servers::TestDatabase;
use crate::support::folder;
use mode_sql::Dialect;
use mode_workspace::environments::{self, DatabaseDraft};
use mode_workspace::trust::{self, Permit};
use mode_workspace::{StageOptions, Store, Workspace};
use mode_world::secrets::{self, Secret};
use tempfile::TempDir;

struct Connected {
    database: TestDatabase<'static>,
    folder: TempDir,
    store: Store,
    name: String,
}

impl Connected {
    fn new(settings: &str) -> Self {
        secrets::leave_keychain_alone();
        let (database, folder) = (TestDatabase::new(Dialect::PostgreSql, ""), folder(&[("studio.toml", settings)]));
        let draft = DatabaseDraft {
            url: format!("jdbc:postgresql://127.0.0.1:{}/{}?sslmode=require", database.host.port, database.name),
            user: database.host.user.clone(),
            password: Secret::new(database.password()),
            ..DatabaseDraft::default()
        };
        let store = Store::in_memory();
        let name = draft.connect(&store, &Workspace::open(folder.path()).unwrap()).unwrap();
        Self { database, folder, store, name }
    }

    fn text(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("studio.toml")).unwrap()
    }

    fn write(&self, text: &str) {
        std::fs::write(self.folder.path().join("studio.toml"), text).unwrap();
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(self.folder.path()).unwrap()
    }

    fn chosen(&self) -> StageOptions {
        StageOptions::chosen(&self.store, &self.workspace()).unwrap()
    }
}

#[tokio::test]
async fn connecting_shares_the_address_and_keeps_the_password_to_the_user() {
    let connected = Connected::new("# Ours\nallow = []\n");
    let (name, url) = (&connected.name, connected.database.url());
    assert_eq!(
        connected.text(),
        format!(
            "# Ours\nallow = []\ndialect = \"postgresql\"\n\n[environments.{name}]\ndatabase = \"{url}?tls=unverified\"\n"
        )
    );
    assert!(connected.chosen().server.unwrap().test().await.is_ok());
    assert!(connected.chosen().offline().server.is_none());

    let colleague = StageOptions::default().in_environment(&Store::in_memory(), &connected.workspace(), name).unwrap();
    assert!(colleague.server.is_none() && colleague.unallowed_database.is_some());
}

#[tokio::test]
async fn neither_the_grant_nor_the_password_follows_a_changed_address() {
    let connected = Connected::new("");
    let original = connected.text();
    for (old, new) in [("127.0.0.1", "localhost"), ("tls=unverified", "tls=off")] {
        connected.write(&original.replace(old, new));
        assert!(connected.chosen().server.is_none());

        let workspace = connected.workspace();
        let address = workspace.settings().environments[0].address().unwrap().unwrap();
        trust::grant(&connected.store, workspace.root(), &Permit::database(&address)).unwrap();
        let fault = connected.chosen().server.unwrap().test().await.unwrap_err();
        assert!(fault.message.en.contains("No password was given"), "{fault}");
    }
}

#[test]
fn a_password_in_studio_toml_is_refused_and_not_repeated() {
    let connected = Connected::new("");
    connected.write(&connected.text().replace("tester@", "tester:hunter2@"));
    let fault = StageOptions::chosen(&connected.store, &connected.workspace()).err().unwrap();
    assert!(fault.code == "shared-secret" && !format!("{fault:?}").contains("hunter2"));
}

#[test]
fn removing_the_environment_takes_its_grants_and_its_password_along() {
    let connected = Connected::new("");
    let workspace = connected.workspace();
    let (root, address) = (workspace.root(), connected.chosen().server.unwrap().address().clone());
    trust::grant(&connected.store, root, &Permit::procedure(&address, "Offer")).unwrap();
    assert!(connected.chosen().server.unwrap().allows("offer"));
    assert!(environments::password_place(root, &address).is_some());

    environments::remove(&connected.store, &workspace, &connected.name).unwrap();
    assert_eq!(
        (trust::list(&connected.store, root).unwrap(), environments::password_place(root, &address)),
        (vec![], None)
    );
}
