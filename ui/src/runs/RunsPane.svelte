<script lang="ts">
  import {
    CircleAlert,
    CircleStop,
    Download,
    Ellipsis,
    FlaskConical,
    GitCompareArrows,
    GitFork,
    History,
  } from 'lucide';
  import { MessageSquare, RotateCw, Search, Trash2, TriangleAlert, Upload } from 'lucide';
  import { untrack } from 'svelte';
  import { listRuns } from '../api/runs';
  import type { RunSummary } from '../api/types';
  import { appearance, latest, layout, menuItemOf, profileName, t } from '../app';
  import { chat } from '../chat';
  import { Bar, Button, EmptyState, Icon, Input, type MenuItem, quickPick, showMenu, VirtualList } from '../kit';
  import { compareProfiles, compareRuns, deleteRuns, exportRun, playAgain, stored } from './operations.svelte';

  const ICONS = { chat: MessageSquare, fork: GitFork, imported: Download, test: FlaskConical };
  let text = $state('');
  const PAGE = 500;
  let limit = $state(PAGE);
  let withTests = $state(false);
  let runs = $state.raw<RunSummary[] | null>(null);
  let selected = $derived(runs?.findIndex(({ id }) => id === chat.runId));

  const refresh = latest(async () => (runs = await listRuns({ text, withTests, limit })));

  $effect(() => {
    void [text, withTests, limit, stored.revision, chat.runId, chat.turns, chat.busy];
    if (layout.isVisible('runs')) untrack(() => void refresh());
  });

  function when({ updatedMs }: RunSummary) {
    const date = new Date(updatedMs);
    const today = new Date();
    const day = date.toDateString() === today.toDateString() ? {} : ({ month: 'numeric', day: 'numeric' } as const);
    const year = date.getFullYear() === today.getFullYear() ? {} : ({ year: 'numeric' } as const);
    const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
    return date.toLocaleString(appearance.lang, { ...year, ...day, ...time });
  }

  function origin({ kind, forkedFrom, forkedTurn }: RunSummary) {
    if (kind === 'imported') return t('导入的', 'Imported');
    if (kind !== 'fork') return null;
    if (forkedTurn === null) return t('回放', 'Replay');
    if (forkedFrom === null) return t('分叉，原记录已删除', 'Fork of a deleted run');
    return t(`在第 ${forkedTurn} 轮分叉`, `Fork at turn ${forkedTurn}`);
  }

  const iconOf = (run: RunSummary) => (run.failed ? CircleAlert : run.stopped ? CircleStop : ICONS[run.kind]);
  const titleOf = (run: RunSummary) => run.title || t('（没有消息）', '(no message)');
  const about = (run: RunSummary) =>
    [
      run.stopped && t('已停止', 'Stopped'),
      origin(run),
      when(run),
      run.turns > 1 && t(`${run.turns} 轮`, `${run.turns} turns`),
      run.mode,
      profileName(run.profile),
    ]
      .filter(Boolean)
      .join(' · ');

  const compareWithAnother = (run: RunSummary) =>
    quickPick(
      t('与哪条运行记录对比？', 'Compare with which run?'),
      (runs ?? [])
        .filter(({ id }) => id !== run.id)
        .map((other) => ({
          label: titleOf(other),
          detail: about(other),
          icon: iconOf(other),
          run: () => compareRuns(run.id, other.id),
        })),
    );

  const itemsOf = (run: RunSummary): MenuItem[] => [
    {
      label: t('与原来的运行对比', 'Compare with its original'),
      icon: GitFork,
      disabled: run.forkedFrom === null,
      run: () => run.forkedFrom && compareRuns(run.forkedFrom, run.id),
    },
    {
      label: t('与另一条运行记录对比…', 'Compare with…'),
      disabled: runs?.length === 1,
      run: () => compareWithAnother(run),
    },
    {
      label: t('对比按手册和按线上的结果', 'Compare under both profiles'),
      icon: GitCompareArrows,
      run: () => compareProfiles(run.id),
    },
    {
      label: t('用当前文件回放并对比', "Play again on today's wording"),
      icon: RotateCw,
      run: () => playAgain(run.id),
    },
    'separator',
    { label: t('导出…', 'Export…'), icon: Upload, run: () => exportRun(run.id) },
    { label: t('删除', 'Delete'), icon: Trash2, danger: true, run: () => deleteRuns([run.id]) },
  ];

  const paneItems = (): MenuItem[] => [
    menuItemOf('runs.import'),
    menuItemOf('runs.verify'),
    {
      label: t('显示测试的运行记录', 'Show runs made by tests'),
      checked: withTests,
      run: () => (withTests = !withTests),
    },
    'separator',
    {
      label: t('删除列出的全部记录', 'Delete all that are listed'),
      icon: Trash2,
      danger: true,
      disabled: !runs?.length,
      run: () => deleteRuns((runs ?? []).map(({ id }) => id)),
    },
  ];

  function onkeydown({ key }: KeyboardEvent) {
    const run = runs?.[selected ?? -1];
    if (run && key === 'Delete') void deleteRuns([run.id]);
  }
</script>

<Bar>
  <Input
    class="grow"
    icon={Search}
    bind:value={text}
    placeholder={t('搜索消息和回复', 'Search')}
    data-testid="search-runs"
  />
  <Button
    small
    icon={Ellipsis}
    title={t('更多', 'More')}
    data-testid="runs-menu"
    onclick={(event) => showMenu(event, paneItems())}
  />
</Bar>
{#if runs?.length}
  <VirtualList
    items={runs}
    rowHeight={42}
    bind:selected
    {onkeydown}
    onactivate={({ id }) => chat.open(id)}
    aria-label={t('运行', 'Runs')}
    data-testid="runs"
  >
    {#snippet row(run)}
      <div
        class="row grow run"
        role="presentation"
        data-testid="run"
        data-run={run.kind}
        oncontextmenu={(event) => showMenu(event, itemsOf(run))}
      >
        <Icon icon={iconOf(run)} color={run.failed ? 'var(--danger)' : 'var(--text-faint)'} />
        <div class="grow" title="{run.title}&#10;{about(run)} · {run.model}">
          <div class="ellipsis">{titleOf(run)}</div>
          <small class="ellipsis">{about(run)}</small>
        </div>
        {#if run.findings > 0}<Icon icon={TriangleAlert} size={13} color="var(--warning)" />{/if}
        <!-- For the pointer only: the list opens the same menu from the keyboard. -->
        <span
          class="more muted"
          role="presentation"
          title={t('更多', 'More')}
          onclick={(event) => {
            event.stopPropagation();
            void showMenu(event, itemsOf(run));
          }}
        >
          <Icon icon={Ellipsis} size={13} />
        </span>
      </div>
    {/snippet}
  </VirtualList>
  {#if runs.length === limit}<Button small variant="ghost" onclick={() => (limit *= 4)}>
      {t('显示更早的记录', 'Show older runs')}
    </Button>{/if}
{:else if runs}
  <EmptyState
    icon={History}
    title={text ? t('没有匹配的运行记录', 'No run matches') : t('还没有运行记录', 'No runs yet')}
    hint={text
      ? undefined
      : t(
          '发送一条消息。每个对话都会连同当时的源码保存在这里。',
          'Send a message. Each chat is kept here, with the source that it ran on.',
        )}
  />
{/if}

<style>
  .run {
    gap: 8px;
    height: 100%;
    padding: 0 6px 0 10px;
    line-height: 1.35;
  }
  small {
    display: block;
    color: var(--text-faint);
    font-size: 11px;
  }
  .more {
    display: flex;
    padding: 4px;
    border-radius: var(--radius);
  }
  .more:hover {
    background: var(--bg-hover);
  }
  .run:not(:hover) .more {
    display: none;
  }
</style>
