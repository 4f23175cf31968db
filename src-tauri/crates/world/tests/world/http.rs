//! Live API calls against loopback servers.

use crate::loopback::{End, Play, Server};
use mode_engine::{HttpRequest, HttpResponse};
use mode_syntax::Fault;
use mode_world::http::{self, Login};
use mode_world::secrets::Secret;

const COOKIE: &str = "user=zhangsan; JSESSIONID=0123456789ABCDEF";

fn call(method: &str, url: &str) -> HttpRequest {
    let headers = vec![("X-Api-Key".into(), "from-the-file".into())];
    HttpRequest { method: method.into(), url: url.into(), headers, timeout_ms: 60_000, ..HttpRequest::default() }
}

fn login(server: &Server) -> Login {
    Login { origin: server.url.clone(), headers: vec![("Cookie".into(), Secret::new(COOKIE))] }
}

async fn get(play: Play) -> Result<HttpResponse, Fault> {
    let server = Server::playing([play]).await;
    http::send(&call("GET", &server.url), Some(&login(&server)), &|_, _| false).await
}

fn redirect(status: u16, to: &str) -> Play {
    Play::status(status, "").header("Location", to)
}

#[tokio::test]
async fn all_five_methods_carry_their_headers_and_body() {
    for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
        let server = Server::playing([Play::status(201, "made")]).await;
        let body = (method != "GET").then(|| "城市=北京".to_owned());
        let request = HttpRequest { body: body.clone(), ..call(method, &format!("{}/a?q=%20", server.url)) };
        let response = http::send(&request, None, &|_, _| false).await.unwrap();
        assert_eq!((response.status, response.body.as_str()), (201, "made"));
        let seen = &server.seen()[0];
        assert_eq!(seen.line, format!("{method} /a?q=%20"));
        assert_eq!((seen.header("x-api-key"), &seen.body), (Some("from-the-file"), &body.unwrap_or_default()));
    }
}

#[tokio::test]
async fn a_response_is_read_in_its_charset() {
    let text = "北京三日游，含故宫和长城的门票";
    let gbk = encoding_rs::GBK.encode(text).0;
    let plays = [
        Play::ok(&gbk).header("Content-Type", "text/html;Charset=\"GB2312\""),
        Play::ok(&gbk),
        Play::ok(format!("\u{feff}{text}")).header("Content-Type", "application/json"),
    ];
    for play in plays {
        assert_eq!(get(play).await.unwrap().body, text);
    }
}

#[tokio::test]
async fn a_compressed_response_is_unpacked_within_the_same_limit() {
    let packed = |encoding, bytes| Play::ok(hex::decode(bytes).unwrap()).header("Content-Encoding", encoding);
    let gzip = "1f8b08000000000000037b3677edd3edf39ecddc020037ddcd4509000000";
    for (encoding, bytes) in
        [("gzip", gzip), ("deflate", "789c7b3677edd3edf39ecddc020021c3069e"), ("br", "0b0480e69dade5b79ee699b403")]
    {
        assert_eq!(get(packed(encoding, bytes)).await.unwrap().body, "杭州晴", "{encoding}");
    }
    let one_byte_over_16_mib = "cbffff3f0024c2e2b14072effff8ffff078004401c1680eefd1f0000026103";
    assert_eq!(get(packed("br", one_byte_over_16_mib)).await.unwrap_err().code, "response-too-large");
    assert_eq!(get(packed("gzip", &gzip[..30])).await.unwrap_err().code, "network");
    assert_eq!(get(packed("zstd", "28b52ffd")).await.unwrap_err().code, "unknown-compression");
    assert_eq!(get(Play::ok("plain").header("Content-Encoding", "UTF-8")).await.unwrap().body, "plain");
}

#[tokio::test]
async fn a_slow_broken_or_huge_response_is_a_fault() {
    let server = Server::playing([Play::ok("a").then(End::Silence)]).await;
    let request = HttpRequest { timeout_ms: 100, ..call("GET", &server.url) };
    assert_eq!(http::send(&request, None, &|_, _| false).await.unwrap_err().code, "timeout");
    assert_eq!(get(Play::ok("a").then(End::Disconnect)).await.unwrap_err().code, "network");
    assert_eq!(get(Play::ok(vec![b'a'; (16 << 20) + 1])).await.unwrap_err().code, "response-too-large");
}

#[tokio::test]
async fn a_bad_request_is_refused_before_anything_is_sent() {
    let server = Server::playing([]).await;
    let broken = HttpRequest { headers: vec![("X-A".into(), "1\r\nX-B: 2".into())], ..call("GET", &server.url) };
    for (request, code) in [(broken, "bad-header"), (call("GET", "/no/host"), "bad-url")] {
        assert_eq!(http::send(&request, None, &|_, _| true).await.unwrap_err().code, code);
    }
    assert_eq!(server.connections(), 0);
}

#[tokio::test]
async fn secrets_stay_with_their_origin_across_redirects() {
    let other = Server::playing([Play::ok("there"), Play::ok("")]).await;
    let own = Server::playing([redirect(307, "/second"), redirect(302, &other.url)]).await;
    let request = HttpRequest { body: Some("order".into()), ..call("POST", &own.url) };
    let response = http::send(&request, Some(&login(&own)), &|_, _| true).await.unwrap();
    assert_eq!((response.body.as_str(), response.redirected_to), ("there", Some(format!("{}/", other.url))));

    let second = &own.seen()[1];
    assert_eq!(
        (second.line.as_str(), second.body.as_str(), second.header("cookie")),
        ("POST /second", "order", Some(COOKIE))
    );
    let there = &other.seen()[0];
    assert_eq!((there.line.as_str(), there.body.as_str()), ("GET /", ""));
    assert_eq!((there.header("cookie"), there.header("x-api-key")), (None, None));

    http::send(&call("GET", &other.url), Some(&login(&own)), &|_, _| true).await.unwrap();
    assert_eq!(other.seen()[1].header("cookie"), None);
}

#[tokio::test]
async fn a_redirect_never_reaches_an_address_that_is_not_allowed() {
    let other = Server::playing([]).await;
    let fault = get(redirect(302, &format!("{}/login.jsp;jsessionid=9", other.url))).await.unwrap_err();
    assert_eq!((&*fault.code, other.connections()), ("redirect-not-allowed", 0));
    assert!(fault.message.en.contains("/login.jsp,"));

    let circle = Server::playing(vec![redirect(302, "/"); 20]).await;
    assert_eq!(http::send(&call("GET", &circle.url), None, &|_, _| true).await.unwrap_err().code, "redirect-loop");
}

#[tokio::test]
async fn an_echoed_cookie_comes_back_whole_and_is_known_for_a_credential() {
    let echo = format!("{COOKIE} | id 0123456789ABCDEF | zhangsan");
    let server = Server::playing([Play::ok(echo.clone())]).await;
    let response = http::send(&call("GET", &server.url), Some(&login(&server)), &|_, _| false).await.unwrap();
    assert_eq!(response.body, echo);

    let mut secrets = mode_engine::secrets::Secrets::default();
    login(&server).teach(&mut secrets);
    assert_eq!(secrets.mask(&echo), "[secret:/login/Cookie] | id [secret:/login/Cookie.JSESSIONID] | zhangsan");
}

#[tokio::test]
async fn a_download_follows_redirects_and_keeps_its_bytes() {
    let plays = [redirect(301, "/moved"), Play::ok([0xff, 0]), Play::status(404, ""), Play::ok(vec![0; (1 << 20) + 1])];
    let url = Server::playing(plays).await.url.parse().unwrap();
    assert_eq!(http::download(&url, 1).await.unwrap(), [0xff, 0]);
    assert_eq!(http::download(&url, 1).await.unwrap_err().code, "http-status");
    assert_eq!(http::download(&url, 1).await.unwrap_err().code, "response-too-large");
}
