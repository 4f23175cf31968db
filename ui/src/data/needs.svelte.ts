// What the open files need, as Rust last told it. The short list in Write and the Data layout both show this.
import { untrack } from 'svelte';
import { listNeeds } from '../api/data';
import type { Need } from '../api/types';
import { describe, latest, layout, workspace } from '../app';
import { chat } from '../chat';
import { settings } from '../settings';

export const keyOf = ({ kind, name }: Pick<Need, 'kind' | 'name'>) => `${kind} ${name.toLowerCase()}`;
export const tableKey = (name: string) => keyOf({ kind: 'table', name });
export const fileKey = (file: string) => `file ${file}`;

class Needs {
  /** The workspace that `all` is about. */
  #path = $state<string>();
  #all = $state.raw<Need[]>([]);
  /** It may also be that of a table or a file of the sample data which nothing needs. */
  selectedKey = $state<string | null>(null);
  problem = $state<string | null>(null);

  readonly isLoaded = $derived(this.#path !== undefined && this.#path === workspace.current?.path);
  readonly all = $derived(this.isLoaded ? this.#all : []);
  readonly missing = $derived(this.all.filter(({ supply }) => supply === 'missing'));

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
    this.select(keyOf(need));
  }

  select(key: string) {
    this.selectedKey = key;
    layout.show('needs');
  }
}

export const needs = new Needs();
