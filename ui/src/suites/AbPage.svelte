<script lang="ts">
  import { FileOutput, Play, RotateCcw, Scale } from 'lucide';
  import { abReport } from '../api/suites';
  import { describe, say, t } from '../app';
  import { Badge, Banner, Bar, Button, EmptyState, Split } from '../kit';
  import AbCases from './AbCases.svelte';
  import AbMetrics from './AbMetrics.svelte';
  import { exportReport } from './authoring';
  import Progress from './Progress.svelte';
  import { suites } from './suites.svelte';
  import { answererOf } from './words';

  const { batch }: { batch: number } = $props();

  const isRunning = $derived(suites.progress?.info.id === batch);
  const pending = $derived(isRunning ? null : abReport(batch));
  let chosen = $state<string>();
</script>

{#if suites.progress && isRunning}
  <EmptyState icon={Scale} title={t('正在对比…', 'Comparing…')}><Progress progress={suites.progress} /></EmptyState>
{:else if pending}
  {#await pending then { info, metrics, conclusion, gaps, cautions, isWhole, lacksOnlyVerdicts }}
    {const labels = $derived(info.sides.map(({ label }) => label || t('当前文件', 'As it is')))}
    {const metric = $derived(
      metrics.find(({ id }) => id === chosen) ?? metrics.find(({ changes }) => changes.length > 0) ?? metrics[0],
    )}
    <Bar>
      {#each info.sides as side, index (index)}
        <b>{index ? 'B' : 'A'}</b>
        <span class="ellipsis">{labels[index]}</span>
        <Badge tone={side.model ? 'accent' : 'standIn'}>{answererOf(side)}</Badge>
        <span class="gap"></span>
      {/each}
      <span class="grow ellipsis muted">
        {t(`${info.cases} 个用例`, `${info.cases} cases`)}{info.repeat > 1 ? ` × ${info.repeat}` : ''}
        {#if info.judge}· {t(`评审：${info.judge}`, `judged by ${info.judge}`)}{/if}
      </span>
      {#if !isWhole}
        <Button
          small
          icon={Play}
          disabled={suites.busy}
          data-testid="resume-ab"
          onclick={() => suites.again(batch, { resume: true })}
        >
          {lacksOnlyVerdicts ? t('补齐缺失的评分', 'Retry the missing verdicts') : t('继续', 'Resume')}
        </Button>
      {/if}
      <Button
        small
        variant="ghost"
        icon={RotateCcw}
        disabled={suites.busy}
        onclick={() => suites.again(batch, { resume: false })}
      >
        {t('重新对比', 'Compare again')}
      </Button>
      <Button
        small
        variant="ghost"
        icon={FileOutput}
        title={t('导出 HTML 报告…', 'Export an HTML report…')}
        onclick={() => exportReport(batch)}
      >
        {t('导出', 'Export')}
      </Button>
    </Bar>
    <Split id="ab.summary" direction="column" initial={Math.round(innerHeight * 0.36)} sized="second" min={90}>
      {#snippet first()}
        <div class="scroll" data-testid="ab-page">
          <h3 data-testid="ab-conclusion">{say(conclusion)}</h3>
          {#if !isWhole}
            <Banner tone="danger">
              <div data-testid="ab-gaps">
                {#each gaps as gap, index (index)}<div>{say(gap)}</div>{/each}
              </div>
            </Banner>
          {/if}
          {#if cautions.length > 0}
            <Banner tone="warning">
              {#each cautions as caution, index (index)}<div>{say(caution)}</div>{/each}
            </Banner>
          {/if}
          <AbMetrics {metrics} chosen={metric?.id} onchoose={(id) => (chosen = id)} />
        </div>
      {/snippet}
      {#snippet second()}
        {#if metric}<AbCases {batch} {metric} {labels} />{/if}
      {/snippet}
    </Split>
  {:catch error}
    <EmptyState icon={Scale} title={describe(error)} />
  {/await}
{/if}

<style>
  h3 {
    margin: 0;
    padding: 8px;
    font-size: 14px;
  }
  .gap {
    width: 4px;
  }
</style>
