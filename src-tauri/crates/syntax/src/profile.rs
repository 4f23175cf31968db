//! The two profiles, as data. The engine and the rules read these fields, and never ask which profile they have.
//!
//! Each field names its row of `DIFFERENCES`.

use crate::Msg;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProfileId {
    /// What the authoring reference describes.
    #[default]
    Reference,
    /// What the Java library does.
    EmpScriptAi,
}

impl ProfileId {
    pub const ALL: [Self; 2] = [Self::Reference, Self::EmpScriptAi];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::EmpScriptAi => "emp-script-ai",
        }
    }

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Reference => &Profile::REFERENCE,
            Self::EmpScriptAi => &Profile::LIBRARY,
        }
    }
}

impl std::str::FromStr for ProfileId {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|id| id.name() == name).ok_or("the profiles are reference and emp-script-ai")
    }
}

/// How far a placeholder's name goes, and how it is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// ASCII letters, digits and `_`, or the longest built-in. Letter case counts.
    Exact,
    /// Also through `. : -` and Chinese characters, in any letter case.
    RunOn,
}

impl Names {
    pub fn matches(self, declared: &str, written: &str) -> bool {
        match self {
            Self::Exact => declared == written,
            Self::RunOn => crate::same_name(declared, written),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Profile {
    /// 1. Otherwise one step a turn, after a new chat's first hidden step.
    pub runs_every_step: bool,
    /// 2. Otherwise a hidden reply is forgotten.
    pub keeps_inner_reply: bool,
    /// 2, 14. JSON is found inside fences and prose.
    pub finds_wrapped_json: bool,
    /// 3. Otherwise the request follows the turn's first step, and the reading the current one.
    pub streams_per_step: bool,
    /// 4. Otherwise only a hidden reply is checked, and parameters are extracted after every reply.
    pub gates_any_step: bool,
    /// 5.
    pub fetches_step_api: bool,
    /// 6.
    pub refetches_api_prompts: bool,
    /// 7. Every placeholder, also in fetched data. Otherwise only `@EWA…` in written text.
    pub rewrites_whole_prompts: bool,
    /// 7.
    pub rewrites_use_mode_prompts: bool,
    /// 8.
    pub eats_undefined: bool,
    /// 9.
    pub names: Names,
    /// 9. `_date`, `.md5` and the like.
    pub modifies_values: bool,
    /// 10.
    pub pads_date_parts: bool,
    /// 10. `HOST` is a bare name, and `HTTP` and `HOST_BASE` end in a slash.
    pub servlet_host_forms: bool,
    /// 10.
    pub defines_text: bool,
    /// 11.
    pub rewrites_body: bool,
    /// 12. Otherwise `refRequest` forwards the caller's headers.
    pub ref_request_adds_id: bool,
    /// 12.
    pub sends_api_key: bool,
    /// 13.
    pub accepts_any_2xx: bool,
    /// 14. Once the chat has a history.
    pub checks_tools_twice: bool,
    /// 14.
    pub requires_tool_args: bool,
    /// 14. As one system message. Otherwise only the last check's, in its role.
    pub merges_tool_results: bool,
    /// 15.
    pub sends_response_format: bool,
    /// 15.
    pub sends_zero_sampling: bool,
    /// 16. The rows of `actionSqlRef`, or the reply's text. Otherwise the reply as it was received.
    pub prepares_action_input: bool,
    /// 16.
    pub keeps_action_exchange: bool,
    /// 17. Otherwise a child chat's earlier inputs are folded into its message.
    pub omits_earlier_replies: bool,
    /// 18. Any step, any text and every placeholder.
    pub completes_freely: bool,
    /// Otherwise only UTF-8 without a BOM.
    pub reads_any_encoding: bool,
}

impl Profile {
    pub const REFERENCE: Self = Self {
        runs_every_step: true,
        keeps_inner_reply: true,
        finds_wrapped_json: true,
        streams_per_step: true,
        gates_any_step: true,
        fetches_step_api: true,
        refetches_api_prompts: true,
        rewrites_whole_prompts: false,
        rewrites_use_mode_prompts: true,
        eats_undefined: false,
        names: Names::Exact,
        modifies_values: false,
        pads_date_parts: false,
        servlet_host_forms: false,
        defines_text: true,
        rewrites_body: true,
        ref_request_adds_id: true,
        sends_api_key: true,
        accepts_any_2xx: true,
        checks_tools_twice: false,
        requires_tool_args: false,
        merges_tool_results: true,
        sends_response_format: true,
        sends_zero_sampling: true,
        prepares_action_input: true,
        keeps_action_exchange: true,
        omits_earlier_replies: true,
        completes_freely: true,
        reads_any_encoding: true,
    };

    /// emp-script-ai at commit 04072ea.
    pub const LIBRARY: Self = Self {
        runs_every_step: false,
        keeps_inner_reply: false,
        finds_wrapped_json: false,
        streams_per_step: false,
        gates_any_step: false,
        fetches_step_api: false,
        refetches_api_prompts: false,
        rewrites_whole_prompts: true,
        rewrites_use_mode_prompts: false,
        eats_undefined: true,
        names: Names::RunOn,
        modifies_values: true,
        pads_date_parts: true,
        servlet_host_forms: true,
        defines_text: false,
        rewrites_body: false,
        ref_request_adds_id: false,
        sends_api_key: false,
        accepts_any_2xx: false,
        checks_tools_twice: true,
        requires_tool_args: true,
        merges_tool_results: false,
        sends_response_format: false,
        sends_zero_sampling: false,
        prepares_action_input: false,
        keeps_action_exchange: false,
        omits_earlier_replies: false,
        completes_freely: false,
        reads_any_encoding: false,
    };
}

/// One row of the table of differences, in words.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Difference {
    pub row: u8,
    pub topic: Msg,
    pub reference: Msg,
    pub library: Msg,
}

impl Difference {
    pub fn all() -> impl Iterator<Item = Self> {
        (1..).map_while(Self::row)
    }

    /// Rows count from 1.
    pub fn row(row: u8) -> Option<Self> {
        let [topic, reference, library] =
            crate::differences::DIFFERENCES.get(usize::from(row).checked_sub(1)?)?.map(|(zh, en)| Msg::new(zh, en));
        Some(Self { row, topic, reference, library })
    }
}
