import { tick } from 'svelte';
import { layout } from '../app';
import { chat } from '../chat';

/** An event's result comes first. What the library would do instead stays folded until it is asked for. */
export const differences = $state({ areShown: false });

export async function showDifferences(event: number) {
  chat.select(event);
  layout.show('event');
  differences.areShown = true;
  await tick();
  document.querySelector('[data-pane=event] [data-section=differences]')?.scrollIntoView();
}
