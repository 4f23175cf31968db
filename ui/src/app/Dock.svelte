<script lang="ts">
  import Tabs from '../kit/Tabs.svelte';
  import { layout } from './layout.svelte';
  import Lazy from './Lazy.svelte';
  import MaximizeButton from './MaximizeButton.svelte';
  import type { DockName } from './registry';

  const { name }: { name: DockName } = $props();
  const panes = $derived(layout.panesIn(name));
  const activeId = $derived(layout.activeIn(name)?.id ?? '');
  const tabs = $derived(panes.map(({ id, title, badge }) => ({ id, label: title(), badge: badge?.() })));
  const everShown = $state<Record<string, boolean>>({});

  $effect(() => {
    if (layout.isOpen(name)) everShown[activeId] = true;
  });
</script>

<section class="fill" aria-label={layout.activeIn(name)?.title()} data-dock={name}>
  <header>
    <Tabs items={tabs} bind:value={() => activeId, layout.show} />
    {#if name !== 'side'}<MaximizeButton region={name} />{/if}
  </header>
  {#each panes as { id, load, title } (id)}
    {#if everShown[id]}
      <div class="fill pane" role="tabpanel" aria-label={title()} hidden={id !== activeId} data-pane={id}>
        <Lazy {load} />
      </div>
    {/if}
  {/each}
</section>

<style>
  section:not([data-dock='side']) {
    background: var(--bg);
  }
  header {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    padding: 0 5px 0 3px;
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .pane {
    overflow: hidden;
  }
</style>
