<script lang="ts">
  import { CheckCheck, Ellipsis, FlaskConical, History, Play, Search, SlidersHorizontal } from 'lucide';
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { deleteBatch } from '../api/suites';
  import type { TestBatchInfo, TestStatus } from '../api/types';
  import { ActionButton, layout, say, t, workspace } from '../app';
  import { Badge, Banner, Bar, Button, EmptyState, Input, type MenuItem, showMenu, Split, Tabs } from '../kit';
  import { acceptChanges, chooseOptions, exportReport } from './authoring';
  import CaseDetails from './CaseDetails.svelte';
  import { paidAnswerItems } from './paid';
  import Progress from './Progress.svelte';
  import ResultGrid from './ResultGrid.svelte';
  import { isComparison, suites } from './suites.svelte';
  import { answererOf, duration, shortName, startOf, statusWord } from './words';

  let only = $state<TestStatus | 'all'>('all');
  let filter = $state('');
  /** The place in its batch of the case whose details are shown. */
  let chosen = $state<number | null>(null);
  const ticked = new SvelteSet<string>();

  const shown = $derived(suites.shown);
  const batch = $derived(shown?.id);
  const root = $derived(workspace.current?.root);
  const progress = $derived(suites.progress?.info.id === batch ? suites.progress : null);
  const tally = $derived(progress?.tally ?? shown?.tally);
  const count = (status: TestStatus) => tally?.[status === 'error' ? 'errors' : status] ?? 0;
  const tabs = $derived([
    { id: 'all' as const, label: t('全部', 'All'), badge: suites.rows.length },
    ...(['passed', 'failed', 'error'] as const)
      .map((id) => ({ id, label: statusWord(id), badge: count(id) }))
      .filter(({ id, badge }) => badge > 0 || id === only),
  ]);
  const rows = $derived.by(() => {
    const wanted = filter.toLowerCase();
    const some = only === 'all' ? suites.rows : suites.rows.filter(({ status }) => status === only);
    const textOf = (row: (typeof some)[number]) => `${row.case} ${row.message} ${row.problem ? say(row.problem) : ''}`;
    return wanted ? some.filter((row) => textOf(row).toLowerCase().includes(wanted)) : some;
  });
  const detailed = $derived(chosen ?? suites.unpassed[0]?.order ?? null);
  const left = $derived(shown?.tally ? shown.tally.notRun + shown.tally.errors : 0);
  /** The ticked cases that have a change, or with none ticked, all that have one. */
  const toAccept = $derived(ticked.size > 0 ? suites.changed.filter((id) => ticked.has(id)) : suites.changed);
  const isLive = $derived(suites.choices.model || suites.choices.endpoints);

  $effect(() => {
    if (root && layout.isVisible('tests')) untrack(() => void suites.reload());
  });

  $effect(() => {
    void batch;
    [only, chosen] = ['all', null];
    untrack(() => ticked.clear());
  });

  function historyItem(info: TestBatchInfo): MenuItem {
    const passed = info.tally ? `${info.tally.passed} / ${info.cases}` : t('未完成', 'unfinished');
    return {
      label: `${startOf(info)} · ${shortName(info.title)}`,
      hint: `${isComparison(info) ? 'A/B' : passed} · ${answererOf(info.sides[0])}`,
      checked: info.id === batch,
      disabled: suites.busy,
      run: () => suites.show(info),
    };
  }

  async function showHistory(event: MouseEvent) {
    await suites.reload();
    await showMenu(event, suites.batches.map(historyItem));
  }

  const moreItems = (id: number): MenuItem[] => [
    ...(shown ? paidAnswerItems(shown) : []),
    { label: t('导出 HTML 报告…', 'Export an HTML report…'), run: () => exportReport(id) },
    { label: t('导出 JUnit 报告…', 'Export a JUnit report…'), run: () => exportReport(id, { junit: true }) },
    'separator',
    {
      label: t('删除这次的结果', 'Delete these results'),
      danger: true,
      disabled: suites.busy,
      run: () => deleteBatch(id).then(() => suites.reload()),
    },
  ];
</script>

{#snippet options()}
  <Button
    small
    icon={SlidersHorizontal}
    variant="ghost"
    active={isLive}
    onclick={chooseOptions}
    data-testid="test-options"
  >
    {isLive ? t('真实调用', 'Live') : t('选项', 'Options')}{suites.choices.repeat > 1
      ? ` ×${suites.choices.repeat}`
      : ''}
  </Button>
{/snippet}

{#snippet history()}
  <Button
    small
    variant="ghost"
    icon={History}
    title={t('以前的结果', 'Earlier results')}
    disabled={suites.batches.length === 0}
    onclick={showHistory}
  >
    {t('历史', 'Earlier')}
  </Button>
{/snippet}

{#if shown}
  <Bar>
    <Tabs items={tabs} bind:value={only} segmented data-testid="test-tally" />
    <Input
      bind:value={filter}
      icon={Search}
      placeholder={t('筛选', 'Filter')}
      style="flex: 0 1 150px; min-width: 70px"
    />
    <Badge tone={shown.sides[0]?.model ? 'accent' : 'standIn'}>{answererOf(shown.sides[0])}</Badge>
    <span class="grow ellipsis muted" data-testid="test-state" data-batch={shown.id} data-busy={suites.busy}>
      {#if tally?.onlyRan}
        {t(`${tally.onlyRan} 个没有设置期望，只验证了能跑通`, `${tally.onlyRan} only ran, with nothing to check`)} ·
      {/if}
      {#if shown.tally?.notRun}{t(`${shown.tally.notRun} 个未运行`, `${shown.tally.notRun} not run`)}
      {:else if shown.tally}{duration(shown.elapsedMs)} · {startOf(shown)}{/if}
    </span>
    {#if progress}
      <Progress {progress} />
    {:else}
      {#if toAccept.length > 0}
        <Button
          small
          icon={CheckCheck}
          title={t('把现在的结果作为这些用例的期望', 'Make these cases expect what they now do')}
          disabled={suites.busy}
          data-testid="accept-changes"
          onclick={() => acceptChanges(toAccept)}
        >
          {t(`接受 ${toAccept.length} 个`, `Accept ${toAccept.length}`)}
        </Button>
      {/if}
      {#if ticked.size > 0}
        <Button
          small
          icon={Play}
          disabled={suites.busy}
          data-testid="rerun-selected"
          onclick={() => suites.rerun([...ticked])}
        >
          {t(`重跑所选的 ${ticked.size} 个`, `Rerun ${ticked.size} selected`)}
        </Button>
      {:else if left > 0}
        <Button
          small
          icon={Play}
          disabled={suites.busy}
          data-testid="resume"
          onclick={() => suites.again(shown.id, { resume: true })}
        >
          {t('继续', 'Resume')}
        </Button>
      {/if}
      {#if suites.unpassed.length > 0}<ActionButton id="tests.rerunFailed" label small />{/if}
      {@render options()}
      {@render history()}
      <Button
        small
        icon={Ellipsis}
        title={t('更多', 'More')}
        onclick={(event) => showMenu(event, moreItems(shown.id))}
      />
    {/if}
  </Bar>
  {#if shown.notices.length > 0}
    <Banner tone="warning">
      {#each shown.notices as notice, index (index)}<div>{say(notice)}</div>{/each}
    </Banner>
  {/if}
  <Split
    id="tests.details"
    initial={Math.round(innerWidth * 0.38)}
    sized="second"
    min={220}
    hide={detailed === null ? 'second' : null}
  >
    {#snippet first()}
      <ResultGrid {rows} {ticked} repeat={shown.repeat} chosen={detailed} onchoose={(order) => (chosen = order)} />
    {/snippet}
    {#snippet second()}
      {#if detailed !== null}<CaseDetails batch={shown.id} order={detailed} />{/if}
    {/snippet}
  </Split>
{:else if !suites.hasScenarios && suites.batches.length === 0}
  <EmptyState
    icon={FlaskConical}
    title={t('先要有用例，才能测试', 'Tests need a case first')}
    hint={t(
      '到「调试」里发一条消息，再点时间线上方的「存为用例」。已有测试表格的话，在左边导入。',
      'Send a message in Debug, then press Save as a test above the timeline. If you have a sheet of cases, import it on the left.',
    )}
    data-testid="no-cases"
  >
    <Button variant="primary" onclick={() => layout.switchTo('debug')}>{t('去调试', 'Go to Debug')}</Button>
  </EmptyState>
{:else}
  <EmptyState
    icon={FlaskConical}
    title={t('还没有测试结果', 'No test results yet')}
    hint={t(
      '除非另作选择，测试只使用模拟数据和录制。',
      'Tests use stand-ins and recordings unless you choose otherwise.',
    )}
  >
    <ActionButton id="tests.runAll" label variant="primary" />
    {@render options()}
    {#if suites.batches.length > 0}{@render history()}{/if}
  </EmptyState>
{/if}
