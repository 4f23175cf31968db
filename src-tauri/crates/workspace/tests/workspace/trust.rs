//! What a grant covers.

use crate::loopback::{Play, Server};
use mode_engine::secrets::Secrets;
use mode_engine::{CommandRequest, HttpRequest, Output};
use mode_workspace::Store;
use mode_workspace::trust::{self, Permit, Trust};
use std::path::Path;

fn call(name: &str, method: &str, url: &str) -> HttpRequest {
    HttpRequest { name: name.into(), method: method.into(), url: url.into(), ..HttpRequest::default() }
}

fn command(written: &str, argv: &[&str]) -> CommandRequest {
    CommandRequest {
        written: written.into(),
        argv: argv.iter().map(ToString::to_string).collect(),
        ..Default::default()
    }
}

fn endpoint(request: &HttpRequest) -> Permit {
    Permit::endpoint(request, &Secrets::default())
}

fn program(request: &CommandRequest) -> Permit {
    Permit::command(request, &Secrets::default())
}

fn code(output: Output) -> String {
    match output {
        Output::Missing(fault) | Output::Failed(fault) => fault.code.into(),
        _ => "ok".into(),
    }
}

#[test]
fn a_grant_covers_other_values_but_no_other_endpoint_or_command() {
    let trust = Trust::default()
        .with(endpoint(&call("list", "GET", "https://a.test/x.jsp?id=1")))
        .with(program(&command("@tool @city", &["echo", "a"])));
    assert!(trust.allows(&endpoint(&call("LIST", "GET", "https://A.test:443/x.jsp?id=2"))));
    for other in [
        call("order", "GET", "https://a.test/x.jsp?id=1"),
        call("list", "POST", "https://a.test/x.jsp"),
        call("list", "GET", "http://a.test/x.jsp"),
        call("list", "GET", "https://a.test:8443/x.jsp"),
        call("list", "GET", "https://a.test@b.test/x.jsp"),
        call("list", "GET", "https://a.test/x.jsp/../y.jsp"),
    ] {
        assert!(!trust.allows(&endpoint(&other)), "{other:?}");
    }
    assert!(trust.allows(&program(&command("@tool @city", &["echo", "b"]))));
    assert!(!trust.allows(&program(&command("@tool @city", &["printf", "a"]))));
    assert!(!trust.allows(&program(&command("@tool -n @city", &["echo", "-n", "a"]))));
}

#[test]
fn grants_are_stored_per_workspace_and_can_be_revoked() {
    let folder = tempfile::tempdir().unwrap();
    let (root, permit) = (Path::new("/w/a"), program(&command("echo", &["echo"])));
    trust::grant(&Store::open(folder.path()).unwrap(), root, &permit).unwrap();

    let store = Store::open(folder.path()).unwrap();
    let allowed = |root: &str| Trust::granted(&store, Path::new(root)).unwrap().allows(&permit);
    assert_eq!(["/w/a", "/w", "/w/a/b", "/w/ab"].map(allowed), [true, false, false, false]);
    trust::revoke(&store, root, &permit).unwrap();
    assert!(!allowed("/w/a"));
}

#[tokio::test]
async fn without_trust_nothing_is_called_or_started() {
    let (server, folder) = (Server::playing([]).await, tempfile::tempdir().unwrap());
    assert_eq!(
        code(Trust::default().send(&call("a", "GET", &server.url), &Secrets::default(), None).await),
        "not-trusted"
    );
    assert_eq!(
        code(Trust::default().run(&command("mkdir x", &["mkdir", "x"]), &Secrets::default(), folder.path()).await),
        "not-trusted"
    );
    assert_eq!((server.connections(), folder.path().join("x").exists()), (0, false));
}

#[tokio::test]
async fn a_redirect_to_another_server_needs_a_grant_of_its_own() {
    let other = Server::playing([Play::ok("")]).await;
    let away = Play::status(302, "").header("Location", &other.url);
    let own = Server::playing([Play::status(302, "").header("Location", "/b"), away.clone(), away]).await;
    let request = call("a", "GET", &own.url);
    assert_eq!(code(Trust::All.send(&request, &Secrets::default(), None).await), "redirect-not-allowed");
    assert_eq!((own.seen().len(), other.connections()), (2, 0));

    let both = Trust::Only(vec![endpoint(&request), endpoint(&call("b", "GET", &other.url))]);
    assert_eq!(code(both.send(&request, &Secrets::default(), None).await), "ok");
}
