// The reply that the inspector and the complete test look at: one of the run's, a sample, or pasted text.
import { readReply } from '../api/tags';
import type { ReplyChoice, ReplySource } from '../api/types';
import { latest, workspace } from '../app';
import { chat } from '../chat';

class Reply {
  source = $state<ReplySource | 'pasted'>({ kind: 'latest' });
  /** Which of the inspector's views is on show. */
  view = $state<'tree' | 'checks' | 'rules' | 'json'>('tree');
  text = $state('');
  /** More of it is on its way. */
  streaming = $state(false);
  choices = $state.raw<ReplyChoice[]>([]);

  paste(text: string) {
    this.source = 'pasted';
    this.text = text;
    this.streaming = false;
  }

  #load = latest(async () => {
    const { source } = this;
    const read = await readReply(chat.runId, source === 'pasted' ? { kind: 'latest' } : source);
    this.choices = read.choices;
    if (source === 'pasted' || source !== this.source) return;
    this.text = read.text;
    this.streaming = read.streaming;
  });

  /** Call in an effect, while the reply is on screen. */
  follow() {
    void [this.source, chat.runId, chat.revision, workspace.revision];
    if (workspace.current) void this.#load();
  }
}

export const reply = new Reply();
