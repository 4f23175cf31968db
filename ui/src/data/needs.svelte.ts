// What the open files need, as Rust last told it. The short list in Write and the Data layout both show this.
import { untrack } from 'svelte';
import { listNeeds } from '../api/data';
import type { Need } from '../api/types';
import { describe, latest, layout, workspace } from '../app';
import { chat } from '../chat';
import { settings } from '../settings';

export const keyOf = ({ kind, name }: Need) => `${kind} ${name}`;

class Needs {
  /** The workspace that `all` is about. */
  #path = $state<string>();
  #all = $state.raw<Need[]>([]);
  #selectedKey = $state<string | null>(null);
  problem = $state<string | null>(null);

  readonly isLoaded = $derived(this.#path !== undefined && this.#path === workspace.current?.path);
  readonly all = $derived(this.isLoaded ? this.#all : []);
  readonly missing = $derived(this.all.filter(({ supply }) => supply === 'missing'));
  readonly selected = $derived(this.all.find((need) => keyOf(need) === this.#selectedKey) ?? this.all[0]);

  readonly #reload = latest(async () => {
    const path = workspace.current?.path;
    if (!path) return;
    try {
      [this.#all, this.problem] = [await listNeeds(), null];
    } catch (error) {
      [this.#all, this.problem] = [[], describe(error)];
    }
    this.#path = path;
  });

  /** Call in an effect, while the needs are on screen. */
  follow() {
    // An endpoint is allowed in the course of a turn.
    void [workspace.settled, settings.choices, chat.busy];
    untrack(() => void this.#reload());
  }

  show(need: Need) {
    this.#selectedKey = keyOf(need);
    layout.show('needs');
  }
}

export const needs = new Needs();
