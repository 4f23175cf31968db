<!-- Each column against the first, folded away under the grid. -->
<script lang="ts">
  import { ChevronDown, ChevronRight } from 'lucide';
  import { gridReport } from '../../api/suites';
  import type { GridMetric, TestBatchInfo } from '../../api/types';
  import { describe, remembered, say, t } from '../../app';
  import { Banner, Icon, Tabs } from '../../kit';
  import { suites } from '../suites.svelte';
  import Metrics from './Metrics.svelte';
  import type { ShownColumn } from './shown';

  interface Props {
    info: TestBatchInfo;
    columns: ShownColumn[];
    /** The cases that the grid is narrowed to. */
    picked: number[] | null;
  }

  let { info, columns, picked = $bindable() }: Props = $props();

  const open = remembered('grid.statistics', false);
  let wanted = $state('B');
  const others = $derived(columns.slice(1));
  const letter = $derived(others.some((column) => column.letter === wanted) ? wanted : 'B');
  const side = $derived(columns.findIndex((column) => column.letter === letter));
  const isAsRun = $derived(columns.length === info.sides.length && columns.every((it, index) => it.side === index));
  const batch = $derived(info.id);
  const report = $derived.by(() => {
    void suites.edition;
    return open.value && isAsRun && !suites.busy ? gridReport(batch, side) : null;
  });

  // What was picked is undone when the table that says so goes.
  $effect(() => {
    void report;
    return () => (picked = null);
  });

  function pick(metric: GridMetric | null, gained: boolean) {
    const changes = metric?.changes.filter((change) => change.gained === gained).map(({ order }) => order);
    picked = (gained ? changes : changes?.toReversed()) ?? null;
  }
</script>

<section class={{ open: open.value }}>
  <header class="row">
    <button class="row" aria-expanded={open.value} data-testid="statistics" onclick={() => (open.value = !open.value)}>
      <Icon icon={open.value ? ChevronDown : ChevronRight} size={14} />
      <b>{t('配对统计', 'Paired statistics')}</b>
      {#if !open.value}<span class="muted">{t('差异是否只是偶然？', 'Is a difference more than chance?')}</span>{/if}
    </button>
    {#if report && others.length > 1}
      <Tabs
        segmented
        items={others.map(({ letter }) => ({ id: letter, label: `${letter} − A` }))}
        bind:value={() => letter, (next) => (wanted = next)}
      />
    {/if}
  </header>
  {#if report}
    {#await report then { conclusion, gaps, cautions, metrics, confidence }}
      <div class="scroll">
        <h3 data-testid="grid-conclusion">{say(conclusion)}</h3>
        {#if gaps.length > 0}
          <Banner tone="danger" data-testid="grid-gaps">
            {#each gaps as gap, index (index)}<div>{say(gap)}</div>{/each}
          </Banner>
        {/if}
        <Metrics {metrics} {letter} {confidence} onpick={pick} />
        {#each cautions as caution, index (index)}<p class="muted">{say(caution)}</p>{/each}
      </div>
    {:catch error}
      <p>{describe(error)}</p>
    {/await}
  {:else if open.value}
    <p class="muted">{t('这些列运行完之后才有统计。', 'There are statistics once these columns have run.')}</p>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 52%;
    border-top: 1px solid var(--border-strong);
  }
  header {
    flex: none;
    gap: 12px;
    height: 28px;
    padding: 0 8px;
    background: var(--bg-panel);
  }
  button {
    flex: none;
    font-size: var(--text-sm);
  }
  .scroll {
    flex-basis: auto;
  }
  h3,
  p {
    margin: 6px 8px;
    font-size: var(--text-sm);
  }
  h3 {
    font-size: 13px;
  }
</style>
