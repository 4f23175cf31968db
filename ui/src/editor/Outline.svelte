<script lang="ts">
  import { t } from '../app';
  import { EmptyState, Icon, Tree } from '../kit';
  import { analysis } from './analysis.svelte';
  import { editor, select } from './api';
  import { OUTLINE_STYLES } from './outlineStyles';

  const current = $derived.by(() => {
    const { offset } = editor.cursor;
    return analysis.outline.findLast(({ range }) => range.from <= offset && offset <= range.to)?.id;
  });
</script>

{#if analysis.outline.length > 0}
  <Tree
    nodes={analysis.outline}
    {current}
    aria-label={t('大纲', 'Outline')}
    data-testid="outline"
    onactivate={({ nameRange }) => editor.file && select(editor.file, nameRange)}
  >
    {#snippet row({ kind, name, detail })}
      <Icon {...OUTLINE_STYLES[kind]} size={13} />
      <span class="ellipsis">{name}</span>
      <small class="grow ellipsis" title={detail}>{detail}</small>
    {/snippet}
  </Tree>
{:else}
  <EmptyState
    title={t('没有可显示的模式', 'No modes to show')}
    hint={t('打开一个含有 <mode> 的文件。', 'Open a file that has a <mode>.')}
  />
{/if}

<style>
  small {
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
</style>
