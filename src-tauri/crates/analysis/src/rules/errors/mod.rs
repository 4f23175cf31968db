//! The file will not load, or a turn will fail.

mod api_without_target;
mod bad_boolean;
mod bad_complete_test;
mod bad_keyword;
mod bad_number;
mod empty_step;
mod malformed_xml;
mod missing_full_text;
mod missing_name;
mod no_steps;
mod out_of_range;
mod post_submit_cycle;
mod undeclared_reference;

pub(super) static RULES: &[&crate::Rule] = &[
    &malformed_xml::RULE,
    &missing_name::RULE,
    &no_steps::RULE,
    &empty_step::RULE,
    &undeclared_reference::RULE,
    &bad_number::RULE,
    &bad_boolean::RULE,
    &bad_keyword::RULE,
    &out_of_range::RULE,
    &api_without_target::RULE,
    &post_submit_cycle::RULE,
    &bad_complete_test::RULE,
    &missing_full_text::RULE,
];
