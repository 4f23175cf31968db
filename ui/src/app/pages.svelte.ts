// Wide views, such as a comparison, that open as tabs beside the files.
import type { IconNode } from 'lucide';
import type { Component } from 'svelte';
import { layout } from './layout.svelte';

export interface Page<Props extends object = object> {
  id: string;
  title: () => string;
  icon?: IconNode;
  load: () => Promise<{ default: Component<Props> }>;
  props?: Props;
}

class Pages {
  open = $state.raw<Page[]>([]);
  /** The page that covers the editor, if one does. */
  activeId = $state<string | null>(null);
}

export const pages = new Pages();

/** A page with the same id is replaced. */
export function openPage<Props extends object>(typed: Page<Props>) {
  const page = typed as unknown as Page;
  const index = pages.open.findIndex(({ id }) => id === page.id);
  pages.open = index < 0 ? [...pages.open, page] : pages.open.with(index, page);
  pages.activeId = page.id;
  layout.uncover('center');
}

export function closePage(id: string) {
  pages.open = pages.open.filter((page) => page.id !== id);
  if (pages.activeId === id) pages.activeId = null;
}
