<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { TestRow } from '../api/types';
  import { say, t } from '../app';
  import { VirtualList } from '../kit';
  import StatusIcon from './StatusIcon.svelte';
  import { duration, shortName } from './words';

  interface Props {
    rows: TestRow[];
    /** The ids of the cases to rerun. */
    ticked: SvelteSet<string>;
    repeat: number;
    chosen: number | null;
    onchoose: (order: number) => unknown;
  }

  const { rows, ticked, repeat, chosen, onchoose }: Props = $props();

  const index = $derived(rows.findIndex(({ order }) => order === chosen));
  const allTicked = $derived(rows.length > 0 && rows.every((row) => ticked.has(row.case)));

  function tick(some: TestRow[], on: boolean) {
    for (const row of some) ticked[on ? 'add' : 'delete'](row.case);
  }

  function choose(at: number | null | undefined) {
    const row = rows[at ?? -1];
    if (row) onchoose(row.order);
  }

  function onkeydown(event: KeyboardEvent) {
    const row = rows[index];
    if (event.key !== ' ' || !row || event.target !== event.currentTarget) return;
    event.preventDefault();
    tick([row], !ticked.has(row.case));
  }
</script>

<VirtualList
  role="grid"
  items={rows}
  bind:selected={() => (index < 0 ? null : index), choose}
  {onkeydown}
  aria-label={t('测试结果', 'Test results')}
  data-testid="test-results"
>
  {#snippet header()}
    <div class="line muted">
      <input
        type="checkbox"
        aria-label={t('全选', 'Select all')}
        checked={allTicked}
        onchange={() => tick(rows, !allTicked)}
      />
      <span></span>
      <span>{t('用例', 'Case')}</span>
      <span>{t('消息或失败原因', 'Message or problem')}</span>
      <span class="number">{repeat > 1 ? t('通过', 'Passed') : 'Tokens'}</span>
      <span class="number">{t('用时', 'Time')}</span>
    </div>
  {/snippet}
  {#snippet row(result)}
    <div class="line" data-case={result.case} data-result={result.status}>
      <input
        type="checkbox"
        tabindex="-1"
        aria-label={t('选择', 'Select')}
        checked={ticked.has(result.case)}
        onclick={(event) => (event.stopPropagation(), tick([result], !ticked.has(result.case)))}
      />
      <StatusIcon status={result.status} />
      <span class="ellipsis" title={result.case}>{shortName(result.case)}</span>
      <span class={['ellipsis', { muted: !result.problem }]}>
        {result.problem ? say(result.problem) : result.message}
      </span>
      <span class="number muted">{repeat > 1 ? `${result.passed}/${repeat}` : result.tokens}</span>
      <span class="number muted">{duration(result.elapsedMs)}</span>
    </div>
  {/snippet}
</VirtualList>

<style>
  .line {
    display: grid;
    flex: 1;
    grid-template-columns: 14px 14px minmax(0, 2fr) minmax(0, 3fr) 48px 54px;
    align-items: center;
    gap: 8px;
    min-width: 0;
    padding: 0 10px;
    white-space: nowrap;
  }
  input {
    margin: 0;
    accent-color: var(--accent);
  }
  .number {
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
