<!-- How a sheet is read, with each decision open to the user. -->
<script lang="ts">
  import type { SheetChoices, SheetReading } from '../api/types';
  import { t } from '../app';
  import { Field, Select } from '../kit';
  import { SEPARATORS } from './words';

  interface Props {
    choices: SheetChoices;
    reading: SheetReading | null;
    /** The numbers of the lines that could be the header. */
    lines: number[];
    isWorkbook?: boolean;
    choose: (choices: SheetChoices) => unknown;
  }

  const { choices, reading, lines, isWorkbook, choose }: Props = $props();
  type Key = 'header' | 'first_row' | 'separator' | 'quotes' | 'day_first' | 'decimal_comma';
  type Option = { value: SheetChoices[Key] | null; label: string };

  const onLine = (line: number): Option => ({ value: line, label: t(`第 ${line} 行`, `Line ${line}`) });
  const around = (chosen?: number | null) => [...new Set([...lines, chosen || 0])].filter(Boolean).map(onLine);
  const either = (yes: string, no: string): Option[] => [
    { value: true, label: yes },
    { value: false, label: no },
  ];

  const fields = $derived.by(() => {
    const none = t('没有表头', 'None');
    const all: { key: Key; label: string; found?: string; options: Option[]; isForText?: boolean }[] = [
      {
        key: 'header',
        label: t('表头', 'Header'),
        found: reading ? (reading.headerLine ? onLine(reading.headerLine).label : none) : undefined,
        options: [{ value: 0, label: none }, ...around(choices.header)],
      },
      { key: 'first_row', label: t('第一行数据', 'First row'), options: around(choices.first_row) },
      {
        key: 'separator',
        label: t('分隔符', 'Separator'),
        found: SEPARATORS[reading?.separator ?? '']?.(),
        options: Object.entries(SEPARATORS).map(([value, title]) => ({ value, label: title() })),
        isForText: true,
      },
      {
        key: 'quotes',
        label: t('引号', 'Quotes'),
        options: either(t('包住值（CSV）', 'Enclose cells (CSV)'), t('是文本（SSMS）', 'Are text (SSMS)')),
        isForText: true,
      },
      {
        key: 'day_first',
        label: t('01/02/2026 表示', '01/02/2026 means'),
        options: either(t('2 月 1 日', '1 February'), t('1 月 2 日', '2 January')),
      },
      { key: 'decimal_comma', label: t('小数点', 'Decimal sign'), options: either('1.234,5', '1,234.5') },
    ];
    return all.filter(({ isForText }) => !(isForText && isWorkbook));
  });
</script>

<div class="fields" data-testid="reading-form">
  {#each fields as { key, label, found, options } (key)}
    {const automatic = $derived(
      found && choices[key] == null ? t(`自动：${found}`, `Found: ${found}`) : t('自动', 'Automatic'),
    )}
    <Field {label}>
      <Select
        data-choice={key}
        options={[{ value: null, label: automatic }, ...options]}
        bind:value={() => choices[key] ?? null, (value) => choose({ ...choices, [key]: value ?? undefined })}
      />
    </Field>
  {/each}
</div>

<style>
  .fields {
    display: grid;
    flex: none;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 8px 10px;
  }
</style>
