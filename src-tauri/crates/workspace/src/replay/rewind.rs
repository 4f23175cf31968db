//! Where a replay of a run starts.

use crate::Run;
use mode_engine::Chat;
use uuid::Uuid;

impl Run {
    /// A turn rebuilt from production's rows has no source: it says what was said, but not how, so it cannot be replayed.
    pub fn is_rebuilt(&self, index: usize) -> bool {
        self.sources.get(index).is_none_or(|sources| sources.is_empty())
    }

    /// A new run from which replaying reaches the turn at `index`. It is empty, but for turns that cannot be replayed.
    pub fn rewound(&self, index: usize) -> Self {
        let kept = (0..index).take_while(|&at| self.is_rebuilt(at)).count();
        let chat = match self.turns[..kept].last().and_then(|turn| turn.events.last()) {
            Some(last) => {
                let mut chat = self.chat.clone();
                chat.turns = last.turn;
                chat.events = last.id + 1;
                chat.messages.retain(|message| message.turn <= last.turn);
                Chat { params: Vec::new(), exported: Vec::new(), ..chat }
            }
            None => self.chat_before_first_turn(),
        };
        Self {
            id: Uuid::new_v4().to_string(),
            workspace: self.workspace.clone(),
            chat,
            turns: self.turns[..kept].to_vec(),
            sources: self.sources[..kept].to_vec(),
            secrets: self.secrets.clone(),
            ..Self::default()
        }
    }

    fn chat_before_first_turn(&self) -> Chat {
        let Chat { ai_id, request_id, parent, .. } = &self.chat;
        Chat {
            ai_id: *ai_id,
            request_id: request_id.clone(),
            parent_id: parent.as_ref().map(|parent| parent.ai_id),
            parent: parent.clone(),
            ..Chat::default()
        }
    }
}
