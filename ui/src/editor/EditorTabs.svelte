<script lang="ts">
  import { type IconNode, X } from 'lucide';
  import { tick } from 'svelte';
  import { closePage, t } from '../app';
  import MaximizeButton from '../app/MaximizeButton.svelte';
  import { pages } from '../app/pages.svelte';
  import { baseName, iconOf } from '../files/names';
  import { Icon, showMenu } from '../kit';
  import { tabAfterKey } from '../kit/tabKeys';
  import type { OpenDocument } from './document.svelte';
  import { documents } from './documents.svelte';
  import { close } from './saving';

  interface Tab {
    id: string;
    label: string;
    icon?: IconNode;
    active: boolean;
    edited?: boolean;
    show: (focus: boolean) => unknown;
    close: () => unknown;
    menu?: (event: MouseEvent) => unknown;
  }

  function fileTab(document: OpenDocument): Tab {
    const { file } = document;
    const others = documents.all.filter((other) => other !== document);
    return {
      id: file,
      label: others.some((other) => baseName(other.file) === baseName(file)) ? file : baseName(file),
      icon: iconOf(file),
      active: document === documents.active && pages.activeId === null,
      edited: document.status.edited,
      show: (focus) => documents.show(file, focus),
      close: () => close(document),
      menu: (event) =>
        showMenu(event, [
          { label: t('关闭', 'Close'), run: () => close(document) },
          { label: t('关闭其他', 'Close the others'), disabled: others.length === 0, run: () => close(...others) },
        ]),
    };
  }

  const tabs: Tab[] = $derived([
    ...documents.all.map(fileTab),
    ...pages.open.map(({ id, title, icon }) => ({
      id: `page:${id}`,
      label: title(),
      icon,
      active: id === pages.activeId,
      show: () => (pages.activeId = id),
      close: () => closePage(id),
    })),
  ]);

  let strip: HTMLElement;
  const activeId = $derived(tabs.find((tab) => tab.active)?.id);

  $effect(() => {
    if (activeId) strip.querySelector('.active')?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
  });

  async function onkeydown(event: KeyboardEvent) {
    const next = tabAfterKey(event, tabs, (tab) => tab.active);
    if (!next) return;
    await next.show(false);
    await tick();
    strip.querySelector<HTMLElement>('[aria-selected=true]')?.focus();
  }
</script>

<header>
  <div role="tablist" bind:this={strip} onwheel={(event) => (strip.scrollLeft += event.deltaY)}>
    {#each tabs as tab (tab.id)}
      <div class={['tab', { active: tab.active, edited: tab.edited }]} data-file-tab={tab.id} data-edited={tab.edited}>
        <button
          role="tab"
          class="row"
          aria-selected={tab.active}
          title={tab.menu ? tab.id : undefined}
          tabindex={tab.active ? 0 : -1}
          onclick={() => tab.show(true)}
          {onkeydown}
          onauxclick={(event) => event.button === 1 && tab.close()}
          oncontextmenu={tab.menu}
        >
          {#if tab.icon}<Icon icon={tab.icon} size={13} />{/if}
          <span class="ellipsis">{tab.label}</span>
        </button>
        <button
          class="close"
          tabindex="-1"
          aria-hidden="true"
          title={tab.edited ? t('未保存；关闭', 'Unsaved; close') : t('关闭', 'Close')}
          onclick={tab.close}
        >
          <Icon icon={X} size={12} />
        </button>
      </div>
    {/each}
  </div>
  <MaximizeButton region="center" />
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    height: 33px;
    padding-right: 5px;
    background: var(--bg-panel);
    box-shadow: inset 0 -1px var(--border);
  }
  [role='tablist'] {
    display: flex;
    flex: 1;
    height: 100%;
    overflow-x: auto;
  }
  [role='tablist']::-webkit-scrollbar {
    display: none;
  }
  .tab {
    display: flex;
    flex: none;
    align-items: center;
    padding-right: 5px;
    border-right: 1px solid var(--border);
    color: var(--text-muted);
  }
  .tab:hover {
    color: var(--text);
  }
  .tab.active {
    background: var(--bg);
    color: var(--text);
  }
  [role='tab'] {
    max-width: 240px;
    height: 100%;
    padding: 0 4px 0 12px;
  }
  .close {
    display: grid;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 4px;
  }
  .close:hover {
    background: var(--bg-hover);
  }
  .tab:not(.active, :hover) .close :global(svg),
  .edited .close:not(:hover) :global(svg) {
    visibility: hidden;
  }
  .edited .close:not(:hover) {
    background: radial-gradient(circle, var(--accent) 3.5px, transparent 4.2px);
  }
</style>
