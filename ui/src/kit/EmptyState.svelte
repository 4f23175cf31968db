<script lang="ts">
  import type { IconNode } from 'lucide';
  import type { HTMLAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';

  type Props = HTMLAttributes<HTMLDivElement> & { icon?: IconNode; title: string; hint?: string };

  const { icon, title, hint, children, ...rest }: Props = $props();
</script>

<div class="empty" {...rest}>
  {#if icon}<Icon {icon} size={22} color="var(--text-faint)" />{/if}
  <strong>{title}</strong>
  {#if hint}<p>{hint}</p>{/if}
  {#if children}<div class="actions">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: safe center;
    gap: 5px;
    min-height: 0;
    padding: 16px;
    overflow: auto;
    text-align: center;
  }
  strong {
    color: var(--text-muted);
    font-weight: 500;
  }
  p {
    max-width: 360px;
    margin: 0;
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 6px;
    margin-top: 6px;
  }
</style>
