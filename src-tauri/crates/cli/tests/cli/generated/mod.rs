//! Generated workspaces that send one value through any mix of placeholder sites, to servers that repeat what they get.

mod replaying;
mod secrets;

use crate::loopback::{Play, Seen, Server};
use crate::support::{Finished, Sandbox};
use mode_syntax::ProfileId;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const CHAT: &str = "7d0e6c1e-54f5-4c0b-9d0e-2f6a6f1c0a11";
const MESSAGES: [&str; 2] = ["first", "第二句"];
/// Stands for the credential that is written into the mode file.
const WRITTEN: &str = "Wr1tten0nly4File";

/// A prompt's attributes and text, and what it refers to. `@V` is the value.
#[derive(Clone, Copy, Debug)]
struct Site {
    prompt: &'static str,
    declares: &'static str,
}

const fn site(prompt: &'static str, declares: &'static str) -> Site {
    Site { prompt, declares }
}

const SITES: [Site; 16] = [
    site(r#"<prompt name="text">The value is @V here.</prompt>"#, ""),
    site(r#"<prompt name="bound" sqlRef="bound"/>"#, r#"<sql name="bound">SELECT @V AS GIVEN, @V.md5 AS HASHED</sql>"#),
    site(
        r#"<prompt name="write" sqlRef="write" dataType="json"/>"#,
        r#"<sql name="write">INSERT INTO SEEN (GIVEN) VALUES (@V); SELECT GIVEN FROM SEEN</sql>"#,
    ),
    site(r#"<prompt name="query" api="query"/>"#, r#"<api name="query" url="@EWA.HOST_BASE/e" parameters="t=@V"/>"#),
    site(r#"<prompt name="path" api="path"/>"#, r#"<api name="path" url="@EWA.HOST_BASE/e/@V/more"/>"#),
    site(
        r#"<prompt name="header" api="header"/>"#,
        r#"<api name="header" url="@EWA.HOST_BASE/e"><headers><header name="X-User" value="@V"/></headers></api>"#,
    ),
    site(
        r#"<prompt name="form" api="form"/>"#,
        r#"<api name="form" url="@EWA.HOST_BASE/e" method="post"><form><field name="f" value="@V"/></form></api>"#,
    ),
    site(
        r#"<prompt name="json" api="json"/>"#,
        r#"<api name="json" url="@EWA.HOST_BASE/e" method="post"><body>{"t": "@V"}</body></api>"#,
    ),
    site(
        r#"<prompt name="xml" api="xml"/>"#,
        r#"<api name="xml" url="@EWA.HOST_BASE/e" method="post"><body><![CDATA[<t>@V</t>]]></body></api>"#,
    ),
    site(r#"<prompt name="command" api="command"/>"#, r#"<tool name="command" command="echo @V" timeout="60000"/>"#),
    site(
        r#"<prompt name="check" apisCheck="true">Pick a tool for [@V].</prompt>"#,
        r#"<api name="chosen" url="@EWA.HOST_BASE/e" parameters="q=@q"/>"#,
    ),
    site(r#"<prompt name="key" api="key"/>"#, r#"<api name="key" url="@EWA.HOST_BASE/e" key="WRITTEN"/>"#),
    site(r#"<!-- <api name="old" url="https://old.example/" key="WRITTEN"/> -->"#, ""),
    site(
        r#"<prompt name="soap" api="soap"/>"#,
        r#"<api name="soap" url="@EWA.HOST_BASE/e" method="post"><body><![CDATA[<password>WRITTEN</password>]]></body></api>"#,
    ),
    site(
        r#"<prompt name="quoted" api="quoted"/>"#,
        r#"<api name="quoted" url="@EWA.HOST_BASE/e" method="post"><body>{&quot;password&quot;: &quot;WRITTEN&quot;}</body></api>"#,
    ),
    site(
        r#"<prompt name="login" api="login"/>"#,
        r#"<tool name="login" command="echo -u user:WRITTEN" timeout="60000"/>"#,
    ),
];

#[derive(Clone, Debug)]
struct Flow {
    sites: Vec<Site>,
    parameter: &'static str,
    value: String,
    profile: ProfileId,
    streams: bool,
}

/// The value has a run of letters and digits that no escape changes, by which it is found in any spelling.
fn flows(parameters: &[&'static str]) -> impl Strategy<Value = Flow> + use<> {
    let sites = prop::sample::subsequence(SITES.to_vec(), 1..=SITES.len()).prop_shuffle();
    let parameter = prop::sample::select(parameters.to_vec());
    let profile = prop::sample::select(ProfileId::ALL.to_vec());
    (sites, parameter, "V4lue[a-z0-9]{10}([+/=&][a-z]{2})?([a-z]{15}Ending)?", profile, any::<bool>())
        .prop_map(|(sites, parameter, value, profile, streams)| Flow { sites, parameter, value, profile, streams })
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap().block_on(work)
}

impl Flow {
    fn xml(&self) -> String {
        let prompts: String = self.sites.iter().map(|site| site.prompt).collect();
        let declared = |tag: &str| -> String {
            self.sites.iter().map(|site| site.declares).filter(|text| text.starts_with(tag)).collect()
        };
        let (apis, tools, sqls) = (declared("<api"), declared("<tool"), declared("<sql"));
        let streams = self.streams;
        let xml = format!(
            r#"<modes><mode name="m">
  <step name="s" stream="{streams}"><prompts><prompt name="rules" role="system">Be brief.</prompt>{prompts}</prompts></step>
  <apis>{apis}</apis><tools>{tools}</tools><sqls>{sqls}</sqls>
  <ui><complete><![CDATA[<a href="done.jsp?t=@V">Done</a>]]></complete></ui>
</mode></modes>"#
        );
        xml.replace("@V", &format!("@{}", self.parameter)).replace("WRITTEN", WRITTEN)
    }

    fn sandbox(&self) -> Sandbox {
        let settings = format!("profile = {}\ndata = [\"data.sql\"]\n", json!(self.profile));
        let data = "CREATE TABLE SEEN (GIVEN NVARCHAR(200));";
        Sandbox::with_files(&[("modes.xml", &self.xml()), ("studio.toml", &settings), ("data.sql", data)])
    }

    fn given(&self) -> String {
        format!("--param={}={}", self.parameter, self.value)
    }

    /// Plays both turns live, each in a process of its own, and leaves `run.json` and `run.html`.
    fn record(&self, sandbox: &Sandbox, server: &Server, output: &str) -> Vec<Finished> {
        let play = |message| {
            let mut command =
                sandbox.command(&["run", ".", "-p", message, "--request-id", CHAT, &self.given(), output]);
            command.args(["--record=run.json", "--report=run.html"]).args(live_flags(server));
            let finished = Finished::of(&mut command);
            assert_eq!(finished.status, 0, "{finished:?}");
            finished
        };
        MESSAGES.map(play).into()
    }
}

fn live_flags(server: &Server) -> [String; 4] {
    let url = &server.url;
    ["--trust".into(), "--model=m".into(), format!("--llm-url={url}/v1"), format!("--host-base={url}")]
}

/// The model and the endpoints. Each answer is numbered, so that one that is given twice is noticed.
async fn echoing_server() -> Server {
    let mut number = 0;
    Server::responding(move |seen| {
        number += 1;
        match seen.line.contains("/v1") {
            true => model_echo(seen, number),
            false => {
                let headers = ["x-user", "x-api-key"].map(|name| seen.header(name));
                Play::ok(
                    json!({ "number": number, "line": seen.line, "headers": headers, "body": seen.body }).to_string(),
                )
            }
        }
    })
    .await
}

fn model_echo(seen: &Seen, number: u32) -> Play {
    let request = seen.json();
    let texts = request["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_str());
    let asked = texts.collect::<Vec<_>>().join(" ");
    let picked = asked.split_once("Pick a tool for [").and_then(|(_, rest)| rest.split_once(']'));
    let said = match picked {
        Some((value, _)) => json!([{ "tool": "chosen", "args": { "q": value } }]).to_string(),
        None => format!("Reply {number} to {asked}"),
    };
    if request["stream"] != true {
        let choice = json!({ "message": { "role": "assistant", "content": said }, "finish_reason": "stop" });
        return Play::ok(json!({ "choices": [choice] }).to_string());
    }
    // A model sends a few characters at a time, so a credential never arrives whole.
    let characters: Vec<char> = said.chars().collect();
    let pieces = characters.chunks(4).map(|piece| json!({ "delta": { "content": String::from_iter(piece) } }));
    let choices = pieces.chain([json!({ "delta": {}, "finish_reason": "stop" })]);
    Play::ok(choices.map(|choice| format!("data: {}\n\n", json!({ "choices": [choice] }))).collect::<String>())
}
