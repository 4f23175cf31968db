<!-- Rows of any number, under headings that show each column's type. A cell is edited in place. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import type { TableColumn } from '../api/types';
  import { isComposing, t } from '../app';
  import { Icon } from '../kit';
  import type { Cells } from './pages.svelte';
  import { COLUMN_TYPES } from './words';

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'onchange'> {
    columns: TableColumn[];
    total: number;
    /** Nothing while it is being fetched. */
    rowAt: (index: number) => Cells | undefined;
    selected?: { row: number; column: number } | null;
    oninview?: (first: number, last: number) => unknown;
    onheading?: (event: MouseEvent, column: TableColumn) => unknown;
    /** Without it, no cell is edited. It says whether the value was taken. */
    onchange?: (row: number, column: number, value: string | null) => Promise<boolean>;
    oncellmenu?: (at: MouseEvent | Element) => unknown;
  }

  const id = $props.id();
  let {
    columns,
    total,
    rowAt,
    selected = $bindable(null),
    oninview,
    onheading,
    onchange,
    oncellmenu,
    ...rest
  }: Props = $props();

  const ROW_HEIGHT = 24;
  /** No browser lays out much more. Beyond it, a pixel of the scroll bar stands for several. */
  const MOST_HEIGHT = 8_000_000;
  let viewport: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  let draft = $state<{ row: number; column: number; text: string; isSaving: boolean } | null>(null);

  const fitting = $derived(Math.max(1, Math.floor(height / ROW_HEIGHT) - 1));
  const fullHeight = $derived(Math.min(MOST_HEIGHT, (total + 1) * ROW_HEIGHT));
  const lastTop = $derived(Math.max(0, total - fitting));
  const pixelsPerRow = $derived(lastTop > 0 ? (fullHeight - height) / lastTop : ROW_HEIGHT);
  const first = $derived(Math.max(0, Math.min(lastTop, Math.round(scrollTop / pixelsPerRow))));
  const shown = $derived(Array.from({ length: Math.min(fitting + 1, total - first) }, (_, offset) => first + offset));

  /** A CJK character is about two Latin ones wide. */
  const widthOf = (text: string) => 18 + 7.3 * (text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0));
  /** They only grow, so that columns keep still while the rows go by. */
  let widths = $state.raw<number[]>([]);
  const numberWidth = $derived(widthOf(String(total)));

  $effect(() => {
    const [rows, known] = [shown.map(rowAt), untrack(() => widths)];
    widths = columns.map(({ name }, at) => {
      const cells = rows.map((cells) => widthOf(cells?.[at]?.slice(0, 60) ?? 'NULL'));
      return Math.ceil(Math.min(320, Math.max(known[at] ?? 0, widthOf(name) + 20, ...cells)));
    });
  });

  $effect(() => {
    const last = first + fitting;
    untrack(() => oninview?.(first, last));
  });

  const cellElement = () => selected && document.getElementById(`${id}-${selected.row}-${selected.column}`);

  export async function select(row: number, column: number) {
    const within = (value: number, count: number) => Math.max(0, Math.min(value, count - 1));
    selected = { row: within(row, total), column: within(column, columns.length) };
    const top = Math.min(selected.row, Math.max(first, selected.row - fitting + 1));
    if (top !== first) viewport.scrollTop = scrollTop = top * pixelsPerRow;
    const left = widths.slice(0, selected.column).reduce((sum, width) => sum + width, 0);
    const right = left + numberWidth + (widths[selected.column] ?? 0) - viewport.clientWidth;
    viewport.scrollLeft = Math.min(left, Math.max(viewport.scrollLeft, right));
    await tick();
    viewport.focus();
  }

  export function edit() {
    const cells = selected && rowAt(selected.row);
    if (onchange && selected && cells) draft = { ...selected, text: cells[selected.column] ?? '', isSaving: false };
  }

  async function commit(step = 0) {
    if (!draft || draft.isSaving) return;
    const { row, column, text } = draft;
    draft.isSaving = true;
    const isKept = text === (rowAt(row)?.[column] ?? '') || (await onchange?.(row, column, text === '' ? null : text));
    if (!isKept && step !== -1) return void (draft.isSaving = false);
    draft = null;
    if (step !== -1) await select(row, column + step);
  }

  function onDraftKey(event: KeyboardEvent) {
    event.stopPropagation();
    if (isComposing(event) || !draft || (event.key === 'Enter' && event.shiftKey)) return;
    if (event.key === 'Escape') {
      const { row, column } = draft;
      draft = null;
      void select(row, column);
    } else if (event.key === 'Enter' || event.key === 'Tab') void commit(event.key === 'Tab' ? 1 : 0);
    else return;
    event.preventDefault();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.target !== viewport || total === 0) return;
    const { row, column } = selected ?? { row: -1, column: 0 };
    const rows = {
      ArrowDown: row + 1,
      ArrowUp: row - 1,
      PageDown: row + fitting,
      PageUp: row - fitting,
      Home: 0,
      End: total,
    };
    const toRow = (rows as Record<string, number>)[event.key];
    const toColumn = { ArrowLeft: column - 1, ArrowRight: column + 1 }[event.key];
    const cell = cellElement();
    if (toRow !== undefined || toColumn !== undefined) void select(toRow ?? row, toColumn ?? column);
    else if (event.key === 'ContextMenu' || (event.key === 'Enter' && event.shiftKey))
      void (cell && oncellmenu?.(cell));
    else if (event.key === 'Enter' || event.key === 'F2') edit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function takeFocus(element: HTMLTextAreaElement) {
    void tick().then(() => {
      element.focus({ preventScroll: true });
      element.select();
    });
  }
</script>

<div
  class="scroll grid mono"
  role="grid"
  tabindex="0"
  aria-label={t('各行', 'Rows')}
  aria-rowcount={total + 1}
  aria-activedescendant={selected && shown.includes(selected.row)
    ? `${id}-${selected.row}-${selected.column}`
    : undefined}
  bind:this={viewport}
  bind:clientHeight={height}
  onscroll={() => (scrollTop = viewport.scrollTop)}
  {onkeydown}
  {...rest}
>
  <div style:height="{fullHeight}px" style:width="{widths.reduce((sum, width) => sum + width, numberWidth)}px">
    <div class="window" style:max-height="{height}px">
      <div class="line headings" role="row">
        <span role="columnheader" aria-label={t('行号', 'Row')} class="number" style:width="{numberWidth}px">#</span>
        {#each columns as column, at (at)}
          {const type = $derived(column.readAs && COLUMN_TYPES[column.readAs])}
          <span role="columnheader" style:width="{widths[at]}px">
            <button
              class="row"
              disabled={!column.isOpen || !onheading}
              title="{column.name}{type ? ` · ${type.title()}` : ''}"
              data-column={column.name}
              data-type={column.readAs}
              onclick={(event) => onheading?.(event, column)}
            >
              {#if type}<Icon icon={type.icon} size={12} color="var(--text-faint)" />{/if}
              <span class="ellipsis">{column.name}</span>
            </button>
          </span>
        {/each}
      </div>
      {#each shown as row (row)}
        {const cells = $derived(rowAt(row))}
        <div class="line" role="row" aria-rowindex={row + 2} aria-selected={selected?.row === row}>
          <span role="rowheader" class="number" style:width="{numberWidth}px">{row + 1}</span>
          {#each columns as { readAs }, column (column)}
            {const value = $derived(cells?.[column])}
            <!-- svelte-ignore a11y_interactive_supports_focus -->
            <span
              id="{id}-{row}-{column}"
              role="gridcell"
              class={['cell', { faint: value === null, numeric: readAs === 'number' }]}
              aria-selected={selected?.row === row && selected.column === column}
              style:width="{widths[column]}px"
              title={value && value.length > 20 ? value.slice(0, 1000) : undefined}
              onmousedown={() => (selected = { row, column })}
              ondblclick={() => !draft && edit()}
              oncontextmenu={(event) => !draft && oncellmenu?.(event)}
            >
              {#if draft?.row === row && draft.column === column}
                <textarea
                  aria-label={columns[column]?.name}
                  rows={Math.min(6, draft.text.split('\n').length)}
                  spellcheck="false"
                  readonly={draft.isSaving}
                  bind:value={draft.text}
                  onkeydown={onDraftKey}
                  onblur={() => document.hasFocus() && commit(-1)}
                  {@attach takeFocus}></textarea>
              {:else}
                <span class="ellipsis">{value === null ? 'NULL' : value?.slice(0, 200).replaceAll('\n', ' ↵ ')}</span>
              {/if}
            </span>
          {/each}
        </div>
      {/each}
    </div>
  </div>
</div>

<style>
  .grid {
    outline: none;
    overflow-anchor: none;
    font-size: var(--text-sm);
  }
  .window {
    position: sticky;
    top: 0;
  }
  .line {
    display: flex;
    height: 24px;
    line-height: 24px;
    white-space: nowrap;
    cursor: default;
  }
  .line > span {
    position: relative;
    flex: none;
    border-right: 1px solid var(--border);
  }
  .line:not(.headings):hover {
    background: var(--bg-hover);
  }
  .line[aria-selected='true'] {
    background: var(--bg-selected);
  }
  .headings {
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
  }
  button {
    gap: 5px;
    width: 100%;
    height: 100%;
    padding: 0 8px;
    color: var(--text-muted);
    font: inherit;
    font-weight: 600;
  }
  button:hover:enabled {
    background: var(--bg-hover);
  }
  .number,
  .cell > span {
    display: block;
    padding: 0 8px;
  }
  .number,
  .faint {
    color: var(--text-faint);
  }
  .number,
  .numeric {
    text-align: right;
  }
  .grid:focus .cell[aria-selected='true'],
  .grid:focus-visible:not(:has([aria-selected='true'])),
  textarea {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  textarea {
    position: absolute;
    top: 0;
    left: 0;
    z-index: 1;
    width: max(100%, 180px);
    padding: 0 8px;
    overflow-x: hidden;
    border: 0;
    background: var(--bg-raised);
    color: var(--text);
    font: inherit;
    white-space: pre;
    resize: none;
  }
</style>
