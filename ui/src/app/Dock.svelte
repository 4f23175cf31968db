<script lang="ts">
  import { X } from 'lucide';
  import Button from '../kit/Button.svelte';
  import Tabs from '../kit/Tabs.svelte';
  import { t } from './appearance.svelte';
  import { layout } from './layout.svelte';
  import Lazy from './Lazy.svelte';
  import MaximizeButton from './MaximizeButton.svelte';
  import { type DockName, registry } from './registry';

  const { name }: { name: DockName } = $props();
  const active = $derived(layout.activeIn(name));
  const tabs = $derived(layout.panesIn(name).map(({ id, title, badge }) => ({ id, label: title(), badge: badge?.() })));
  /** They stay mounted, in the other layouts too. */
  const everShown = $state<Record<string, boolean>>({});

  $effect(() => {
    if (active && layout.isOpen(name)) everShown[active.id] = true;
  });
</script>

<section class="fill" aria-label={active?.title()} data-dock={name}>
  <header>
    <Tabs items={tabs} bind:value={() => active?.id ?? '', layout.show} />
    <span class="grow"></span>
    {#if active?.tools}<active.tools />{/if}
    {#if name !== 'side' && layout.has('center')}<MaximizeButton region={name} />{/if}
    {#if name === 'bottom'}<Button small icon={X} title={t('关闭', 'Close')} onclick={() => layout.toggle(name)} />{/if}
  </header>
  {#each registry.panes.filter(({ id }) => everShown[id]) as { id, load, title } (id)}
    <div class="fill pane" role="tabpanel" aria-label={title()} hidden={id !== active?.id} data-pane={id}>
      <Lazy {load} />
    </div>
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
    padding: 0 5px 0 3px;
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .pane {
    overflow: hidden;
  }
</style>
