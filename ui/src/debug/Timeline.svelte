<script lang="ts">
  import { ChevronDown, ChevronRight, CircleDot, Ellipsis, GitCompareArrows, Search, TriangleAlert } from 'lucide';
  import { tick, untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import type { TimelineRow } from '../api/types';
  import { ActionButton, menuItemOf, say, t } from '../app';
  import { chat } from '../chat';
  import { Badge, Bar, Button, Icon, Input, showMenu, Spinner, VirtualList } from '../kit';
  import { breakpoints } from './breakpoints.svelte';
  import { rerunItems } from './changes';
  import { showDifferences } from './differences.svelte';
  import EventBadges from './EventBadges.svelte';
  import { showsValues } from './following.svelte';
  import { duration, EVENT_ICONS } from './styles';
  import { tokenCount, tokenTitle } from './tokens';

  const folded = new SvelteSet<number>();
  let filter = $state('');
  let list: { scrollToIndex: (index: number) => void } | undefined = $state();
  let height = $state(0);

  const visible = $derived.by(() => {
    const wanted = filter.trim().toLowerCase();
    const words = (row: TimelineRow) =>
      `${say(row.label)} ${say(row.title)} ${row.name} ${say(row.summary)}`.toLowerCase();
    if (wanted) return chat.rows.filter((row) => words(row).includes(wanted));
    let foldedDepth = Infinity;
    return chat.rows.filter(({ id, depth }) => {
      if (depth > foldedDepth) return false;
      foldedDepth = folded.has(id) ? depth : Infinity;
      return true;
    });
  });
  const index = $derived(visible.findIndex(({ id }) => id === chat.selected));
  const turn = $derived(chat.rows.findLast(({ kind, id }) => kind === 'turn' && id <= (chat.selected ?? Infinity)));
  const { locs, onFinding, onError, muted } = $derived(breakpoints.view);

  $effect(() => {
    void chat.runId;
    untrack(() => folded.clear());
  });

  $effect(() => {
    const selected = chat.selected;
    untrack(() => {
      for (let row = chat.row(selected); row?.parent != null; row = chat.row(row.parent)) folded.delete(row.parent);
    });
  });

  // A question takes room from the list just as its event is selected.
  $effect(() => {
    if (height > 0 && index >= 0) void tick().then(() => list?.scrollToIndex(index));
  });

  function selectAt(at: number | null | undefined) {
    const row = visible[at ?? -1];
    if (row) chat.select(row.id);
  }

  function summaryOf(row: TimelineRow) {
    if (chat.stream?.event !== row.id) return say(row.summary);
    const { text, reasoning, wait } = chat.stream;
    return wait ? say(wait) : (text || reasoning).slice(-60);
  }

  const hasChildren = (row: TimelineRow) => chat.row(row.id + 1)?.parent === row.id;

  function onkeydown({ key }: KeyboardEvent) {
    const row = chat.row(chat.selected);
    if (row && key === 'ArrowRight') folded.delete(row.id);
    if (!row || key !== 'ArrowLeft') return;
    if (hasChildren(row) && !folded.has(row.id)) folded.add(row.id);
    else if (row.parent !== null) chat.select(row.parent);
  }

  const more = () => [
    menuItemOf('runs.compareProfiles'),
    menuItemOf('runs.export'),
    menuItemOf('chat.child'),
    'separator' as const,
    {
      label: t('在编辑器里显示值', 'Show values in the editor'),
      checked: showsValues.value,
      run: () => (showsValues.value = !showsValues.value),
    },
  ];
</script>

<Bar>
  <Input
    icon={Search}
    bind:value={filter}
    data-testid="filter-events"
    placeholder={t('筛选', 'Filter')}
    style="flex: 1 1 70px; min-width: 60px; max-width: 180px"
  />
  {#if chat.run?.forkedFrom}
    {const [runId, event] = $derived(chat.run.forkedFrom)}
    <button
      title={t('打开原来的运行记录', 'Open the original run')}
      data-testid="original"
      onclick={() => chat.open(runId, event)}
    >
      <Badge tone="accent">{t('分叉', 'fork')}</Badge>
    </button>
  {/if}
  {#if chat.run?.isChild}<Badge tone="accent">{t('子对话', 'child chat')}</Badge>{/if}
  <span class="grow"></span>
  {#if turn && turn.findings > 0}
    <button class="row count warning" data-testid="findings" onclick={() => chat.select(turn.id)}>
      <Icon icon={TriangleAlert} size={13} />
      {t(`${turn.findings} 条警告`, turn.findings === 1 ? '1 finding' : `${turn.findings} findings`)}
    </button>
  {/if}
  {#if turn && turn.differences > 0}
    <button class="row count" data-testid="differences" onclick={() => showDifferences(turn.id)}>
      <Icon icon={GitCompareArrows} size={13} />
      <span class="ellipsis">{t(`线上有 ${turn.differences} 处不同`, `Library differs: ${turn.differences}`)}</span>
    </button>
  {/if}
  <Button
    small
    variant="ghost"
    icon={CircleDot}
    active={(locs.length > 0 && !muted) || onFinding || onError}
    data-testid="breakpoints"
    onclick={(event) => showMenu(event, breakpoints.menu())}
  >
    {t('断点', 'Breakpoints')}
  </Button>
  <ActionButton id="tests.saveScenario" label={t('存为用例', 'Save as a test')} small />
  <Button small icon={Ellipsis} title={t('更多', 'More')} onclick={(event) => showMenu(event, more())} />
</Bar>
<!-- Contained, so that scrolling does not lay out the other panes again. -->
<div class="fill" style:contain="strict" bind:clientHeight={height}>
  <VirtualList
    bind:this={list}
    role="tree"
    items={visible}
    placeOf={(row) => ({ depth: row.depth, expanded: hasChildren(row) ? !folded.has(row.id) : undefined })}
    rowHeight={22}
    bind:selected={() => (index < 0 ? null : index), selectAt}
    {onkeydown}
    aria-label={t('事件', 'Events')}
    data-testid="timeline"
  >
    {#snippet row(event)}
      {const isCurrent = $derived(event.id === chat.head)}
      <div
        class={['row', 'grow', 'event', { isCurrent, failed: event.failed, unseen: event.hidden }]}
        style:padding-left="{filter ? 4 : 2 + event.depth * 13}px"
        role="presentation"
        data-kind={event.kind}
        data-name={event.name}
        data-current={isCurrent ? (chat.pause?.isDone ? 'after' : 'before') : undefined}
        oncontextmenu={(at) => {
          chat.select(event.id);
          void showMenu(at, rerunItems(event.id));
        }}
      >
        <button
          class="row fold"
          tabindex="-1"
          aria-label={t('折叠或展开', 'Fold or unfold')}
          style:visibility={hasChildren(event) ? undefined : 'hidden'}
          onclick={() => folded.delete(event.id) || folded.add(event.id)}
        >
          {#if hasChildren(event)}<Icon icon={folded.has(event.id) ? ChevronRight : ChevronDown} size={12} />{/if}
        </button>
        <span class="row" title={say(event.label)}><Icon {...EVENT_ICONS[event.kind]} size={13} /></span>
        <span class={['name', 'ellipsis', event.kind]}>
          {say(event.title)}
        </span>
        <span class="summary grow ellipsis">
          {summaryOf(event)}
        </span>
        {#if event.kind !== 'turn' && event.findings > 0}
          <Icon icon={TriangleAlert} size={13} color="var(--warning)" />
        {/if}
        {#if event.kind !== 'turn' && event.differences > 0}
          <span class="row" title={t('线上在这里会不同', 'The library would differ here')}>
            <Icon icon={GitCompareArrows} size={12} color="var(--text-faint)" />
          </span>
        {/if}
        {#if event.tokens}<small title={tokenTitle(event.tokens)}>{tokenCount(event.tokens)}</small>{/if}
        <EventBadges row={event} />
        <small class="time">
          {#if event.elapsedMs !== null}{duration(event.elapsedMs)}{:else if chat.head === null}<Spinner />{/if}
        </small>
      </div>
    {/snippet}
  </VirtualList>
</div>

<style>
  .event {
    gap: 5px;
    height: 100%;
    padding-right: 6px;
    font-size: var(--text-sm);
  }
  .isCurrent {
    /* Opaque, or it would turn brown over a selected row. */
    background: linear-gradient(var(--bg-paused), var(--bg-paused)) var(--bg);
    box-shadow: inset 3px 0 var(--warning);
  }
  .fold {
    flex: none;
    width: 12px;
    height: 100%;
    margin-right: -3px;
    color: var(--text-faint);
  }
  .name {
    flex: 0 1 auto;
  }
  .turn,
  .step {
    font-weight: 600;
  }

  .unseen .name {
    color: var(--text-muted);
  }
  .summary,
  small {
    color: var(--text-faint);
  }
  .failed :is(.name, .summary) {
    color: var(--danger);
  }
  small {
    flex: none;
    font-size: 11px;
    font-variant-numeric: tabular-nums;
  }
  .time {
    display: flex;
    justify-content: flex-end;
    width: 42px;
  }
  .count {
    gap: 4px;
    min-width: 0;
    padding: 2px 6px;
    border-radius: var(--radius);
    color: var(--text-muted);
    font-size: var(--text-sm);
    white-space: nowrap;
  }
  .count:hover {
    background: var(--bg-hover);
  }
  .warning {
    flex: none;
    color: var(--warning);
  }
</style>
