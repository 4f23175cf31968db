// How an area adds itself to the window. All registration happens in `loadAreas`, before the bars and docks are drawn.
import type { IconNode } from 'lucide';
import type { Component } from 'svelte';
import type { LayoutName } from './layouts';

/** The side and right docks have the whole height. The top and bottom ones are over and under the editor. */
export type DockName = 'side' | 'top' | 'right' | 'bottom';

export interface Pane {
  id: string;
  /** The layouts that have it; Write unless given. */
  layouts?: LayoutName[];
  dock: DockName;
  /** A dock shows its first pane until the user picks another. */
  order: number;
  title: () => string;
  icon?: IconNode;
  load: () => Promise<{ default: Component }>;
  /** Takes the keyboard when its layout is chosen. Otherwise its tab does. */
  focus?: () => unknown;
  /** Controls beside its dock's tabs. */
  tools?: Component;
  badge?: () => number | string | null | undefined;
}

export interface BarItem {
  /** The toolbar's `end` is there even when no workspace is open. */
  group: 'left' | 'center' | 'right' | 'end';
  order: number;
  component: Component;
}

export interface Action {
  id: string;
  title: () => string;
  keys?: string | string[];
  icon?: IconNode;
  enabled?: () => boolean;
  run: () => unknown;
}

export const registry = {
  panes: [] as Pane[],
  toolbar: [] as BarItem[],
  status: [] as BarItem[],
  actions: new Map<string, Action>(),
  overlays: [] as Component[],
};

function addInOrder<T extends { order: number }>(list: T[], item: T) {
  list.push(item);
  list.sort((a, b) => a.order - b.order);
}

export const register = {
  pane: (pane: Pane) => addInOrder(registry.panes, pane),
  toolbar: (item: BarItem) => addInOrder(registry.toolbar, item),
  status: (item: BarItem) => addInOrder(registry.status, item),
  action: (action: Action) => void registry.actions.set(action.id, action),
  overlay: (component: Component) => void registry.overlays.push(component),
};
