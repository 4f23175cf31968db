// The only module that talks to Tauri. Everything else uses the generated functions in ../api.
import { Channel, convertFileSrc, invoke } from '@tauri-apps/api/core';
import type { Fault } from '../api/types';

/** A command's refusal. Branch on `fault.code`, never on the wording. */
export class Failure extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message.en);
  }
}

export const failedWith = (error: unknown, code: string): error is Failure =>
  error instanceof Failure && error.fault.code === code;

let held = 0;
let isHolding = false;

/** Rust makes every later call wait for the one that `send` makes, so that none sees older text than is on screen. */
export function holdingCalls<T>(send: () => Promise<T>): Promise<T> {
  isHolding = true;
  try {
    return send();
  } finally {
    isHolding = false;
  }
}

export async function call<T>(name: string, values: unknown[]): Promise<T> {
  const order = { after: isHolding ? held++ : held, holds: isHolding };
  try {
    return await invoke<T>('call', { order, name, values });
  } catch (error) {
    if (typeof error !== 'string') throw new Failure(error as Fault);
    // Tauri itself refused it, so Rust must be told not to wait for it.
    if (order.holds) await invoke('call', { order, name: '', values: [] }).catch(() => undefined);
    throw new Error(error, { cause: error });
  }
}

const events = new EventTarget();

export function listen<T>(name: string, handler: (event: T) => void): () => void {
  const listener = (event: Event) => handler((event as CustomEvent<T>).detail);
  events.addEventListener(name, listener);
  return () => events.removeEventListener(name, listener);
}

export function connect(): Promise<void> {
  const channel = new Channel<[string, unknown]>(([name, detail]) =>
    events.dispatchEvent(new CustomEvent(name, { detail })),
  );
  return invoke('subscribe', { events: channel });
}

export const previewUrl = (path: string) => convertFileSrc(path, 'preview');
