<script lang="ts">
  import type { GridMetric, GridVerdict } from '../../api/types';
  import { say, t } from '../../app';
  import { Badge, Button } from '../../kit';
  import DifferencePlot from './DifferencePlot.svelte';

  interface Props {
    metrics: GridMetric[];
    /** Of the column that is compared with A. */
    letter: string;
    confidence: number;
    /** The grid is to show the cases that gained or lost in a metric; with none, all again. */
    onpick: (metric: GridMetric | null, gained: boolean) => unknown;
  }

  const { metrics, letter, confidence, onpick }: Props = $props();

  let picked = $state('');
  const percent = $derived(Number((confidence * 100).toFixed(2)));

  function pick(metric: GridMetric, gained: boolean) {
    picked = picked === metric.id + String(gained) ? '' : metric.id + String(gained);
    onpick(picked ? metric : null, gained);
  }

  const wordFor = ({ moreIsBetter }: GridMetric, gained: boolean) =>
    moreIsBetter === null
      ? gained
        ? t('更高', 'higher')
        : t('更低', 'lower')
      : gained
        ? t('更好', 'better')
        : t('更差', 'worse');

  const COLORS: Partial<Record<GridVerdict, string>> = { better: 'var(--success)', worse: 'var(--danger)' };
</script>

<table data-testid="metrics">
  <thead>
    <tr>
      <th>{t('指标', 'Metric')}</th>
      <th>A <small>{t('均值 ± 标准差', 'mean ± SD')}</small></th>
      <th>{letter}</th>
      <th>{letter} − A <small>{t(`${percent}% 置信区间`, `${percent}% interval`)}</small></th>
      <th>{t('各用例的差值', 'Difference by case')}</th>
      <th>{t('结论', 'Verdict')}</th>
      <th>{t('用例', 'Cases')}</th>
    </tr>
  </thead>
  <tbody>
    {#each metrics as metric, index (index)}
      {const { id, statistics, missing, plot, verdict } = $derived(metric)}
      {const [a, b, difference, interval] = $derived(metric.figures)}
      <tr data-metric={id} data-verdict={verdict}>
        <td>
          {say(metric.title)}
          {#if metric.scripted}<Badge tone="standIn">{t('模拟评审', 'scripted')}</Badge>{/if}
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
        <td>
          {#each [true, false] as gained (gained)}
            {const count = $derived(metric.changes.filter((change) => change.gained === gained).length)}
            {#if count > 0}
              <Button
                small
                variant="ghost"
                active={picked === id + String(gained)}
                title={t('只看这些用例', 'Show only these cases')}
                data-pick={gained ? 'gained' : 'lost'}
                onclick={() => pick(metric, gained)}
              >
                {count}
                {wordFor(metric, gained)}
              </Button>
            {/if}
          {/each}
        </td>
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
</style>
