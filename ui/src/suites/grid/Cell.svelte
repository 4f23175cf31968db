<!-- One case in one column: how it went, what it cost, and the reply. -->
<script lang="ts">
  import { History } from 'lucide';
  import type { GridCell, TestStatus } from '../../api/types';
  import { say, t } from '../../app';
  import { Icon } from '../../kit';
  import StatusIcon from '../StatusIcon.svelte';
  import { metricName, money } from '../words';
  import Reply from './Reply.svelte';

  interface Props {
    status: TestStatus;
    /** Until it has arrived, the status stands alone. */
    cell: GridCell | undefined;
    repeat: number;
    oneLine: boolean;
  }

  const { status, cell, repeat, oneLine }: Props = $props();

  const miss = $derived(cell?.attempt.misses[0]);
  const MARKS = { true: '✓', false: '✗', null: '?' };
  const checks = $derived(cell?.checks.map(([title, passed]) => `${MARKS[`${passed}`]} ${say(title)}`) ?? []);
</script>

{#snippet problem()}
  {#if miss}
    <span class={['problem', { undecided: miss.undecided }]} title={say(miss.message)}>
      {say(miss.message)}
    </span>
  {/if}
{/snippet}

<div class="facts">
  <StatusIcon {status} />
  {#if cell}
    {const { tokens, tokensEstimated, cost, scores, kept } = $derived(cell.attempt)}
    {#if repeat > 1}<b title={t('通过的次数', 'Runs that passed')}>{cell.passed}/{repeat}×</b>{/if}
    {#if checks.length > 0}
      <span title={checks.join('\n')}>
        {cell.checks.filter(([, passed]) => passed).length}/{checks.length}
      </span>
    {/if}
    {#each scores as { metric, value }, index (index)}<span title={metricName(metric)}>★{value ?? '–'}</span>{/each}
    {#if kept > 0}
      {const label = $derived(t('沿用已付费的回答', 'Paid before'))}
      <span class="kept" role="img" aria-label={label} title={label} data-testid="kept">
        <Icon icon={History} size={11} />
      </span>
    {/if}
    {#if oneLine}{@render problem()}{/if}
    <span class="spent ellipsis" title={t('token 数 · 费用', 'Tokens · cost')}>
      {tokensEstimated ? '≈' : ''}{tokens}{oneLine || cost !== null ? '' : ' tokens'}{cost === null || oneLine
        ? ''
        : ` · ${money(cost)}`}
    </span>
  {/if}
</div>
{#if !oneLine}
  {@render problem()}
  {#if cell?.bubble && !(miss && cell.bubble.kind === 'failure')}
    <div class="reply"><Reply bubbles={[cell.bubble]} bare /></div>
  {/if}
{/if}

<style>
  .facts {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 20px;
    color: var(--text-faint);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .kept {
    display: flex;
  }
  .spent {
    margin-left: auto;
  }
  .problem {
    display: -webkit-box;
    flex: none;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: var(--problem-lines);
    line-clamp: var(--problem-lines);
    line-height: 1.3;
    color: var(--danger);
    font-size: var(--text-sm);
  }
  .facts .problem {
    flex: 1 1 0;
    white-space: normal;
  }
  .undecided {
    color: var(--warning);
  }
  .reply {
    flex: 1;
    min-height: 0;
    overflow: hidden;
    pointer-events: none;
  }
</style>
