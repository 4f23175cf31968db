<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../app';
  import { Banner, Button, Spinner } from '../kit';
  import type { Task } from './task.svelte';

  interface Props {
    task: Task;
    onsave: () => Promise<unknown>;
    onremove?: () => Promise<unknown>;
    buttons?: Snippet;
    children: Snippet;
  }

  const { task, onsave, onremove, buttons, children }: Props = $props();
</script>

<div class="fill">
  <div class="scroll fields">{@render children()}</div>
  {#if task.outcome}
    <div class="outcome">
      <Banner tone={task.outcome.tone} data-testid="settings-outcome">{task.outcome.text}</Banner>
    </div>
  {/if}
  <footer class="row">
    {#if onremove}
      <Button variant="ghost" onclick={() => task.run(onremove)} data-testid="settings-remove">
        {t('删除', 'Remove')}
      </Button>
    {/if}
    <span class="grow"></span>
    {#if task.busy}<Spinner />{/if}
    {@render buttons?.()}
    <Button variant="primary" onclick={() => task.run(onsave)} data-testid="settings-save">{t('保存', 'Save')}</Button>
  </footer>
</div>

<style>
  .fields {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 14px 18px;
  }
  .fields > :global(*) {
    flex: none;
  }
  .outcome {
    max-height: 120px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
  footer {
    gap: 8px;
    padding: 10px 18px;
    border-top: 1px solid var(--border);
  }
</style>
