//! Rules, fixes, completion, hover, rename and formatting for Mode XML. No I/O.

mod check;
mod cues;
mod deploy;
mod diagnostic;
mod edit;
mod format;
mod help;
mod index;
mod map;
mod outward;
mod repair;
mod rules;
mod schema;
mod settings;
mod site;
mod suggest;
mod templates;
mod tool_names;

pub use check::{Harm, Level, Rule, fix_all, fix_until_settled, rule_reference};
pub use deploy::{
    DeployCheck, Group, Kind, PageRequest, RequestTime, Verdict, check_for_deploy, group_by_consequence, unchecked,
};
pub use diagnostic::{Diagnostic, Fix, Severity};
pub use edit::{Edit, apply};
pub use format::format;
pub use help::*;
pub use index::Analysis;
pub use map::{MapKind, MapNode, ModeMap};
pub use settings::{ExtractedTags, Settings};
pub use site::PlaceholderState;
pub use suggest::nearest;
pub use templates::{Template, templates};
pub use tool_names::{ToolMention, tool_mentions};

/// A wording in Chinese, then in English.
type Words = (&'static str, &'static str);

fn say((zh, en): Words) -> mode_syntax::Msg {
    mode_syntax::Msg::new(zh, en)
}
