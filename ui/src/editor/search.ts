import { getSearchQuery, openSearchPanel, search } from '@codemirror/search';
import { EditorView, type Panel } from '@codemirror/view';
import { flushSync, mount, unmount } from 'svelte';
import SearchPanel from './SearchPanel.svelte';

const panels = new WeakMap<EditorView, ReturnType<typeof SearchPanel>>();

function createPanel(view: EditorView): Panel {
  const dom = document.createElement('div');
  const panel = mount(SearchPanel, { target: dom, props: { view } });
  panels.set(view, panel);
  panel.follow(getSearchQuery(view.state), view.state);
  return {
    dom,
    top: true,
    update: ({ state }) => panel.follow(getSearchQuery(state), state),
    destroy: () => void unmount(panel),
  };
}

export const searchPanel = search({
  createPanel,
  literal: true,
  scrollToMatch: (range) => EditorView.scrollIntoView(range, { yMargin: 80 }),
});

export function openSearch(view: EditorView, replacing: boolean) {
  openSearchPanel(view);
  flushSync();
  panels.get(view)?.open(replacing);
}
