export class Signal<T> {
  readonly #listeners = new Set<(value: T) => unknown>();

  /** Returns a function that stops listening. */
  readonly listen = (listener: (value: T) => unknown): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  readonly send = (value: T) => {
    for (const listener of this.#listeners) listener(value);
  };
}
