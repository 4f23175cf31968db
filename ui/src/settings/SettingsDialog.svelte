<script lang="ts">
  import { FolderOpen } from 'lucide';
  import { t, workspace } from '../app';
  import { Dialog, EmptyState, Tabs } from '../kit';
  import EnvironmentsPage from './EnvironmentsPage.svelte';
  import ModelsPage from './ModelsPage.svelte';
  import type { SettingsPage } from './settings.svelte';
  import TrustPage from './TrustPage.svelte';
  import { Unsaved } from './unsaved';

  interface Props {
    page: SettingsPage;
    add: boolean;
    close: () => unknown;
  }

  let { page, add, close }: Props = $props();
  const unsaved = new Unsaved();

  const pages = $derived([
    { id: 'models', label: t('模型', 'Models') },
    { id: 'environments', label: t('环境', 'Environments') },
    { id: 'trust', label: t('信任', 'Trust') },
  ] as const);

  const turnTo = (next: SettingsPage) =>
    unsaved.leave(() => {
      page = next;
      add = false;
    });
</script>

<Dialog
  title={t('设置', 'Settings')}
  width={800}
  height={620}
  flush
  onclose={() => unsaved.leave(close)}
  data-testid="settings"
>
  <div class="tabs"><Tabs items={pages} bind:value={() => page, (next) => void turnTo(next)} /></div>
  {#if page === 'models'}
    <ModelsPage {add} {unsaved} {close} />
  {:else if !workspace.current}
    <EmptyState
      icon={FolderOpen}
      title={t('请先打开文件或文件夹', 'Open a file or folder first')}
      hint={t('这些设置属于各个工作区。', 'Each workspace has its own.')}
    />
  {:else if page === 'environments'}
    <EnvironmentsPage {unsaved} />
  {:else}
    <TrustPage />
  {/if}
</Dialog>

<style>
  .tabs {
    display: flex;
    flex: none;
    height: 34px;
    padding: 0 8px;
    border-bottom: 1px solid var(--border);
  }
</style>
