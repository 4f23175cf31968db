import type { IconNode } from 'lucide';
import { openDialog } from './dialogs';
import QuickPick from './QuickPick.svelte';

export interface Choice {
  /** Searched too, so that English words find a Chinese label. */
  id?: string;
  label: string;
  detail?: string;
  icon?: IconNode;
  keys?: string;
  run: () => unknown;
}

/** A list is filtered as the user types; a function does its own searching. */
export type Choices = Choice[] | ((query: string) => Choice[] | Promise<Choice[]>);

export async function quickPick(placeholder: string, choices: Choices, initial = '') {
  const chosen = await openDialog(QuickPick, { placeholder, choices, initial });
  await chosen?.run();
}
