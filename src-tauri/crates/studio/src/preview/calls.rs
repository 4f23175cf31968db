//! What a link or a `StreamChatBot` call would do in production. The preview only says so.

use mode_syntax::{Msg, msg};
use serde::Serialize;
use ts_rs::TS;
use url::Url;

/// The folder of production's chat page, below the host base.
const PAGE_FOLDER: &str = "back_admin/ai/";

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InterceptedCall {
    pub title: Msg,
    /// What would be requested with GET.
    pub url: Option<String>,
    pub can_open: bool,
    pub note: Option<Msg>,
}

pub fn resolve(host_base: &str, reference: &str) -> Option<Url> {
    Url::parse(&format!("{}/{PAGE_FOLDER}", host_base.trim_end_matches('/'))).ok()?.join(reference).ok()
}

/// Not so for the reserved name that stands for a host base that was never set.
pub fn is_reachable(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && !url.domain().is_some_and(|domain| domain.ends_with(".invalid"))
}

pub fn may_open(url: &Url) -> bool {
    is_reachable(url) || url.scheme() == "mailto"
}

pub fn explain(name: &str, arguments: &[String], host_base: &str, request_id: &str) -> InterceptedCall {
    let first = arguments.first().map_or("", String::as_str);
    let listed: Vec<_> = arguments.iter().map(|argument| format!("'{argument}'")).collect();
    let call = Msg::verbatim(format!("StreamChatBot.{name}({})", listed.join(", ")));
    let told = |title, note| InterceptedCall { title, url: None, can_open: false, note: Some(note) };
    let (title, url) = match name {
        "link" => (msg!("链接", "Link"), resolve(host_base, first)),
        "alert" => return told(Msg::verbatim("alert"), Msg::verbatim(first)),
        "exportItinerary" => {
            let mut url = resolve(host_base, "create.jsp");
            if let Some(url) = &mut url {
                url.query_pairs_mut().append_pair("request_id", request_id).append_pair("export_type", first);
            }
            (call, url)
        }
        _ => {
            return told(
                call,
                msg!(
                    "不是已知的页面函数，不知道它会发出什么请求。",
                    "Not a known function of the page, so its request is not known."
                ),
            );
        }
    };
    let Some(url) = url else {
        return told(title, msg!("“{first}”不是有效的地址。", "\"{first}\" is not a valid address."));
    };
    let unset = url.scheme().starts_with("http") && !is_reachable(&url);
    let note = unset.then(|| {
        msg!(
            "在 studio.toml 里设置 host_base，就能得到真实地址。",
            "Set host_base in studio.toml to get the real address."
        )
    });
    InterceptedCall { title, can_open: may_open(&url), url: Some(url.into()), note }
}
