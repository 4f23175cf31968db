<!-- Asks what each column of a sheet is, before its cases are imported. -->
<script lang="ts">
  import { importGoldenSet } from '../api/suites';
  import type { SheetColumn, SheetPreview } from '../api/types';
  import { describe, say, t, workspace } from '../app';
  import { Banner, Button, Dialog, Select } from '../kit';

  interface Props {
    sheet: SheetPreview;
    close: (imported?: [file: string, cases: number]) => unknown;
  }

  const { sheet, close }: Props = $props();

  /** What the user has chosen, by heading. */
  const chosen = $state<Record<string, string>>({});
  let problem = $state<string | null>(null);

  const meaningOf = (column: SheetColumn) => chosen[column.heading] ?? column.meaning ?? '';
  const isReady = $derived(sheet.columns.every(meaningOf));

  const optionsOf = ({ choices }: SheetColumn) => [
    { value: '', label: t('请选择…', 'Choose…'), disabled: true },
    ...choices.map(({ name, label }) => ({ value: name, label: say(label) })),
  ];

  async function submit() {
    try {
      close(await importGoldenSet(sheet.path, workspace.mode, { ...chosen }));
    } catch (error) {
      problem = describe(error);
    }
  }
</script>

<Dialog
  title={t('每一列是什么？', 'What is each column?')}
  width={680}
  onclose={() => close()}
  data-testid="import-dialog"
>
  <table>
    <thead>
      <tr>
        <th>{t('表头', 'Heading')}</th>
        <th>{t('开头的内容', 'First values')}</th>
        <th>{t('用途', 'Meaning')}</th>
      </tr>
    </thead>
    <tbody>
      {#each sheet.columns as column, index (index)}
        <tr data-heading={column.heading}>
          <td class="ellipsis" title={column.heading}>{column.heading}</td>
          <td class="ellipsis muted" title={column.samples.join('\n')}>{column.samples.join(' · ')}</td>
          <td>
            <Select
              bind:value={() => meaningOf(column), (meaning) => (chosen[column.heading] = meaning)}
              options={optionsOf(column)}
              aria-label={column.heading}
              style="width: 100%"
            />
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  {#each sheet.notices as notice, index (index)}<small class="muted">{say(notice)}</small>{/each}
  {#if problem}<Banner tone="warning">{problem}</Banner>{/if}
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" disabled={!isReady} data-testid="confirm-import" onclick={submit}>
      {t(`导入 ${sheet.rows} 个用例`, sheet.rows === 1 ? 'Import 1 case' : `Import ${sheet.rows} cases`)}
    </Button>
  {/snippet}
</Dialog>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  th {
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 600;
    text-align: left;
  }
  th:first-child {
    width: 20%;
  }
  th:last-child {
    width: 45%;
  }
  td {
    padding: 3px 8px 3px 0;
  }
</style>
