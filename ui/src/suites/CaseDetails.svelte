<script lang="ts">
  import { Check, FileText, Play, X } from 'lucide';
  import { caseAttempts } from '../api/suites';
  import { t } from '../app';
  import { Button } from '../kit';
  import AttemptView from './AttemptView.svelte';
  import { acceptChanges, revealCase } from './authoring';
  import { suites } from './suites.svelte';
  import { shortName } from './words';

  interface Props {
    batch: number;
    order: number;
    side: number;
    /** Empty in a test run. */
    column: string;
    onclose: () => unknown;
  }

  const { batch, order, side, column, onclose }: Props = $props();

  /** Of many repeats, those that did not pass say most. */
  const MOST_SHOWN = 20;
  const attempts = $derived.by(() => {
    // Accepting a change, or resuming, gives a case new results in the same batch.
    void suites.edition;
    const wanted = side;
    return caseAttempts(batch, order).then((all) => all.filter((attempt) => attempt.side === wanted));
  });
</script>

<div class="scroll" data-testid="case-details">
  {#await attempts then all}
    {const [first] = $derived(all)}
    {#if first}
      {const telling = $derived(all.toSorted((a, b) => Number(a.status === 'passed') - Number(b.status === 'passed')))}
      <header class="row">
        <strong class="grow ellipsis" title="{first.case}&#10;{first.message}">
          {shortName(first.case)} <span class="muted">{column || first.message}</span>
        </strong>
        {#if suites.changed.includes(first.case)}
          <Button
            small
            icon={Check}
            title={t('把现在的结果作为这个用例的期望', 'Make this case expect what it now does')}
            disabled={suites.busy}
            data-testid="accept-case"
            onclick={() => acceptChanges([first.case])}
          >
            {t('接受改动', 'Accept')}
          </Button>
        {/if}
        <Button
          small
          variant="ghost"
          icon={FileText}
          title={t('编辑用例', 'Edit the case')}
          onclick={() => revealCase(first)}
        >
          {t('编辑', 'Edit')}
        </Button>
        {#if !column}
          <Button small variant="ghost" icon={Play} disabled={suites.busy} onclick={() => suites.rerun([first.case])}>
            {t('重跑', 'Rerun')}
          </Button>
        {/if}
        <Button small icon={X} title={t('关闭', 'Close')} onclick={onclose} />
      </header>
      {#each telling.slice(0, MOST_SHOWN) as attempt (attempt.repeat)}
        <AttemptView {attempt} numbered={all.length > 1} />
      {/each}
    {/if}
  {/await}
</div>

<style>
  header {
    gap: 2px;
    height: 30px;
    padding: 0 6px 0 10px;
  }
  .muted {
    margin-left: 4px;
    font-weight: normal;
  }
</style>
