<script lang="ts">
  import { ActionButton, layout, t } from '../app';
  import { chat } from './chat.svelte';

  const state = $derived(chat.question ? 'asking' : chat.paused ? 'paused' : chat.busy ? 'running' : 'idle');
</script>

<!-- In Evaluate, what runs is the cases. -->
<div
  class="row"
  hidden={layout.name === 'evaluate' && !chat.busy}
  data-testid="run-state"
  data-state={state}
  data-revision={chat.revision}
>
  {#if chat.paused}
    <ActionButton id="debug.continue" label variant="primary" />
  {:else if chat.busy}
    <ActionButton id="debug.pause" label variant="default" />
  {:else}
    <ActionButton id="debug.run" label variant="primary" />
  {/if}
  {#if chat.busy}
    <ActionButton id="debug.stop" label />
  {:else}
    <ActionButton id="debug.start" label={t('单步', 'Step')} active={chat.armed} />
  {/if}
</div>

<style>
  /* The pickers beside it stay put while its labels change. */
  div {
    display: grid;
    flex: none;
    grid-template-columns: 92px 66px;
    gap: 3px;
  }
</style>
