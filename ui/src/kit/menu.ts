import type { IconNode } from 'lucide';
import { openDialog } from './dialogs';
import Menu from './Menu.svelte';

export interface MenuEntry {
  label: string;
  /** A second line. */
  hint?: string;
  icon?: IconNode;
  keys?: string;
  checked?: boolean;
  disabled?: boolean;
  danger?: boolean;
  run: () => unknown;
}

export type MenuItem = MenuEntry | 'separator';

/** Opens at the pointer for a right click, else under the element that was given or clicked. */
export async function showMenu(at: MouseEvent | Element | DOMRect, items: MenuItem[]) {
  if (at instanceof MouseEvent) at.preventDefault();
  const chosen = await openDialog(Menu, { anchor: anchorOf(at), items });
  await chosen?.run();
}

function anchorOf(at: MouseEvent | Element | DOMRect): DOMRect {
  if (at instanceof DOMRect) return at;
  if (at instanceof Element) return at.getBoundingClientRect();
  const button = at.type === 'click' && at.target instanceof Element && at.target.closest('button');
  return button ? button.getBoundingClientRect() : new DOMRect(at.clientX, at.clientY);
}
