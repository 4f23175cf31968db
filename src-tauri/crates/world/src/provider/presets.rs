//! The providers as data: each is a wire format, an address and a few switches.

use mode_syntax::{Fault, fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireFormat {
    OpenAi,
    Anthropic,
    Gemini,
}

/// How a provider of the OpenAI format is told whether to think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ThinkingSwitch {
    /// It has no switch that all its models accept, or its wire format has its own.
    None,
    /// `reasoning_effort`, only when thinking: models that cannot reason refuse the field.
    Effort,
    /// `enable_thinking` and `thinking_budget`. Some of these models think only while streaming.
    EnableThinking,
    /// `thinking: {"type": "enabled" | "disabled"}`.
    TypeField,
    /// `reasoning: {"enabled", "max_tokens"}`.
    ReasoningObject,
    /// `chat_template_kwargs: {"enable_thinking"}`.
    TemplateArgument,
}

#[derive(Debug)]
pub struct Preset {
    pub id: &'static str,
    /// In Chinese, then in English.
    pub label: [&'static str; 2],
    pub format: WireFormat,
    /// Empty when the user must supply it.
    pub base_url: &'static str,
    /// The variable that the provider's own tools read. A provider without one may need no key.
    pub key_variable: Option<&'static str>,
    pub(super) thinking: ThinkingSwitch,
    /// The field and JSON value that turn on web search.
    pub(super) search: Option<(&'static str, &'static str)>,
    pub(super) max_tokens_field: &'static str,
    /// Whether `insufficient_quota` can be a per-minute limit, and so worth a retry.
    pub(super) quota_renews: bool,
}

const COMPATIBLE: Preset = Preset {
    id: "openai_compat",
    label: ["OpenAI 兼容接口", "OpenAI-compatible"],
    format: WireFormat::OpenAi,
    base_url: "",
    key_variable: None,
    thinking: ThinkingSwitch::None,
    search: None,
    max_tokens_field: "max_tokens",
    quota_renews: false,
};

pub static PRESETS: [Preset; 13] = [
    Preset {
        id: "qwen",
        label: ["通义千问", "Qwen"],
        base_url: "https://dashscope.aliyuncs.com/compatible-mode/v1",
        key_variable: Some("DASHSCOPE_API_KEY"),
        thinking: ThinkingSwitch::EnableThinking,
        search: Some(("enable_search", "true")),
        quota_renews: true,
        ..COMPATIBLE
    },
    Preset {
        id: "deepseek",
        label: ["DeepSeek", "DeepSeek"],
        base_url: "https://api.deepseek.com",
        key_variable: Some("DEEPSEEK_API_KEY"),
        thinking: ThinkingSwitch::TypeField,
        ..COMPATIBLE
    },
    Preset {
        id: "doubao",
        label: ["豆包", "Doubao"],
        base_url: "https://ark.cn-beijing.volces.com/api/v3",
        key_variable: Some("ARK_API_KEY"),
        thinking: ThinkingSwitch::TypeField,
        ..COMPATIBLE
    },
    Preset {
        id: "tencent",
        label: ["腾讯混元", "Tencent Hunyuan"],
        base_url: "https://api.hunyuan.cloud.tencent.com/v1",
        key_variable: Some("HUNYUAN_API_KEY"),
        search: Some(("enable_enhancement", "true")),
        ..COMPATIBLE
    },
    Preset {
        id: "openai",
        label: ["OpenAI", "OpenAI"],
        base_url: "https://api.openai.com/v1",
        key_variable: Some("OPENAI_API_KEY"),
        thinking: ThinkingSwitch::Effort,
        max_tokens_field: "max_completion_tokens",
        ..COMPATIBLE
    },
    Preset {
        id: "anthropic",
        label: ["Anthropic", "Anthropic"],
        format: WireFormat::Anthropic,
        base_url: "https://api.anthropic.com/v1",
        key_variable: Some("ANTHROPIC_API_KEY"),
        ..COMPATIBLE
    },
    Preset {
        id: "gemini",
        label: ["Gemini", "Gemini"],
        format: WireFormat::Gemini,
        base_url: "https://generativelanguage.googleapis.com/v1beta",
        key_variable: Some("GEMINI_API_KEY"),
        search: Some(("tools", r#"[{"googleSearch":{}}]"#)),
        ..COMPATIBLE
    },
    Preset {
        id: "grok",
        label: ["Grok", "Grok"],
        base_url: "https://api.x.ai/v1",
        key_variable: Some("XAI_API_KEY"),
        ..COMPATIBLE
    },
    Preset {
        id: "openrouter",
        label: ["OpenRouter", "OpenRouter"],
        base_url: "https://openrouter.ai/api/v1",
        key_variable: Some("OPENROUTER_API_KEY"),
        thinking: ThinkingSwitch::ReasoningObject,
        search: Some(("plugins", r#"[{"id":"web"}]"#)),
        ..COMPATIBLE
    },
    Preset { id: "ollama", label: ["Ollama", "Ollama"], base_url: "http://localhost:11434/v1", ..COMPATIBLE },
    Preset {
        id: "llama_cpp",
        label: ["llama.cpp", "llama.cpp"],
        base_url: "http://127.0.0.1:8080/v1",
        thinking: ThinkingSwitch::TemplateArgument,
        ..COMPATIBLE
    },
    COMPATIBLE,
    Preset {
        id: "anthropic_compat",
        label: ["Anthropic 兼容接口", "Anthropic-compatible"],
        format: WireFormat::Anthropic,
        ..COMPATIBLE
    },
];

/// Ignores letter case, and takes `llama.cpp` or `openai-compat` for the id with `_`.
pub fn preset(id: &str) -> Result<&'static Preset, Fault> {
    let wanted = id.trim().replace(['.', '-'], "_");
    PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
        let known = PRESETS.iter().map(|preset| preset.id).collect::<Vec<_>>().join(", ");
        fault!(
            "unknown-provider",
            "未知的服务商“{id}”。可选：{known}",
            "Unknown provider \"{id}\". Choose from: {known}"
        )
    })
}
