<script lang="ts" module>
  const ITEM_ROLES = { listbox: 'option', tree: 'treeitem', grid: 'row' } as const;
</script>

<script lang="ts" generics="T">
  import { type Snippet, untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    items: readonly T[];
    /** An option cannot hold a button or a checkbox; a row of a grid or tree can. */
    role?: keyof typeof ITEM_ROLES;
    rowHeight?: number;
    /** An index; it is kept in view. */
    selected?: number | null;
    /** On a click, or Enter. */
    onactivate?: (item: T, index: number) => unknown;
    row: Snippet<[T, number]>;
    /** In a tree. `expanded` is left out for a leaf. */
    placeOf?: (item: T) => { depth: number; expanded?: boolean };
    /** In a grid. Stays on top, one row high, and scrolls sideways with the rows. */
    header?: Snippet;
    /** In pixels, when rows are wider than the pane. */
    contentWidth?: number;
  }

  const ownId = $props.id();
  let {
    items,
    role = 'listbox',
    id = ownId,
    placeOf,
    rowHeight = 24,
    selected = $bindable(),
    onactivate,
    onkeydown,
    row,
    header,
    contentWidth,
    ...rest
  }: Props = $props();

  const OVERSCAN = 8;
  let viewport: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  const inset = $derived(header ? rowHeight : 0);
  const start = $derived(Math.max(0, Math.min(Math.floor(scrollTop / rowHeight), items.length) - OVERSCAN));
  const shown = $derived(items.slice(start, start + Math.ceil(height / rowHeight) + 2 * OVERSCAN));
  const isSelectedShown = $derived(selected != null && selected >= start && selected < start + shown.length);
  const isLaidOut = $derived(height > 0);

  export function scrollToIndex(index: number) {
    const top = index * rowHeight;
    viewport.scrollTop = Math.min(top, Math.max(viewport.scrollTop, top + rowHeight + inset - height));
  }

  export function focus() {
    viewport.focus();
  }

  $effect(() => {
    const index = selected ?? -1;
    if (index >= 0 && isLaidOut) untrack(() => scrollToIndex(index));
  });

  function activate(index: number) {
    selected = index;
    if (index in items) onactivate?.(items[index] as T, index);
  }

  /** As a right click on the row would. */
  function openMenu(index: number) {
    const content = document.getElementById(`${id}-${index}`)?.firstElementChild;
    if (!content) return;
    const { left, bottom } = content.getBoundingClientRect();
    content.dispatchEvent(
      new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX: left + rowHeight, clientY: bottom }),
    );
  }

  function navigate(event: KeyboardEvent) {
    if (event.defaultPrevented || event.target !== viewport || items.length === 0) return;
    const at = selected ?? -1;
    const page = Math.max(1, Math.floor(height / rowHeight) - 1);
    const targets = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, Home: 0 };
    const target = { ...targets, End: items.length }[event.key];
    if (target !== undefined) selected = Math.max(0, Math.min(target, items.length - 1));
    else if (event.key === 'ContextMenu' || (event.key === 'Enter' && event.shiftKey)) openMenu(at);
    else if (event.key === 'Enter') activate(at);
    else return;
    event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class="scroll list"
  {id}
  {role}
  tabindex="0"
  aria-activedescendant={isSelectedShown ? `${id}-${selected}` : undefined}
  style:--row-height="{rowHeight}px"
  bind:this={viewport}
  bind:clientHeight={height}
  onscroll={() => (scrollTop = viewport.scrollTop)}
  onkeydown={(event) => {
    onkeydown?.(event);
    navigate(event);
  }}
  {...rest}
>
  {#if header}<div class="header" role="row" style:min-width="{contentWidth ?? 0}px">
      <div class="cell" role="columnheader">{@render header()}</div>
    </div>{/if}
  <div
    style:height="{items.length * rowHeight}px"
    style:padding-top="{start * rowHeight}px"
    style:min-width="{contentWidth ?? 0}px"
  >
    {#each shown as item, offset (start + offset)}
      {const index = $derived(start + offset)}
      {const place = $derived(placeOf?.(item))}
      <div
        id="{id}-{index}"
        class="item"
        role={ITEM_ROLES[role]}
        aria-level={place && place.depth + 1}
        aria-expanded={place?.expanded}
        aria-selected={index === selected}
        onclick={() => activate(index)}
      >
        {#if role === 'grid'}<div class="cell" role="gridcell">{@render row(item, index)}</div>{:else}{@render row(
            item,
            index,
          )}{/if}
      </div>
    {/each}
  </div>
</div>

<style>
  .list {
    outline: none;
    overflow-anchor: none;
  }
  .item,
  .header {
    display: flex;
    align-items: center;
    gap: 6px;
    height: var(--row-height);
    overflow: hidden;
    white-space: nowrap;
    cursor: default;
  }
  .header {
    position: sticky;
    top: 0;
    z-index: 1;
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .cell {
    display: contents;
  }
  .item:hover {
    background: var(--bg-hover);
  }
  .item[aria-selected='true'] {
    background: var(--bg-selected);
  }
  .list:focus-visible .item[aria-selected='true'],
  .list:focus-visible:not(:has([aria-selected='true'])) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
