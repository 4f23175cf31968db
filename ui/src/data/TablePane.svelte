<!-- A table of the sample data: how it was read, and its rows. -->
<script lang="ts">
  import { ClipboardPaste, FileText, FolderOpen, Plus, Search, SlidersHorizontal, Trash2 } from 'lucide';
  import { untrack } from 'svelte';
  import { chooseReading, editTable } from '../api/data';
  import { revealFile } from '../api/files';
  import type { SheetChoices, TableEdit, TableView } from '../api/types';
  import { copyText, describe, say, t } from '../app';
  import { editor } from '../editor';
  import { ask, Banner, Bar, Button, Input, openDialog, showMenu, toast } from '../kit';
  import AddRowDialog from './AddRowDialog.svelte';
  import { showColumnMenu } from './columnMenu';
  import Notes from './Notes.svelte';
  import { Pages } from './pages.svelte';
  import PasteDialog from './PasteDialog.svelte';
  import RowsGrid from './RowsGrid.svelte';
  import { sample } from './sample.svelte';
  import SheetReading from './SheetReading.svelte';
  import { placesOf, SEPARATORS } from './words';

  const { table }: { table: TableView } = $props();
  const { sheet, file } = $derived(table);
  const reading = $derived(sheet?.reading);
  const pages = new Pages(untrack(() => table.name));
  let grid = $state<RowsGrid>();
  let wanted = $state('');
  let selected = $state<{ row: number; column: number } | null>(null);
  let isReadingShown = $state(untrack(() => table.fault !== null));

  const summary = $derived.by(() => {
    if (!reading) return '';
    const { headerLine, separator, encoding, skipped } = reading;
    const parts = [
      headerLine ? t(`表头在第 ${headerLine} 行`, `Header on line ${headerLine}`) : t('没有表头', 'No header'),
      skipped.length > 0 && t(`${skipped.length} 行不是数据`, `${skipped.length} left out`),
      SEPARATORS[separator ?? '']?.(),
      encoding,
    ];
    return parts.filter(Boolean).join(' · ');
  });

  $effect(() => {
    void sample.revision;
    const text = wanted.trim();
    if (!table.fault) untrack(() => void pages.renew(text));
  });

  async function choose(choices: SheetChoices) {
    await chooseReading(table.name, choices);
    await sample.reload();
  }

  async function change(edit: TableEdit) {
    try {
      await editTable(table.name, edit);
      return true;
    } catch (error) {
      toast(describe(error), { tone: 'danger' });
      return false;
    } finally {
      await pages.renew(pages.wanted);
    }
  }

  const seen = (index: number) => ({ wanted: pages.wanted, index, cells: pages.row(index) ?? [] });
  const changeCell = (row: number, column: number, value: string | null) =>
    change({ kind: 'change', row: seen(row), column: table.columns[column]?.name ?? '', value });

  async function deleteRow() {
    if (!selected) return;
    const row = seen(selected.row);
    const isSure = await ask({
      title: t(`从 ${file} 删除这一行？`, `Delete this row from ${file}?`),
      message: row.cells
        .map((cell) => cell ?? 'NULL')
        .join(', ')
        .slice(0, 200),
      choices: [{ value: true, label: t('删除', 'Delete'), variant: 'danger' }],
    });
    if (isSure && (await change({ kind: 'delete', row }))) selected = null;
  }

  async function addRow() {
    if (!(await openDialog(AddRowDialog, { table }))) return;
    wanted = '';
    await pages.renew('');
    await grid?.select(Infinity, 0);
  }

  function showCellMenu(at: MouseEvent | Element) {
    if (!selected) return;
    const [{ row, column }, disabled] = [selected, table.readOnly !== null];
    void showMenu(at, [
      { label: t('复制', 'Copy'), run: () => copyText(pages.row(row)?.[column] ?? '') },
      { label: t('修改', 'Edit'), keys: 'Enter', disabled, run: () => grid?.edit() },
      { label: t('设为 NULL', 'Set to NULL'), disabled, run: () => changeCell(row, column, null) },
      'separator',
      { label: t('删除这一行…', 'Delete the row…'), danger: true, disabled, run: deleteRow },
    ]);
  }

  const openFile = () => (table.isText ? editor.open(file) : revealFile(file));
</script>

<div class="row source">
  <Button small variant="ghost" icon={table.isText ? FileText : FolderOpen} onclick={openFile}>
    {file}{sheet?.worksheet ? ` › ${sheet.worksheet}` : ''}
  </Button>
  <span class="grow ellipsis muted" data-testid="reading-summary">{summary}</span>
  {#if sheet}
    <Button
      small
      variant="ghost"
      icon={SlidersHorizontal}
      active={isReadingShown}
      data-testid="show-reading"
      onclick={() => (isReadingShown = !isReadingShown)}
    >
      {t('读法', 'How it is read')}
    </Button>
  {/if}
</div>
{#if table.fault}<Banner tone="danger" data-testid="table-fault">{say(table.fault)}</Banner>{/if}
{#if sheet && (isReadingShown || table.fault)}<SheetReading table={table.name} {sheet} {choose} />{/if}
{#if !table.fault}
  <Notes notes={reading?.notes ?? []} {choose} />
  <div class="rows fill" data-testid="need-rows">
    <Bar>
      <Input
        icon={Search}
        style="width: 200px"
        placeholder={t('查找行', 'Find rows')}
        aria-label={t('查找行', 'Find rows')}
        data-testid="find-rows"
        bind:value={wanted}
        oninput={() => (selected = null)}
      />
      <span class="grow muted total" data-testid="row-total">
        {#if pages.total !== undefined}
          {const total = $derived(pages.total.toLocaleString('en'))}
          {t(`${total} 行`, pages.total === 1 ? '1 row' : `${total} rows`)}
        {/if}
      </span>
      {#if !table.readOnly}
        <Button small variant="ghost" icon={Plus} data-testid="add-row" onclick={addRow}>
          {t('添加行', 'Add a row')}
        </Button>
        <Button
          small
          icon={Trash2}
          title={t('删除这一行', 'Delete the row')}
          disabled={!selected}
          data-testid="delete-row"
          onclick={deleteRow}
        />
      {/if}
      {#if !sheet && table.rowCount !== null}
        <Button
          small
          variant="ghost"
          icon={ClipboardPaste}
          onclick={() => openDialog(PasteDialog, { table: table.name })}
        >
          {t('粘贴行…', 'Paste rows…')}
        </Button>
      {/if}
    </Bar>
    {#if pages.problem}<Banner tone="danger">{pages.problem}</Banner>{/if}
    <RowsGrid
      bind:this={grid}
      bind:selected
      columns={table.columns}
      total={pages.total ?? 0}
      rowAt={(index) => pages.row(index)}
      oninview={(first, last) => pages.show(first, last)}
      onheading={(event, { name }) =>
        sheet && reading && showColumnMenu(event, name, { choices: sheet.choices, choose, places: placesOf(reading) })}
      onchange={table.readOnly ? undefined : changeCell}
      oncellmenu={showCellMenu}
    />
  </div>
  <footer class="muted" data-testid="table-editing">
    {table.readOnly
      ? say(table.readOnly)
      : t(
          `双击单元格即可修改，改动立即写回 ${file}。点击列名可以设置类型。`,
          `Double-click a cell to change it; ${file} is saved at once. Click a heading to set its type.`,
        )}
  </footer>
{/if}

<style>
  .source {
    flex: none;
    padding: 0 8px 6px 9px;
    font-size: var(--text-sm);
  }
  .rows {
    border-top: 1px solid var(--border);
  }
  .total {
    padding-left: 4px;
    font-size: var(--text-sm);
  }
  footer {
    flex: none;
    padding: 7px 16px;
    border-top: 1px solid var(--border);
    font-size: var(--text-sm);
  }
</style>
