//! Environments: what goes to studio.toml, and where their secrets may go.

use mode_workspace::environments::{self, EnvironmentDraft};
use mode_workspace::{StageOptions, Store, Workspace};
use mode_world::secrets::{self, Secret};
use tempfile::TempDir;

const COOKIE: &str = "JSESSIONID=0123456789";

struct Place {
    folder: TempDir,
    store: Store,
}

impl Place {
    fn with(settings: &str) -> Self {
        secrets::leave_keychain_alone();
        let folder = tempfile::tempdir().unwrap();
        let place = Self { store: Store::open(&folder.path().join("store")).unwrap(), folder };
        place.write(settings);
        place
    }

    fn write(&self, settings: &str) {
        std::fs::write(self.folder.path().join("studio.toml"), settings).unwrap();
    }

    fn text(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("studio.toml")).unwrap()
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(self.folder.path()).unwrap()
    }

    fn save(&self, draft: EnvironmentDraft) -> String {
        draft.save(&self.store, &self.workspace()).unwrap_or_else(|fault| fault.code.into())
    }

    fn headers(&self, name: &str) -> Vec<(String, Secret)> {
        let options = StageOptions::default().in_environment(&self.store, &self.workspace(), name).unwrap();
        options.login.unwrap_or_default().headers
    }
}

fn draft(replaces: Option<&str>, name: &str, host: &str, cookie: Option<&str>) -> EnvironmentDraft {
    let secrets = cookie.map(|value| ("Cookie".into(), Secret::new(value))).into_iter().collect();
    EnvironmentDraft {
        replaces: replaces.map(Into::into),
        name: name.into(),
        host_base: host.into(),
        params: vec![],
        secrets,
        database: None,
    }
}

#[test]
fn the_file_gets_the_host_and_parameters_but_never_a_secret() {
    let place = Place::with("# ours\nversion = 1\n");
    let params = vec![("camp_id".into(), "7".into()), (String::new(), String::new())];
    place.save(EnvironmentDraft { params, ..draft(None, "测试", "https://a.test/app", Some(COOKIE)) });
    let added = "[environments.\"测试\"]\nhost_base = \"https://a.test/app\"\nparams = { camp_id = \"7\" }\n";
    assert_eq!(place.text(), format!("# ours\nversion = 1\n\n{added}"));
    assert_eq!(place.headers("测试"), [("Cookie".into(), Secret::new(COOKIE))]);

    environments::remove(&place.store, &place.workspace(), "测试").unwrap();
    assert_eq!(place.text(), "# ours\nversion = 1\n");
    assert_eq!(environments::login_record(&place.store, place.workspace().root(), "测试").unwrap(), None);
}

#[test]
fn an_edit_keeps_comments_the_choice_and_the_cookie() {
    let before = "# staging\n[environments.a]\nhost_base = \"https://a.test/one\" # ask ops\nparams = { n = 7 }\n";
    let place = Place::with(before);
    let params = vec![("n".to_owned(), "7".to_owned())];
    place
        .save(EnvironmentDraft { params: params.clone(), ..draft(Some("a"), "a", "https://a.test/one", Some(COOKIE)) });
    environments::set_active(&place.store, place.workspace().root(), Some("a")).unwrap();
    place.save(EnvironmentDraft { params, ..draft(Some("a"), "b", "https://a.test/two", Some("")) });
    assert_eq!(place.text(), before.replace(".a]", ".b]").replace("one", "two"));
    assert_eq!(
        StageOptions::chosen(&place.store, &place.workspace()).unwrap().login.unwrap().headers,
        place.headers("b")
    );
    assert_eq!(place.headers("b").len(), 1);
}

#[test]
fn a_cookie_does_not_follow_the_file_to_another_host() {
    let place = Place::with("");
    place.save(draft(None, "test", "https://a.test", Some(COOKIE)));
    place.write(&place.text().replace("a.test", "b.test"));
    assert_eq!(place.headers("test"), []);
    assert_eq!(place.save(draft(Some("test"), "test", "https://b.test", Some(""))), "no-secret");
}

#[test]
fn a_bad_draft_changes_nothing() {
    let before = "[environments.taken]\n";
    let place = Place::with(before);
    let with_param =
        |name: &str| EnvironmentDraft { params: vec![(name.into(), "x".into())], ..draft(None, "e", "", None) };
    let cases = [
        (draft(None, " ", "", None), "no-name"),
        (draft(None, "taken", "", None), "name-taken"),
        (draft(None, "e", "a.test", None), "bad-url"),
        (draft(None, "e", "", Some(COOKIE)), "no-host"),
        (draft(None, "e", "https://a.test", Some("a\nb")), "bad-secret"),
        (draft(None, "e", "https://me:pw@a.test", None), "shared-secret"),
        (with_param("access_token"), "shared-secret"),
        (with_param(""), "bad-name"),
    ];
    for (draft, code) in cases {
        assert_eq!((place.save(draft).as_str(), place.text().as_str()), (code, before));
    }
}
