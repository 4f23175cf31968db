//! What a rule reports.

use crate::{Edit, Harm, PageRequest, RequestTime};
use mode_syntax::{Consequence, Mode, Msg, Span, Step};
use serde::Serialize;
use ts_rs::TS;

/// The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub severity: Severity,
    pub span: Span,
    pub message: Msg,
    pub fixes: Vec<Fix>,
    /// What it does in production. A hint of craft has none.
    pub consequence: Option<Consequence>,
    /// A remedy that is up to the page.
    pub request: Option<PageRequest>,
    /// What the user will experience, if the message does not begin with that.
    pub(crate) harm: Option<Harm>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Fix {
    pub title: Msg,
    /// In the order of the text, and never overlapping.
    pub edits: Vec<Edit>,
    /// It involves no guess about what the author meant, so it may be applied unseen.
    pub safe: bool,
}

impl Fix {
    pub(crate) fn new(title: Msg, edits: impl IntoIterator<Item = Edit>, safe: bool) -> Self {
        let mut edits: Vec<Edit> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.span);
        Self { title, edits, safe }
    }
}

impl Diagnostic {
    pub fn new(rule: &'static str, severity: Severity, span: Span, message: Msg) -> Self {
        Self { rule, severity, span, message, fixes: Vec::new(), consequence: None, request: None, harm: None }
    }

    pub fn breaks_chat(&self) -> bool {
        self.consequence == Some(Consequence::BreaksChat)
    }

    pub(crate) fn causes(&mut self, consequence: Consequence) -> &mut Self {
        self.consequence = Some(consequence);
        self
    }

    pub(crate) fn harms(&mut self, harm: Harm) -> &mut Self {
        self.harm = Some(harm);
        self.causes(harm.consequence())
    }

    pub(crate) fn ask_page(&mut self, mode: Mode<'_>, step: Step<'_>, when: RequestTime) -> &mut Self {
        self.request = Some(PageRequest { mode: mode.name().into(), step: step.name().into(), when });
        self
    }

    pub(crate) fn offer(&mut self, fix: Fix) -> &mut Self {
        self.fixes.push(fix);
        self
    }

    pub(crate) fn fix(&mut self, title: Msg, edits: impl IntoIterator<Item = Edit>) -> &mut Self {
        self.offer(Fix::new(title, edits, true))
    }

    /// A fix that the author has to look at.
    pub(crate) fn guess(&mut self, title: Msg, edits: impl IntoIterator<Item = Edit>) -> &mut Self {
        self.offer(Fix::new(title, edits, false))
    }

    /// Asks "did you mean", and offers to put `meant` in place of the span.
    pub(crate) fn suggest(&mut self, meant: &str, safe: bool) -> &mut Self {
        self.message.zh += &format!("。是不是想写 {meant}？");
        self.message.en += &format!(". Did you mean {meant}?");
        let edit = Edit::replace(self.span, crate::edit::escape(meant));
        self.offer(Fix::new(crate::edit::change_to(meant), [edit], safe))
    }

    /// For a difference between the profiles that does no harm in this file.
    pub(crate) fn only_hint_if(&mut self, harmless: bool) -> &mut Self {
        if harmless {
            self.severity = Severity::Hint;
            self.consequence = Some(Consequence::Cosmetic);
        }
        self
    }
}
