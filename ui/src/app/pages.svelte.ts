// Wide views, such as a comparison, that open as tabs beside the files.
import type { IconNode } from 'lucide';
import type { Component } from 'svelte';

export interface Page<Props extends object = object> {
  id: string;
  title: () => string;
  icon?: IconNode;
  load: () => Promise<{ default: Component<Props> }>;
  props?: Props;
  /** The docks give way while it is in front. */
  isWide?: boolean;
}

class Pages {
  open = $state.raw<Page[]>([]);
  /** The page that covers the editor, if one does. */
  activeId = $state<string | null>(null);
  readonly active = $derived(this.open.find(({ id }) => id === this.activeId));
}

export const pages = new Pages();

export function closePage(id: string) {
  pages.open = pages.open.filter((page) => page.id !== id);
  if (pages.activeId === id) pages.activeId = null;
}
