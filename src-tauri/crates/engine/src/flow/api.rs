//! Builds the HTTP request of an `<api>`, and turns its response into text for a prompt.

use crate::effect::{Effect, HttpRequest, HttpResponse, Output, digest};
use crate::event::Finding;
use crate::java;
use crate::secrets::{Secrets, by_name};
use crate::text::{Origin, Traced};
use crate::turn::{Turn, fault_of};
use crate::values::{Place, percent_encode};
use mode_syntax::{Api, Attr, Difference, Fault, Method, fault, is_secret_name, msg};

/// Headers that describe the caller's own connection or body, and so are never forwarded.
const OWN_HEADERS: [&str; 5] = ["host", "origin", "connection", "content-length", "transfer-encoding"];

impl<'a> Turn<'a> {
    pub(super) async fn call_http(&mut self, api: Api<'a>) -> Result<Traced, Fault> {
        let request = self.http_request(api)?;
        if !has_scheme(&request.url) {
            let reason = self.remark_no_address(api);
            if self.profile.has(Difference::Addresses) {
                self.keep_notes();
                let error = java::write_json(&serde_json::json!({"RST": false, "ERR": reason.en}));
                return Ok(Traced::new(error, Origin::Wording));
            }
        }
        let (event, output) = self.perform(Effect::Http(request), Some(*api), Vec::new()).await?;
        let body = match output {
            Output::Http(response) => Ok(self.read_response(api, response)),
            Output::Failed(fault) if fault.code != crate::STOPPED => {
                let message =
                    msg!("API 调用失败，模型得到的是错误对象", "The API failed, and the model gets an error object");
                self.record(Finding::new("api-failed", message.because(&fault.message), self.tag_loc(*api)));
                Ok(failure_text(0))
            }
            Output::Hole => {
                let hole = self.hole(event);
                return self.end(event, Ok(hole)).await;
            }
            other => Err(fault_of(other)),
        };
        self.end(event, body.map(|body| Traced::new(body, Origin::Response { event }))).await
    }

    fn read_response(&mut self, api: Api<'a>, response: HttpResponse) -> String {
        let (status, loc) = (response.status, self.tag_loc(*api));
        if (201..300).contains(&status) {
            self.remark_status(api, status);
        } else if status != 200 {
            let message = msg!(
                "API 返回 {status}，模型得到的是错误对象。",
                "The API answered {status}, and the model gets an error object."
            );
            self.record(Finding::new("api-failed", message, loc.clone()));
        }
        let is_success =
            if self.profile.has(Difference::ApiStatus) { status == 200 } else { (200..300).contains(&status) };
        if !is_success {
            return failure_text(status);
        }
        if is_login_page(&response) {
            let message = msg!(
                "响应像是登录页，却被当作数据发给了模型。请在环境里设置 Cookie。",
                "The response looks like a login page, and goes to the model as data. Give the environment its cookie."
            );
            self.record(Finding::new("login-page", message, loc));
        }
        response.body
    }

    fn http_request(&mut self, api: Api<'a>) -> Result<HttpRequest, Fault> {
        let name = api.name().into_owned();
        let url = self.url(api)?;
        let mut headers = self.headers(api)?;
        let content_type = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let (body, default_type) = self.body(api, content_type.map(|(_, value)| value.as_str())).unzip();
        if let Some(default_type) = default_type.filter(|_| content_type.is_none()) {
            headers.push(("Content-Type".into(), default_type.into()));
        }
        let method = api.method_under(self.profile).name().to_ascii_uppercase();
        Ok(HttpRequest {
            name,
            declaration: declaration_digest(api, &self.values.secrets),
            method,
            url,
            headers,
            body,
            timeout_ms: api.timeout_ms(),
            args: self.values.call_arguments(),
        })
    }

    fn url(&mut self, api: Api<'a>) -> Result<String, Fault> {
        let name = api.name();
        let address = self.address_part(api, Attr::Url)?;
        if address.is_blank() && !self.profile.has(Difference::Addresses) {
            return Err(fault!("no-url", "{name} 没有 url", "{name} has no url"));
        }
        // No encoding protects these: a URL parser would walk up the path.
        let mut path = address.0.iter().take_while(|piece| !piece.text.contains('?'));
        if path.any(|piece| matches!(piece.origin, Origin::Placeholder { .. }) && matches!(&*piece.text, "." | "..")) {
            return Err(fault!(
                "bad-path-value",
                "{name} 的路径里不能放入值“.”或“..”",
                "A value of \".\" or \"..\" cannot go into the path of {name}"
            ));
        }
        let mut url = address.to_string().trim().to_owned();
        let parameters = self.address_part(api, Attr::Parameters)?;
        append_query(&mut url, parameters.to_string().trim());
        if api.flag(Attr::RefRequest) && !url.split(['?', '&']).any(|pair| pair.starts_with("request_id=")) {
            self.remark_request_id(api);
            if !self.profile.has(Difference::RefRequest) {
                append_query(&mut url, &format!("request_id={}", self.chat.request_id));
            }
        }
        Ok(url)
    }

    /// The `url` or the `parameters`. Values are encoded, so only what is written can be illegal.
    fn address_part(&mut self, api: Api<'a>, kind: Attr) -> Result<Traced, Fault> {
        let written = self.written_attribute(*api, kind);
        if let Some(character) = java::illegal_in_uri(written.text.as_str().trim()) {
            let reason = self.remark_illegal_address(api, kind, character);
            if self.profile.has(Difference::Addresses) {
                return Err(Fault::new("illegal-address", reason));
            }
        }
        Ok(self.values.fill(&written, Place::Url))
    }

    fn headers(&mut self, api: Api<'a>) -> Result<Vec<(String, String)>, Fault> {
        let mut given = Vec::new();
        if api.flag(Attr::RefRequest) && self.profile.has(Difference::RefRequest) {
            let is_own = |name: &str| OWN_HEADERS.iter().any(|own| name.eq_ignore_ascii_case(own));
            given.extend(self.input.headers.iter().filter(|(name, _)| !is_own(name)).cloned());
        }
        if api.given(Attr::Key).is_some() {
            self.remark_key(api);
            if !self.profile.has(Difference::ApiKey) {
                given.push((
                    "X-Api-Key".into(),
                    self.values.fill(&self.written_attribute(*api, Attr::Key), Place::Field).to_string(),
                ));
            }
        }
        for header in api.headers().filter(|header| header.given(Attr::Name).is_some()) {
            let value = self.values.fill(&self.written_attribute(header, Attr::Value), Place::Field).to_string();
            given.retain(|(name, _)| !name.eq_ignore_ascii_case(&header.name()));
            given.push((header.name().into(), value));
        }
        if let Some((name, _)) = given.iter().find(|(_, value)| value.contains(['\r', '\n'])) {
            let message = msg!(
                "请求头 {name} 的值含有换行，已拒绝发送。Java 库会把它原样放进请求。",
                "The value of the header {name} has a line break, and was refused. The library would put it into the request as it is."
            );
            self.record(Finding::new("escaped-value", message.clone(), self.tag_loc(*api)));
            return Err(Fault::new("bad-header", message));
        }
        for (name, value) in &mut given {
            let sent = java::header_value(value);
            if sent != *value {
                self.remark_header(api, name);
            }
            if self.profile.has(Difference::Addresses) {
                *value = sent;
            }
        }
        Ok(given)
    }

    /// The body, and the content type that fits it.
    fn body(&mut self, api: Api<'a>, content_type: Option<&str>) -> Option<(String, &'static str)> {
        if api.method_under(self.profile) == Method::Get {
            return None;
        }
        if let Some(body) = api.body() {
            let written = self.written(body, body.text());
            let (place, default_type) = Place::body(written.text.as_str(), content_type);
            let default_type =
                if self.profile.has(Difference::Body) { "text/plain; charset=UTF-8" } else { default_type };
            return Some((self.values.fill(&written, place).to_string(), default_type));
        }
        let encode = |field| {
            let value = self.values.fill(&self.written_attribute(field, Attr::Value), Place::Field).to_string();
            format!("{}={}", percent_encode(&field.name()), percent_encode(&value))
        };
        let fields: Vec<String> = api.fields().map(encode).collect();
        (!fields.is_empty()).then(|| (fields.join("&"), "application/x-www-form-urlencoded; charset=UTF-8"))
    }
}

/// Covers what is written about the request, but no credential: another key asks the same question, and a weak one
/// could be guessed from the digest.
fn declaration_digest(api: Api<'_>, secrets: &Secrets) -> String {
    let mut parts = vec![api.method().name().to_owned()];
    parts.extend([Attr::Url, Attr::Parameters].map(|kind| api.value(kind).unwrap_or_default().into_owned()));
    for pair in api.headers().chain(api.fields()).filter(|pair| !is_secret_name(&pair.name())) {
        parts.push(format!("{}={}", pair.name(), pair.value(Attr::Value).unwrap_or_default()));
    }
    if let Some(body) = api.body() {
        parts.extend(body.text().as_str().trim().lines().map(|line| line.trim().to_owned()));
    }
    digest(&by_name(&secrets.mask(&parts.join("\n"))))
}

fn has_scheme(url: &str) -> bool {
    url.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("http"))
}

fn append_query(url: &mut String, query: &str) {
    if !query.is_empty() {
        url.push(if url.contains('?') { '&' } else { '?' });
        url.push_str(query);
    }
}

/// With no response at all, the code is 0.
fn failure_text(status: u16) -> String {
    format!("{{\"RST\":false,\"HTTP_CODE\":{status}}}")
}

fn is_login_page(response: &HttpResponse) -> bool {
    let speaks_of_login =
        |text: &str| ["login", "signin", "sign in", "log in", "登录"].iter().any(|word| text.contains(word));
    if response.redirected_to.as_ref().is_some_and(|url| speaks_of_login(&url.to_lowercase())) {
        return true;
    }
    if !response.body.trim_start().starts_with('<') {
        return false;
    }
    let page = response.body.to_lowercase().replace(['"', '\''], "");
    let title = page.split_once("<title").and_then(|(_, rest)| rest.split_once("</title")).map(|(title, _)| title);
    let is_redirect = page.len() < 2000 && page.contains("location") && speaks_of_login(&page);
    page.contains("type=password") || title.is_some_and(speaks_of_login) || is_redirect
}
