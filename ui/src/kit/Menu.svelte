<script lang="ts">
  import { Check } from 'lucide';
  import { formatKeys } from '../app/keys';
  import Icon from './Icon.svelte';
  import type { MenuEntry, MenuItem } from './menu';
  import { modal } from './modal';

  const { anchor, items, close }: { anchor: DOMRect; items: MenuItem[]; close: (chosen?: MenuEntry) => void } =
    $props();
  const MARGIN = 4;
  let menu: HTMLElement;

  const buttons = () => [...menu.querySelectorAll<HTMLElement>('button:enabled')];

  function place(dialog: HTMLElement) {
    const { width, height } = dialog.getBoundingClientRect();
    const fitsBelow = anchor.bottom + height + 2 * MARGIN <= innerHeight;
    dialog.style.left = `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - width - MARGIN))}px`;
    dialog.style.top = `${fitsBelow ? anchor.bottom + MARGIN : Math.max(MARGIN, anchor.top - height - MARGIN)}px`;
    (dialog.querySelector<HTMLElement>('[aria-checked=true]') ?? buttons()[0])?.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = buttons();
    all.at((all.indexOf(document.activeElement as HTMLElement) + step) % all.length)?.focus();
  }

  /** The backdrop counts as the dialog itself. */
  const closeIfOutside = (event: MouseEvent) => event.target === event.currentTarget && close();
</script>

<dialog {@attach modal(() => close())} {@attach place} onmousedown={closeIfOutside} {onkeydown}>
  <div role="menu" bind:this={menu}>
    {#each items as item, index (index)}
      {#if item === 'separator'}
        <hr />
      {:else}
        {const icon = $derived(item.checked ? Check : item.icon)}
        <button
          role={item.checked === undefined ? 'menuitem' : 'menuitemradio'}
          aria-checked={item.checked}
          class={{ danger: item.danger }}
          disabled={item.disabled}
          onclick={() => close(item)}
          onpointermove={(event) => event.currentTarget.focus()}
        >
          <span class="icon">
            {#if icon}<Icon {icon} />{/if}
          </span>
          <span class="grow">
            {item.label}{#if item.hint}<small>{item.hint}</small>{/if}
          </span>
          {#if item.keys}<small class="keys">{formatKeys(item.keys)}</small>{/if}
        </button>
      {/if}
    {/each}
  </div>
</dialog>

<style>
  dialog {
    width: max-content;
    min-width: 180px;
    max-width: 420px;
    max-height: calc(100vh - 56px);
    margin: 0;
    padding: 0;
    border: 1px solid var(--border-strong);
    border-radius: 8px;
    background: var(--bg-raised);
    box-shadow: var(--shadow);
    color: inherit;
  }
  dialog::backdrop {
    background: none;
  }
  div {
    padding: 4px;
  }
  button {
    display: flex;
    gap: 7px;
    width: 100%;
    padding: 3px 10px 3px 7px;
    border-radius: var(--radius);
    outline: none;
    line-height: 20px;
    overflow-wrap: anywhere;
  }
  button:focus {
    background: var(--bg-selected);
  }
  button:disabled {
    opacity: 0.45;
  }
  .danger {
    color: var(--danger);
  }
  .icon {
    flex: none;
    width: 14px;
    color: var(--text-muted);
  }
  small {
    display: block;
    color: var(--text-muted);
    font-size: var(--text-sm);
    line-height: 18px;
  }
  .keys {
    margin-left: 20px;
    line-height: 20px;
  }
  hr {
    margin: 4px;
    border: 0;
    border-top: 1px solid var(--border);
  }
</style>
