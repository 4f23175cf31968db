//! Saved providers, and where their keys may go.

use mode_workspace::Store;
use mode_workspace::connections::{self, ConnectionDraft, ModelFlags, SavedConnection};
use mode_world::provider::{Connection, Provider};
use mode_world::secrets::{self, Secret, SecretPlace};
use tempfile::TempDir;

const KEY: &str = "sk-saved-0123456789";

fn store() -> (TempDir, Store) {
    secrets::leave_keychain_alone();
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    (folder, store)
}

/// Keys are held per process, so each test uses names of its own.
fn draft(name: &str, url: &str, key: Option<&str>) -> ConnectionDraft {
    let connection = Connection { preset: "qwen".into(), url: url.into(), model: "m".into(), ..Connection::default() };
    ConnectionDraft {
        replaces: None,
        saved: SavedConnection { name: name.into(), connection },
        key: key.map(Secret::new),
    }
}

fn change(old: &str, name: &str, url: &str) -> ConnectionDraft {
    ConnectionDraft { replaces: Some(old.into()), ..draft(name, url, None) }
}

fn saved_key(saved: &SavedConnection) -> Option<Secret> {
    saved.key().filter(|(_, place)| *place != SecretPlace::Environment).map(|(key, _)| key)
}

fn has_key(provider: &Provider) -> bool {
    provider.wire(&Default::default()).headers.iter().any(|(name, _)| name == "Authorization")
}

#[test]
fn a_key_survives_a_rename_but_does_not_follow_to_another_host() {
    let (folder, store) = store();
    let first = draft("first", "http://one.test/v1", Some(KEY)).save(&store).unwrap();
    connections::set_active(&store, Some("first")).unwrap();

    let renamed = change("first", "second", "http://one.test/v2").save(&store).unwrap();
    assert_eq!((saved_key(&first), saved_key(&renamed)), (None, Some(Secret::new(KEY))));
    assert_eq!(connections::list(&store).unwrap(), std::slice::from_ref(&renamed));
    assert_eq!(connections::active(&store).unwrap().unwrap().connection().url, "http://one.test/v2");

    let moved = change("second", "second", "http://two.test/v2").save(&store).unwrap();
    assert_eq!((saved_key(&renamed), saved_key(&moved)), (None, None));
    for file in std::fs::read_dir(folder.path()).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(KEY));
    }
}

#[test]
fn removing_a_connection_removes_its_key_and_its_being_chosen() {
    let (_folder, store) = store();
    let saved = draft("gone", "http://one.test", Some(KEY)).save(&store).unwrap();
    connections::set_active(&store, Some("gone")).unwrap();
    connections::remove(&store, "gone").unwrap();
    assert_eq!((saved_key(&saved), connections::active_name(&store).unwrap()), (None, None));
}

#[test]
fn a_name_defaults_to_the_model_and_is_not_taken_twice() {
    let (_folder, store) = store();
    assert_eq!(draft(" ", "http://one.test", None).save(&store).unwrap().name, "m");
    assert_eq!(draft("m", "http://two.test", None).save(&store).unwrap_err().code, "name-taken");
}

#[test]
fn flags_name_a_saved_connection_or_a_preset_and_no_flag_means_no_model() {
    let (_folder, store) = store();
    draft("mine", "http://one.test", Some(KEY)).save(&store).unwrap();
    connections::set_active(&store, Some("mine")).unwrap();
    let from = |provider: Option<&str>, url: Option<&str>| {
        let flags = ModelFlags { provider: provider.map(Into::into), url: url.map(Into::into), model: None };
        connections::from_flags(&store, &flags)
    };
    assert!(from(None, None).unwrap().is_none());
    for name in ["mine", "qwen"] {
        let provider = from(Some(name), None).unwrap().unwrap();
        assert!(has_key(&provider) && provider.connection().url == "http://one.test");
    }
    let elsewhere = from(Some("mine"), Some("http://two.test")).unwrap().unwrap();
    assert_eq!(has_key(&elsewhere), elsewhere.connection().key_from_environment().is_some());
    assert_eq!(from(None, Some("http://two.test")).unwrap().unwrap().connection().preset, "openai_compat");
    assert_eq!(from(Some("nobody"), None).unwrap_err().code, "unknown-provider");
}

#[test]
fn a_file_can_name_a_provider_but_never_an_address() {
    let (_folder, store) = store();
    draft("named", "http://one.test", Some(KEY)).save(&store).unwrap();
    let provider = connections::named_by_file(&store, "Qwen", Some("other")).unwrap();
    assert!(has_key(&provider) && provider.connection().model == "other");
    assert_eq!(connections::named_by_file(&store, "openai_compat", None).unwrap_err().code, "no-url");
    assert_eq!(connections::named_by_file(&store, "http://two.test", None).unwrap_err().code, "unknown-provider");
}
