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

let barrier: Promise<unknown> = Promise.resolve();

/** Makes later calls wait for `work`, so that no command sees older text than is on screen. */
export function holdCallsFor(work: Promise<unknown>) {
  barrier = Promise.allSettled([barrier, work]).then(() => undefined);
}

export async function call<T>(name: string, values: unknown[]): Promise<T> {
  await barrier;
  try {
    return await invoke<T>('call', { name, values });
  } catch (error) {
    throw typeof error === 'string' ? new Error(error) : new Failure(error as Fault);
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
