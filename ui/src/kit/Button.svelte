<script lang="ts" module>
  export type Variant = 'primary' | 'default' | 'ghost' | 'danger';
</script>

<script lang="ts">
  import type { IconNode } from 'lucide';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';

  interface Props extends HTMLButtonAttributes {
    variant?: Variant;
    icon?: IconNode;
    small?: boolean;
    active?: boolean;
  }

  const { variant, icon, small, active, children, class: extra, ...rest }: Props = $props();
</script>

<button
  type="button"
  class={['button', variant ?? (children ? 'default' : 'ghost'), { small, active, square: !children }, extra]}
  aria-label={children ? undefined : rest.title}
  aria-pressed={active}
  {...rest}
>
  {#if icon}<Icon {icon} size={small ? 13 : 15} />{/if}
  {@render children?.()}
</button>

<style>
  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 5px;
    height: 26px;
    padding: 0 10px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    white-space: nowrap;
  }
  .small {
    height: 22px;
    padding: 0 7px;
    font-size: var(--text-sm);
  }
  .square {
    aspect-ratio: 1;
    padding: 0;
  }
  .default,
  .danger {
    border-color: var(--border-strong);
    background: var(--bg-raised);
  }
  .danger {
    color: var(--danger);
  }
  .ghost {
    color: var(--text-muted);
  }
  .ghost:not(.square) {
    padding: 0 7px;
  }
  .primary {
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 500;
  }
  .primary:focus-visible {
    outline-offset: 1px;
  }
  .button:hover:enabled {
    background-image: linear-gradient(var(--bg-hover), var(--bg-hover));
  }
  .ghost:hover:enabled {
    color: var(--text);
  }
  .button.active,
  .button.active:hover:enabled {
    background-color: var(--accent-soft);
    color: var(--accent);
  }
  .button:disabled {
    opacity: 0.45;
  }
</style>
