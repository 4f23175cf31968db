// What a frame reported and the studio did not do: intercepted calls, links and script errors.
import { explainCall } from '../api/preview';
import type { ChatPage, InterceptedCall, Loc } from '../api/types';
import { chat } from '../chat';
import type { FrameEvent } from './protocol';

export type Notice = { call: InterceptedCall } | { error: string | null; loc: Loc | null };

const MOST_SHOWN = 3;

export class Notices {
  shown = $state.raw<Notice[]>([]);
  /** A snippet can raise events in a loop; those beyond the first few at a time are dropped. */
  #pending = 0;

  async take(event: FrameEvent, page: ChatPage) {
    if (event.kind === 'call' && this.#pending < MOST_SHOWN) {
      this.#pending += 1;
      try {
        this.#add({ call: await explainCall(event.name, event.args, chat.runId) });
      } finally {
        this.#pending -= 1;
      }
    } else if (event.kind === 'error' || event.kind === 'refused') {
      const loc = event.source && page.bubbles[event.source.bubble]?.handlers[event.source.handler];
      this.#add({ error: event.kind === 'error' ? event.message : null, loc: loc ?? null });
    }
  }

  #add(notice: Notice) {
    const others = this.shown.filter((other) => JSON.stringify(other) !== JSON.stringify(notice));
    this.shown = [...others, notice].slice(-MOST_SHOWN);
  }

  dismiss(notice?: Notice) {
    this.shown = notice ? this.shown.filter((other) => other !== notice) : [];
  }
}
