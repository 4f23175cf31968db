<!-- Loads a pane or page on first use, and keeps its failure from taking the rest of the window. -->
<script lang="ts">
  import { CircleAlert } from 'lucide';
  import { type Component, untrack } from 'svelte';
  import Button from '../kit/Button.svelte';
  import EmptyState from '../kit/EmptyState.svelte';
  import { describe, t } from './appearance.svelte';

  const { load, props }: { load: () => Promise<{ default: Component }>; props?: object } = $props();
  let Content = $state.raw<Component>();

  void untrack(() => load()).then((module) => (Content = module.default));
</script>

<svelte:boundary>
  {#if Content}<Content {...props} />{/if}
  {#snippet failed(error, reset)}
    <EmptyState
      icon={CircleAlert}
      title={t('此面板出错了', 'This pane failed')}
      hint={describe(error)}
      data-testid="pane-failed"
    >
      <Button onclick={reset}>{t('重试', 'Try again')}</Button>
    </EmptyState>
  {/snippet}
</svelte:boundary>
