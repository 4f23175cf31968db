import { type DockName, type Pane, registry } from './registry';
import { remembered } from './remembered.svelte';

export type Region = DockName | 'center';

const chosenPane = (dock: DockName) => remembered(`layout.${dock}.pane`, '');
const closed = (dock: DockName) => remembered(`layout.${dock}.closed`, false);
let maximized = $state<Region | null>(null);

export const layout = {
  panesIn: (dock: DockName): Pane[] => registry.panes.filter((pane) => pane.dock === dock),

  activeIn(dock: DockName): Pane | undefined {
    const panes = layout.panesIn(dock);
    return panes.find((pane) => pane.id === chosenPane(dock).value) ?? panes.find((pane) => pane.isDefault) ?? panes[0];
  },

  isOpen(region: Region): boolean {
    if (maximized) return maximized === region;
    return region === 'center' || !closed(region).value;
  },

  isVisible(id: string): boolean {
    const dock = registry.panes.find((pane) => pane.id === id)?.dock;
    return dock !== undefined && layout.isOpen(dock) && layout.activeIn(dock)?.id === id;
  },

  show(id: string) {
    const dock = registry.panes.find((pane) => pane.id === id)?.dock;
    if (!dock || layout.isVisible(id)) return;
    chosenPane(dock).value = id;
    layout.uncover(dock);
  },

  uncover(region: Region) {
    if (maximized !== region) maximized = null;
    if (region !== 'center' && closed(region).value) closed(region).value = false;
  },

  toggle(dock: DockName) {
    closed(dock).value = layout.isOpen(dock);
    maximized = null;
  },

  get maximized() {
    return maximized;
  },

  maximize(region: Region | null) {
    maximized = region;
  },
};
