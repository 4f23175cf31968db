<script lang="ts">
  import { CircleAlert, CircleCheck, Lightbulb, TriangleAlert, WandSparkles } from 'lucide';
  import { aboutRule } from '../api/editor';
  import type { Msg, EditorProblem } from '../api/types';
  import { ActionButton, say, t } from '../app';
  import { Banner, Bar, Button, EmptyState, Icon, Input, VirtualList } from '../kit';
  import { analysis } from './analysis.svelte';
  import { select } from './api';
  import { documents } from './documents.svelte';
  import { showsHints } from './preferences';
  import { applyFix } from './refactoring';

  type Row = EditorProblem & { file: string };

  const STYLES = {
    error: { icon: CircleAlert, color: 'var(--danger)' },
    warning: { icon: TriangleAlert, color: 'var(--warning)' },
    hint: { icon: Lightbulb, color: 'var(--blue)' },
  };
  const ORDER = Object.keys(STYLES);
  let filter = $state('');
  let selected = $state<number | null>(null);

  const all = $derived(analysis.files.flatMap(({ file, shown }) => shown.map((problem) => ({ ...problem, file }))));
  const leftOut = $derived(analysis.files.reduce((sum, { omitted }) => sum + omitted, 0));
  const rows = $derived(
    all
      .filter(({ severity }) => showsHints.value || severity !== 'hint')
      .filter((row) => `${say(row.message)} ${row.rule} ${row.file}`.toLowerCase().includes(filter.toLowerCase()))
      .sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity)),
  );

  /** The list cuts long messages short, so the selected one is given in full. */
  const chosen = $derived(rows[selected ?? -1]);
  const count = $derived(rows.length);

  $effect(() => {
    void count;
    selected = null;
  });

  async function fix(event: Event, row: Row, title: Msg) {
    event.stopPropagation();
    await select(row.file, row);
    await applyFix(await documents.load(row.file), row.from, row.rule, title);
  }
</script>

{#if all.length === 0}
  <EmptyState icon={CircleCheck} title={t('没有发现问题', 'No problems found')} data-testid="no-problems" />
{:else}
  <Bar>
    <Input bind:value={filter} placeholder={t('筛选', 'Filter')} style="width: 200px" />
    <Button
      small
      variant="ghost"
      icon={Lightbulb}
      active={showsHints.value}
      onclick={() => (showsHints.value = !showsHints.value)}
    >
      {t('提示', 'Hints')}
    </Button>
    <span class="grow"></span>
    <ActionButton id="editor.fixAll" label small />
  </Bar>
  <VirtualList
    role="grid"
    aria-label={t('问题', 'Problems')}
    items={rows}
    rowHeight={26}
    bind:selected
    data-testid="problems"
    onactivate={(row) => select(row.file, row)}
  >
    {#snippet row(problem)}
      {const [title] = $derived(problem.fixes)}
      <div class="row grow problem" data-rule={problem.rule} data-severity={problem.severity}>
        <Icon {...STYLES[problem.severity]} />
        <span class="grow ellipsis" title={say(problem.message)}>{say(problem.message)}</span>
        {#if title}
          <button class="row fix" title={say(title)} onclick={(event) => fix(event, problem, title)}>
            <Icon icon={WandSparkles} size={12} /><span class="ellipsis">{say(title)}</span>
          </button>
        {/if}
        <small class="ellipsis" title="{problem.file}:{problem.line}">
          {problem.file.split('/').at(-1)}:{problem.line}
        </small>
      </div>
    {/snippet}
  </VirtualList>
  {#if chosen}
    <div class="details" data-testid="problem-details">
      {say(chosen.message)} <small class="mono">{chosen.rule}</small>
      {#await aboutRule(chosen.rule) then about}{#if about}<div class="muted">{say(about)}</div>{/if}{/await}
    </div>
  {/if}
  {#if leftOut > 0}<Banner>{t(`另有 ${leftOut} 条未列出。`, `${leftOut} more are not listed.`)}</Banner>{/if}
{/if}

<style>
  .problem {
    gap: 8px;
    padding: 0 10px;
  }
  .details {
    flex: none;
    max-height: 40%;
    padding: 5px 10px 6px 32px;
    overflow: auto;
    border-top: 1px solid var(--border);
    background: var(--bg-panel);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
  .fix {
    flex: none;
    gap: 4px;
    max-width: 24%;
    padding: 0 6px;
    border-radius: 4px;
    color: var(--accent);
    font-size: var(--text-sm);
  }
  .fix:hover {
    background: var(--accent-soft);
  }
  small {
    flex: none;
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
  .problem small {
    max-width: 28%;
  }
</style>
