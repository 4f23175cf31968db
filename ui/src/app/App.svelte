<script lang="ts">
  import { innerHeight, innerWidth } from 'svelte/reactivity/window';
  import { useLang } from '../api/app';
  import type { Fault } from '../api/types';
  import EditorArea from '../editor/EditorArea.svelte';
  import { Banner, Button, Split } from '../kit';
  import Toasts from '../kit/Toasts.svelte';
  import { handleShortcut } from './actions';
  import { appearance, say, t } from './appearance.svelte';
  import { areas } from './areas.svelte';
  import Dock from './Dock.svelte';
  import { layout } from './layout.svelte';
  import { registry } from './registry';
  import StatusBar from './StatusBar.svelte';
  import Toolbar from './Toolbar.svelte';
  import { workspace } from './workspace.svelte';

  let { storeFault }: { storeFault: Fault | null } = $props();
  const path = $derived(workspace.current?.path);
  const [side, center, right, bottom] = $derived((['side', 'center', 'right', 'bottom'] as const).map(layout.isOpen));
  const hidden = (first?: boolean, second?: boolean) => (first ? (second ? null : 'second') : 'first');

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

{#snippet top()}
  <Split
    id="right"
    sized="second"
    initial={Math.round((innerWidth.current ?? 0) * 0.34)}
    min={260}
    hide={hidden(center, right)}
  >
    {#snippet first()}<EditorArea />{/snippet}
    {#snippet second()}{#if areas.areLoaded}<Dock name="right" />{/if}{/snippet}
  </Split>
{/snippet}

{#snippet main()}
  <Split
    id="bottom"
    direction="column"
    sized="second"
    initial={Math.round((innerHeight.current ?? 0) * 0.36)}
    hide={hidden(center || right, bottom)}
    first={top}
  >
    {#snippet second()}{#if areas.areLoaded}<Dock name="bottom" />{/if}{/snippet}
  </Split>
{/snippet}

<div class="app fill" data-testid="app" aria-busy={!areas.areLoaded}>
  <Toolbar />
  {#if storeFault}
    <Banner tone="warning" data-testid="store-fault">
      {say(storeFault.message)}
      {#snippet actions()}<Button small onclick={() => (storeFault = null)}>{t('知道了', 'Dismiss')}</Button>{/snippet}
    </Banner>
  {/if}
  {#if path}
    {#key path}
      <Split id="side" initial={220} min={170} hide={hidden(side, center || right || bottom)} second={main}>
        {#snippet first()}{#if areas.areLoaded}<Dock name="side" />{/if}{/snippet}
      </Split>
    {/key}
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
