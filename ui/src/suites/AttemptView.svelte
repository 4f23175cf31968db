<!-- One run of one case: what went wrong, the reply, and its scores. -->
<script lang="ts">
  import { Bug } from 'lucide';
  import { chatPage } from '../api/preview';
  import type { TestAttempt } from '../api/types';
  import { say, t } from '../app';
  import { Badge, Button, DiffView, Icon } from '../kit';
  import { debug } from './authoring';
  import Reply from './grid/Reply.svelte';
  import StatusIcon from './StatusIcon.svelte';
  import { duration, metricName, money } from './words';

  const { attempt, numbered }: { attempt: TestAttempt; numbered: boolean } = $props();

  /** The whole chat, for as long as its trace is kept. */
  const bubbles = $derived(
    attempt.run
      ? chatPage('', attempt.run).then(
          ({ bubbles }) => bubbles,
          () => [],
        )
      : [],
  );
</script>

<article data-testid="attempt">
  {#each attempt.misses as miss, index (index)}
    <button
      class={['miss', { undecided: miss.undecided }]}
      title={t('在调试器里查看这个事件', 'Show this event in the debugger')}
      disabled={!attempt.run}
      data-testid="miss"
      onclick={() => debug(attempt, miss.event)}
    >
      <span class="grow">
        <small class="muted">{t(`第 ${miss.turn} 轮`, `Turn ${miss.turn}`)} · {miss.expectation}</small>
        {say(miss.message)}
      </span>
      <Icon icon={Bug} size={14} color="var(--text-muted)" />
    </button>
    {#if miss.difference}
      <div class="difference">
        <DiffView
          before={miss.difference[0]}
          after={miss.difference[1]}
          beforeLabel={t('期望', 'Expected')}
          afterLabel={t('实际', 'Actual')}
        />
      </div>
    {/if}
  {/each}
  <div class="row facts muted">
    <StatusIcon status={attempt.status} />
    {#if numbered}<span>#{attempt.repeat + 1}</span>{/if}
    {#if !attempt.live && attempt.length !== null}<Badge tone="standIn">{t('模拟回复', 'Scripted')}</Badge>{/if}
    {#if attempt.kept > 0}<Badge>{t('沿用已付费的回答', 'Paid before')}</Badge>{/if}
    <span class="grow ellipsis">
      {attempt.tokensEstimated ? '≈' : ''}{attempt.tokens} tokens · {duration(attempt.elapsedMs)}
      {#if attempt.cost !== null}· {t('费用', 'cost')} {money(attempt.cost)}{/if}
      {#if attempt.citationCoverage !== null}
        · {t('引用', 'cited')} {Math.round(attempt.citationCoverage * 100)}%
      {/if}
    </span>
    <Button small variant="ghost" icon={Bug} disabled={!attempt.run} onclick={() => debug(attempt)}>
      {t('调试', 'Debug')}
    </Button>
  </div>
  {#await bubbles then chat}
    {#if chat.some(({ kind }) => kind === 'user')}
      <Reply bubbles={chat} />
      {#if chat.at(-1)?.kind === 'complete'}
        <p class="score muted">{t('随后显示完成横幅。', 'The complete banner follows.')}</p>
      {/if}
    {:else if attempt.reply}
      <p class="reply">{attempt.reply}</p>
    {/if}
  {/await}
  {#each attempt.scores as { metric, value, reason, scripted }, index (index)}
    <p class="score">
      <Badge>{metricName(metric)} {value ?? t('缺失', 'missing')}</Badge>
      {#if scripted && value !== null}<Badge tone="standIn">{t('模拟评审', 'Scripted judge')}</Badge>{/if}
      <span class="muted">{say(reason)}</span>
    </p>
  {/each}
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    gap: 4px;
    padding: 0 10px 10px;
    overflow-wrap: anywhere;
  }
  .miss {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 4px 8px;
    border-left: 2px solid var(--danger);
    border-radius: 0 var(--radius) var(--radius) 0;
    background: var(--danger-soft);
    cursor: pointer;
  }
  .undecided {
    border-color: var(--warning);
    background: var(--warning-soft);
  }
  .miss:hover {
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }
  small {
    margin-right: 4px;
  }
  .difference {
    display: flex;
    max-height: 260px;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .facts,
  .score {
    font-size: var(--text-sm);
  }
  p {
    margin: 0;
  }
  .reply {
    padding: 6px 8px;
    border-radius: var(--radius);
    background: var(--bg-sunken);
    white-space: pre-wrap;
  }
</style>
