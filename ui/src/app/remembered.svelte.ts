import { SvelteMap } from 'svelte/reactivity';
import { setPreference } from '../api/app';
import { latest } from './latest';

const values = new SvelteMap<string, unknown>();
const unsaved: Record<string, string> = {};

const save = latest(async () => {
  for (const [key, json] of Object.entries(unsaved)) {
    Reflect.deleteProperty(unsaved, key);
    await setPreference(key, json);
  }
});

export function loadRemembered(stored: [string, string][]) {
  for (const [key, json] of stored) values.set(key, JSON.parse(json));
}

/** A reactive value that outlives the process. Assign to `value`; changes inside an object are not seen. */
export function remembered<T>(key: string, initial: T): { value: T } {
  return {
    get value() {
      return values.has(key) ? (values.get(key) as T) : initial;
    },
    set value(next: T) {
      values.set(key, next);
      unsaved[key] = JSON.stringify(next ?? null);
      void save();
    },
  };
}
