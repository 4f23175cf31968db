<script lang="ts">
  import { ChevronDown, type IconNode } from 'lucide';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';
  import { type MenuItem, showMenu } from './menu';

  interface Props extends HTMLButtonAttributes {
    icon?: IconNode;
    label: string;
    items: () => MenuItem[] | Promise<MenuItem[]>;
  }

  const { icon, label, items, ...rest }: Props = $props();
  let button: HTMLElement;
</script>

<button
  class="row"
  aria-haspopup="menu"
  bind:this={button}
  onclick={async () => showMenu(button, await items())}
  {...rest}
>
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
