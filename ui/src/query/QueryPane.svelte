<!-- One query's placeholders, beside its rows and who gave them. -->
<script lang="ts">
  import { FileCode, Play, Square, Table2 } from 'lucide';
  import { stopQuery } from '../api/query';
  import type { Answerer } from '../api/types';
  import { say, t } from '../app';
  import { answererName, duration } from '../debug/styles';
  import { editor } from '../editor';
  import { Badge, Banner, Bar, Button, DataGrid, EmptyState, Field, Input, Spinner, type Tone } from '../kit';
  import { query } from './query.svelte';

  const { name, form, answer } = $derived(query);
  const toneOf = (by: Answerer): Tone => (by === 'live' ? 'success' : by === 'nobody' ? 'warning' : 'standIn');

  function count(shown: number, all: number) {
    if (shown < all) return t(`共 ${all} 行，显示前 ${shown} 行`, `The first ${shown} of ${all} rows`);
    return t(`${all} 行`, all === 1 ? '1 row' : `${all} rows`);
  }
</script>

{#if name}
  <Bar>
    {#if query.busy}
      <Button small icon={Square} onclick={() => stopQuery()}>{t('停止', 'Stop')}</Button>
    {:else}
      <Button small icon={Play} data-testid="query-run" onclick={() => query.run()}>{t('运行', 'Run')}</Button>
    {/if}
    <strong class="ellipsis">{name.name}</strong>
    <span class="row grow muted" data-testid="query-status">
      {#if query.busy}
        <Spinner />
      {:else if answer}
        <Badge tone={toneOf(answer.by)} data-by={answer.by}>{answererName(answer.by)}</Badge>
        {#if !answer.fault}<span class="ellipsis">{count(answer.rows.length, answer.rowCount)}</span>{/if}
        {#if answer.elapsedMs !== null}<span class="ellipsis">{duration(answer.elapsedMs)}</span>{/if}
      {/if}
    </span>
    {#if form}<Button small icon={FileCode} title={t('源码', 'Source')} onclick={() => editor.reveal(form.loc)} />{/if}
  </Bar>
  <div class="columns">
    {#if form && form.fields.length > 0}
      <div class="fields">
        {#each form.fields as field (field.name)}
          <Field label="@{field.name}">
            <Input
              mono
              data-field={field.name}
              placeholder={field.value ?? 'NULL'}
              bind:value={query.typed[field.name]}
              onenter={() => query.run()}
            />
          </Field>
        {/each}
      </div>
    {/if}
    <div class="result" data-testid="query-result">
      {#if query.problem}<Banner tone="danger">{query.problem}</Banner>{/if}
      {#if answer}
        {#if answer.fault}<Banner tone="danger">{say(answer.fault.message)}</Banner>{/if}
        {#if answer.findings.length > 0}<Banner tone="warning">{answer.findings.map(say).join(' ')}</Banner>{/if}
        {#if answer.changed > 0}
          <Banner>
            {t(
              `没有保留任何写入。在一轮对话里，它会改动本地的 ${answer.changed} 行。`,
              `Nothing that it wrote was kept. Local rows that it would change in a turn: ${answer.changed}.`,
            )}
          </Banner>
        {/if}
        {#if answer.columns.length > 0}
          <div class="fill"><DataGrid columns={answer.columns} rows={answer.rows} /></div>
        {/if}
      {/if}
    </div>
  </div>
{:else}
  <EmptyState
    icon={Table2}
    title={t('还没有运行查询', 'No query has been run')}
    hint={t('把光标放进 <sql>，然后按 Alt+X。', 'Put the cursor in an <sql>, and press Alt+X.')}
  />
{/if}

<style>
  strong {
    font-weight: 600;
  }
  .columns {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .fields {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 8px;
    width: 170px;
    padding: 8px 10px;
    overflow: auto;
    border-right: 1px solid var(--border);
  }
  .result {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    overflow: auto;
  }
</style>
