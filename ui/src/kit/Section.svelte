<script lang="ts">
  import { ChevronDown, ChevronRight } from 'lucide';
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';

  type Props = HTMLAttributes<HTMLElement> & { title: string; open?: boolean; actions?: Snippet };

  let { title, open = $bindable(true), actions, children, ...rest }: Props = $props();
</script>

<section {...rest}>
  <header class="row">
    <button class="row grow" aria-expanded={open} onclick={() => (open = !open)}>
      <Icon icon={open ? ChevronDown : ChevronRight} size={13} />
      <span class="ellipsis">{title}</span>
    </button>
    {@render actions?.()}
  </header>
  {#if open}{@render children?.()}{/if}
</section>

<style>
  header {
    flex: none;
    gap: 2px;
    height: 28px;
    padding: 0 6px;
  }
  button {
    gap: 3px;
    height: 100%;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 600;
  }
</style>
