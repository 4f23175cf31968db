<!-- Before a chat is saved: the turns that will be left out, and what to make of each of its faults. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { reviewChat } from '../api/suites';
  import type { ChatFlaw, ChatReview, FlawHandling } from '../api/types';
  import { latest, say, t } from '../app';
  import { Badge, Banner, Button, Dialog, Select } from '../kit';

  type Handlings = Record<string, FlawHandling>;

  interface Props {
    run: string;
    initial: ChatReview;
    close: (handlings?: Handlings) => unknown;
  }

  const { run, initial, close }: Props = $props();

  let review = $state.raw(untrack(() => initial));
  let handlings = $state.raw<Handlings>({});
  const total = $derived(review.kept + review.leftOut.length);
  const reviewAgain = latest(async () => (review = await reviewChat(run, handlings)));

  function choose(flaw: ChatFlaw, handling: FlawHandling) {
    handlings = { ...handlings, [flaw.id]: handling };
    void reviewAgain();
  }

  const kindOf = ({ kind }: ChatFlaw) =>
    ({
      finding: t('警告', 'Warning'),
      repeatedCall: t('重复调用', 'Doubled call'),
      failedCheck: t('检查未通过', 'Failed check'),
      failedTurn: t('失败的一轮', 'Failed turn'),
    })[kind];

  function optionsOf({ kind, choices }: ChatFlaw) {
    const labels = {
      allow: kind === 'failedTurn' ? t('不保存这一轮', 'Leave the turn out') : t('不作检查', 'Pass either way'),
      forbid: t('修好之前不通过', 'Fail until it is mended'),
      expect: t('视为预期行为', 'Expect it'),
    };
    return choices.map((value) => ({ value, label: labels[value] }));
  }

  function turnsOf({ turns }: ChatFlaw) {
    const listed = turns.slice(0, 5).join(', ') + (turns.length > 5 ? '…' : '');
    return t(`第 ${listed} 轮`, `${turns.length > 1 ? 'Turns' : 'Turn'} ${listed}`);
  }
</script>

<Dialog title={t('存为用例', 'Save as a test')} width={640} onclose={() => close()} data-testid="save-dialog">
  {#if review.leftOut.length > 0}
    <Banner tone="warning" data-testid="left-out">
      <strong>
        {review.kept === 0
          ? t('没有可以保存的轮次。', 'No turn can be saved.')
          : t(`${total} 轮里只保存前 ${review.kept} 轮。`, `Only ${review.kept} of ${total} turns will be saved.`)}
      </strong>
      <ul>
        {#each review.leftOut as { turn, message, reason } (turn)}
          <li>{t(`第 ${turn} 轮“${message}”：`, `Turn ${turn}, "${message}": `)}{say(reason)}</li>
        {/each}
      </ul>
    </Banner>
  {/if}
  {#if review.flaws.length > 0}
    <p class="muted">
      {t(
        '这段对话有以下问题。除非选择“视为预期行为”，以后修好它们不会让用例失败。',
        'This chat has the faults below. Mending one later will not fail the case, unless you choose to expect it.',
      )}
    </p>
    {#each review.flaws as flaw (flaw.id)}
      <div class="flaw" data-flaw={flaw.id}>
        <div class="grow">
          <Badge tone={flaw.kind === 'failedTurn' ? 'danger' : 'warning'}>{kindOf(flaw)}</Badge>
          <small class="muted">{turnsOf(flaw)}</small>
          <div>{say(flaw.message)}</div>
        </div>
        <Select
          options={optionsOf(flaw)}
          aria-label={say(flaw.message)}
          style="flex: 0 0 180px"
          bind:value={() => handlings[flaw.id] ?? 'allow', (handling) => choose(flaw, handling)}
        />
      </div>
    {/each}
  {/if}
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" disabled={review.kept === 0} data-testid="save-scenario" onclick={() => close(handlings)}>
      {review.leftOut.length > 0 && review.kept > 0
        ? t(`保存前 ${review.kept} 轮`, `Save ${review.kept} of ${total} turns`)
        : t('保存', 'Save')}
    </Button>
  {/snippet}
</Dialog>

<style>
  ul {
    max-height: 140px;
    margin: 4px 0 0;
    padding-left: 16px;
    overflow: auto;
  }
  .flaw {
    display: flex;
    align-items: center;
    gap: 16px;
    padding-top: 10px;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  small {
    margin-left: 4px;
  }
</style>
