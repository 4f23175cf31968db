<script lang="ts">
  import type { HTMLAttributes } from 'svelte/elements';

  type Row = readonly [key: string, value: string | number | boolean | null | undefined];

  const { rows, ...rest }: HTMLAttributes<HTMLDListElement> & { rows: readonly Row[] } = $props();
</script>

<dl {...rest}>
  {#each rows as [key, value], index (index)}
    <dt class="muted">{key}</dt>
    <dd class="mono">{value ?? '—'}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    align-items: baseline;
    gap: 3px 14px;
    margin: 0;
    padding: 6px 10px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
  dd {
    margin: 0;
    white-space: pre-wrap;
  }
</style>
