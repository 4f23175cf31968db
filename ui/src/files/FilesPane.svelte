<script lang="ts">
  import { Folder } from 'lucide';
  import { revealFile } from '../api/files';
  import { ActionButton, copyText, remembered, t, workspace } from '../app';
  import { editor } from '../editor';
  import { analysis } from '../editor/analysis.svelte';
  import { documents } from '../editor/documents.svelte';
  import Outline from '../editor/Outline.svelte';
  import { Icon, type MenuItem, Section, showMenu, Split, Tree } from '../kit';
  import { baseName, folderOf, iconOf } from './names';
  import { newFile, remove, rename } from './operations';

  const FEW_FILES = 8;
  const outlineOpen = remembered('files.outline', true);
  const files = $derived(workspace.current?.files ?? []);
  const nodes = $derived(files.map(({ path, folder }) => ({ id: path, folder, depth: path.split('/').length - 1 })));

  /** A click leaves the focus in the tree, so that F2 and Delete mean the file. Enter goes on to the editor. */
  let isPointing = false;

  function menuOf({ id, folder }: (typeof nodes)[number]): MenuItem[] {
    const fixed = workspace.current?.lone;
    return [
      { label: t('新建文件…', 'New file…'), run: () => newFile(folder ? `${id}/` : folderOf(id)) },
      { label: t('复制路径', 'Copy the path'), run: () => copyText(id) },
      { label: t('在文件管理器中显示', 'Show in the file manager'), run: () => revealFile(id) },
      'separator',
      { label: t('重命名…', 'Rename…'), keys: 'F2', disabled: fixed, run: () => rename(id) },
      { label: t('删除…', 'Delete…'), disabled: fixed, danger: true, run: () => remove(id) },
    ];
  }
</script>

{#snippet tree()}
  <header class="row">
    <span class="grow ellipsis" title={workspace.current?.path}>{workspace.current?.name}</span>
    <ActionButton id="file.new" small />
    <ActionButton id="workspace.openRecent" label={t('最近', 'Recent')} small />
  </header>
  <Tree
    {nodes}
    current={editor.file}
    startsCollapsed={({ id }) => files.length > FEW_FILES && !editor.file?.startsWith(`${id}/`)}
    isContainer={({ folder }) => folder}
    onactivate={({ id }) => documents.show(id, !isPointing)}
    onpointerdown={() => (isPointing = true)}
    onkeydowncapture={() => (isPointing = false)}
    onmenu={(node, event) => showMenu(event, menuOf(node))}
    ondelete={({ id }) => !workspace.current?.lone && remove(id)}
    onrename={({ id }) => !workspace.current?.lone && rename(id)}
    aria-label={t('文件', 'Files')}
    data-testid="files"
  >
    {#snippet row({ id, folder })}
      {const problems = $derived(analysis.files.find(({ file }) => file === id))}
      <Icon icon={folder ? Folder : iconOf(id)} size={13} color="var(--text-faint)" />
      <span class="grow ellipsis" title={id}>{baseName(id)}</span>
      {#if problems?.errors || problems?.warnings}
        <small style:color={problems.errors ? 'var(--danger)' : 'var(--warning)'}>
          {problems.errors || problems.warnings}
        </small>
      {/if}
      {#if documents.find(id)?.status.edited}<i title={t('未保存', 'Unsaved')}></i>{/if}
    {/snippet}
  </Tree>
  {#if workspace.current?.hasMoreFiles}
    <p class="muted">{t('文件太多，较深的文件没有列出', 'There are too many files to list the deeper ones')}</p>
  {/if}
{/snippet}

{#snippet outline()}
  <Section title={t('大纲', 'Outline')} class={outlineOpen.value ? 'fill' : ''} bind:open={outlineOpen.value}>
    <Outline />
  </Section>
{/snippet}

{#if outlineOpen.value}
  <Split
    id="outline"
    direction="column"
    initial={Math.min(230, 60 + 24 * nodes.length)}
    min={76}
    first={tree}
    second={outline}
  />
{:else}
  {@render tree()}
  {@render outline()}
{/if}

<style>
  header {
    flex: none;
    gap: 0;
    height: 30px;
    padding: 0 5px 0 12px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
  header span {
    font-weight: 600;
  }
  p {
    margin: 4px 12px;
    font-size: var(--text-sm);
  }
  small {
    font-size: 11px;
  }
  i {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent);
  }
</style>
