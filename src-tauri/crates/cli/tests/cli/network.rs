//! What the environment decides about live calls: the proxy, and which secrets apply.

use crate::loopback::{Play, Server};
use crate::support::{Finished, Sandbox};

const MODES: &str = r#"<modes><mode name="m">
  <step name="s"><prompts><prompt name="page" api="page"/></prompts></step>
  <apis><api name="page" url="@EWA.HOST_BASE/page" timeout="60000"/></apis>
</mode></modes>"#;

fn hosted_at(host: &str) -> Sandbox {
    let settings = format!("host_base = \"{host}\"\n[[replies]]\ntext = \"done\"\n");
    Sandbox::with_files(&[("modes.xml", MODES), ("studio.toml", &settings)])
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_go_through_the_proxy_except_to_loopback() {
    let (proxy, local) = (Server::playing([Play::ok("")]).await, Server::playing([Play::ok("")]).await);
    for host in ["http://app.test", &local.url] {
        let sandbox = hosted_at(host);
        let mut command = sandbox.command(&["run", ".", "-p", "hi", "--trust"]);
        for name in ["http_proxy", "HTTP_PROXY"] {
            command.env(name, &proxy.url);
        }
        assert_eq!(Finished::of(command.env_remove("no_proxy").env_remove("NO_PROXY")).status, 0);
    }
    let lines = |server: Server| server.seen().into_iter().map(|seen| seen.line).collect::<Vec<_>>();
    assert_eq!([lines(proxy), lines(local)], [["GET http://app.test/page"], ["GET /page"]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secret_variable_never_goes_to_a_host_that_only_a_file_names() {
    let host = Server::playing([Play::ok(""), Play::ok("")]).await;
    let sandbox = hosted_at(&host.url);
    for flags in [&[][..], &["--host-base", &host.url]] {
        let mut command = sandbox.command(&["run", ".", "-p", "hi", "--trust"]);
        assert_eq!(Finished::of(command.args(flags).env("MODE_STUDIO_SECRET_X_AUTH_TOKEN", "t-0123456789")).status, 0);
    }
    let seen = host.seen();
    assert_eq!([seen[0].header("x-auth-token"), seen[1].header("x-auth-token")], [None, Some("t-0123456789")]);
}
