//! The profiles would differ here.

mod action_input;
mod api_fetched_once;
mod body_placeholder;
mod builtin_differs;
mod complete_dialect;
mod complete_may_not_fire;
mod eaten_at_sign;
mod exact_spelling;
mod extraction_repeats;
mod fetch_repeats;
mod file_encoding;
mod gate_not_enforced;
mod hidden_rows;
mod inner_call_reply;
mod message_in_address;
mod only_user_messages;
mod placeholder_name;
mod post_submit_placeholder;
mod prompt_placeholder;
mod promptless_step;
mod request_link;
mod router_default;
mod sampling_not_sent;
mod saved_value_unseen;
mod sql_at_sign;
mod step_api_ignored;
mod step_not_reached;
mod stream_mismatch;
mod thinking_not_sent;
mod tool_check_repeats;
mod unsendable_address;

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
    &promptless_step::RULE,
    &complete_dialect::RULE,
    &router_default::RULE,
    &exact_spelling::RULE,
    &unsendable_address::RULE,
    &message_in_address::RULE,
    &sql_at_sign::RULE,
    &post_submit_placeholder::RULE,
    &saved_value_unseen::RULE,
    &hidden_rows::RULE,
    &extraction_repeats::RULE,
    &fetch_repeats::RULE,
    &thinking_not_sent::RULE,
];
