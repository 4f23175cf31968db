//! What a turn can be expected to do.

use super::{Scalar, Texts};
use indexmap::IndexMap;
use mode_engine::Purpose;
use mode_world::stand_ins::scalars;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Everything that is given must hold. A turn that fails, fails its case, unless `error` expects it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// The mode that ran, after routing.
    pub route: Option<String>,
    /// Exactly these steps, in this order.
    pub steps: Option<Vec<String>>,
    /// Exactly these tool calls, in this order.
    pub tools: Option<Vec<ToolExpect>>,
    /// Tools that may be called again with the same arguments. `tools` lists such a call once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed_repeats: Vec<String>,
    /// Parameters that the chat has saved.
    #[serde(deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub params: IndexMap<String, String>,
    /// Whether the turn ended by asking the user for a parameter.
    pub asks: Option<bool>,
    /// Whether `<complete>` fired.
    pub complete: Option<bool>,
    /// The code of the fault with which the turn is to fail.
    pub error: Option<String>,
    /// Exactly these codes of findings. What only the library would do does not count.
    pub findings: Option<Vec<String>>,
    /// Codes that may occur beside those of `findings`, or not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed_findings: Vec<String>,
    /// For all model calls of the turn. Where a provider reports none, they are estimated.
    pub max_tokens: Option<u64>,
    /// In the currency of the connection's prices.
    pub max_cost: Option<f64>,
    /// The share of the reply's sentences that cite a passage, from 0 to 1.
    pub min_citation_coverage: Option<f64>,
    /// The answer alone, never its reasoning.
    pub reply: Option<ReplyExpect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prompts: Vec<PromptExpect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<RequestExpect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<NoteExpect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub written: Vec<WrittenExpect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub judge: Vec<Criterion>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TextExpect {
    /// The whole text, white space at its ends aside.
    pub equals: Option<Scalar>,
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub contains: Texts,
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub not_contains: Texts,
    /// Regular expressions.
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub matches: Texts,
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub not_matches: Texts,
    /// In characters.
    pub max_length: Option<usize>,
    /// A `.txt` file under `scenarios/` that holds the whole text.
    pub snapshot: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolExpect {
    pub name: String,
    /// The call has at least these arguments.
    #[serde(default, deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub args: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReplyExpect {
    #[serde(flatten)]
    pub text: TextExpect,
    /// The reply holds JSON with at least these members.
    pub json: Option<Value>,
    /// A `[shapes.*]` of `studio.toml` that the reply's JSON fits, with no value rejected or defaulted.
    pub shape: Option<String>,
    /// `[checks.*]` of `studio.toml`.
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub checks: Texts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub select: Vec<SelectExpect>,
}

/// How many there are. Unless given, at least one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Count {
    pub count: Option<usize>,
    pub min: Option<usize>,
    pub max: Option<usize>,
}

/// Tags of the reply. Their texts are tested together, one a line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectExpect {
    pub select: String,
    #[serde(flatten)]
    pub number: Count,
    #[serde(flatten)]
    pub text: TextExpect,
}

/// The turn's last model request of a kind, step and name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PromptExpect {
    pub step: Option<String>,
    /// `reply` unless given.
    pub kind: Option<Purpose>,
    /// The check prompt, router, other mode or template that asks.
    pub name: Option<String>,
    #[serde(flatten)]
    pub text: TextExpect,
}

/// What an API, query, command or action was sent, over all its calls of the turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestExpect {
    pub name: String,
    /// A digest of an API as it was written when the chat was saved.
    pub declaration: Option<String>,
    #[serde(flatten)]
    pub number: Count,
    #[serde(flatten)]
    pub text: TextExpect,
}

/// An action's notes of one topic: their English titles and facts, their texts and their rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoteExpect {
    pub topic: String,
    #[serde(flatten)]
    pub number: Count,
    #[serde(flatten)]
    pub text: TextExpect,
}

/// The rows of a table that the chat has added or changed so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenExpect {
    pub table: String,
    #[serde(flatten)]
    pub number: Count,
    /// Each is a row of its own with at least these values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<IndexMap<String, Scalar>>,
}

/// Something that a judge model scores from 1 to 5.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    /// `faithfulness`, `relevance`, `correctness`, or any name with a `rubric`.
    pub metric: String,
    /// What the judge is asked.
    pub rubric: Option<String>,
    /// The lowest score that passes: 4 unless given.
    pub min: Option<f64>,
}

impl Expect {
    pub(crate) fn is_empty(&self) -> bool {
        // What is merely allowed is not checked.
        let (allowed_repeats, allowed_findings) = (self.allowed_repeats.clone(), self.allowed_findings.clone());
        let reply = self.reply.as_ref().map(|_| ReplyExpect::default());
        *self == Self { allowed_repeats, allowed_findings, reply, ..Self::default() }
    }

    /// Whether it says what the reply must say, rather than only what it must not, or how it must come about.
    pub(crate) fn states_an_answer(&self) -> bool {
        self.reply.as_ref().is_some_and(|reply| {
            let mut texts = std::iter::once(&reply.text).chain(reply.select.iter().map(|select| &select.text));
            reply.json.is_some()
                || texts.any(|text| {
                    text.equals.is_some()
                        || text.snapshot.is_some()
                        || !text.contains.is_empty()
                        || !text.matches.is_empty()
                })
        })
    }

    /// All its tests of text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &TextExpect> {
        (self.reply.iter().map(|reply| &reply.text))
            .chain(self.reply.iter().flat_map(|reply| &reply.select).map(|select| &select.text))
            .chain(self.prompts.iter().map(|prompt| &prompt.text))
            .chain(self.requests.iter().map(|request| &request.text))
            .chain(self.notes.iter().map(|note| &note.text))
    }
}
