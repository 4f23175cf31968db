//! A result is kept only while nothing that bears on it has changed.

use crate::support::{Lab, PLAIN};
use mode_suites::{Batch, Plan};
use mode_syntax::ProfileId;
use mode_workspace::trust::Trust;
use mode_workspace::{StageOptions, parse_time};
use mode_world::database::SampleData;
use mode_world::http::Login;
use mode_world::secrets::Secret;

#[tokio::test]
async fn no_result_is_kept_after_any_option_or_file_that_bears_on_it_has_changed() {
    let lab = Lab::with_files(&[
        (
            "modes.xml",
            &PLAIN
                .replace("</mode>", r#"<apis><api name="a" url="https://a.invalid" key="first-key-1"/></apis></mode>"#),
        ),
        ("scenarios/a.csv", "message,scripted_reply,contains\nHi,yes,yes\n"),
        ("one/t.csv", "id\n1\n"),
        ("two/t.csv", "id\n2\n"),
    ]);
    let data = |name| Some(SampleData::load(&[lab.path(name)], Default::default()).unwrap());
    let login = |cookie| {
        Some(Login { origin: "https://a.invalid".into(), headers: vec![("Cookie".into(), Secret::new(cookie))] })
    };
    let base = || StageOptions { sample: data("one"), login: login("SID=1"), ..StageOptions::default() };
    let resumes = |plan: Plan| Batch::resume(&plan, &lab.store).unwrap().is_some();
    lab.run(&lab.plan(base()).unwrap()).await;
    assert!(resumes(Plan { concurrency: 9, ..lab.plan(base()).unwrap() }));

    let changed = [
        StageOptions { sample: data("two"), ..base() },
        StageOptions { sample: None, ..base() },
        StageOptions { now: Some(parse_time("2027-01-01T00:00:00+08:00").unwrap()), ..base() },
        StageOptions { host_base: Some("https://b.invalid".into()), ..base() },
        StageOptions { params: [("camp_id".into(), "7".into())].into(), ..base() },
        StageOptions { login: login("SID=2"), ..base() },
        StageOptions { trust: Trust::All, ..base() },
        StageOptions { prefer_live: true, ..base() },
        StageOptions { profile: ProfileId::ALL.last().copied(), ..base() },
    ];
    for (index, options) in changed.into_iter().enumerate() {
        assert!(!resumes(lab.plan(options).unwrap()), "change {index}");
    }
    assert!(!resumes(Plan { update_snapshots: true, ..lab.plan(base()).unwrap() }));
    lab.replace("modes.xml", "first-key-1", "other-key-2");
    assert!(!resumes(lab.plan(base()).unwrap()));
    lab.replace("modes.xml", "other-key-2", "first-key-1");
    assert!(resumes(lab.plan(base()).unwrap()));
    lab.write("one/t.csv", "id\n1\n3\n");
    assert!(!resumes(lab.plan(base()).unwrap()));
}
