//! The craft of prompts, and what does no harm in a chat.

mod data_in_system_message;
mod declared_encoding;
mod long_tool_list;
mod no_data_guard;
mod not_in_sample;
mod round_limit_revealed;
mod thin_system_prompt;
mod unlabelled_data;
mod unlimited_query;
mod unsupplied_placeholder;
mod unused_declaration;

pub(super) static RULES: &[&crate::Rule] = &[
    &unused_declaration::RULE,
    &unsupplied_placeholder::RULE,
    &thin_system_prompt::RULE,
    &data_in_system_message::RULE,
    &unlabelled_data::RULE,
    &no_data_guard::RULE,
    &round_limit_revealed::RULE,
    &long_tool_list::RULE,
    &unlimited_query::RULE,
    &not_in_sample::RULE,
    &declared_encoding::RULE,
];
