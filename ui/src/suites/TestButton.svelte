<script lang="ts">
  import { untrack } from 'svelte';
  import { ActionButton, layout, t, workspace } from '../app';
  import { suites } from './suites.svelte';

  const root = $derived(workspace.current?.root);

  $effect(() => {
    const opened = root;
    untrack(() => void suites.follow(opened));
  });
</script>

{#if suites.progress}
  <ActionButton id="tests.stop" label="{suites.progress.done}/{suites.progress.total}" />
{:else if layout.name === 'evaluate' && suites.grid}
  <span><ActionButton id="tests.runGrid" label variant="primary" /></span>
{:else if layout.name === 'evaluate'}
  <span><ActionButton id="tests.runAll" label={t('运行全部测试', 'Run all tests')} variant="primary" /></span>
{/if}

<style>
  /* As wide as the chat's controls, whose place it takes. */
  span {
    display: grid;
    width: 161px;
  }
</style>
