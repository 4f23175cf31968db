<script lang="ts">
  import { ActionButton, t } from '../app';
  import { chat } from './chat.svelte';

  const labels = $derived({
    back: t('后退', 'Back'),
    over: t('步过', 'Over'),
    into: t('步入', 'Into'),
    out: t('步出', 'Out'),
  });
</script>

{#if chat.rows.length > 0}
  <div data-testid="stepping">
    {#each Object.entries(labels) as [name, label] (name)}<ActionButton id="debug.{name}" {label} small />{/each}
  </div>
{/if}

<style>
  div {
    display: flex;
    margin-right: 6px;
  }
</style>
