<script lang="ts">
  import { FileCode } from 'lucide';
  import { onMount, untrack } from 'svelte';
  import { setTitle } from '../api/app';
  import { bringToFront } from '../api/files';
  import { ActionButton, appearance, t, workspace } from '../app';
  import { areas } from '../app/areas.svelte';
  import { holdingCalls } from '../app/ipc';
  import Lazy from '../app/Lazy.svelte';
  import { pages } from '../app/pages.svelte';
  import { baseName, isModeFile } from '../files/names';
  import { EmptyState } from '../kit';
  import { analysis } from './analysis.svelte';
  import DiskBanner from './DiskBanner.svelte';
  import { documents } from './documents.svelte';
  import './editor.css';
  import EditorTabs from './EditorTabs.svelte';
  import { applyPreferences, showsHints } from './preferences';

  const front = $derived(pages.activeId === null ? documents.active : null);
  const title = $derived.by(() => {
    const file = front && `${front.status.edited ? '• ' : ''}${baseName(front.file)}`;
    return [file, !workspace.current?.lone && workspace.current?.name].filter(Boolean).join(' — ');
  });

  $effect(() => {
    void setTitle(title);
  });

  $effect(() => {
    for (const { view } of documents.all) applyPreferences(view);
  });

  $effect(() => {
    void [workspace.settled, documents.active, showsHints.value, appearance.lang];
    if (areas.areLoaded) untrack(() => void analysis.afterPause());
  });

  // Of two files with the same mode, the one in front runs.
  $effect(() => {
    const file = documents.active?.file;
    if (!file || !isModeFile(file)) return;
    void holdingCalls(() => bringToFront(file)).then((hasOvertaken) => hasOvertaken && workspace.noteEdit());
  });

  onMount(() => {
    documents.active?.view.focus();
    return () => void setTitle('');
  });
</script>

<main class="fill" data-region="center">
  <EditorTabs />
  {#if front}<DiskBanner document={front} />{/if}
  <div class="fill stack">
    {#each documents.all as document (document)}
      <div
        class="layer editor-host"
        inert={document !== front}
        data-editor={document.file}
        {@attach (host) => host.append(document.view.dom)}
      ></div>
    {/each}
    {#each pages.open as page (page)}
      <div class="layer fill" hidden={page.id !== pages.activeId} data-page={page.id}>
        <Lazy load={page.load} props={page.props} />
      </div>
    {/each}
    {#if !front && pages.activeId === null}
      <EmptyState icon={FileCode} title={t('没有打开的文件', 'No file is open')}>
        <ActionButton id="palette.files" label variant="default" />
        <ActionButton id="file.new" label variant="default" />
      </EmptyState>
    {/if}
  </div>
</main>

<style>
  .stack {
    position: relative;
    background: var(--bg);
  }
  main {
    background: var(--bg);
  }
  .layer {
    position: absolute;
    inset: 0;
  }
  /* Still laid out, which keeps its scroll position. */
  .layer[inert] {
    visibility: hidden;
  }
</style>
