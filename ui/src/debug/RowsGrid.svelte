<script lang="ts">
  import type { Rows } from '../api/types';
  import { DataGrid } from '../kit';

  const { rows, onactivate }: { rows: Rows; onactivate?: (index: number) => void } = $props();
  const [ROW_HEIGHT, MOST_ROWS, SCROLL_BAR] = [24, 8, 12];
</script>

<div class="fill" style:height="{(Math.min(rows.rows.length, MOST_ROWS) + 1) * ROW_HEIGHT + SCROLL_BAR}px">
  <DataGrid columns={rows.columns} rows={rows.rows} onactivate={(_, index) => onactivate?.(index)} />
</div>

<style>
  div {
    flex: none;
    border-top: 1px solid var(--border);
  }
</style>
