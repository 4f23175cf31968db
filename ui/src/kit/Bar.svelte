<script lang="ts">
  import type { HTMLAttributes } from 'svelte/elements';

  const { children, ...rest }: HTMLAttributes<HTMLDivElement> = $props();
</script>

<div class="bar" {...rest}>{@render children?.()}</div>

<style>
  .bar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    min-height: 33px;
    padding: 3px 8px;
    border-bottom: 1px solid var(--border);
  }
</style>
