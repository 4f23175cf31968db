// The current run, as Rust last told it, and which of its events the user is looking at.
import { untrack } from 'svelte';
import * as api from '../api/chat';
import type { ChatUpdate, QuestionReply, RunChange, TimelineRow } from '../api/types';
import { latest, layout, workspace } from '../app';
import { draft } from './draft.svelte';

/** Events and deltas that arrive within this time are shown together. */
const BATCH_MS = 33;

type Status = Omit<ChatUpdate, 'rows' | 'isWhole'>;

/** Write's preview will do, if that is where the user is. */
export function showChat() {
  if (!layout.isVisible('preview')) layout.show('chat');
}

class Chat {
  #status = $state.raw<Status | null>(null);
  #run = $state.raw<Status['run']>(null);
  #replaced: (() => void)[] = [];
  /** The selection keeps to the newest event, until the user picks one. */
  follows = true;
  /** The turn is paused after the selected event, but stepping back has come to that event's beginning. */
  isBeforeHead = false;

  rows = $state.raw<TimelineRow[]>([]);
  selected = $state<number | null>(null);
  /** Ticks on every batch of events or deltas. */
  revision = $state(0);
  /** Ticks when events, and not only deltas, have come or changed. */
  eventsRevision = $state(0);
  /** Ticks when the user, or a pause, turns to an event. */
  looks = $state(0);
  /** The next message starts paused. */
  armed = $state(false);

  readonly runId = $derived(this.#run?.id ?? null);
  readonly requestId = $derived(this.#run?.requestId ?? null);
  readonly mode = $derived(this.#run?.mode ?? null);
  readonly turns = $derived(this.#run?.turns ?? 0);
  readonly busy = $derived(this.#status?.busy ?? false);
  readonly paused = $derived(Boolean(this.#status?.pause));
  readonly awaitsChild = $derived(this.#status?.awaitsChild ?? false);
  /** Changes when events are replaced, so that an id no longer means the same event. */
  readonly epoch = $derived(this.#status?.position.epoch);
  readonly selectedTurn = $derived(this.row(this.selected)?.turn ?? null);
  /** The event that the turn is waiting at. */
  readonly head = $derived(this.#status?.pause?.event ?? this.#status?.question?.event ?? null);

  get run() {
    return this.#run;
  }

  get pause() {
    return this.#status?.pause ?? null;
  }

  get question() {
    return this.#status?.question ?? null;
  }

  get stream() {
    return this.#status?.stream ?? null;
  }

  row(id: number | null): TimelineRow | undefined {
    return id === null ? undefined : this.rows[id - (this.rows[0]?.id ?? 0)];
  }

  readonly catchUp = latest(async () => {
    const path = workspace.current?.path;
    if (!path) return;
    const update = await api.chatUpdate(this.#status?.position ?? null);
    if (path !== workspace.current?.path) return;
    this.#apply(update);
    if (update.busy) await new Promise((resolve) => setTimeout(resolve, BATCH_MS));
  });

  #apply({ rows, isWhole, ...status }: ChatUpdate) {
    const waitOf = (at: Status | null) => JSON.stringify([at?.pause, at?.question?.event, at?.position]);
    const hasMoved = waitOf(status) !== waitOf(this.#status);
    if (isWhole || rows.length > 0) {
      const all = isWhole ? rows : [...this.rows];
      const first = (all[0] ?? rows[0])?.id ?? 0;
      if (!isWhole) for (const row of rows) all[row.id - first] = row;
      this.rows = all;
      this.eventsRevision += 1;
    }
    this.#status = status;
    if (JSON.stringify(status.run) !== JSON.stringify(this.#run)) this.#run = status.run;
    if (isWhole) this.#replaced.splice(0).forEach((resolve) => resolve());
    if (isWhole || (hasMoved && this.head !== null)) this.follows = true;
    if (this.follows) this.selected = this.head ?? (status.busy ? this.rows.at(-1) : this.#outcome())?.id ?? null;
    if (hasMoved) this.isBeforeHead = false;
    if (hasMoved && this.head !== null) this.#drawAttention();
    this.revision += 1;
  }

  /** Where the last turn failed, or else the turn itself. */
  #outcome(): TimelineRow | undefined {
    const turn = this.rows.findLast(({ kind }) => kind === 'turn');
    return turn?.failed ? this.rows.findLast(({ failed }) => failed) : turn;
  }

  #drawAttention() {
    if (!this.pause) return showChat();
    this.looks += 1;
    layout.show('timeline');
  }

  select(id: number) {
    this.follows = false;
    this.isBeforeHead = false;
    this.selected = id;
    this.looks += 1;
  }

  /** Resolves when the turn has ended. */
  async send(message: string, { offline = false, debug = false } = {}) {
    const mode = workspace.mode;
    if (this.busy || (!offline && !(await workspace.ensureProfile()))) return;
    const manner = offline ? 'offline' : debug || this.armed ? 'debug' : 'run';
    const input = { mode: mode ?? '', step: offline ? null : draft.step, message, params: draft.params, headers: [] };
    this.armed = false;
    this.follows = true;
    await this.#thenCatchUp(api.sendMessage(input, manner));
  }

  async #thenCatchUp(call: Promise<unknown>) {
    await call.finally(this.catchUp);
  }

  /** For a call that lasts a whole turn: settles as soon as it is refused, or has replaced the run. */
  async #untilAccepted(call: Promise<unknown>) {
    let isAccepted = false;
    const accepted = new Promise<void>((resolve) => this.#replaced.push(resolve)).then(() => (isAccepted = true));
    void call.catch((error: unknown) => (isAccepted ? Promise.reject(error) : undefined));
    await Promise.race([this.#thenCatchUp(call), accepted]);
  }

  fork(event: number, change: RunChange, { live = false, pauses = false } = {}) {
    return this.#untilAccepted(api.forkRun(event, change, live, pauses));
  }

  answer(reply: QuestionReply) {
    this.follows = true;
    return this.#untilAccepted(api.answerQuestion(reply));
  }

  resume(stepping: Parameters<typeof api.resumeTurn>[0]) {
    this.follows = true;
    return api.resumeTurn(stepping);
  }

  stop() {
    return api.stopTurn();
  }

  reset() {
    return this.#thenCatchUp(api.newChat());
  }

  beginChild() {
    return this.#thenCatchUp(api.newChildChat());
  }

  async open(runId: string, event?: number | null) {
    await this.#thenCatchUp(api.openRun(runId));
    this.#adoptMode();
    const id = event ?? this.selected;
    if (id !== null) this.select(id);
    layout.show('timeline');
    layout.show('event');
  }

  async playRecording(file: string, { paced = true } = {}) {
    await this.#thenCatchUp(api.playRecording(file, paced));
    this.#adoptMode();
  }

  #hasMode(name: string | null) {
    return workspace.current?.modes.some((mode) => mode.name === name) ?? false;
  }

  #adoptMode() {
    if (this.#hasMode(this.mode)) workspace.mode = this.mode;
  }

  /** Keeps the chat in step with Rust, the open workspace and the toolbar's mode. */
  connect() {
    api.onChatChanged(() => void this.catchUp());
    $effect.root(() => {
      const path = $derived(workspace.current?.path);
      $effect(() => {
        void path;
        untrack(() => {
          [this.#status, this.#run, this.rows, this.selected, this.armed] = [null, null, [], null, false];
          void this.catchUp();
        });
      });
      $effect(() => {
        const chosen = workspace.mode;
        untrack(() => {
          draft.step = null;
          // A mode that is only being renamed is no reason to drop the chat.
          if (chosen !== this.mode && this.#hasMode(this.mode)) void this.reset();
        });
      });
    });
  }
}

export const chat = new Chat();
