<script lang="ts">
  import type { AbMetric, AbVerdict } from '../api/types';
  import { say, t } from '../app';
  import { Badge } from '../kit';
  import DifferencePlot from './DifferencePlot.svelte';

  interface Props {
    metrics: AbMetric[];
    chosen: string | undefined;
    onchoose: (id: string) => unknown;
  }

  const { metrics, chosen, onchoose }: Props = $props();

  const COLORS: Partial<Record<AbVerdict, string>> = { better: 'var(--success)', worse: 'var(--danger)' };
</script>

<table data-testid="ab-metrics">
  <thead>
    <tr>
      <th>{t('指标', 'Metric')}</th>
      <th>A <small>{t('均值 ± 标准差', 'mean ± SD')}</small></th>
      <th>B</th>
      <th>B − A <small>{t('95% 置信区间', '95% interval')}</small></th>
      <th>{t('各用例的差值', 'Difference by case')}</th>
      <th>{t('结论', 'Verdict')}</th>
    </tr>
  </thead>
  <tbody>
    {#each metrics as metric, index (index)}
      {const { id, statistics, missing, plot, verdict } = $derived(metric)}
      {const [a, b, difference, interval] = $derived(metric.figures)}
      <tr class={{ chosen: id === chosen }} data-metric={id} data-verdict={verdict} onclick={() => onchoose(id)}>
        <td>
          <button aria-pressed={id === chosen}>{say(metric.title)}</button>
          {#if metric.scripted}<Badge tone="standIn">{t('模拟', 'scripted')}</Badge>{/if}
          <small>n = {statistics?.pairs ?? 0}{missing > 0 ? t(`，缺 ${missing}`, `, ${missing} missing`) : ''}</small>
        </td>
        <td>{a}</td>
        <td>{b}</td>
        <td>
          <b>{difference}</b>{#if statistics?.interval}<small>{interval}</small>{/if}
        </td>
        <td>
          {#if plot}<DifferencePlot {metric} {plot} />{/if}
        </td>
        <td class="verdict" style:color={COLORS[verdict] ?? 'var(--text-muted)'}>{say(metric.conclusion)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 2px 8px;
    border-bottom: 1px solid var(--border);
    text-align: left;
    white-space: nowrap;
  }
  th {
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 600;
  }
  small {
    color: var(--text-muted);
    font-size: 11px;
    font-weight: normal;
  }
  td small {
    display: block;
  }
  .verdict {
    min-width: 130px;
    white-space: normal;
  }
  tbody tr:hover {
    background: var(--bg-hover);
  }
  tbody tr.chosen {
    background: var(--bg-selected);
  }
</style>
