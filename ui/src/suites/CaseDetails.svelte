<script lang="ts">
  import { Camera, FileText, Play } from 'lucide';
  import { caseAttempts } from '../api/suites';
  import { t } from '../app';
  import { Button } from '../kit';
  import AttemptView from './AttemptView.svelte';
  import { revealCase } from './authoring';
  import { suites } from './suites.svelte';
  import { shortName } from './words';

  const { batch, order }: { batch: number; order: number } = $props();

  /** Of many repeats, those that did not pass say most. */
  const MOST_SHOWN = 20;
  const attempts = $derived(caseAttempts(batch, order));
</script>

<div class="scroll" data-testid="case-details">
  {#await attempts then all}
    {const [first] = $derived(all)}
    {#if first}
      {const subject = $derived({ kind: 'cases' as const, ids: [first.case] })}
      {const telling = $derived(all.toSorted((a, b) => Number(a.status === 'passed') - Number(b.status === 'passed')))}
      <header class="row">
        <strong class="grow ellipsis" title="{first.case}&#10;{first.message}">
          {shortName(first.case)} <span class="muted">{first.message}</span>
        </strong>
        {#if all.some(({ misses }) => misses.some(({ snapshot }) => snapshot))}
          <Button
            small
            icon={Camera}
            disabled={suites.busy}
            data-testid="update-snapshots"
            onclick={() => suites.run(subject, { updateSnapshots: true, repeat: 1 })}
          >
            {t('更新快照', 'Update snapshots')}
          </Button>
        {/if}
        <Button small icon={FileText} title={t('编辑用例', 'Edit the case')} onclick={() => revealCase(first)} />
        <Button
          small
          icon={Play}
          title={t('重跑', 'Rerun')}
          disabled={suites.busy}
          onclick={() => suites.run(subject)}
        />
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
