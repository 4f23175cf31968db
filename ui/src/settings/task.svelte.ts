import { describe } from '../app';

/** A form's latest piece of work. An earlier one that ends late is ignored. */
export class Task {
  busy = $state(false);
  outcome = $state<{ tone: 'success' | 'danger'; text: string } | null>(null);
  #latest = 0;

  clear() {
    this.#latest++;
    this.busy = false;
    this.outcome = null;
  }

  /** A text that the work returns is shown as its success. */
  async run(work: () => Promise<unknown>) {
    const mine = ++this.#latest;
    this.busy = true;
    this.outcome = null;
    const outcome = await work().then(
      (text) => (typeof text === 'string' ? { tone: 'success' as const, text } : null),
      (error: unknown) => ({ tone: 'danger' as const, text: describe(error) }),
    );
    if (mine !== this.#latest) return;
    this.busy = false;
    this.outcome = outcome;
  }
}
