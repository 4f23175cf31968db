//! Live calls to a mode's APIs.

use crate::net;
use crate::secrets::Secret;
use encoding_rs::Encoding;
use mode_engine::secrets::Secrets;
use mode_engine::{HttpRequest, HttpResponse};
use mode_syntax::{Fault, edge, fault};
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Method, Response, StatusCode};
use std::time::Duration;
use url::Url;

const LARGEST_RESPONSE_MIB: usize = 16;
const MOST_REDIRECTS: usize = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const DOWNLOAD_WAIT: Duration = Duration::from_secs(60);

/// Cookies or other headers that belong to one origin, and go nowhere else.
#[derive(Clone, Debug, Default)]
pub struct Login {
    /// As `net::origin_of` writes it.
    pub origin: String,
    pub headers: Vec<(String, Secret)>,
}

impl Login {
    /// So that an echo of a header is masked too.
    pub fn teach(&self, secrets: &mut Secrets) {
        for (name, value) in &self.headers {
            secrets.learn_login(name, value.expose());
        }
    }
}

/// Refuses a secret header that could not be sent.
pub fn check_secret_header(name: &str, value: &Secret) -> Result<(), Fault> {
    header_name(name).and(net::secret_header("", value)).map(drop)
}

/// Any status is a response. The caller has allowed the request; `may_follow` is asked about each redirect, with
/// its method.
pub async fn send(
    request: &HttpRequest,
    login: Option<&Login>,
    may_follow: &(dyn Fn(&str, &Url) -> bool + Sync),
) -> Result<HttpResponse, Fault> {
    let exchange = async {
        let (response, redirected) = follow(request, login, may_follow).await?;
        Ok(HttpResponse {
            status: response.status().as_u16(),
            content_type: content_type(&response).map(str::to_owned),
            redirected_to: redirected.then(|| response.url().to_string()),
            body: text_of(response).await?,
        })
    };
    within(time_limit(request.timeout_ms), exchange).await
}

/// Fetches a file that the user asked for, such as an image for the preview.
pub async fn download(url: &Url, limit_mib: usize) -> Result<Vec<u8>, Fault> {
    let request = HttpRequest { method: "GET".into(), url: url.to_string(), ..HttpRequest::default() };
    // A public site has no business sending the studio to a server on this machine.
    let may_follow = |_: &str, target: &Url| net::is_loopback(url) || !net::is_loopback(target);
    let fetch = async {
        let (response, _) = follow(&request, None, &may_follow).await?;
        match response.status().as_u16() {
            200..=299 => bytes_of(response, limit_mib).await,
            status => Err(fault!("http-status", "{url} 返回了 HTTP {status}", "{url} answered with HTTP {status}")),
        }
    };
    within(DOWNLOAD_WAIT, fetch).await
}

/// A `timeout` of 0 means none to the Java library, but a turn has to end.
pub(crate) fn time_limit(timeout_ms: u64) -> Duration {
    if timeout_ms == 0 { LONGEST_WAIT } else { Duration::from_millis(timeout_ms) }
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let ms = limit.as_millis();
    let outcome = tokio::time::timeout(limit, work).await;
    outcome.map_err(|_| fault!("timeout", "{ms} 毫秒内没有得到完整响应", "No full response within {ms} ms"))?
}

/// The last response, and whether any redirect led to it.
async fn follow(
    request: &HttpRequest,
    login: Option<&Login>,
    may_follow: &(dyn Fn(&str, &Url) -> bool + Sync),
) -> Result<(Response, bool), Fault> {
    let mut url = net::web_address(&request.url)?;
    let name = &request.method;
    let mut method = Method::from_bytes(name.as_bytes())
        .map_err(|_| fault!("bad-method", "“{name}”不是 HTTP 方法", "\"{name}\" is not an HTTP method"))?;
    let mut headers = header_map(&request.headers)?;
    let mut body = request.body.clone();

    for hops in 0..=MOST_REDIRECTS {
        let mut sent = headers.clone();
        for (name, secret) in login.iter().filter(|login| login.origin == net::origin_of(&url)).flat_map(|l| &l.headers)
        {
            sent.insert(header_name(name)?, net::secret_header("", secret)?);
        }
        let mut builder = net::client_for(&url)?.request(method.clone(), url.clone()).headers(sent);
        match &body {
            Some(body) => builder = builder.body(body.clone()),
            // IIS refuses these without a length.
            None if [Method::POST, Method::PUT, Method::PATCH].contains(&method) => {
                builder = builder.header("Content-Length", "0");
            }
            None => {}
        }
        let response = builder.send().await.map_err(|error| net::unreachable_server(&url, &error))?;
        let status = response.status();
        let Some(next) = redirect_target(&response) else { return Ok((response, hops > 0)) };
        if status == StatusCode::SEE_OTHER || (status.as_u16() < 303 && method == Method::POST) {
            (method, body) = (Method::GET, None);
            headers.remove(CONTENT_TYPE);
        }
        if !matches!(next.scheme(), "http" | "https") || !may_follow(method.as_str(), &next) {
            return Err(refused_redirect(&next));
        }
        if next.origin() != url.origin() {
            // Any of the file's own headers may be a key.
            headers = headers.remove(CONTENT_TYPE).map(|value| (CONTENT_TYPE, value)).into_iter().collect();
        }
        url = next;
    }
    Err(fault!("redirect-loop", "重定向超过 {MOST_REDIRECTS} 次", "More than {MOST_REDIRECTS} redirects"))
}

fn redirect_target(response: &Response) -> Option<Url> {
    let location =
        response.headers().get(LOCATION).filter(|_| matches!(response.status().as_u16(), 301..=303 | 307 | 308));
    response.url().join(&String::from_utf8_lossy(location?.as_bytes())).ok()
}

fn refused_redirect(target: &Url) -> Fault {
    // A query or path parameter can hold a session id.
    let place = target.as_str().split(['?', ';', '#']).next().unwrap_or_default();
    fault!(
        "redirect-not-allowed",
        "接口重定向到未经允许的地址 {place}，因此没有跟随。如果这是登录页，请在环境设置中填写 Cookie",
        "The API redirects to {place}, which is not allowed and was not called. If that is a login page, give the environment a cookie"
    )
}

fn header_name(name: &str) -> Result<HeaderName, Fault> {
    HeaderName::try_from(name)
        .map_err(|_| fault!("bad-header", "“{name}”不是有效的请求头名称", "\"{name}\" is not a header name"))
}

fn header_map(headers: &[(String, String)]) -> Result<HeaderMap, Fault> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let value = HeaderValue::from_bytes(value.as_bytes()).map_err(|_| {
            fault!(
                "bad-header",
                "请求头 {name} 含有换行或控制字符",
                "The header {name} has a line break or control character"
            )
        })?;
        map.append(header_name(name)?, value);
    }
    Ok(map)
}

fn content_type(response: &Response) -> Option<&str> {
    response.headers().get(CONTENT_TYPE)?.to_str().ok()
}

/// The body in its declared charset. With none, it is read as a file would be.
pub(crate) async fn text_of(response: Response) -> Result<String, Fault> {
    let declared = content_type(&response).and_then(|value| {
        let (_, label) = value
            .split(';')
            .filter_map(|part| part.split_once('='))
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
        Encoding::for_label(label.trim().trim_matches('"').as_bytes())
    });
    let bytes = bytes_of(response, LARGEST_RESPONSE_MIB).await?;
    Ok(declared.unwrap_or_else(|| edge::guess_encoding(&bytes)).decode(&bytes).0.into_owned())
}

/// The limit is on the bytes after decompression.
async fn bytes_of(mut response: Response, limit_mib: usize) -> Result<Vec<u8>, Fault> {
    // The client removes this header from a response that it decompresses.
    let packing = response.headers().get(CONTENT_ENCODING).and_then(|value| value.to_str().ok());
    if let Some(packing) = packing.filter(|packing| is_compression(packing)) {
        return Err(fault!(
            "unknown-compression",
            "无法读取响应：它是用 {packing} 压缩的。请让 Accept-Encoding 请求头只写 gzip、deflate 或 br",
            "The response cannot be read, since it is compressed with {packing}. Name only gzip, deflate or br in the Accept-Encoding header"
        ));
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| net::broken_off(&error))? {
        if bytes.len() + chunk.len() > limit_mib << 20 {
            return Err(net::too_large(limit_mib));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// Some servers put their charset in `Content-Encoding`, and compress nothing.
fn is_compression(content_encoding: &str) -> bool {
    let name = content_encoding.to_ascii_lowercase();
    ["gzip", "deflate", "br", "zstd", "compress"].iter().any(|known| name.contains(known))
}

/// A shell command that repeats an API call as its event records it, and so with its credentials masked.
pub fn curl(request: &HttpRequest) -> String {
    net::curl_line(&request.method, &request.url, &request.headers, request.body.as_deref())
}
