import type { Tone } from './Badge.svelte';

export interface Toast {
  text: string;
  tone: Tone;
  /** A toast replaces an earlier one on the same subject. */
  subject: string;
  action?: { label: string; run: () => unknown };
}

const MOST_SHOWN = 4;

class Toasts {
  shown = $state.raw<Toast[]>([]);

  dismiss(toast: Toast) {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}

export const toasts = new Toasts();

export function toast(text: string, { tone = 'neutral', action, subject = text }: Partial<Omit<Toast, 'text'>> = {}) {
  const entry = { text, tone, action, subject };
  // Deferred, so that an effect may raise a toast without coming to depend on the list.
  queueMicrotask(() => {
    toasts.shown = [...toasts.shown.filter((other) => other.subject !== subject), entry].slice(-MOST_SHOWN);
  });
  setTimeout(() => toasts.dismiss(entry), tone === 'danger' || tone === 'warning' || action ? 12_000 : 3000);
}
