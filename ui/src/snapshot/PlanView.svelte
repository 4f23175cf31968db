<!-- The tables of a snapshot, beside the choices for the selected one. -->
<script lang="ts">
  import type { SnapshotPlan, SnapshotTable } from '../api/types';
  import { say, t } from '../app';
  import { Badge, Checkbox } from '../kit';
  import TableChoices from './TableChoices.svelte';
  import type { Taking } from './taking.svelte';

  const { plan, taking }: { plan: SnapshotPlan; taking: Taking } = $props();

  let selectedName = $state<string>();
  const selected = $derived(plan.tables.find(({ name }) => name === selectedName) ?? plan.tables[0]);
  const isCut = ({ fate, rows, limit }: SnapshotTable) => fate === 'copied' && rows !== null && rows > limit;
</script>

<div class="plan">
  <ul aria-label={t('数据表', 'Tables')}>
    {#each plan.tables as table (table.name)}
      {const masked = $derived(table.columns.filter(({ mask }) => mask).length)}
      <li class={['row', { selected: table === selected }]} data-table={table.name} data-fate={table.fate}>
        <Checkbox
          aria-label={t(`复制 ${table.name}`, `Copy ${table.name}`)}
          checked={table.fate === 'copied'}
          disabled={table.fate !== 'copied' && table.fate !== 'skipped'}
          onchange={({ currentTarget }) => taking.choose(table.name, { skip: !currentTarget.checked })}
        />
        <button class="row grow" aria-current={table === selected} onclick={() => (selectedName = table.name)}>
          <span class="grow names">
            <strong class="ellipsis">{table.name}</strong>
            <small class="ellipsis muted">{say(table.size)}</small>
          </span>
          {#if table.isView}<Badge>{t('视图', 'view')}</Badge>{/if}
          {#if table.problem}
            <Badge tone="danger">{t('有误', 'to mend')}</Badge>
          {:else if table.fate === 'notOnServer' || table.fate === 'ambiguous'}
            <Badge tone="warning">{t('缺少', 'missing')}</Badge>
          {:else if table.fate === 'copied'}
            {#if isCut(table)}<Badge tone="warning">{t('截断', 'cut')}</Badge>{/if}
            {#if masked > 0}<Badge tone="standIn">{t(`${masked} 列脱敏`, `${masked} masked`)}</Badge>{/if}
          {/if}
        </button>
      </li>
    {/each}
  </ul>
  {#if selected}
    {#key selected.name}<TableChoices table={selected} {taking} />{/key}
  {/if}
</div>

<style>
  .plan {
    display: flex;
    flex: 1;
    min-height: 0;
    border-top: 1px solid var(--border);
  }
  ul {
    flex: none;
    width: 370px;
    margin: 0;
    padding: 6px 8px;
    overflow: auto;
    border-right: 1px solid var(--border);
    background: var(--bg-panel);
  }
  li {
    gap: 10px;
    padding: 0 8px 0 10px;
    border-radius: var(--radius);
  }
  li:hover {
    background: var(--bg-hover);
  }
  li.selected {
    background: var(--accent-soft);
  }
  button {
    padding: 5px 0;
    text-align: left;
  }
  .names {
    display: flex;
    flex-direction: column;
  }
  strong {
    font-weight: 600;
  }
  small {
    font-size: var(--text-sm);
  }
</style>
