<script lang="ts">
  import type { ExtractedCell, FlatTable, Span } from '../api/types';
  import { say } from '../app';
  import { DataGrid, Section } from '../kit';

  interface Props {
    table: FlatTable;
    /** The name of the table whose rows hold these. */
    parent?: string;
    onshow: (span: Span) => unknown;
  }

  const { table, parent, onshow }: Props = $props();
  const MAX_ROWS_IN_VIEW = 10;
  const lead = $derived(parent === undefined ? [] : [`${parent} #`]);
  const rows = $derived(
    table.rows.map((row) => [...lead.map(() => (row.parent ?? 0) + 1), ...row.cells.map((cell) => cell.value)]),
  );
  const cellAt = (row: number, column: number): ExtractedCell | undefined =>
    table.rows[row]?.cells[column - lead.length];
</script>

<Section title="{table.name} ({table.rows.length})" data-table={table.name}>
  {#if table.columns.length}
    <div class="grid" style:height="{(Math.min(rows.length, MAX_ROWS_IN_VIEW) + 1) * 24 + 12}px">
      <DataGrid
        columns={[...lead, ...table.columns.map(([name]) => name)]}
        {rows}
        onactivate={(_, index) => table.rows[index] && onshow(table.rows[index].span)}
      >
        {#snippet cell(value, row, column)}
          {const problem = $derived(cellAt(row, column)?.problem)}
          <span class={{ problem }} title={problem ? say(problem) : String(value ?? '')}>
            {problem ? say(problem) : String(value ?? 'NULL')}
          </span>
        {/snippet}
      </DataGrid>
    </div>
  {/if}
</Section>

<style>
  .grid {
    display: flex;
    flex-direction: column;
  }

  .problem {
    color: var(--danger);
  }
</style>
