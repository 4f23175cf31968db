<script lang="ts">
  import { ActionButton } from '../app';
  import { chat } from './chat.svelte';

  const state = $derived(chat.question ? 'asking' : chat.paused ? 'paused' : chat.busy ? 'running' : 'idle');
</script>

<div class="row" data-testid="run-state" data-state={state} data-revision={chat.revision}>
  <span class="row main">
    {#if chat.paused}
      <ActionButton id="debug.continue" label variant="primary" />
    {:else if chat.busy}
      <ActionButton id="debug.pause" label variant="default" />
    {:else}
      <ActionButton id="debug.run" label variant="primary" />
    {/if}
  </span>
  <ActionButton id="debug.start" label active={chat.armed} />
  <span class="rule"></span>
  {#each ['back', 'over', 'into', 'out', 'stop'] as name (name)}<ActionButton id="debug.{name}" />{/each}
</div>

<style>
  div {
    gap: 1px;
  }
  /* The buttons after it stay put while its label changes. */
  .main {
    justify-content: flex-end;
    width: 96px;
    margin-right: 3px;
  }
  .rule {
    width: 1px;
    height: 16px;
    margin: 0 4px;
    background: var(--border-strong);
  }
</style>
