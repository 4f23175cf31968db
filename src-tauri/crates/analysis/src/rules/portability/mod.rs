//! The profiles would differ here.

mod action_input;
mod api_fetched_once;
mod body_placeholder;
mod builtin_differs;
mod complete_may_not_fire;
mod eaten_at_sign;
mod file_encoding;
mod gate_not_enforced;
mod inner_call_reply;
mod only_user_messages;
mod placeholder_name;
mod prompt_placeholder;
mod request_link;
mod sampling_not_sent;
mod step_api_ignored;
mod step_not_reached;
mod stream_mismatch;
mod tool_check_repeats;

pub(super) static RULES: &[&crate::Rule] = &[
    &step_not_reached::RULE,
    &inner_call_reply::RULE,
    &stream_mismatch::RULE,
    &gate_not_enforced::RULE,
    &step_api_ignored::RULE,
    &api_fetched_once::RULE,
    &prompt_placeholder::RULE,
    &eaten_at_sign::RULE,
    &placeholder_name::RULE,
    &builtin_differs::RULE,
    &body_placeholder::RULE,
    &request_link::RULE,
    &tool_check_repeats::RULE,
    &sampling_not_sent::RULE,
    &action_input::RULE,
    &only_user_messages::RULE,
    &complete_may_not_fire::RULE,
    &file_encoding::RULE,
];
