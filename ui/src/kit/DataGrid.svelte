<script lang="ts" generics="Cell">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import VirtualList from './VirtualList.svelte';

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'role'> {
    columns: readonly string[];
    rows: readonly (readonly Cell[])[];
    selected?: number | null;
    onactivate?: (row: readonly Cell[], index: number) => unknown;
    cell?: Snippet<[value: Cell, row: number, column: number]>;
  }

  let { columns, rows, selected = $bindable(), cell, ...rest }: Props = $props();

  const SAMPLED_ROWS = 50;
  const textOf = (value: unknown) => (typeof value === 'object' && value ? JSON.stringify(value) : String(value));
  /** A decimal comes as text, to keep its places. */
  const isNumber = (value: unknown) => typeof value === 'number' || /^-?\d+\.\d+$/.test(String(value));
  /** A CJK character is about two Latin ones wide. */
  const widthOf = (text: string) => 18 + 7.3 * (text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0));

  const widths = $derived(
    columns.map((name, column) => {
      const sample = rows.slice(0, SAMPLED_ROWS).map((row) => widthOf(textOf(row[column]).slice(0, 60)));
      return Math.min(360, Math.max(48, widthOf(name), ...sample));
    }),
  );
  const numberWidth = $derived(widthOf(String(rows.length)));
  const contentWidth = $derived(widths.reduce((sum, width) => sum + width, numberWidth));
</script>

<VirtualList role="grid" aria-label={columns.join(', ')} items={rows} {contentWidth} bind:selected {...rest}>
  {#snippet header()}
    <div class="cells mono">
      <span style:width="{numberWidth}px"></span>
      {#each columns as name, column (column)}
        <span class="name ellipsis" style:width="{widths[column]}px" title={name}>{name}</span>
      {/each}
    </div>
  {/snippet}
  {#snippet row(values, index)}
    <div class="cells mono">
      <span class="faint numeric" style:width="{numberWidth}px">{index + 1}</span>
      {#each values as value, column (column)}
        <span
          class={['ellipsis', { faint: value === null, numeric: isNumber(value) }]}
          style:width="{widths[column]}px"
          title={cell ? undefined : textOf(value).slice(0, 1000)}
        >
          {#if cell}{@render cell(value, index, column)}{:else}{value === null
              ? 'NULL'
              : textOf(value).slice(0, 200)}{/if}
        </span>
      {/each}
    </div>
  {/snippet}
</VirtualList>

<style>
  .cells {
    display: flex;
    height: 100%;
    font-size: var(--text-sm);
    line-height: 24px;
  }
  span {
    flex: none;
    padding: 0 8px;
    border-right: 1px solid var(--border);
  }
  .name {
    color: var(--text-muted);
    font-weight: 600;
  }
  .faint {
    color: var(--text-faint);
  }
  .numeric {
    text-align: right;
  }
</style>
