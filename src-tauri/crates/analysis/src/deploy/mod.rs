//! "Is this safe to deploy?" The rules, run as the library would run the file, and ranked by what they do to a chat.

mod page_request;
mod verdict;

pub use page_request::{PageRequest, RequestTime};
pub use verdict::{Group, Kind, Verdict, group_by_consequence};

use crate::check::led_by;
use crate::{Analysis, Diagnostic, Settings, Severity};
use mode_syntax::{Consequence, Msg, ProfileId, Project, SourceFile, msg};

/// What one file would do in production.
pub struct DeployCheck {
    /// In the order of the text. Each has a consequence, and what breaks the chat is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// What the result takes on trust: the page's requests, and problems that are silenced.
    pub assumptions: Vec<Msg>,
}

impl Settings {
    /// The same, under the library's profile.
    pub fn in_production(self) -> Self {
        self.under(Some(ProfileId::EmpScriptAi))
    }
}

pub fn check_for_deploy(file: &SourceFile, project: &Project, settings: &Settings) -> DeployCheck {
    let settings = settings.clone().in_production();
    let analysis = Analysis::new(file, project, &settings);
    let mut diagnostics = analysis.run_rules();
    diagnostics.retain(|found| found.consequence.is_some());

    let count_breaks = |all: &[Diagnostic]| all.iter().filter(|found| found.breaks_chat()).count();
    let breaks = count_breaks(&diagnostics);
    analysis.drop_silenced(&mut diagnostics);
    let silenced = breaks - count_breaks(&diagnostics);

    for found in &mut diagnostics {
        if found.breaks_chat() {
            found.severity = Severity::Error;
        }
        if let Some(harm) = found.harm.take() {
            found.message = led_by(&harm.experience(), &found.message);
        }
    }
    let mut assumptions = page_assumptions(&analysis);
    if silenced > 0 {
        let name = &file.name;
        assumptions.push(msg!(
            "{name} 里另有 {silenced} 个会导致对话出错的问题已用 allow 忽略，没有计入。",
            "An allow silences {silenced} more in {name} that would break a chat. They are not counted."
        ));
    }
    DeployCheck { diagnostics, assumptions }
}

fn page_assumptions(file: &Analysis<'_>) -> Vec<Msg> {
    let mut assumptions = Vec::new();
    for mode in file.document.modes() {
        let Some(page) = file.page_steps(mode) else { continue };
        let name = mode.name();
        if let Some(step) = page.step_sent(false) {
            assumptions.push(msg!(
                "前提：从第二条消息起，页面向 {name} 发送 step={step}。",
                "This assumes that the page sends step={step} to {name} from the second message on."
            ));
        }
        for step in &page.requested_steps {
            assumptions.push(msg!(
                "前提：得到回复之后，页面用 step={step} 再请求一次 {name}。",
                "This assumes that the page requests step={step} from {name} once there is a reply."
            ));
        }
    }
    assumptions
}

/// An error that keeps the workspace's settings or one of its files from being read, so that no verdict can be trusted.
pub fn unchecked(mut error: Diagnostic) -> Diagnostic {
    let experience =
        msg!("无法判断用户会遇到什么", "What the user will experience cannot be told until this is mended");
    error.message = led_by(&experience, &error.message);
    error.causes(Consequence::BreaksChat);
    error
}
