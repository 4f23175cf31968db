<script lang="ts">
  import { CircleAlert, Download, FolderOpen } from 'lucide';
  import { untrack } from 'svelte';
  import { verifyRows as verify } from '../api/runs';
  import type { Verification } from '../api/types';
  import { describe, latest, say, t, workspace } from '../app';
  import { Banner, Bar, Button, EmptyState, Section, Spinner } from '../kit';
  import MismatchView from './MismatchView.svelte';
  import { importRuns, verifyRows } from './operations.svelte';

  const { path }: { path: string } = $props();

  let result = $state.raw<Verification | null>(null);
  let failure = $state.raw<unknown>(null);

  const refresh = latest(async () => {
    try {
      [result, failure] = [await verify(path), null];
    } catch (error) {
      [result, failure] = [null, error];
    }
  });

  $effect(() => {
    void [path, workspace.settled];
    untrack(() => void refresh());
  });

  const scope = ({ chats, modes, endpointCalls }: Verification) =>
    t(
      `${chats} 个对话，模式 ${modes.join('、')}；另比较了 ${endpointCalls} 次接口和命令调用。没有调用模型、数据库或网络。`,
      `Chats: ${chats}. Modes: ${modes.join(', ')}. Calls of endpoints and commands also compared: ${endpointCalls}. No model, database or network was used.`,
    );
</script>

<Bar>
  <span class="grow ellipsis muted" title={path}>{path}</span>
  <Button small icon={Download} disabled={!result} data-testid="import-rows" onclick={() => importRuns(path)}>
    {t('导入这些对话', 'Import these chats')}
  </Button>
  <Button small icon={FolderOpen} onclick={verifyRows}>{t('换一个文件…', 'Other rows…')}</Button>
</Bar>
{#if result}
  <Banner tone={result.passed ? 'success' : 'danger'} data-testid="verdict" data-passed={result.passed}>
    <strong>{say(result.summary)}</strong>
    <div class="muted">{scope(result)}</div>
  </Banner>
  <div class="scroll">
    {#each result.skipped as reason, index (index)}
      <Banner tone="warning">{say(reason)}</Banner>
    {/each}
    {#each result.mismatches as mismatch, index (index)}
      <MismatchView {mismatch} />
    {/each}
    {#if result.learnt.length > 0}
      <Section title={t('从这些行得知的请求参数', 'Request parameters learnt from the rows')} data-testid="learnt">
        <dl>
          {#each result.learnt as { name, values } (name)}
            <dt>@{name}</dt>
            <dd>{values.join(' | ')}</dd>
          {/each}
        </dl>
      </Section>
    {/if}
  </div>
{:else if failure}
  <EmptyState
    icon={CircleAlert}
    title={t('无法核对这些行', 'These rows cannot be verified')}
    hint={describe(failure)}
    data-testid="verify-failure"
  />
{:else}
  <EmptyState title={t('正在回放…', 'Playing the chats again…')}><Spinner /></EmptyState>
{/if}

<style>
  strong {
    display: block;
  }
  strong::first-letter {
    text-transform: uppercase;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 2px 16px;
    margin: 0;
    padding: 6px 12px;
    font-family: var(--font-mono);
    font-size: var(--text-sm);
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
    user-select: text;
  }
</style>
