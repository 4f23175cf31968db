//! A place where the studio's prediction and production's request part ways.

use mode_engine::secrets::Secrets;
use mode_syntax::edge::Offsets;
use mode_syntax::{Loc, Msg, Project};
use serde::Serialize;
use ts_rs::TS;

const EXCERPT_BEFORE: usize = 60;
const EXCERPT_LENGTH: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum MismatchKind {
    Wording,
    Order,
    Role,
    /// The file gives a message or a request that production did not send.
    NotSent,
    /// Production sent one that the file does not give.
    NotPredicted,
    /// Such as the temperature.
    Setting,
    /// An endpoint's address or body, or a command line.
    Call,
    /// The turn fails in the studio, and went on in production.
    Failure,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FilePlace {
    pub loc: Loc,
    /// From 1.
    pub line: u32,
    pub column: u32,
}

/// A request in the rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct RequestPlace {
    /// Its `AI_ID`.
    #[ts(type = "number | null")]
    pub chat: Option<i64>,
    /// From 1.
    pub turn: u32,
    /// Its `AIM_ID`.
    #[ts(type = "number | null")]
    pub row: Option<i64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Mismatch {
    pub kind: MismatchKind,
    pub message: Msg,
    pub place: Option<FilePlace>,
    /// The text around it as the file gives it, and as production sent it, in the first of `requests`.
    pub predicted: Option<String>,
    pub sent: Option<String>,
    pub requests: Vec<RequestPlace>,
}

impl Mismatch {
    pub(super) fn new(kind: MismatchKind, message: Msg, loc: Option<Loc>) -> Self {
        let place = loc.map(|loc| FilePlace { loc, line: 0, column: 0 });
        Self { kind, message, place, predicted: None, sent: None, requests: Vec::new() }
    }

    pub(super) fn quoting(self, predicted: Option<String>, sent: Option<String>) -> Self {
        Self { predicted, sent, ..self }
    }

    /// Masks its texts, and only then shortens them, so that no part of a credential is left.
    pub(super) fn conceal(&mut self, secrets: &Secrets) {
        secrets.mask_all(&mut self.message);
        let [predicted, sent] =
            [&self.predicted, &self.sent].map(|text| text.as_deref().map(|text| secrets.mask(text)));
        let both = predicted.iter().zip(&sent).flat_map(|(ours, theirs)| ours.chars().zip(theirs.chars()));
        let skipped = both.take_while(|(ours, theirs)| ours == theirs).count().saturating_sub(EXCERPT_BEFORE);
        [self.predicted, self.sent] = [predicted, sent].map(|text| text.map(|text| excerpt(&text, skipped)));
    }

    pub(super) fn find_line(&mut self, project: &Project) {
        let Some(place) = &mut self.place else { return };
        let Some(file) = project.file(&place.loc.file) else { return };
        let position = Offsets::new(file.document.text()).to_char_position(place.loc.span.start as usize);
        (place.line, place.column) = (position.line + 1, position.column + 1);
    }
}

pub(super) fn excerpt(text: &str, skipped: usize) -> String {
    let mut rest = text.chars().skip(skipped);
    let middle: String = rest.by_ref().take(EXCERPT_LENGTH).collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{middle}{}", dots(skipped > 0), dots(rest.next().is_some()))
}
