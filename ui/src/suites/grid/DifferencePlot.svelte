<!-- How many cases moved by how much, above the mean difference and its interval. -->
<script lang="ts">
  import type { GridMetric, GridPlot } from '../../api/types';
  import { t } from '../../app';

  const { metric, plot }: { metric: GridMetric; plot: GridPlot } = $props();

  const REACH = 110;
  const [low, high] = $derived(plot.interval ?? [plot.mean, plot.mean]);

  function colorOf(position: number) {
    if (position === 0 || metric.moreIsBetter === null) return 'var(--border-strong)';
    return position > 0 === metric.moreIsBetter ? 'var(--success)' : 'var(--danger)';
  }
</script>

<svg viewBox="-116 0 232 40" width="232" height="40" role="img" data-testid="difference-plot">
  <title>
    {t(
      `柱：各用例的差值，从 −${plot.reach} 到 +${plot.reach}。点和线：平均差值及其置信区间。`,
      `Bars: the cases’ differences, from −${plot.reach} to +${plot.reach}. Dot and line: their mean and its interval.`,
    )}
  </title>
  <line x1={-REACH - 4} x2={REACH + 4} y1="25.5" y2="25.5" stroke="var(--border)" />
  {#each plot.bars as [position, share] (position)}
    {const height = $derived(Math.max(2, share * 22))}
    <rect x={position * REACH - 4} y={25 - height} width="8" {height} rx="1" fill={colorOf(position)} />
  {/each}
  {#if low !== 0 || high !== 0}
    <text x={-REACH - 4} y="38">−{plot.reach}</text>
    <text x={REACH + 4} y="38" text-anchor="end">+{plot.reach}</text>
  {/if}
  <line y1="1" y2="39" stroke="var(--text-faint)" stroke-dasharray="2" />
  <line x1={low * REACH} x2={high * REACH} y1="32" y2="32" stroke="var(--text)" stroke-width="2" />
  <circle cx={plot.mean * REACH} cy="32" r="3" fill="var(--text)" />
</svg>

<style>
  svg {
    display: block;
  }
  text {
    fill: var(--text-faint);
    font-size: 10px;
  }
</style>
