// Moving the keyboard between the window's regions.
import { tick } from 'svelte';

const REGIONS = '[data-testid=toolbar], [data-dock], [data-region=center]';
const FOCUSABLE = '.cm-content, [tabindex="0"], :is(button, input, textarea, select):enabled:not([tabindex="-1"])';

const isShown = (element: Element) => element.getClientRects().length > 0 && !element.closest('[inert]');

/** A region's content, if it has anything to focus, rather than its tabs. */
function enter(region: Element) {
  const candidates = [...region.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(isShown);
  const inContent = candidates.filter((element) => element.closest('[data-pane], [data-editor], [data-page]'));
  const list = inContent.find((element) => element.matches('[role=listbox], [role=tree], [role=grid]'));
  (list ?? inContent[0] ?? candidates[0])?.focus();
}

export function cycleFocus(step: 1 | -1) {
  const regions = [...document.querySelectorAll(REGIONS)].filter(isShown);
  const at = regions.findIndex((region) => region.contains(document.activeElement));
  const next = regions.at(at < 0 ? Math.min(step, 0) : (at + step) % regions.length);
  if (next) enter(next);
}

export async function focusEditor() {
  await tick();
  document.querySelector<HTMLElement>('[data-editor]:not([inert]) .cm-content')?.focus({ preventScroll: true });
}

/** Its tab, since the pane itself may still be loading; Tab then goes in. */
export async function focusPane(id: string) {
  await tick();
  document.querySelector<HTMLElement>(`[data-dock] > header [data-tab="${id}"]`)?.focus();
}
