<script lang="ts">
  import { untrack } from 'svelte';
  import { ActionButton, t, workspace } from '../app';
  import { suites } from './suites.svelte';

  const root = $derived(workspace.current?.root);

  $effect(() => {
    const opened = root;
    untrack(() => void suites.follow(opened));
  });
</script>

{#if suites.progress}
  <ActionButton id="tests.stop" label="{suites.progress.done}/{suites.progress.total}" />
{:else}
  <ActionButton id="tests.runAll" label={t('测试', 'Test')} />
{/if}
