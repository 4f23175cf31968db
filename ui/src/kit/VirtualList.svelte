<script lang="ts" generics="T">
  import { type Snippet, untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    items: readonly T[];
    rowHeight?: number;
    /** An index; it is kept in view. */
    selected?: number | null;
    /** On a click, or Enter. */
    onactivate?: (item: T, index: number) => unknown;
    row: Snippet<[T, number]>;
    /** Stays on top, one row high, and scrolls sideways with the rows. */
    header?: Snippet;
    /** In pixels, when rows are wider than the pane. */
    contentWidth?: number;
  }

  let {
    items,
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
  const id = $props.id();
  let viewport: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  const inset = $derived(header ? rowHeight : 0);
  const start = $derived(Math.max(0, Math.min(Math.floor(scrollTop / rowHeight), items.length) - OVERSCAN));
  const shown = $derived(items.slice(start, start + Math.ceil(height / rowHeight) + 2 * OVERSCAN));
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

  function navigate(event: KeyboardEvent) {
    if (event.defaultPrevented || event.target !== viewport || items.length === 0) return;
    const at = selected ?? -1;
    const page = Math.max(1, Math.floor(height / rowHeight) - 1);
    const targets = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, Home: 0 };
    const target = { ...targets, End: items.length }[event.key];
    if (target !== undefined) selected = Math.max(0, Math.min(target, items.length - 1));
    else if (event.key === 'Enter') activate(at);
    else return;
    event.preventDefault();
  }
</script>

<div
  class="scroll list"
  role="listbox"
  tabindex="0"
  aria-activedescendant={selected == null ? undefined : `${id}-${selected}`}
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
  {#if header}<div class="header" style:min-width="{contentWidth ?? 0}px">{@render header()}</div>{/if}
  <div
    style:height="{items.length * rowHeight}px"
    style:padding-top="{start * rowHeight}px"
    style:min-width="{contentWidth ?? 0}px"
  >
    {#each shown as item, offset (start + offset)}
      {const index = $derived(start + offset)}
      <!-- The list itself takes the keys. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{id}-{index}"
        class="item"
        role="option"
        aria-selected={index === selected}
        onclick={() => activate(index)}
      >
        {@render row(item, index)}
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
  .item:hover {
    background: var(--bg-hover);
  }
  .item[aria-selected='true'] {
    background: var(--bg-selected);
  }
  .list:focus-visible .item[aria-selected='true'],
  .list:focus-visible:not(:has([aria-selected='true'])) {
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }
</style>
