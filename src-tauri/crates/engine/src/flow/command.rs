//! A tool's `command`: split into arguments first, so that a value can never become two.

use crate::effect::{CommandRequest, Effect, Output};
use crate::event::Finding;
use crate::text::{Origin, Traced};
use crate::turn::{Turn, fault_of};
use crate::values::Place;
use mode_syntax::{Api, Attr, Difference, Fault, Span, msg};
use serde_json::json;

impl<'a> Turn<'a> {
    pub(super) async fn run_command(&mut self, tool: Api<'a>) -> Result<Traced, Fault> {
        let written = self.written_attribute(*tool, Attr::Command);
        let is_as_library = self.profile.has(Difference::Commands);
        let mut argv = Vec::new();
        for parts in split_arguments(written.text.as_str()) {
            let filled =
                Traced::join(parts.into_iter().map(|part| self.values.fill_part(&written, part, Place::Argument)), "");
            // An undefined placeholder that is removed leaves no argument behind.
            if filled.0.is_empty() || !filled.0.iter().all(|piece| matches!(piece.origin, Origin::Dropped { .. })) {
                argv.push(filled.to_string());
            }
        }
        argv.retain(|argument| !(is_as_library && argument.is_empty()));
        let request = CommandRequest {
            name: tool.name().into(),
            written: written.text.as_str().trim().into(),
            argv,
            timeout_ms: tool.timeout_ms(),
            args: self.values.call_arguments(),
        };
        let (event, output) = self.perform(Effect::Command(request), Some(*tool), Vec::new()).await?;
        let loc = self.attribute_loc(*tool, Attr::Command);
        let text = match output {
            Output::Command(result) => {
                let mut text = Traced::new(result.output.trim(), Origin::Tool { event });
                if let Some(status) = result.status.filter(|&status| status != 0) {
                    let message = msg!(
                        "命令以状态 {status} 退出，输出仍发给了模型。",
                        "The command ended with status {status}; its output still goes to the model."
                    );
                    self.record(Finding::new("command-failed", message, loc));
                    if is_as_library {
                        text.push_wording(format!("{}[exit code: {status}]", if text.is_empty() { "" } else { "\n" }));
                    }
                }
                Ok(text)
            }
            Output::Failed(fault) if is_as_library && fault.code == "timeout" => {
                self.record(Finding::new("command-failed", fault.message, loc));
                Ok(Traced::new(format!("[命令执行超时, timeout={}ms]", tool.timeout_ms()), Origin::Wording))
            }
            Output::Failed(fault) if !is_as_library && fault.code != crate::STOPPED => {
                let message =
                    msg!("命令失败，模型得到的是错误对象", "The command failed, and the model gets an error object");
                self.record(Finding::new("command-failed", message.because(&fault.message), loc));
                Ok(Traced::new(json!({"RST": false, "ERR": fault.message.en}).to_string(), Origin::Tool { event }))
            }
            Output::Hole => Ok(self.hole(event)),
            other => Err(fault_of(other)),
        };
        self.end(event, text).await
    }
}

/// Each argument as the stretches between its quotes. A backslash is an ordinary character, as Windows paths need.
fn split_arguments(command: &str) -> Vec<Vec<Span>> {
    let (mut arguments, mut parts, mut start, mut quote) = (Vec::new(), Vec::new(), 0, None);
    for (at, character) in command.char_indices().chain([(command.len(), ' ')]) {
        let ends_argument = at == command.len() || (quote.is_none() && character.is_ascii_whitespace());
        let toggles_quote = matches!(character, '"' | '\'') && quote.is_none_or(|open| open == character);
        if !ends_argument && !toggles_quote {
            continue;
        }
        if at > start || toggles_quote {
            parts.push(Span::new(start, at));
        }
        start = at + 1;
        if toggles_quote {
            quote = quote.xor(Some(character));
        } else if !parts.is_empty() {
            arguments.push(std::mem::take(&mut parts));
        }
    }
    arguments
}
