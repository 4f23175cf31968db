import { layout } from './layout.svelte';
import { type Page, pages } from './pages.svelte';

/** A page with the same id is replaced. */
export function openPage<Props extends object>(typed: Page<Props>) {
  const page = typed as unknown as Page;
  const index = pages.open.findIndex(({ id }) => id === page.id);
  pages.open = index < 0 ? [...pages.open, page] : pages.open.with(index, page);
  pages.activeId = page.id;
  layout.uncover('center');
}
