<!-- The one view of results: a test run has one column, and a grid's file as many as it lists. -->
<script lang="ts">
  import { FlaskConical, Search } from 'lucide';
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import type { GridAgreement, GridRow } from '../../api/types';
  import { ActionButton, layout, remembered, say, t, workspace } from '../../app';
  import { Bar, Button, EmptyState, Input, Split, Tabs } from '../../kit';
  import CaseDetails from '../CaseDetails.svelte';
  import { isComparison, suites } from '../suites.svelte';
  import { statusWord } from '../words';
  import ColumnForm from './ColumnForm.svelte';
  import Controls from './Controls.svelte';
  import { drafts } from './draft.svelte';
  import Notices from './Notices.svelte';
  import { reloadReplySheets } from './replySheets';
  import { type Place, shownColumns } from './shown';
  import Statistics from './Statistics.svelte';
  import Table from './Table.svelte';

  let only = $state<GridAgreement | 'all'>('all');
  let filter = $state('');
  /** The cases that a metric of the statistics has picked out, in its order. */
  let picked = $state.raw<number[] | null>(null);
  /** Until the user has chosen or closed one, a test run opens its first failure. */
  let chosen = $state.raw<Place | null>();
  const ticked = new SvelteSet<string>();

  const shown = $derived(suites.shown);
  const batch = $derived(shown?.id);
  const root = $derived(workspace.current?.root);
  const columns = $derived(shownColumns());
  /** A single column is wide, so a few lines of a reply take less height. */
  const rowHeight = $derived(columns.length > 1 ? remembered('grid.rows', 104) : remembered('tests.rows', 66));
  const isTest = $derived(shown !== null && !isComparison(shown));
  const all = $derived(shown ? suites.rows : (suites.grid?.rows ?? []));
  const tabs = $derived.by(() => {
    const words: Partial<Record<GridAgreement, string>> =
      columns.length > 1
        ? {
            disagree: t('有分歧', 'Disagree'),
            failed: t('全失败', 'All fail'),
            passed: t('全通过', 'All pass'),
            error: t('未能判定', 'Undecided'),
          }
        : { passed: statusWord('passed'), failed: statusWord('failed'), error: statusWord('error') };
    const kinds = (Object.entries(words) as [GridAgreement, string][]).map(([id, label]) => {
      return { id, label, badge: suites.rows.filter(({ agreement }) => agreement === id).length };
    });
    const every = { id: 'all' as const, label: t('全部', 'All'), badge: all.length };
    return [every, ...kinds.filter(({ id, badge }) => badge > 0 || id === only)];
  });
  const rows = $derived.by(() => {
    const byOrder = new Map(picked ? all.map((row) => [row.order, row]) : []);
    const listed = picked?.flatMap((order) => byOrder.get(order) ?? []) ?? all;
    const some = only === 'all' ? listed : listed.filter(({ agreement }) => agreement === only);
    const wanted = filter.toLowerCase();
    const textOf = (row: GridRow) => `${row.case} ${row.message} ${row.problem ? say(row.problem) : ''}`;
    return wanted ? some.filter((row) => textOf(row).toLowerCase().includes(wanted)) : some;
  });
  const firstFailure = $derived(suites.unpassed[0]?.order);
  const place = $derived(
    chosen === undefined && firstFailure !== undefined ? { order: firstFailure, column: 0 } : chosen,
  );
  const opened = $derived(place ? columns[place.column] : undefined);
  const hasCell = $derived(typeof opened?.side === 'number');
  const isEditing = $derived(drafts.current !== null && (drafts.isInFront || !hasCell));

  $effect(() => {
    if (root && layout.isVisible('tests')) untrack(() => void suites.reload());
  });

  $effect(() => {
    void workspace.settled;
    if (root && layout.isVisible('tests')) untrack(() => void [suites.reloadGrid(), reloadReplySheets()]);
  });

  $effect(() => {
    void batch;
    [only, chosen, picked] = ['all', undefined, null];
    untrack(() => ticked.clear());
  });

  function choose(next: Place | null) {
    chosen = next;
    drafts.isInFront = false;
  }
</script>

<Bar>
  {#if columns.length > 0}
    <Tabs items={tabs} bind:value={only} segmented data-testid="test-tally" />
    <Input
      bind:value={filter}
      icon={Search}
      placeholder={t('筛选', 'Filter')}
      style="flex: 0 1 120px; min-width: 70px"
    />
  {/if}
  <Controls {ticked} bind:rowHeight={rowHeight.value} />
</Bar>
<Split
  id="tests.details"
  initial={Math.round(innerWidth * 0.31)}
  sized="second"
  min={260}
  hide={hasCell || isEditing ? null : 'second'}
>
  {#snippet first()}
    <Notices {columns} />
    {#if columns.length > 0}
      {#key suites.grid?.file ?? batch}
        <Table
          {rows}
          {columns}
          rowHeight={rowHeight.value}
          ticked={isTest ? ticked : null}
          chosen={place ?? null}
          onchoose={choose}
        />
      {/key}
      {#if shown && columns.length > 1}<Statistics info={shown} {columns} bind:picked />{/if}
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
          '除非另作选择，测试只使用模拟数据和录制。添加一列，就能在同一批用例上对比另一种写法或另一个模型。',
          'Tests use stand-ins and recordings unless you choose otherwise. Add a column to try another wording or model on the same cases.',
        )}
      >
        <ActionButton id="tests.runAll" label variant="primary" />
      </EmptyState>
    {/if}
  {/snippet}
  {#snippet second()}
    {#if drafts.current && hasCell}
      <Tabs
        items={[
          { id: 'form', label: t('正在编辑的列', 'The column being edited') },
          { id: 'cell', label: t('回复', 'Reply') },
        ]}
        bind:value={() => (isEditing ? 'form' : 'cell'), (tab) => (drafts.isInFront = tab === 'form')}
      />
    {/if}
    {#if drafts.current && isEditing}
      {#key drafts.current}<ColumnForm bind:draft={drafts.current} />{/key}
    {:else if batch !== undefined && place && opened && opened.side !== null}
      <CaseDetails
        {batch}
        order={place.order}
        side={opened.side}
        column={opened.letter && `${opened.letter} ${opened.title}`}
        onclose={() => choose(null)}
      />
    {/if}
  {/snippet}
</Split>
