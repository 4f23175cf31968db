<script lang="ts">
  import { ChevronDown, type IconNode } from 'lucide';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';
  import { type MenuItem, showMenu } from './menu';
  import { quickPick } from './quickPick';

  interface Props extends HTMLButtonAttributes {
    icon?: IconNode;
    label: string;
    items: () => MenuItem[] | Promise<MenuItem[]>;
  }

  const { icon, label, items, ...rest }: Props = $props();
  const LONGEST_MENU = 20;
  let button: HTMLElement;

  /** A list too long to read through can be searched instead. */
  async function open() {
    const all = await items();
    if (all.length <= LONGEST_MENU) return showMenu(button, all);
    const entries = all.filter((item) => item !== 'separator').filter(({ disabled }) => !disabled);
    return quickPick(
      rest.title ?? label,
      entries.map((entry) => ({ ...entry, detail: entry.hint })),
    );
  }
</script>

<button class="row" aria-haspopup="menu" bind:this={button} onclick={open} {...rest}>
  {#if icon}<Icon {icon} color="var(--text-muted)" />{/if}
  <span class="ellipsis">{label}</span>
  <Icon icon={ChevronDown} size={12} color="var(--text-faint)" />
</button>

<style>
  button {
    gap: 5px;
    min-width: 56px;
    max-width: 200px;
    height: 26px;
    padding: 0 5px 0 7px;
    border-radius: var(--radius);
  }
  button:hover:enabled {
    background: var(--bg-hover);
  }
  button:disabled {
    opacity: 0.5;
  }
</style>
