//! On tool checks, tools and APIs.

use crate::turn::Turn;
use mode_syntax::{Api, Attr, Difference, Fault, Msg, Prompt, Role, msg};

impl<'a> Turn<'a> {
    pub(crate) fn remark_tools_twice(&mut self, last_check: Prompt<'a>) {
        let message = msg!(
            "有了历史之后，Java 库每轮把工具检查和选中的工具各运行两次。",
            "Once the chat has a history, the library runs the tool check, and the tools that it picks, twice a turn."
        );
        self.library_loses(Difference::ToolsTwice, "tools-run-twice", message, self.tag_loc(*last_check));
    }

    /// For a check that has results.
    pub(crate) fn remark_results(&mut self, check: Prompt<'a>, is_last: bool) {
        let (name, loc) = (check.name(), self.tag_loc(*check));
        if !is_last {
            let message = msg!(
                "Java 库只把最后一个检查的结果交给步骤，{name} 的结果会丢失。",
                "The library gives the step only the last check's results, and loses those of {name}."
            );
            self.library_loses(Difference::ToolResults, "result-dropped", message, loc);
        } else if check.role() != Role::System {
            let message = msg!(
                "Java 库把工具结果作为用户消息发送，而不是系统消息。",
                "The library sends the results as a user message, not a system one."
            );
            self.library_differs(Difference::ToolResults, "result-role", message, loc);
        }
    }

    /// Gives the reason, for the account of what was left out.
    pub(crate) fn remark_earlier_results(&mut self, check: Prompt<'a>) -> Msg {
        let reason = msg!(
            "上一轮的工具结果还在历史里，Java 库会丢弃第二次运行的结果。",
            "An earlier turn's tool results are still in the history, so the library drops those of its second run."
        );
        self.library_loses(Difference::ToolResults, "result-dropped", reason.clone(), self.tag_loc(*check));
        reason
    }

    /// Gives the reason, for the fault.
    pub(crate) fn remark_unreadable_choice(&mut self, check: Prompt<'a>) -> Msg {
        let reason = msg!(
            "回复必须以 JSON 开头，并且没有重复的键，否则 Java 库会使本轮失败。",
            "The library fails the turn, unless the reply starts with its JSON and repeats no key."
        );
        self.library_loses(Difference::ToolJson, "wrapped-json", reason.clone(), self.tag_loc(*check));
        reason
    }

    pub(crate) fn remark_call_without_args(&mut self, check: Prompt<'a>, tool: &str) {
        let message = msg!(
            "对 {tool} 的调用没有 args，Java 库会跳过它。",
            "The call of {tool} has no args, so the library skips it."
        );
        self.library_loses(Difference::ToolArgs, "call-skipped", message, self.tag_loc(*check));
    }

    pub(crate) fn remark_repeated_fetch(&mut self, prompt: Prompt<'a>) {
        let name = prompt.name();
        let message = msg!(
            "Java 库每次生成 {name} 都会重新获取：工具检查一次，请求再一次。",
            "The library fetches {name} each time that it builds it: for the tool check, and again for the request."
        );
        self.library_loses(Difference::RepeatedFetch, "fetched-again", message, self.tag_loc(*prompt));
    }

    pub(crate) fn remark_post_submit_failure(&mut self, tool: Api<'a>, kind: Attr, fault: &Fault) {
        let name = kind.name();
        let message = msg!(
            "{name} 失败了，Java 库只在结果后加一句说明，本轮继续",
            "{name} failed. The library only adds a note to the result, and the turn goes on"
        );
        let (message, loc) = (message.because(&fault.message), self.attribute_loc(*tool, kind));
        self.library_loses(Difference::PostSubmit, "post-submit-failed", message, loc);
    }

    pub(crate) fn remark_post_submit_skipped(&mut self, tool: Api<'a>) {
        for kind in [Attr::PostSubmitSqlRef, Attr::PostSubmitApiRef] {
            if tool.tool_attribute(kind).is_some() {
                let name = kind.name();
                let message = msg!(
                    "Java 库不为 useMode 工具运行 {name}。",
                    "The library does not run {name} for a useMode tool."
                );
                let loc = self.attribute_loc(*tool, kind);
                self.library_loses(Difference::PostSubmit, "post-submit-skipped", message, loc);
            }
        }
    }

    pub(crate) fn remark_status(&mut self, api: Api<'a>, status: u16) {
        let message = msg!(
            "Java 库把状态 {status} 当作失败，丢弃响应。",
            "The library takes status {status} for a failure, and drops the response."
        );
        self.library_loses(Difference::ApiStatus, "result-dropped", message, self.tag_loc(*api));
    }

    pub(crate) fn remark_request_id(&mut self, api: Api<'a>) {
        let message = msg!(
            "Java 库的 refRequest 只转发请求头，不会加上 request_id。",
            "In the library refRequest forwards headers, and does not add request_id."
        );
        let loc = self.attribute_loc(*api, Attr::RefRequest);
        self.library_differs(Difference::RefRequest, "request-id-not-added", message, loc);
    }

    pub(crate) fn remark_key(&mut self, api: Api<'a>) {
        let message = msg!("Java 库从不发送 key。", "The library never sends key.");
        self.library_loses(Difference::ApiKey, "key-not-sent", message, self.attribute_loc(*api, Attr::Key));
    }

    /// Gives the reason, for the fault.
    pub(crate) fn remark_illegal_address(&mut self, api: Api<'a>, kind: Attr, character: char) -> Msg {
        let (name, attribute) = (api.name(), kind.name());
        let code = crate::values::percent_encode(&character.to_string());
        let reason = msg!(
            "{name} 的 {attribute} 里写了“{character}”，Java 库会因此使本轮失败。请写成 {code}。",
            "The {attribute} of {name} has \"{character}\", for which the library fails the turn. Write {code}."
        );
        self.library_loses(Difference::Addresses, "illegal-address", reason.clone(), self.attribute_loc(*api, kind));
        reason
    }

    /// Gives the reason, for the error object.
    pub(crate) fn remark_no_address(&mut self, api: Api<'a>) -> Msg {
        let name = api.name();
        let reason = msg!("{name} 没有以 http 开头的 url", "{name} has no url that starts with http");
        let message = msg!(
            "Java 库不发出请求，模型得到的是错误对象",
            "The library makes no request, and the model gets an error object"
        );
        let loc = self.attribute_loc(*api, Attr::Url);
        self.library_loses(Difference::Addresses, "no-address", message.because(&reason), loc);
        reason
    }

    pub(crate) fn remark_header(&mut self, api: Api<'a>, name: &str) {
        let message = msg!(
            "Java 库把请求头 {name} 里的汉字等字符换成问号。",
            "The library sends ? for each character of the header {name} that is not in Latin-1."
        );
        self.library_loses(Difference::Addresses, "header-garbled", message, self.tag_loc(*api));
    }
}
