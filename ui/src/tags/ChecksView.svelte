<script lang="ts">
  import { ListChecks, Pencil } from 'lucide';
  import { tick } from 'svelte';
  import { addChecks, findSection } from '../api/tags';
  import type { ReplyCheckReport, ReplyMark, Span } from '../api/types';
  import { layout, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import { askText, Banner, Bar, Button, EmptyState, KeyValue, Select } from '../kit';
  import Finding from './Finding.svelte';
  import { reply } from './reply.svelte';

  interface Props {
    report: ReplyCheckReport;
    onchoose: (name: string) => unknown;
    onshow: (span: Span) => unknown;
  }

  const { report, onchoose, onshow }: Props = $props();
  const MAX_MARKS = 200;
  let unfolded = $state<number | null>(null);
  let opened = $state.raw<ReplyMark | null>(null);

  const edit = async (name: string) => editor.reveal(await findSection('checks', name), { focus: true });

  /** Scrolls a row to the top of the list, so that what unfolds below it is in view. */
  async function raise(row: HTMLElement) {
    await tick();
    const list = row.parentElement;
    list?.scrollBy(0, row.getBoundingClientRect().top - list.getBoundingClientRect().top);
  }

  function showEvent(event: number) {
    layout.show('timeline');
    chat.select(event);
  }

  async function create() {
    const title = t('从这段回复生成检查', 'Make checks from this reply');
    const name = await askText({ title, label: t('名称', 'Name'), value: workspace.mode ?? '' });
    if (!name) return;
    await addChecks(name, reply.text, chat.runId);
    onchoose(name);
    await edit(name);
  }
</script>

{#if report.name === null}
  <EmptyState
    icon={ListChecks}
    title={t('还没有检查', 'No checks yet')}
    hint={t(
      '检查能发现缺少的标签、编造的 ID、漏掉的日期等。可以从任何一段回复生成；这段回复自己的问题会标成红色。',
      'Checks find missing tags, invented ids and skipped days. Make them from any reply: its own faults show in red.',
    )}
  >
    <Button disabled={!reply.text} onclick={create}>{t('从这段回复生成', 'Make them from this reply')}</Button>
  </EmptyState>
{:else}
  {const name = $derived(report.name)}
  <Bar>
    <Select
      options={report.names.map((value) => ({ value, label: value }))}
      aria-label={t('检查', 'Checks')}
      bind:value={() => name, onchoose}
    />
    <span class="grow"></span>
    <Button variant="ghost" small disabled={!reply.text} onclick={create}>{t('新建', 'New')}</Button>
    <Button icon={Pencil} title={t('在 studio.toml 里编辑', 'Edit in studio.toml')} onclick={() => edit(name)} />
  </Bar>
  {#if report.problem}<Banner tone="danger">{say(report.problem)}</Banner>{/if}
  <div class="scroll" data-testid="checks">
    {#each report.results as result, index (index)}
      <Finding
        status={result.status}
        onclick={({ currentTarget }) => {
          unfolded = unfolded === index ? null : index;
          if (result.marks.length) void raise(currentTarget);
        }}
      >
        {say(result.title)}
        {#if result.marks.some((mark) => mark.row)}<span class="link">{t('查看数据行', 'Show the rows')}</span>{/if}
      </Finding>
      {const marks = $derived(result.marks.filter((mark) => mark.status !== 'passed' || unfolded === index))}
      {#each marks.slice(0, MAX_MARKS) as mark, at (at)}
        <Finding
          nested
          status={mark.status}
          onclick={({ currentTarget }) => {
            opened = mark;
            if (mark.row) void raise(currentTarget);
            onshow(mark.span);
          }}
        >
          {say(mark.message)}
        </Finding>
        {#if mark.row && opened === mark}
          {const event = $derived(report.events[mark.row.set])}
          <div class="data-row" data-testid="data-row">
            <KeyValue rows={mark.row.values} />
            {#if event !== undefined}
              <Button small onclick={() => showEvent(event)}>{t('在时间线里查看', 'Show in the timeline')}</Button>
            {/if}
          </div>
        {/if}
      {/each}
    {/each}
  </div>
{/if}

<style>
  .link {
    margin-left: 6px;
    color: var(--accent);
  }

  .data-row {
    margin: 2px 10px 6px 30px;
    padding: 4px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
