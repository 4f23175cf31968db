//! The names of the format's elements and attributes, interned while parsing.

macro_rules! names {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $kind {
            $($variant,)*
            Unknown,
        }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn from_name(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    _ => Self::Unknown,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Unknown => "",
                }
            }
        }
    };
}

names! {
    /// An element of Mode XML.
    Tag {
        Modes = "modes",
        Mode = "mode",
        Step = "step",
        Prompts = "prompts",
        Prompt = "prompt",
        Apis = "apis",
        Api = "api",
        Tools = "tools",
        Tool = "tool",
        Headers = "headers",
        Header = "header",
        Form = "form",
        Field = "field",
        Body = "body",
        Sqls = "sqls",
        Sql = "sql",
        Actions = "actions",
        Action = "action",
        ParamChecks = "paramChecks",
        ParamCheck = "paramCheck",
        Ui = "ui",
        Welcome = "welcome",
        Complete = "complete",
        RouterMode = "routerMode",
        Route = "route",
        Reminder = "reminder",
        Common = "common",
    }
}

names! {
    /// An attribute of Mode XML, aliases included.
    Attr {
        Name = "name",
        Description = "description",
        Temperature = "temperature",
        TopP = "topP",
        Thinking = "thinking",
        ResponseFormat = "responseFormat",
        MaxHistoryMessages = "maxHistoryMessages",
        MaxHistoryTokensK = "maxHistoryTokensK",
        DebugOutput = "debugOutput",
        ThinkingBudget = "thinkingBudget",
        EnableSearch = "enableSearch",
        Stream = "stream",
        InnerCall = "innerCall",
        MultiOnlyUserMsg = "multiOnlyUserMsg",
        ValidateParams = "validateParams",
        Action = "action",
        ActionSqlRef = "actionSqlRef",
        Api = "api",
        Tool = "tool",
        CachedSeconds = "cachedSeconds",
        CachedSecends = "cachedSecends",
        Role = "role",
        Prefix = "prefix",
        ShowInChat = "showInChat",
        SqlRef = "sqlRef",
        DataType = "dataType",
        DataGroupField = "dataGroupField",
        ApisCheck = "apisCheck",
        ToolsCheck = "toolsCheck",
        AppendToolCheck = "appendToolCheck",
        Url = "url",
        Parameters = "parameters",
        Method = "method",
        Timeout = "timeout",
        RefRequest = "refRequest",
        Key = "key",
        Value = "value",
        Command = "command",
        UseMode = "useMode",
        PostSubmitSqlRef = "postSubmitSqlRef",
        PostSubmitApiRef = "postSubmitApiRef",
        Class = "class",
        AiProvider = "aiProvider",
        AiModel = "aiModel",
        Des = "des",
        Type = "type",
        PromptRule = "promptRule",
        Default = "default",
        Options = "options",
        SqlValueField = "sqlValueField",
        SqlLabelField = "sqlLabelField",
        Test = "test",
    }
}
