//! The file runs, but not as written.

mod bad_default;
mod bad_request_id;
mod body_and_form;
mod duplicate_name;
mod empty_example_card;
mod empty_post;
mod empty_prompt;
mod enum_without_fields;
mod enum_without_options;
mod form_on_get;
mod group_without_json;
mod ignored_block;
mod ignored_text;
mod json_not_asked;
mod literal_placeholder;
mod literal_secret;
mod malformed_placeholder;
mod markup_outside_cdata;
mod misplaced_attribute;
mod misplaced_element;
mod missing_description;
mod missing_role;
mod misspelt_builtin;
mod no_modes;
mod parameters_without_values;
mod prompts_over_budget;
mod quoted_placeholder;
mod script_in_html;
mod several_sources;
mod special_output_tag;
mod sql_rejected;
mod sql_syntax;
mod sql_unknown_column;
mod tag_never_asked;
mod thinking_with_json;
mod tool_check_without_json;
mod unbalanced_html;
mod unclosed_cdata;
mod unknown_attribute;
mod unknown_column;
mod unknown_element;
mod unknown_rule;
mod unknown_tool;

pub(super) static RULES: &[&crate::Rule] = &[
    &no_modes::RULE,
    &unknown_element::RULE,
    &misplaced_element::RULE,
    &ignored_block::RULE,
    &unknown_attribute::RULE,
    &misplaced_attribute::RULE,
    &markup_outside_cdata::RULE,
    &unclosed_cdata::RULE,
    &ignored_text::RULE,
    &duplicate_name::RULE,
    &missing_role::RULE,
    &missing_description::RULE,
    &several_sources::RULE,
    &empty_prompt::RULE,
    &group_without_json::RULE,
    &unknown_column::RULE,
    &body_and_form::RULE,
    &empty_post::RULE,
    &form_on_get::RULE,
    &parameters_without_values::RULE,
    &enum_without_options::RULE,
    &enum_without_fields::RULE,
    &bad_default::RULE,
    &thinking_with_json::RULE,
    &json_not_asked::RULE,
    &prompts_over_budget::RULE,
    &malformed_placeholder::RULE,
    &misspelt_builtin::RULE,
    &bad_request_id::RULE,
    &literal_placeholder::RULE,
    &unknown_tool::RULE,
    &tool_check_without_json::RULE,
    &sql_syntax::RULE,
    &sql_rejected::RULE,
    &sql_unknown_column::RULE,
    &quoted_placeholder::RULE,
    &literal_secret::RULE,
    &unbalanced_html::RULE,
    &script_in_html::RULE,
    &empty_example_card::RULE,
    &tag_never_asked::RULE,
    &special_output_tag::RULE,
    &unknown_rule::RULE,
];
