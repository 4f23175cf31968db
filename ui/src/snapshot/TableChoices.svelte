<!-- One table's row limit, filter and masks. -->
<script lang="ts">
  import type { SnapshotTable } from '../api/types';
  import { say, t } from '../app';
  import { Banner, Checkbox, Field, Input } from '../kit';
  import type { Taking } from './taking.svelte';

  const { table, taking }: { table: SnapshotTable; taking: Taking } = $props();

  const choice = $derived(taking.choices[table.name] ?? {});

  function setLimit(field: HTMLInputElement) {
    if (!/^\d{1,9}$/.test(field.value.trim())) field.value = String(table.limit);
    void taking.choose(table.name, { limit: Number(field.value) });
  }

  function setMask(column: string, isMasked: boolean) {
    const others = (choice.mask ?? []).filter((name) => name.toLowerCase() !== column.toLowerCase());
    void taking.choose(table.name, { mask: isMasked ? [...others, column] : others });
  }
</script>

<section aria-label={table.name} data-testid="snapshot-table">
  {#if table.problem}<Banner tone="danger">{say(table.problem)}</Banner>{/if}
  {#if table.about}<Banner tone="warning">{say(table.about)}</Banner>{/if}
  {#if table.fate === 'copied'}
    <div class="rows">
      <Field label={t('行数上限', 'Row limit')}>
        <Input
          inputmode="numeric"
          data-testid="snapshot-limit"
          value={choice.limit ?? table.limit}
          onchange={({ currentTarget }) => setLimit(currentTarget)}
        />
      </Field>
      <Field label={t('筛选（SQL 条件）', 'Filter, as an SQL condition')}>
        <Input
          mono
          data-testid="snapshot-filter"
          placeholder={t('所有行', 'All rows')}
          value={choice.filter ?? ''}
          onchange={({ currentTarget }) => taking.choose(table.name, { filter: currentTarget.value })}
        />
      </Field>
    </div>
    <h3>{t('要脱敏的列', 'Columns to mask')}</h3>
    <p class="muted">
      {t(
        '每个值换成一个形状相同的虚构值。相同的值仍然相同，所以连接照常可用。',
        'Each value becomes a made-up one of the same shape. Equal values stay equal, so joins still work.',
      )}
    </p>
    {#each table.columns as { name, declared, mask } (name)}
      <div class="row column" data-column={name} data-mask={mask}>
        <Checkbox
          checked={mask !== null}
          disabled={mask === 'password' || mask === 'linked'}
          onchange={({ currentTarget }) => setMask(name, currentTarget.checked)}
        >
          {name}
        </Checkbox>
        <span class="grow ellipsis muted">
          {#if mask === 'password'}{t('密码，总是脱敏', 'a password, so always masked')}{/if}
          {#if mask === 'linked'}{t('与已脱敏的列相关联', 'linked to a masked column')}{/if}
        </span>
        <span class="ellipsis mono muted">{declared}</span>
      </div>
    {/each}
  {:else if table.fate === 'skipped'}
    <p class="muted off">
      {t(
        '这张表不会被复制，用到它的查询无法离线运行。',
        'This table is not copied, so its queries cannot run offline.',
      )}
    </p>
  {/if}
</section>

<style>
  section {
    flex: 1;
    min-width: 0;
    padding-bottom: 12px;
    overflow: auto;
  }
  .rows {
    display: grid;
    grid-template-columns: 110px 1fr;
    gap: 12px;
    padding: 14px 18px 0;
  }
  h3 {
    margin: 16px 18px 0;
    font-size: 13px;
    font-weight: 600;
  }
  p {
    margin: 2px 18px 6px;
    font-size: var(--text-sm);
  }
  .off {
    margin-top: 14px;
  }
  .column {
    height: 26px;
    padding: 0 18px;
  }
  .column span {
    font-size: var(--text-sm);
  }
  .mono {
    max-width: 40%;
  }
</style>
