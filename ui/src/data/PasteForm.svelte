<!-- Rows from SSMS or Excel for a table, with what they will become shown before they are saved. -->
<script lang="ts">
  import { FileInput } from 'lucide';
  import { untrack } from 'svelte';
  import { pasteRows, previewPaste } from '../api/data';
  import type { PastePreview, SheetChoices } from '../api/types';
  import { describe, failedWith, latest, t } from '../app';
  import { Banner, Button, Checkbox, Field, Input, TextArea, toast } from '../kit';
  import { showColumnMenu } from './columnMenu';
  import Notes from './Notes.svelte';
  import ReadingForm from './ReadingForm.svelte';
  import RowsGrid from './RowsGrid.svelte';
  import { replacing, sample } from './sample.svelte';
  import { placesOf } from './words';

  const { table, onsaved }: { table: string; onsaved?: () => unknown } = $props();
  let text = $state('');
  let choices = $state.raw<SheetChoices>({});
  let names = $state('');
  let preview = $state.raw<PastePreview | null>(null);
  let error = $state<string | null>(null);
  /** Its first line looks like a row, and the user has not said otherwise. */
  let lacksHeader = $state(false);
  /** Once a text could not be read, the ways to say how stay in view. */
  let isInDoubt = $state(false);
  let isWorking = $state(false);

  const hasHeader = $derived(
    choices.header != null ? choices.header > 0 : !lacksHeader && preview?.reading.headerLine !== null,
  );
  const columns = $derived(preview?.reading.columns.map((column) => ({ ...column, isOpen: !column.isDefined })) ?? []);
  const needsNames = $derived(!hasHeader && !preview?.reading.columns.some(({ isDefined }) => isDefined));

  function chosen(): SheetChoices {
    const typed = names.split(/[,，\t]/).map((name) => name.trim());
    const header = choices.header ?? (lacksHeader ? 0 : undefined);
    return { ...choices, header, names: header === 0 && names.trim() ? typed : choices.names };
  }

  const look = latest(async () => {
    lacksHeader = false;
    if (!text.trim()) return void ([preview, error, isInDoubt] = [null, null, false]);
    const read = () => previewPaste(table, text, chosen());
    try {
      preview = await read().catch((cause: unknown) => {
        if (!failedWith(cause, 'csv-no-header')) throw cause;
        lacksHeader = true;
        return read();
      });
      error = null;
    } catch (cause) {
      [preview, error, isInDoubt] = [null, describe(cause), true];
    }
  });

  $effect(() => {
    void [text, choices, names];
    untrack(() => void look());
  });

  async function choose(next: SheetChoices) {
    choices = next;
    if (next.names && !hasHeader) names = next.names.join(', ');
    await look();
  }

  async function save() {
    isWorking = true;
    try {
      await look();
      const isSaved = await replacing((replace) => pasteRows(table, text, chosen(), replace).then(() => true));
      if (!isSaved) return;
      toast(t(`已保存 ${table}`, `Saved ${table}`), { tone: 'success' });
      await onsaved?.();
      await sample.reload();
    } catch (cause) {
      error = describe(cause);
    } finally {
      isWorking = false;
    }
  }
</script>

<div class="form">
  <Field
    label={t('从 SSMS 或 Excel 粘贴这张表的行', 'Paste its rows from SSMS or Excel')}
    hint={t(
      `保存为 data/${table}.csv，所有查询都能读到。也可以把文件拖到这里。`,
      `Saved as data/${table}.csv, for every query to read. You can also drop a file here.`,
    )}
  >
    <TextArea mono rows={text ? 5 : 12} style="white-space: pre" bind:value={text} data-testid="supply-text" />
  </Field>
  {#if text.trim()}
    <Checkbox
      data-testid="has-header"
      bind:checked={() => hasHeader, (has) => (choices = { ...choices, header: has ? 1 : 0 })}
    >
      {t('第一行是表头', 'The first line is the header')}
    </Checkbox>
    {#if needsNames}
      <Field label={t('各列的名称，用逗号分开', 'The names of the columns, with commas between')}>
        <Input mono bind:value={names} placeholder="ID, NAME, …" data-testid="column-names" />
      </Field>
    {/if}
  {/if}
  {#if error}<Banner tone="danger" data-testid="supply-error">{error}</Banner>{/if}
  {#if isInDoubt}<ReadingForm {choices} {choose} reading={preview?.reading ?? null} lines={[1, 2, 3, 4, 5]} />{/if}
  {#if preview}
    {const { reading, rows } = $derived(preview)}
    <Notes notes={reading.notes} {choose} />
    <div class="preview" style:height="{Math.min(rows.length, 6) * 24 + 38}px">
      <RowsGrid
        data-testid="paste-preview"
        {columns}
        total={rows.length}
        rowAt={(index) => rows[index]}
        onheading={(event, { name }) =>
          showColumnMenu(event, name, { choices: chosen(), choose, places: placesOf(reading) })}
      />
    </div>
  {/if}
  <div class="row">
    <Button variant="primary" disabled={isWorking || !text.trim()} data-testid="supply-save" onclick={save}>
      {t('保存', 'Save')}
    </Button>
    <Button
      icon={FileInput}
      disabled={isWorking || sample.isAdding}
      onclick={() => sample.pickFile(table).then(onsaved)}
    >
      {t('选择 Excel、CSV 或 SQL 文件…', 'Choose an Excel, CSV or SQL file…')}
    </Button>
    {#if preview}
      {const { rowCount, skipped } = $derived(preview.reading)}
      <span class="grow muted count">
        {t(`${rowCount} 行`, `Rows: ${rowCount}`)}
        {#if skipped.length > 0}
          {const lines = $derived(skipped.map(({ line }) => line).join(', '))}
          · {t(`第 ${lines} 行不是数据`, `Left out: line ${lines}`)}
        {/if}
      </span>
    {/if}
  </div>
</div>

<style>
  .form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    max-width: 760px;
  }
  .preview {
    display: flex;
    flex-direction: column;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .count {
    font-size: var(--text-sm);
    text-align: right;
  }
</style>
