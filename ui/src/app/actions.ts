import type { MenuEntry } from '../kit';
import { formatKeys, isComposing, matches } from './keys';
import { type Action, registry } from './registry';

export const isEnabled = (action: Action) => action.enabled?.() ?? true;

export const keysOf = (action: Action) => [action.keys ?? []].flat();

export function actionById(id: string): Action {
  const action = registry.actions.get(id);
  if (!action) throw new Error(`No action is registered as ${id}`);
  return action;
}

export async function runAction(id: string) {
  const action = actionById(id);
  if (isEnabled(action)) await action.run();
}

export function tooltipOf(action: Action): string {
  const [keys] = keysOf(action);
  return keys ? `${action.title()} (${formatKeys(keys)})` : action.title();
}

export function menuItemOf(id: string): MenuEntry {
  const action = actionById(id);
  const { icon, run } = action;
  return { label: action.title(), icon, keys: keysOf(action)[0], disabled: !isEnabled(action), run };
}

/** Several actions may share a key, as Run and Continue do: the first that is enabled takes it. */
export function handleShortcut(event: KeyboardEvent) {
  if (isComposing(event)) return;
  // A web view would reload the page on these.
  if (matches('F5', event) || matches('Mod-r', event)) event.preventDefault();
  if (document.querySelector('dialog[open]')) return;
  // An element may keep a key for itself, as the file tree does F2.
  const ownKeys = document.activeElement?.closest<HTMLElement>('[data-own-keys]')?.dataset.ownKeys;
  if (ownKeys && matches(ownKeys, event)) return;
  const bound = [...registry.actions.values()].filter((action) => keysOf(action).some((keys) => matches(keys, event)));
  const action = bound.find(isEnabled);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  void action.run();
}
