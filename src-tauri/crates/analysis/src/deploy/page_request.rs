//! What the team's page has to send where no rewrite of the file can help.

use mode_syntax::{Msg, PageSteps, msg, same_name};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A remedy that only the team's page can carry out: naming a step in its request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PageRequest {
    pub mode: String,
    pub step: String,
    pub when: RequestTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RequestTime {
    /// With every message after a chat's first.
    LaterTurns,
    /// As a request of its own.
    AfterReply,
}

impl PageRequest {
    pub fn instruction(&self) -> Msg {
        match self.when {
            RequestTime::LaterTurns => {
                msg!("从第二条消息起，让页面这样请求", "From the second message on, have the page send")
            }
            RequestTime::AfterReply => {
                msg!("得到回复之后，让页面再发一次请求", "Once there is a reply, have the page send")
            }
        }
    }

    /// The values in capitals are those that the page sends already.
    pub fn address(&self) -> String {
        let encode = |text| percent_encoding::utf8_percent_encode(text, RESERVED);
        let (mode, step) = (encode(&self.mode), encode(&self.step));
        format!(
            "stream.jsp?mode={mode}&step={step}&request_id=SAME_ID&ai_provider=PROVIDER&ai_model=MODEL&prompt=MESSAGE"
        )
    }

    /// Notes that the page sends this.
    pub fn declare_in(&self, page: &mut PageSteps) {
        match self.when {
            RequestTime::LaterTurns => page.later_step = Some(self.step.clone()),
            RequestTime::AfterReply => {
                page.requested_steps.retain(|known| !same_name(known, &self.step));
                page.requested_steps.push(self.step.clone());
            }
        }
    }
}

const RESERVED: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
