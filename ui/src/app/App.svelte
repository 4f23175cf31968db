<script lang="ts">
  import { useLang } from '../api/app';
  import type { Fault } from '../api/types';
  import { Banner, Button } from '../kit';
  import Toasts from '../kit/Toasts.svelte';
  import { handleShortcut } from './actions';
  import { appearance, say, t } from './appearance.svelte';
  import { areas } from './areas.svelte';
  import { registry } from './registry';
  import StatusBar from './StatusBar.svelte';
  import Toolbar from './Toolbar.svelte';
  import Workbench from './Workbench.svelte';
  import { workspace } from './workspace.svelte';

  let { storeFault }: { storeFault: Fault | null } = $props();
  const path = $derived(workspace.current?.path);

  $effect.pre(() => {
    document.documentElement.dataset.theme = appearance.dark ? 'dark' : 'light';
  });

  $effect.pre(() => {
    document.documentElement.lang = appearance.lang === 'zh' ? 'zh-CN' : 'en';
    void useLang(appearance.lang);
  });

  /** The web view's own menu offers Back and Reload, except over text. */
  function oncontextmenu(event: MouseEvent) {
    const isEditable = event.target instanceof Element && event.target.closest('input, textarea, [contenteditable]');
    if (!isEditable && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window onkeydowncapture={handleShortcut} {oncontextmenu} />

<div class="app fill" data-testid="app" aria-busy={!areas.areLoaded}>
  <Toolbar />
  {#if storeFault}
    <Banner tone="warning" data-testid="store-fault">
      {say(storeFault.message)}
      {#snippet actions()}<Button small onclick={() => (storeFault = null)}>{t('知道了', 'Dismiss')}</Button>{/snippet}
    </Banner>
  {/if}
  {#if path}
    {#key path}<Workbench />{/key}
    <StatusBar />
  {:else}
    {#await import('../files/Welcome.svelte') then { default: Welcome }}<Welcome />{/await}
  {/if}
</div>

{#each areas.areLoaded ? registry.overlays : [] as Overlay (Overlay)}<Overlay />{/each}
<Toasts />

<style>
  .app {
    height: 100%;
    isolation: isolate;
  }
</style>
