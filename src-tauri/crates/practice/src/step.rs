//! How an action's stand-in is declared in `studio.toml`. A script passes the same options to the same steps.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One thing to do. Of the fields after `with`, exactly one is given. Texts in its options may hold `{{slots}}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Step {
    /// An SQL condition over `@names`. The step is skipped unless it holds.
    pub when: Option<String>,
    /// Keeps the result under this name for the rest of the turn. Otherwise its text is the action's result.
    #[serde(rename = "as")]
    pub name: Option<String>,
    /// Further values for this step's slots.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub with: Map<String, Value>,

    /// Several steps, in order.
    pub steps: Option<Vec<Step>>,
    /// The stand-in of another action.
    pub run: Option<String>,
    pub text: Option<String>,
    /// A template file.
    pub template: Option<String>,
    /// A JavaScript file.
    pub script: Option<String>,
    /// An extraction rule, which writes the tags of the action's input as rows.
    pub extract: Option<String>,
    pub ask: Option<Ask>,
    pub parse: Option<Parse>,
    pub signals: Option<Signals>,
    pub search: Option<Search>,
    pub tool_loop: Option<ToolLoop>,
    pub answer: Option<Answer>,
    /// A text whose citations are resolved against the passages of `answer`.
    pub cite: Option<String>,
    /// A table of memories, printed by kind.
    pub recall: Option<String>,
    pub remember: Option<Remember>,
    pub profile: Option<Profile>,
    pub screen: Option<Screen>,
    pub cap: Option<Cap>,
    /// An `<api>` or `<tool>` of the mode.
    pub tool: Option<Named>,
    /// An `<sql>` of the mode.
    pub query: Option<Named>,
    pub insert: Option<Insert>,
    /// Parameters to keep for this and later turns.
    pub save: Option<IndexMap<String, String>>,
    /// Records a finding with this message.
    pub warn: Option<String>,
}

/// Asks the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Ask {
    /// The instructions. Without `message` they are the user's message too.
    pub template: Option<String>,
    pub message: Option<String>,
    /// Reads the reply as JSON of this shape.
    pub shape: Option<String>,
    pub temperature: Option<f64>,
}

/// Reads a text as JSON of a declared shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parse {
    pub text: String,
    pub shape: String,
}

/// Overrules a field of the model's answer when the user's message shows that it is too low.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Signals {
    /// Such as `query.complexity`.
    pub field: String,
    pub from: String,
    pub to: String,
    pub question_marks: usize,
    /// Regular expressions, in any letter case. The default finds comparisons in Chinese and English.
    pub patterns: Vec<String>,
}

impl Default for Signals {
    fn default() -> Self {
        let comparison = r"对比|相比|区别|异同|分别|比较.+[和与跟]|[和与跟].+哪[个种]|(?-u:\b)(vs|versus|compared?|differences?|differs?)(?-u:\b)";
        Self {
            field: String::new(),
            from: "SIMPLE".into(),
            to: "MEDIUM".into(),
            question_marks: 2,
            patterns: vec![comparison.into()],
        }
    }
}

/// Somewhere to look for passages: a folder, or a tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "PassageSource")]
pub struct Source {
    /// What the planner of a tool loop is told about it.
    pub description: String,
    /// Markdown and text files: the knowledge base.
    pub folder: Option<String>,
    /// A tool of the mode that searches the web. It gets `query`, and answers with a JSON list.
    pub tool: Option<String>,
    pub enabled: bool,
    /// The most passages that one search gives.
    pub limit: usize,
    /// A folder's passages that cover less of the query than this are not kept.
    pub min_score: f64,
}

impl Default for Source {
    fn default() -> Self {
        Self { description: String::new(), folder: None, tool: None, enabled: true, limit: 4, min_score: 0.2 }
    }
}

/// Adds a source's passages to the turn's material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub source: String,
    /// The user's message, if not given.
    pub query: Option<String>,
}

/// Lets the model plan searches, round by round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ToolLoop {
    /// The planner's instructions. `{{tools}}` lists the enabled sources.
    pub template: String,
    pub sources: Vec<String>,
    /// Enforced here, and never told to the model.
    pub max_rounds: usize,
}

impl Default for ToolLoop {
    fn default() -> Self {
        Self { template: String::new(), sources: Vec::new(), max_rounds: 4 }
    }
}

/// Fills the template that suits the evidence with the passages that fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "AnswerPrompt")]
pub struct Answer {
    pub good: String,
    /// `good` is used if this is not given, and likewise for `none`.
    pub weak: Option<String>,
    pub none: Option<String>,
    /// Evidence is good when a knowledge-base passage scores this much.
    pub good_score: f64,
    pub context_tokens: usize,
    /// The ceiling of the whole prompt.
    pub max_tokens: usize,
}

impl Default for Answer {
    fn default() -> Self {
        Self { good: String::new(), weak: None, none: None, good_score: 0.6, context_tokens: 2000, max_tokens: 4000 }
    }
}

/// Asks the model what to remember, and stores what passes the checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Remember {
    pub template: String,
    pub table: String,
    pub max_chars: usize,
}

impl Default for Remember {
    fn default() -> Self {
        Self { template: String::new(), table: "MEMORY".into(), max_chars: 150 }
    }
}

/// Prints a JSON object that describes the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "UserProfile")]
pub struct Profile {
    /// The parameter or result that holds it.
    pub from: String,
    /// Each key to print and its label, in order.
    pub fields: IndexMap<String, String>,
}

/// Cleans a text that is bound for memory. The result is empty if it was dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Screen {
    pub text: String,
    pub max_chars: usize,
}

impl Default for Screen {
    fn default() -> Self {
        Self { text: String::new(), max_chars: 120 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cap {
    pub text: String,
    pub max_chars: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "NamedCall")]
pub struct Named {
    pub name: String,
    #[serde(default)]
    pub args: Map<String, Value>,
}

/// Writes one row to the run's database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "InsertRow")]
pub struct Insert {
    pub table: String,
    pub row: Map<String, Value>,
}
