// Which layout is on show, and in each layout which docks are open and which pane each shows.
import { areas } from './areas.svelte';
import { type LayoutName, LAYOUTS } from './layouts';
import { pages } from './pages.svelte';
import { type DockName, type Pane, registry } from './registry';
import { remembered } from './remembered.svelte';
import { workspace } from './workspace.svelte';

export type Region = DockName | 'center';

const current = $derived(remembered<LayoutName>(`layout.${workspace.current?.path}`, 'write'));
/** For each workspace, so that one that is new opens on the live prompt, with its list of needs. */
const chosenPane = (dock: DockName) =>
  remembered(`layout.${current.value}.${dock}.pane.${workspace.current?.path}`, '');
const closed = (dock: DockName) => remembered(`layout.${current.value}.${dock}.closed`, dock === 'bottom');
const layoutsOf = (pane: Pane) => pane.layouts ?? ['write'];
const paneById = (id: string) => registry.panes.find((pane) => pane.id === id);
let maximized = $state<Region | null>(null);

/** A wide page has the window for only as long as it is in front. */
const isPageWide = () => LAYOUTS[current.value].hasEditor && pages.active?.isWide === true;

function restoreDocks() {
  maximized = null;
  if (isPageWide()) pages.activeId = null;
}

export const layout = {
  get name(): LayoutName {
    return current.value;
  },

  switchTo(name: LayoutName) {
    if (name !== current.value) current.value = name;
    restoreDocks();
  },

  panesIn(dock: DockName): Pane[] {
    return registry.panes.filter((pane) => pane.dock === dock && layoutsOf(pane).includes(current.value));
  },

  activeIn(dock: DockName): Pane | undefined {
    const panes = layout.panesIn(dock);
    return panes.find((pane) => pane.id === chosenPane(dock).value) ?? panes[0];
  },

  /** Whether this layout has the region at all. */
  has(region: Region): boolean {
    if (region === 'center') return LAYOUTS[current.value].hasEditor;
    // Until the areas have loaded, the editor is given the width that it will keep.
    return areas.areLoaded ? layout.panesIn(region).length > 0 : region !== 'top';
  },

  isOpen(region: Region): boolean {
    if (isPageWide()) return region === 'center';
    if (maximized) return maximized === region;
    return layout.has(region) && (region === 'center' || !closed(region).value);
  },

  isVisible(id: string): boolean {
    const dock = paneById(id)?.dock;
    return dock !== undefined && layout.isOpen(dock) && layout.activeIn(dock)?.id === id;
  },

  /** In this layout if it has the pane, and otherwise in the pane's first. */
  show(id: string) {
    const pane = paneById(id);
    if (!pane || layout.isVisible(id)) return;
    const homes = layoutsOf(pane);
    if (!homes.includes(current.value)) layout.switchTo(homes[0] ?? 'write');
    chosenPane(pane.dock).value = id;
    layout.uncover(pane.dock);
  },

  uncover(region: Region) {
    if (maximized !== region) maximized = null;
    if (region === 'center') {
      if (!layout.has('center')) current.value = 'write';
      return;
    }
    if (isPageWide()) pages.activeId = null;
    if (closed(region).value) closed(region).value = false;
  },

  toggle(dock: DockName) {
    closed(dock).value = layout.isOpen(dock);
    restoreDocks();
  },

  get maximized() {
    return maximized;
  },

  maximize(region: Region | null) {
    maximized = region;
  },
};
