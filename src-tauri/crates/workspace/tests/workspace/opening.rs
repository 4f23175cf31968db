use crate::support::{ONE_STEP, chat, folder};
use mode_syntax::ProfileId;
use mode_workspace::{Workspace, write_atomically};

fn names(workspace: &Workspace) -> Vec<&str> {
    workspace.project().files.iter().map(|file| &*file.name).collect()
}

#[test]
fn a_folder_has_its_mode_files_but_not_other_xml_or_inner_workspaces() {
    let root = folder(&[
        ("b.xml", ONE_STEP),
        ("sub/a.XML", "<modes><mode"),
        ("pom.xml", "<project><modelVersion/></project>"),
        ("inner/studio.toml", ""),
        ("inner/c.xml", ONE_STEP),
        ("target/d.xml", ONE_STEP),
    ]);
    assert_eq!(names(&Workspace::open(root.path()).unwrap()), ["b.xml", "sub/a.XML"]);
}

#[test]
fn a_lone_file_reads_its_neighbours_only_if_it_refers_to_them() {
    let router = r#"<modes><routerMode name="r"><route>m</route></routerMode></modes>"#;
    let root = folder(&[("a.xml", ONE_STEP), ("b.xml", router)]);
    assert_eq!(names(&Workspace::open(&root.path().join("a.xml")).unwrap()), ["a.xml"]);
    assert_eq!(names(&Workspace::open(&root.path().join("b.xml")).unwrap()), ["b.xml", "a.xml"]);
}

#[test]
fn giving_a_lone_file_settings_does_not_pull_in_its_folder() {
    let root = folder(&[("a.xml", ONE_STEP), ("other.xml", ONE_STEP), ("sub/c.xml", ONE_STEP)]);
    let lone = Workspace::open(&root.path().join("a.xml")).unwrap();
    lone.set_profile(ProfileId::EmpScriptAi).unwrap();
    let reopened = lone.reopen().unwrap();
    assert_eq!((names(&reopened), reopened.profile()), (vec!["a.xml"], ProfileId::EmpScriptAi));
    assert!(Workspace::open(&root.path().join("sub/c.xml")).unwrap().is_lone_file());
}

#[test]
fn broken_or_newer_settings_open_with_their_cause() {
    for (text, code, covered) in
        [("\nprofil = 1", "bad-settings", "profil"), ("version = 2\nnew = 1", "newer-format", "")]
    {
        let root = folder(&[("a.xml", ONE_STEP), ("studio.toml", text)]);
        let workspace = Workspace::open(root.path()).unwrap();
        let error = workspace.settings_error().unwrap();
        assert_eq!((error.fault.code.as_ref(), &text[error.loc.span.range()]), (code, covered));
        assert!(workspace.set_profile(ProfileId::Reference).is_err());
    }
}

#[test]
fn parameters_may_be_written_as_numbers_and_dates() {
    let root = folder(&[("studio.toml", "[params]\npeople = 3\nstart = 2026-12-20\nvip = true")]);
    let workspace = Workspace::open(root.path()).unwrap();
    assert_eq!(workspace.settings().params.values().collect::<Vec<_>>(), ["3", "2026-12-20", "true"]);
}

#[tokio::test]
async fn the_closest_scripted_reply_answers() {
    let settings = "[[replies]]\ntext = 'any'\n[[replies]]\ncontains = 'OSLO'\ntext = 'part'\n\
        [[replies]]\nmessage = 'to oslo'\ntext = '<think>why</think>whole'\n[[replies]]\nturn = 4\ntext = 'fourth'";
    let root = folder(&[("a.xml", ONE_STEP), ("studio.toml", settings)]);
    let run = chat(&Workspace::open(root.path()).unwrap(), &["hi", "from Oslo", " to  oslo ", "hi"]).await;
    let replies: Vec<_> = run.turns.iter().map(|turn| turn.outcome.reply.as_deref().unwrap()).collect();
    assert_eq!(replies, ["any", "part", "whole", "fourth"]);
}

#[tokio::test]
async fn a_stand_in_cannot_read_outside_the_workspace() {
    let root =
        folder(&[("secret.txt", "x"), ("w/a.xml", ONE_STEP), ("w/studio.toml", "[[replies]]\nfile = '../secret.txt'")]);
    let run = chat(&Workspace::open(&root.path().join("w")).unwrap(), &["hi"]).await;
    assert_eq!(run.turns[0].outcome.error.as_ref().unwrap().code, "outside-workspace");
}

#[cfg(unix)]
#[test]
fn a_save_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let root = folder(&[("real.xml", "old")]);
    let (real, link) = (root.path().join("real.xml"), root.path().join("link.xml"));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o764)).unwrap();
    symlink(&real, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (std::fs::read(&real).unwrap(), real.metadata().unwrap().permissions().mode() & 0o777),
        (b"new".into(), 0o764)
    );
}
