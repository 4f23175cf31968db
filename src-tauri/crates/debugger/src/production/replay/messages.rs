//! Lines a request's predicted messages up with those that production sent, and names each that does not fit.

use super::judge::Judge;
use crate::production::chat::{ModelCall, SentMessage, SentRequest};
use crate::production::mismatch::{Mismatch, MismatchKind};
use crate::production::pattern::Pattern;
use mode_engine::{Detail, Event, Message, ModelRequest, Origin, StoredMessage, Traced};
use mode_syntax::{Loc, Msg, Role, msg, same_name};

struct Predicted<'p> {
    role: Role,
    pattern: Pattern,
    /// The prompt that this turn built it from.
    prompt: Option<&'p str>,
    loc: Option<Loc>,
    /// It comes from the history or the user, so the rows gave its text and the file has no part in it.
    is_said: bool,
}

struct Sent<'s> {
    message: &'s SentMessage,
    row: Option<&'s StoredMessage>,
}

impl Sent<'_> {
    fn prompt(&self) -> Option<&str> {
        self.row?.prompt.as_deref()
    }
}

struct Lineup<'l> {
    ours: Vec<Predicted<'l>>,
    theirs: Vec<Sent<'l>>,
    /// For each of ours, the one of theirs that it stands for.
    partners: Vec<Option<usize>>,
}

impl<'j> Judge<'j> {
    /// Gives production's messages, with the origins of their parts as far as they fit.
    pub fn compare_messages(
        &mut self,
        event: &Event,
        request: &ModelRequest,
        call: &ModelCall,
        sent: &SentRequest,
    ) -> Vec<Message> {
        let rows = || self.turn.messages.iter().chain(self.history.iter().rev());
        let theirs =
            sent.messages.iter().map(|message| Sent { message, row: rows().find(|row| row.text == message.text) });
        let ours = request.messages.iter().map(|message| self.predicted(message, event));
        let mut lineup = Lineup { ours: ours.collect(), theirs: theirs.collect(), partners: Vec::new() };
        let in_order = lineup.pair_in_order();
        lineup.pair_the_rest(&in_order);

        let mut messages = Vec::new();
        for (index, ours) in lineup.ours.iter().enumerate() {
            let label = self.label(ours.loc.as_ref()).unwrap_or_default();
            let note = |kind, message| Mismatch::new(kind, message, ours.loc.clone());
            let Some(partner) = lineup.partners[index] else {
                if self.is_from_unanswered_check(&request.messages[index]) {
                    continue;
                }
                let message = match ours.is_said {
                    true => msg!(
                        "{label} 的历史里有一条线上没有发送的消息",
                        "The history of {label} has a message that production did not send"
                    ),
                    false => msg!("线上没有发送 {label}", "Production did not send {label}"),
                };
                self.note(call.row, note(MismatchKind::NotSent, message).quoting(Some(ours.pattern.shown()), None));
                continue;
            };
            let SentMessage { role, text } = lineup.theirs[partner].message;
            if !role.eq_ignore_ascii_case(ours.role.name()) {
                let mismatch = note(MismatchKind::Role, msg!("{label} 的角色不同", "The role of {label} differs"));
                self.note(call.row, mismatch.quoting(Some(ours.role.name().into()), Some(role.clone())));
            } else if lineup.has_moved(index, &in_order) {
                let message = lineup.order_message(index, partner, &label);
                let position = |index: usize| Some(format!("messages[{index}]"));
                self.note(call.row, note(MismatchKind::Order, message).quoting(position(index), position(partner)));
            }
            let comparison = ours.pattern.compare(text);
            for gap in comparison.gaps.into_iter().filter(|_| !ours.is_said) {
                let loc = gap.loc.filter(|_| !gap.is_preamble || ours.prompt.is_some()).or(ours.loc.clone());
                let label = self.label(loc.as_ref()).unwrap_or_default();
                let mismatch = Mismatch::new(
                    MismatchKind::Wording,
                    msg!("{label} 的措辞不同", "The wording of {label} differs"),
                    loc,
                );
                self.note(call.row, mismatch.quoting(Some(gap.predicted), Some(gap.sent)));
            }
            self.found.captures.extend(comparison.captures);
            let as_sent = || Traced::new(text, Origin::History { turn: self.place.turn, event: None });
            messages.push(Message { role: ours.role, text: comparison.traced.unwrap_or_else(as_sent) });
        }
        for (_, theirs) in lineup.theirs.iter().enumerate().filter(|&(index, _)| !lineup.is_taken(index)) {
            let is_of =
                |check: &String| theirs.row.is_none() || theirs.prompt().is_some_and(|name| same_name(name, check));
            if self.unasked_checks.iter().any(is_of) {
                continue;
            }
            let message = match theirs.prompt().filter(|name| !name.is_empty()) {
                Some(name) => msg!(
                    "线上发送了提示词 {name}，按这个文件不会发送",
                    "Production sent the prompt {name}, and the file does not"
                ),
                None => {
                    msg!("线上发送了一条文件不会发送的消息", "Production sent a message that the file does not")
                }
            };
            let mismatch = Mismatch::new(MismatchKind::NotPredicted, message, event.loc.clone());
            self.note(call.row, mismatch.quoting(None, Some(theirs.message.text.clone())));
        }
        messages
    }

    fn predicted(&self, message: &Message, request: &Event) -> Predicted<'j> {
        let built_it = |event: &&Event| matches!(&event.detail, Detail::Prompt { text, .. } if *text == message.text);
        let prompt = self.record.events.iter().take_while(|event| event.id < request.id).filter(built_it).last();
        let is_said = message.text.0.iter().all(|piece| matches!(piece.origin, Origin::History { .. } | Origin::User));
        Predicted {
            role: message.role,
            pattern: self.opener.pattern(&message.text),
            prompt: prompt.filter(|event| self.is_step_prompt(event)).map(|event| event.name.as_str()),
            loc: prompt
                .or_else(|| self.check_behind(message).filter(|check| !self.is_within(request, check)))
                .unwrap_or(request)
                .loc
                .clone(),
            is_said,
        }
    }

    fn is_within(&self, event: &Event, outer: &Event) -> bool {
        std::iter::successors(self.parent(event), |event| self.parent(event)).any(|around| around.id == outer.id)
    }

    /// A check that production did not make is reported as such. What it would have picked is unknown.
    fn is_from_unanswered_check(&self, message: &Message) -> bool {
        message.text.0.iter().any(|piece| match piece.origin {
            Origin::Hole { event } => self.record.event(event).and_then(Event::model_request).is_some(),
            _ => false,
        })
    }

    /// The tool check whose results a message holds.
    fn check_behind(&self, message: &Message) -> Option<&'j Event> {
        let call = message.text.0.iter().rev().find_map(|piece| match piece.origin {
            Origin::Tool { event } => self.record.event(event),
            _ => None,
        });
        let mut around = std::iter::successors(call, |event| self.parent(event));
        around.find(|event| matches!(event.detail, Detail::ToolCheck { .. }))
    }
}

impl Lineup<'_> {
    fn has_role(&self, ours: usize, theirs: usize) -> bool {
        self.theirs[theirs].message.role.eq_ignore_ascii_case(self.ours[ours].role.name())
    }

    fn has_name(&self, ours: usize, theirs: usize) -> bool {
        self.ours[ours].prompt.zip(self.theirs[theirs].prompt()).is_some_and(|(ours, theirs)| same_name(ours, theirs))
    }

    /// Neither has its namesake on the other side, as when a prompt was renamed.
    fn are_both_free(&self, ours: usize, theirs: usize) -> bool {
        let is_named_by_us = (0..self.ours.len()).any(|other| self.has_name(other, theirs));
        let is_named_by_them = (0..self.theirs.len()).any(|other| self.has_name(ours, other));
        let was_said = self.theirs[theirs].row.is_some_and(|row| row.prompt.is_none());
        let is_of_another_kind = was_said && self.ours[ours].prompt.is_some();
        !(is_named_by_us || is_named_by_them || is_of_another_kind)
    }

    /// A prompt that is all data would fit any message, so with open parts the names must allow it too.
    fn has_text(&self, ours: usize, theirs: usize) -> bool {
        let Predicted { pattern, prompt, .. } = &self.ours[ours];
        let may_be =
            pattern.is_closed() || prompt.is_none() || self.has_name(ours, theirs) || self.are_both_free(ours, theirs);
        may_be && pattern.fits(&self.theirs[theirs].message.text)
    }

    fn is_same(&self, ours: usize, theirs: usize) -> bool {
        self.has_role(ours, theirs) && (self.has_name(ours, theirs) || self.has_text(ours, theirs))
    }

    fn is_taken(&self, theirs: usize) -> bool {
        self.partners.contains(&Some(theirs))
    }

    /// The longest sequence that both have. Of two as long, the one that keeps what was said, so that prompts are blamed.
    fn pair_in_order(&mut self) -> Vec<Option<usize>> {
        let (count, their_count) = (self.ours.len(), self.theirs.len());
        let fits = |index: usize| self.has_role(index, index) && self.has_text(index, index);
        let head = (0..count.min(their_count)).take_while(|&index| fits(index)).count();
        let weight = |ours: usize| count + usize::from(self.ours[ours].is_said);
        let mut best = vec![vec![0; their_count - head + 1]; count - head + 1];
        for ours in (head..count).rev() {
            for theirs in (head..their_count).rev() {
                let (row, column) = (ours - head, theirs - head);
                let paired = if self.is_same(ours, theirs) { weight(ours) + best[row + 1][column + 1] } else { 0 };
                best[row][column] = paired.max(best[row + 1][column]).max(best[row][column + 1]);
            }
        }
        self.partners = (0..count).map(|index| (index < head).then_some(index)).collect();
        let (mut row, mut column) = (0, 0);
        while best[row][column] > 0 {
            if best[row][column] == best[row + 1][column] {
                row += 1;
            } else if best[row][column] == best[row][column + 1] {
                column += 1;
            } else {
                self.partners[head + row] = Some(head + column);
                (row, column) = (row + 1, column + 1);
            }
        }
        self.partners.clone()
    }

    /// From the best evidence to the weakest: the same name, the same text, and the same place.
    fn pair_the_rest(&mut self, in_order: &[Option<usize>]) {
        let in_same_place = |lineup: &Self, ours: usize, theirs: usize| {
            let may_be = match lineup.ours[ours].is_said {
                // An export may have changed a row, as a spreadsheet does with 007. The request then has the true text.
                true => lineup.theirs[theirs].row.is_none(),
                false => {
                    lineup.are_both_free(ours, theirs)
                        && lineup.theirs[theirs].row.is_none_or(|row| row.prompt.is_some())
                }
            };
            may_be && lineup.has_role(ours, theirs) && is_between_neighbours(in_order, ours, theirs)
        };
        let tests = [&Self::has_name as &dyn Fn(&Self, usize, usize) -> bool, &Self::has_text, &in_same_place];
        for test in tests {
            for ours in 0..self.ours.len() {
                if self.partners[ours].is_none() {
                    let mut free = (0..self.theirs.len()).filter(|&theirs| !self.is_taken(theirs));
                    self.partners[ours] = free.find(|&theirs| test(self, ours, theirs));
                }
            }
        }
    }

    fn has_moved(&self, ours: usize, in_order: &[Option<usize>]) -> bool {
        self.partners[ours].is_some_and(|theirs| !is_between_neighbours(in_order, ours, theirs))
    }

    /// Names the nearest message that it has changed places with.
    fn order_message(&self, ours: usize, theirs: usize, label: &str) -> Msg {
        let crossed = self.partners.iter().enumerate().filter_map(|(other, partner)| Some((other, (*partner)?)));
        let crossed = crossed.filter(|&(other, partner)| other != ours && (other < ours) != (partner < theirs));
        let nearest = crossed.min_by_key(|&(_, partner)| partner.abs_diff(theirs)).map(|(_, partner)| partner);
        match nearest.and_then(|partner| Some((self.theirs[partner].prompt()?, partner < theirs))) {
            Some((other, true)) => msg!(
                "顺序不同：线上把 {label} 放在 {other} 之后",
                "The order differs: production sent {label} after {other}"
            ),
            Some((other, false)) => msg!(
                "顺序不同：线上把 {label} 放在 {other} 之前",
                "The order differs: production sent {label} before {other}"
            ),
            None => {
                msg!("顺序不同：线上把 {label} 放在别处", "The order differs: production sent {label} elsewhere")
            }
        }
    }
}

fn is_between_neighbours(in_order: &[Option<usize>], ours: usize, theirs: usize) -> bool {
    let before = in_order[..ours].iter().flatten().next_back().is_none_or(|&before| before < theirs);
    before && in_order[ours + 1..].iter().flatten().next().is_none_or(|&after| theirs < after)
}
