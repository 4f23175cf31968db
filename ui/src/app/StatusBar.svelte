<script lang="ts">
  import ActionButton from './ActionButton.svelte';
  import { areas } from './areas.svelte';
  import BarGroup from './BarGroup.svelte';
  import { layout } from './layout.svelte';
  import { registry } from './registry';
</script>

<footer class="row" data-testid="status">
  {#if areas.areLoaded}
    <ActionButton id="view.side" small />
    <BarGroup items={registry.status} group="left" />
    <span class="grow"></span>
    <BarGroup items={registry.status} group="right" />
    <span class="row toggles">
      {#if layout.has('bottom')}<ActionButton id="view.bottom" small />{/if}{#if layout.has('right')}<ActionButton
          id="view.right"
          small
        />{/if}
    </span>
  {/if}
</footer>

<style>
  footer {
    flex: none;
    gap: 4px;
    height: 26px;
    padding: 0 5px;
    border-top: 1px solid var(--border);
    color: var(--text-muted);
    font-size: var(--text-sm);
    white-space: nowrap;
  }
  .toggles {
    gap: 0;
  }
</style>
