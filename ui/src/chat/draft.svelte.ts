// What the next turn will be sent with.
import { workspace } from '../app';

type Pair = [name: string, value: string];

class Draft {
  message = $state('');
  step = $state<string | null>(null);
  /** Until the message box on show has taken the focus. */
  wantsFocus = $state(false);
  /** By workspace, and in memory only: a value may be a credential. */
  #pairs = $state<Record<string, Pair[]>>({});

  readonly params = $derived(
    Object.fromEntries(this.pairs.filter(([name, value]) => name && value).map(([name, value]) => [name, value])),
  );

  get pairs(): Pair[] {
    return this.#pairs[workspace.current?.path ?? ''] ?? [];
  }

  set pairs(pairs: Pair[]) {
    this.#pairs[workspace.current?.path ?? ''] = pairs;
  }
}

export const draft = new Draft();
