<!-- The head of the grid: each column's name, then how many cases passed, then each check. -->
<script lang="ts">
  import { Check, Copy, Ellipsis, Pencil, Sparkles, Trash2, TriangleAlert } from 'lucide';
  import type { Snippet } from 'svelte';
  import type { GridCheckCount, GridColumn, GridTotals } from '../../api/types';
  import { say, t } from '../../app';
  import { Badge, Button, Icon, type MenuItem, showMenu } from '../../kit';
  import { keepingItems } from '../paid';
  import { suites } from '../suites.svelte';
  import { money } from '../words';
  import { adopt, copyColumn, editColumn, makeFirst, proposeFor, removeColumn } from './columns';
  import type { ShownColumn } from './shown';

  const { columns, corner }: { columns: ShownColumn[]; corner: Snippet } = $props();

  const FEW_CHECKS = 3;
  let showsAll = $state(false);
  const cases = $derived(suites.shown?.cases ?? 0);
  const most = $derived(Math.max(...columns.map(({ totals }) => totals?.tally.passed ?? 0)));
  const isLevel = $derived(columns.every(({ totals }) => !totals || totals.tally.passed === most));
  /** Those that failed somewhere come first. */
  const checks = $derived.by(() => {
    const all = columns.flatMap(({ totals }) => totals?.checks ?? []);
    const failedFirst = [...all.filter(({ passed, decided }) => passed < decided), ...all];
    return [...new Map(failedFirst.map(({ name, title }) => [name, title]))];
  });

  /** In a test, whether it ever failed; in a comparison, how it stands to the first column. */
  function toneOf(name: string, count: GridCheckCount | undefined) {
    const first = columns[0]?.totals?.checks.find((check) => check.name === name);
    if (!count || !first) return undefined;
    const gain = count.passed / count.decided - (columns.length > 1 ? first.passed / first.decided : 1);
    return { best: gain > 0, bad: gain < 0 };
  }

  function spending({ replies, meanTokens, tokensEstimated, cost }: GridTotals) {
    const tokens = replies > 0 ? `${tokensEstimated ? '≈' : ''}${Math.round(meanTokens).toLocaleString()}` : '–';
    return cost === null ? tokens : `${tokens} · ${money(cost)}`;
  }

  function menuOf(own: GridColumn, { totals, side }: ShownColumn, index: number): MenuItem[] {
    return [
      { label: t('编辑', 'Edit'), icon: Pencil, run: () => editColumn(own) },
      { label: t('以它为起点再写一个', 'Start another from this'), icon: Copy, run: () => copyColumn(own) },
      {
        label: t('让模型提议写法…', 'Have a model propose wordings…'),
        hint: t('依据这一列失败的用例', 'From the cases that failed in this column'),
        icon: Sparkles,
        disabled: suites.busy || !totals?.tally.failed,
        run: () => proposeFor(own),
      },
      {
        label: t('采用这个写法…', 'Adopt this wording…'),
        icon: Check,
        disabled: !own.variant.wording || own.isAdopted,
        run: () => adopt(own),
      },
      ...(suites.shown && side !== null ? keepingItems(suites.shown, side) : []),
      'separator',
      {
        label: t('作为基准（第一列）', 'Compare the others with this'),
        disabled: index === 0,
        run: () => makeFirst(own),
      },
      {
        label: t('删除这一列', 'Remove'),
        icon: Trash2,
        danger: true,
        disabled: columns.length < 2,
        run: () => removeColumn(own),
      },
    ];
  }
</script>

<div class="line" role="row">
  <div class="first corner" role="columnheader">{@render corner()}</div>
  {#each columns as column, index (index)}
    {const { letter, title, model, totals, own } = $derived(column)}
    <div class="name" role="columnheader" data-column={letter}>
      <div class="row title">
        {#if letter}<span class="letter">{letter}</span>{/if}
        {#if own}
          <button class="ellipsis" title={t(`编辑“${title}”`, `Edit "${title}"`)} onclick={() => editColumn(own)}>
            {title}
          </button>
          <span class="grow"></span>
          <Button
            small
            icon={Ellipsis}
            title={t('这一列', 'This column')}
            data-testid="column-menu"
            onclick={(event) => showMenu(event, menuOf(own, column, index))}
          />
        {:else}
          <span class="ellipsis">{title}</span>
        {/if}
      </div>
      <div class="row count">
        {#if own?.problem}
          <Icon icon={TriangleAlert} size={14} color="var(--danger)" />
          <span class="grow ellipsis bad" title={say(own.problem)}>{t('无法运行', 'Cannot run')}</span>
        {:else if totals}
          <b class={{ best: !isLevel && totals.tally.passed === most }} data-testid="passed">
            {totals.tally.passed}<small>/{cases}</small>
          </b>
          <span class="track">
            <span style:flex={totals.tally.passed} style:background="var(--success)"></span>
            <span style:flex={totals.tally.failed} style:background="var(--danger)"></span>
            <span style:flex={totals.tally.errors} style:background="var(--warning)"></span>
            <span style:flex={totals.tally.notRun}></span>
          </span>
        {:else}
          <span class="grow ellipsis muted">{t('尚未运行', 'Not run yet')}</span>
        {/if}
        <Badge tone={model ? 'accent' : 'standIn'} title={model}>
          <span class="ellipsis">{model ?? t('模拟数据', 'Stand-ins')}</span>
        </Badge>
      </div>
    </div>
  {/each}
</div>
{#each showsAll ? checks : checks.slice(0, FEW_CHECKS) as [name, title] (name)}
  <div class="line figures" role="row" data-check={name}>
    <div class="first ellipsis" role="rowheader">{say(title)}</div>
    {#each columns as { totals }, index (index)}
      {const count = $derived(totals?.checks.find((check) => check.name === name))}
      <div role="gridcell" class={toneOf(name, count)}>
        {count ? `${count.passed}/${count.decided}` : '–'}
      </div>
    {/each}
  </div>
{/each}
{#if suites.shown}
  <div class="line figures" role="row">
    <div class="first row" role="rowheader">
      <span class="grow ellipsis">
        {columns.some(({ totals }) => typeof totals?.cost === 'number')
          ? t('平均 token · 总费用', 'Mean tokens · total cost')
          : t('平均 token', 'Mean tokens')}
      </span>
      {#if checks.length > FEW_CHECKS}
        <button class="more" aria-expanded={showsAll} onclick={() => (showsAll = !showsAll)}>
          {showsAll ? t('收起', 'Fewer') : t(`全部 ${checks.length} 项`, `All ${checks.length} checks`)}
        </button>
      {/if}
    </div>
    {#each columns as { letter, totals, own }, index (index)}
      <div class="row" role="gridcell" data-foot={letter}>
        <span class="grow ellipsis">{totals ? spending(totals) : '–'}</span>
        {#if own?.isAdopted}
          <span class="best">{t('已采用', 'Adopted')}</span>
        {:else if own?.variant.wording && totals}
          <button class="more" data-testid="adopt" onclick={() => adopt(own)}>{t('采用', 'Adopt')}</button>
        {/if}
      </div>
    {/each}
  </div>
{/if}

<style>
  .line {
    display: grid;
    grid-template-columns: var(--columns);
  }
  .line > div {
    min-width: 0;
    padding: 0 8px;
    border-right: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .first {
    position: sticky;
    left: 0;
    z-index: 1;
  }
  .corner {
    display: flex;
    flex-direction: column;
    justify-content: space-around;
  }
  .title {
    gap: 2px;
    height: 28px;
    margin-right: -5px;
    font-weight: 600;
  }
  .title > button:hover {
    color: var(--accent);
  }
  .letter {
    margin-right: 4px;
    color: var(--text-faint);
  }
  .count {
    gap: 5px;
    height: 24px;
    font-variant-numeric: tabular-nums;
  }
  .count > :global(:last-child) {
    flex: 0 1 auto;
    min-width: 0;
  }
  b {
    font-size: 16px;
    white-space: nowrap;
  }
  small {
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: normal;
  }
  .best {
    color: var(--success);
  }
  .track {
    display: flex;
    flex: 1 1 0;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--border);
  }
  .figures {
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
    line-height: 19px;
  }
  .bad {
    color: var(--danger);
  }
  .more {
    flex: none;
    color: var(--accent);
  }
</style>
