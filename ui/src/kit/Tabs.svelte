<script lang="ts" generics="Id extends string">
  import { tick } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { tabAfterKey } from './tabKeys';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    items: readonly { id: Id; label: string; badge?: number | string | null }[];
    value: Id;
    /** The compact look, for switching a view inside a pane. */
    segmented?: boolean;
  }

  let { items, value = $bindable(), segmented = false, ...rest }: Props = $props();
  let list: HTMLElement;

  async function onkeydown(event: KeyboardEvent) {
    const next = tabAfterKey(event, items, (item) => item.id === value);
    if (!next) return;
    value = next.id;
    await tick();
    list.querySelector<HTMLElement>('[aria-selected=true]')?.focus();
  }
</script>

<div role="tablist" class={segmented ? 'segmented' : 'underlined'} bind:this={list} {...rest}>
  {#each items as { id, label, badge } (id)}
    <button
      role="tab"
      aria-selected={id === value}
      tabindex={id === value ? 0 : -1}
      data-tab={id}
      onclick={() => (value = id)}
      {onkeydown}
    >
      {label}{#if badge}<span class="count">{badge}</span>{/if}
    </button>
  {/each}
</div>

<style>
  [role='tablist'] {
    display: flex;
    min-width: 0;
    overflow-x: auto;
  }
  [role='tablist']::-webkit-scrollbar {
    display: none;
  }
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 5px;
    padding: 0 9px;
    color: var(--text-muted);
    white-space: nowrap;
  }
  button:hover,
  button[aria-selected='true'] {
    color: var(--text);
  }
  .underlined button:focus-visible {
    border-radius: 8px;
    outline-offset: -5px;
  }
  .underlined {
    height: 32px;
    min-height: 32px;
  }
  .underlined [aria-selected='true'] {
    background: linear-gradient(var(--accent), var(--accent)) bottom / calc(100% - 16px) 2px no-repeat;
  }
  .segmented {
    flex: none;
    width: fit-content;
    max-width: 100%;
    padding: 2px;
    border-radius: 6px;
    background: var(--bg-sunken);
    font-size: var(--text-sm);
  }
  .segmented button {
    height: 20px;
    border-radius: 4px;
  }
  .segmented [aria-selected='true'] {
    background: var(--bg-raised);
    box-shadow: 0 0 0 1px var(--border);
  }
  .count {
    min-width: 16px;
    padding: 0 4px;
    border-radius: 8px;
    background: var(--gray-soft);
    font-size: 11px;
    line-height: 16px;
    text-align: center;
  }
</style>
