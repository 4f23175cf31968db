<!-- Cases down, columns across. Only the rows in view are drawn, and only the cells in view are fetched. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap, type SvelteSet } from 'svelte/reactivity';
  import { gridCells } from '../../api/suites';
  import type { GridCell, GridRow } from '../../api/types';
  import { latest, t } from '../../app';
  import { suites } from '../suites.svelte';
  import { shortName } from '../words';
  import Cell from './Cell.svelte';
  import Head from './Head.svelte';
  import type { Place, ShownColumn } from './shown';

  interface Props {
    rows: GridRow[];
    columns: ShownColumn[];
    rowHeight: number;
    /** The ids of the cases to rerun, if they can be. */
    ticked: SvelteSet<string> | null;
    chosen: Place | null;
    onchoose: (place: Place | null) => unknown;
  }

  const { rows, columns, rowHeight, ticked, chosen, onchoose }: Props = $props();

  const id = $props.id();
  const OVERSCAN = 2;
  const MOST_KEPT = 600;
  const cells = new SvelteMap<string, GridCell>();
  let viewport: HTMLElement;
  let top = $state(0);
  let left = $state(0);
  let width = $state(0);
  let height = $state(0);
  let headHeight = $state(0);

  const oneLine = $derived(rowHeight < 40);
  const caseWidth = $derived(
    columns.length > 2 ? 156 : columns.length > 1 ? 220 : Math.max(180, Math.round(width * 0.32)),
  );
  /** Three wordings on two models fit a laptop's screen. More have to scroll anyway, and so get more room. */
  const leastWidth = $derived(oneLine || columns.length <= 6 ? 156 : 200);
  const columnWidth = $derived(Math.max(leastWidth, Math.floor((width - caseWidth) / columns.length)));
  const start = $derived(Math.max(0, Math.min(Math.floor(top / rowHeight), rows.length) - OVERSCAN));
  const drawn = $derived(rows.slice(start, start + Math.ceil(height / rowHeight) + 2 * OVERSCAN));
  const firstColumn = $derived(Math.floor(left / columnWidth));
  const lastColumn = $derived(Math.floor((left + width - caseWidth) / columnWidth));
  const chosenRow = $derived(rows.findIndex(({ order }) => order === chosen?.order));
  const isChosenDrawn = $derived(chosenRow >= start && chosenRow < start + drawn.length);
  const allTicked = $derived(rows.length > 0 && rows.every((row) => ticked?.has(row.case)));

  const keyOf = (order: number, side: number | null) => `${order}:${side}`;

  const fetchCells = latest(async () => {
    const { shown, edition } = suites;
    const sides = columns.slice(firstColumn, lastColumn + 1).flatMap(({ side }) => side ?? []);
    const inView = drawn.flatMap(({ order, cells: statuses }) =>
      sides.filter((side) => statuses[side]).map((side): [number, number] => [order, side]),
    );
    const wanted = inView.filter((place) => !cells.has(keyOf(...place)));
    if (!shown || wanted.length === 0) return;
    const found = await gridCells(shown.id, wanted);
    if (edition !== suites.edition) return;
    if (cells.size > MOST_KEPT) {
      const kept = new Set(inView.map((place) => keyOf(...place)));
      for (const key of [...cells.keys()]) if (!kept.has(key)) cells.delete(key);
    }
    for (const cell of found) cells.set(keyOf(cell.order, cell.side), cell);
  });

  $effect(() => {
    void suites.edition;
    untrack(() => cells.clear());
  });

  $effect(() => {
    void [suites.edition, drawn, columns, firstColumn, lastColumn];
    untrack(() => void fetchCells());
  });

  const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(value, least));

  // The panel that opens beside a chosen cell may cover it, so this follows the width too.
  $effect(() => {
    const [row, column] = [chosenRow, chosen?.column ?? 0];
    if (row < 0 || width === 0) return;
    untrack(() => {
      const [y, x] = [row * rowHeight, column * columnWidth];
      viewport.scrollTop = clamp(viewport.scrollTop, y + rowHeight + headHeight - height, y);
      viewport.scrollLeft = clamp(viewport.scrollLeft, x + columnWidth + caseWidth - width, x);
    });
  });

  function tick(some: GridRow[], on: boolean) {
    for (const row of some) ticked?.[on ? 'add' : 'delete'](row.case);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.target !== viewport || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.max(1, Math.floor((height - headHeight) / rowHeight));
    const down = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    const across = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const row = rows[clamp(chosenRow + (down ?? 0), 0, rows.length - 1)];
    if (!row) return;
    const column = clamp((chosen?.column ?? 0) + (across ?? 0), 0, columns.length - 1);
    if (down ?? across) onchoose({ order: row.order, column });
    else if (event.key === ' ') tick([row], !ticked?.has(row.case));
    else if (event.key === 'Escape' && chosen) onchoose(null);
    else return;
    event.preventDefault();
  }
</script>

{#snippet corner()}
  <div class="row">
    {#if ticked}
      <input
        type="checkbox"
        aria-label={t('全选', 'Select all')}
        checked={allTicked}
        onchange={() => tick(rows, !allTicked)}
      />
    {/if}
    <b>{t('用例', 'Case')}</b>
  </div>
  <span class="muted">{t('通过', 'Passed')}</span>
{/snippet}

<div
  class="scroll table"
  role="grid"
  tabindex="0"
  aria-label={t('测试结果', 'Test results')}
  aria-activedescendant={isChosenDrawn ? `${id}-${chosenRow}-${chosen?.column}` : undefined}
  data-testid="test-results"
  style:--columns="{caseWidth}px repeat({columns.length}, {columnWidth}px)"
  style:--width="{caseWidth + columns.length * columnWidth}px"
  style:--row-height="{rowHeight}px"
  style:--problem-lines={rowHeight > 100 ? 2 : 1}
  bind:this={viewport}
  bind:clientWidth={width}
  bind:clientHeight={height}
  onscroll={() => ([top, left] = [viewport.scrollTop, viewport.scrollLeft])}
  {onkeydown}
>
  <div class="head" role="rowgroup" bind:offsetHeight={headHeight}><Head {columns} {corner} /></div>
  <div class="body" role="rowgroup" style:height="{rows.length * rowHeight}px">
    {#each drawn as row, offset (row.order)}
      {const index = $derived(start + offset)}
      <div
        class={['line', { oneLine }]}
        role="row"
        style:top="{index * rowHeight}px"
        data-case={row.case}
        data-result={row.agreement}
      >
        <div class="case" role="rowheader" title="{row.case}&#10;{row.message}">
          <div class="row">
            {#if ticked}
              <input
                type="checkbox"
                tabindex="-1"
                aria-label={t('选择', 'Select')}
                checked={ticked.has(row.case)}
                onchange={() => tick([row], !ticked.has(row.case))}
              />
            {/if}
            <small class="ellipsis">{shortName(row.case)}</small>
          </div>
          <span class="message">{row.message}</span>
        </div>
        {#each columns as { side }, column (column)}
          {const status = $derived(row.cells[side ?? -1])}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
          <div
            id="{id}-{index}-{column}"
            class={['cell', status]}
            role="gridcell"
            aria-selected={index === chosenRow && column === chosen?.column}
            data-cell={column}
            onclick={() => onchoose({ order: row.order, column })}
          >
            {#if status && column >= firstColumn - 1 && column <= lastColumn + 1}
              <Cell {status} cell={cells.get(keyOf(row.order, side))} repeat={suites.shown?.repeat ?? 1} {oneLine} />
            {/if}
          </div>
        {/each}
      </div>
    {/each}
  </div>
</div>

<style>
  .table {
    /* A scroll bar that came later would change the width without telling. */
    overflow-y: scroll;
    outline-offset: -2px;
  }
  .head {
    position: sticky;
    top: 0;
    z-index: 2;
    width: var(--width);
    border-bottom: 1px solid var(--border-strong);
  }
  .body {
    position: relative;
    width: var(--width);
  }
  .line {
    display: grid;
    position: absolute;
    grid-template: var(--row-height) / var(--columns);
  }
  .case,
  .cell {
    display: flex;
    flex-direction: column;
    padding: 3px 8px 4px;
    border: solid var(--border);
    border-width: 0 1px 1px 0;
    contain: strict;
  }
  .case {
    position: sticky;
    left: 0;
    z-index: 1;
    background: var(--bg);
  }
  .case .row {
    flex: none;
    height: 20px;
  }
  small {
    color: var(--text-faint);
    font-size: 11px;
  }
  .message {
    overflow: hidden;
    overflow-wrap: anywhere;
  }
  .oneLine .case {
    flex-direction: row;
    gap: 8px;
  }
  .oneLine .case .row {
    max-width: 45%;
  }
  .oneLine .message {
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .failed {
    background: color-mix(in srgb, var(--danger) 5%, transparent);
  }
  .error {
    background: color-mix(in srgb, var(--warning) 6%, transparent);
  }
  .cell:hover {
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }
  .cell[aria-selected='true'] {
    box-shadow: inset 0 0 0 2px var(--accent);
  }
  input {
    flex: none;
    margin: 0;
    accent-color: var(--accent);
  }
</style>
