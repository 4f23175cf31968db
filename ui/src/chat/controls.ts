// What the run controls do. Behind the paused event, and in a finished run, stepping only moves through the trace.
import type { Stepping } from '../api/types';
import { layout, t } from '../app';
import { toast } from '../kit';
import { chat, showChat } from './chat.svelte';
import { draft } from './draft.svelte';

export function focusMessage() {
  showChat();
  draft.wantsFocus = true;
}

export async function sendDraft(debug = false) {
  const message = draft.message;
  if (chat.busy || (!message.trim() && !draft.step)) return;
  const turns = chat.turns;
  draft.message = '';
  showChat();
  try {
    await chat.send(message, { debug });
  } finally {
    // Nothing was sent, so nothing that was typed is lost.
    if (chat.turns === turns && !chat.busy && !draft.message) draft.message = message;
  }
}

/** With nothing typed, the chat's first message is sent again in a new chat. */
export async function start(debug: boolean) {
  const again = chat.run?.firstMessage;
  if (draft.message.trim() || draft.step) return sendDraft(debug);
  if (again) {
    await chat.reset();
    showChat();
    return chat.send(again, { debug });
  }
  chat.armed = debug && !chat.armed;
  if (chat.armed) toast(t('下一条消息将在第一步暂停。', 'The next message will pause at its first step.'));
  focusMessage();
}

/** A new chat, with the old one's first message ready to be sent again. */
export async function restartChat() {
  const first = chat.run?.firstMessage ?? '';
  await chat.reset();
  draft.message ||= first;
}

const isFrame = (kind: string) => kind === 'turn' || kind === 'step';

function nextInTrace(stepping: Stepping) {
  const from = chat.row(chat.selected);
  if (!from) return undefined;
  const deepest = stepping === 'out' ? from.depth - 1 : from.depth;
  const entersAll = stepping === 'into' || (stepping === 'over' && isFrame(from.kind));
  return chat.rows.find(({ id, depth }) => id > from.id && (entersAll || depth <= deepest));
}

export function step(stepping: Stepping) {
  if (chat.paused && chat.selected === chat.head && !chat.isBeforeHead) return chat.resume(stepping);
  const next = nextInTrace(stepping)?.id;
  const isPastHead =
    chat.head !== null && (next === undefined || (next > chat.head && (chat.selected ?? 0) < chat.head));
  const target = isPastHead ? chat.head : next;
  if (target != null) chat.select(target);
  layout.show('timeline');
}

export const canStep = () => chat.paused || (!chat.busy && chat.row((chat.selected ?? -1) + 1) !== undefined);

export const canStepBack = () => chat.selected !== null && chat.row(chat.selected - 1) !== undefined;

/** What happened inside an event comes after its beginning, and before the pause at its end. */
export function stepBack() {
  const { selected, head } = chat;
  if (selected === null) return;
  const last = chat.rows.at(-1)?.id ?? selected;
  if (selected === head && chat.pause?.isDone && !chat.isBeforeHead && last > selected) {
    chat.select(last);
  } else {
    chat.select(selected - 1);
    chat.isBeforeHead = selected - 1 === head;
  }
  layout.show('timeline');
}
