<script lang="ts">
  import { History, Scale } from 'lucide';
  import { untrack } from 'svelte';
  import { ActionButton, layout, t, workspace } from '../app';
  import { Button, EmptyState } from '../kit';
  import AbPage from './AbPage.svelte';
  import { isComparison, suites } from './suites.svelte';

  const last = $derived(suites.batches.find(isComparison));

  $effect(() => {
    if (workspace.current?.root && layout.isVisible('ab')) untrack(() => void suites.reload());
  });
</script>

{#if suites.comparison}
  {#key suites.comparison}<AbPage batch={suites.comparison.id} />{/key}
{:else}
  <EmptyState
    icon={Scale}
    title={t('在同一批用例上对比两个版本', 'Compare two versions on the same cases')}
    hint={t(
      '两个模式、两个模型，或者当前文件和某个 git 版本。',
      'Two modes, two models, or the file as it is and a git revision of it.',
    )}
  >
    <ActionButton id="tests.compare" label variant="primary" />
    {#if last}<Button icon={History} onclick={() => suites.show(last)}>{t('上次的结果', 'Last result')}</Button>{/if}
  </EmptyState>
{/if}
