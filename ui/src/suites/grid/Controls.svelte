<!-- The right of the grid's bar: what is on show, and what can be done with it. -->
<script lang="ts">
  import { CheckCheck, Cpu, Ellipsis, History, Play, Plus, Settings2, SlidersHorizontal } from 'lucide';
  import { deleteBatch } from '../../api/suites';
  import type { TestBatchInfo } from '../../api/types';
  import { ActionButton, menuItemOf, t } from '../../app';
  import { editor } from '../../editor';
  import { Button, type MenuItem, showMenu } from '../../kit';
  import { acceptChanges, chooseOptions, exportReport } from '../authoring';
  import { askAgainItems, keepingItems } from '../paid';
  import Progress from '../Progress.svelte';
  import { isComparison, suites } from '../suites.svelte';
  import { answererOf, duration, shortName, startOf } from '../words';
  import { chooseModels, chooseSettings, draftColumn } from './columns';

  let { ticked, rowHeight = $bindable() }: { ticked: Set<string>; rowHeight: number } = $props();

  const { shown, grid, busy, progress } = $derived(suites);
  const isTest = $derived(shown !== null && !isComparison(shown));
  const tally = $derived(isTest ? suites.totals[0]?.tally : undefined);
  const notRun = $derived(suites.totals.reduce((sum, { tally }) => sum + tally.notRun, 0));
  /** The ticked cases that have a change, or with none ticked, all that have one. */
  const toAccept = $derived(ticked.size > 0 ? suites.changed.filter((id) => ticked.has(id)) : suites.changed);
  const isLive = $derived(suites.choices.model || suites.choices.endpoints);
  const repeat = $derived(grid ? 1 : suites.choices.repeat);
  const canResume = $derived((suites.unfinished !== null || (tally?.errors ?? 0) > 0) && !suites.isStale);

  function historyItem(info: TestBatchInfo): MenuItem {
    const passed = info.tally ? `${info.tally.passed} / ${info.cases}` : t('未完成', 'unfinished');
    const width = t(`${info.sides.length} 列`, `Columns: ${info.sides.length}`);
    return {
      label: `${startOf(info)} · ${shortName(info.title)}`,
      hint: `${isComparison(info) ? width : passed} · ${answererOf(info.sides[0])}`,
      checked: info.id === shown?.id,
      disabled: busy,
      run: () => suites.show(info),
    };
  }

  async function showHistory(event: MouseEvent) {
    await suites.reload();
    await showMenu(event, suites.batches.map(historyItem));
  }

  function moreItems(): MenuItem[] {
    const heights: [number, string][] = [
      [28, t('行高：一行', 'Rows: one line')],
      [66, t('行高：两行', 'Rows: two lines')],
      [104, t('行高：几行', 'Rows: a few lines')],
      [240, t('行高：更多', 'Rows: tall')],
    ];
    const items: MenuItem[] = heights.map(([height, label]) => {
      return { label, checked: height === rowHeight, run: () => (rowHeight = height) };
    });
    if (grid)
      items.push('separator', menuItemOf('tests.runAll'), {
        label: t('打开对比表的文件', 'Open the grid’s file'),
        run: () => editor.open(grid.file),
      });
    if (!shown) return items;
    const { id } = shown;
    items.push('separator', ...askAgainItems(shown), ...(isTest ? keepingItems(shown, 0) : []));
    items.push({ label: t('导出 HTML 报告…', 'Export an HTML report…'), run: () => exportReport(id) });
    if (isTest) {
      items.push({
        label: t('导出 JUnit 报告…', 'Export a JUnit report…'),
        run: () => exportReport(id, { junit: true }),
      });
    }
    const remove = () => deleteBatch(id).then(() => suites.reload());
    return [
      ...items,
      { label: t('删除这次的结果', 'Delete these results'), danger: true, disabled: busy, run: remove },
    ];
  }
</script>

<span class="grow ellipsis muted" data-testid="test-state" data-batch={shown?.id} data-busy={busy}>
  {#if grid}<b>{shortName(grid.file)}</b>{shown ? ' · ' : ''}{/if}
  {#if tally?.onlyRan}
    {t(`${tally.onlyRan} 个没有设置期望，只验证了能跑通`, `${tally.onlyRan} only ran, with nothing to check`)} ·
  {/if}
  {#if shown && !progress}
    {notRun > 0 ? t(`${notRun} 个未运行`, `${notRun} not run`) : `${duration(shown.elapsedMs)} · ${startOf(shown)}`}
  {/if}
</span>
{#if progress}
  <Progress {progress} />
{:else}
  {#if toAccept.length > 0}
    <Button
      small
      icon={CheckCheck}
      title={t('把现在的结果作为这些用例的期望', 'Make these cases expect what they now do')}
      disabled={busy}
      data-testid="accept-changes"
      onclick={() => acceptChanges(toAccept)}
    >
      {t(`接受 ${toAccept.length} 个`, `Accept ${toAccept.length}`)}
    </Button>
  {/if}
  {#if ticked.size > 0}
    <Button small icon={Play} disabled={busy} data-testid="rerun-selected" onclick={() => suites.rerun([...ticked])}>
      {t(`重跑所选的 ${ticked.size} 个`, `Rerun ${ticked.size} selected`)}
    </Button>
  {:else if shown && canResume}
    <Button
      small
      icon={Play}
      disabled={busy}
      data-testid="resume"
      onclick={() => suites.again(shown.id, { resume: true })}
    >
      {suites.unfinished === 'verdicts' ? t('补齐缺失的评分', 'Retry the missing verdicts') : t('继续', 'Resume')}
    </Button>
  {/if}
  {#if suites.unpassed.length > 0}<ActionButton id="tests.rerunFailed" label small />{/if}
  <Button small variant="ghost" icon={Plus} data-testid="add-column" onclick={() => draftColumn()}>
    {t('添加一列', 'Column')}
  </Button>
  {#if grid}
    <Button small variant="ghost" icon={Cpu} data-testid="add-models" onclick={chooseModels}>
      {t('模型', 'Models')}
    </Button>
    <Button small variant="ghost" icon={Settings2} data-testid="grid-settings" onclick={chooseSettings}>
      {t('用例与评审', 'Cases, judges')}
    </Button>
  {/if}
  <Button
    small
    icon={SlidersHorizontal}
    variant="ghost"
    active={isLive}
    onclick={chooseOptions}
    data-testid="test-options"
  >
    {isLive ? t('真实调用', 'Live') : t('选项', 'Options')}{repeat > 1 ? ` ×${repeat}` : ''}
  </Button>
  <Button
    small
    icon={History}
    title={t('以前的结果', 'Earlier results')}
    variant="ghost"
    disabled={suites.batches.length === 0}
    onclick={showHistory}
  >
    {t('历史', 'Earlier')}
  </Button>
  <Button small icon={Ellipsis} title={t('更多', 'More')} onclick={(event) => showMenu(event, moreItems())} />
  {#if !grid && shown && !isTest}
    <Button small icon={Play} disabled={busy} onclick={() => suites.again(shown.id, { resume: false })}>
      {t('重新运行', 'Run again')}
    </Button>
  {/if}
{/if}
