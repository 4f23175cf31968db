<!-- A table's sheet: its first lines as they are written, and how they are read. -->
<script lang="ts">
  import { firstLines } from '../api/data';
  import type { SheetChoices, TableSheet } from '../api/types';
  import { t } from '../app';
  import { Button } from '../kit';
  import ReadingForm from './ReadingForm.svelte';
  import { sample } from './sample.svelte';

  interface Props {
    table: string;
    sheet: TableSheet;
    choose: (choices: SheetChoices) => unknown;
  }

  const { table, sheet, choose }: Props = $props();
  const { choices, reading } = $derived(sheet);
  let lines = $state.raw<[number, string][]>([]);
  const skipped = $derived(reading?.skipped ?? []);
  const further = $derived(skipped.filter(({ line }) => !lines.some(([shown]) => shown === line)));
  const isChosen = $derived(Object.values(choices).some((choice) => choice != null));

  $effect(() => {
    void sample.revision;
    // The table's fault says why there are none.
    firstLines(table).then(
      (found) => (lines = found),
      () => (lines = []),
    );
  });

  function roleOf(line: number) {
    if (line === reading?.headerLine) return t('表头', 'header');
    return skipped.some((other) => other.line === line) ? t('不是数据', 'no row') : '';
  }
</script>

<section data-testid="sheet-reading">
  <ReadingForm {choices} {reading} {choose} lines={lines.map(([line]) => line)} isWorkbook={sheet.worksheet !== null} />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="lines mono" tabindex="0" role="group" aria-label={t('文件开头', 'The first lines')}>
    {#each [...lines, ...further.map(({ line, text }) => [line, text] as const)] as [line, text] (line)}
      <div class={['row', { header: line === reading?.headerLine }]}>
        <span class="number">{line}</span>
        <span class="grow ellipsis text">{text.replace(/\t+$/, '').replaceAll('\t', ' ⇥ ')}</span>
        <span class="muted role">{roleOf(line)}</span>
      </div>
    {/each}
  </div>
  {#if isChosen}
    <div class="row">
      <span class="grow muted">{t('你的选择保存在 studio.toml 里。', 'Your choices are kept in studio.toml.')}</span>
      <Button small onclick={() => choose({})}>{t('全部恢复为自动', 'Forget my choices')}</Button>
    </div>
  {/if}
</section>

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 10px 16px 12px;
    border-top: 1px solid var(--border);
    background: var(--bg-panel);
    font-size: var(--text-sm);
  }
  .lines {
    max-height: 132px;
    padding: 4px 8px;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg-raised);
    line-height: 20px;
  }
  .number {
    flex: none;
    min-width: 22px;
    padding-right: 6px;
    border-right: 1px solid var(--border);
    color: var(--text-faint);
    text-align: right;
  }
  .text {
    white-space: pre;
  }
  .header {
    font-weight: 600;
  }
  .role {
    flex: none;
    font-weight: 400;
  }
</style>
