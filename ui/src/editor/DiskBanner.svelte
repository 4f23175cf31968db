<!-- Says so whenever the text and the file on disk have parted ways. -->
<script lang="ts">
  import { saveCopy } from '../api/files';
  import { say, t } from '../app';
  import { Banner, Button } from '../kit';
  import type { OpenDocument } from './document.svelte';
  import { close, resolveConflict, save } from './saving';

  const { document }: { document: OpenDocument } = $props();
  const { disk, edited } = $derived(document.status);
</script>

{#if disk.kind === 'changed' && edited}
  <Banner tone="warning" data-testid="disk-changed">
    {t('此文件在磁盘上已被修改，而你还有未保存的内容。', 'This file has changed on disk, and you have unsaved text.')}
    {#snippet actions()}
      <Button small onclick={() => resolveConflict(document, false)}>{t('比较…', 'Compare…')}</Button>
    {/snippet}
  </Banner>
{:else if disk.kind === 'missing'}
  <Banner tone="warning" data-testid="disk-missing">
    {t('此文件已从磁盘上删除或移走。', 'This file has been deleted or moved on disk.')}
    {#snippet actions()}
      <Button small onclick={() => save(document)}>{t('重新保存', 'Save it again')}</Button>
      <Button small onclick={() => close(document)}>{t('关闭', 'Close')}</Button>
    {/snippet}
  </Banner>
{:else if disk.kind === 'unreadable'}
  <Banner tone="danger" data-testid="disk-unreadable">
    {t(
      '磁盘上的文件已无法读取，因此不会被覆盖：',
      'The file on disk can no longer be read, so it will not be overwritten: ',
    )}{say(disk.fault.message)}
    {#snippet actions()}
      <Button small onclick={() => saveCopy(document.file)}>{t('另存副本…', 'Save a copy…')}</Button>
    {/snippet}
  </Banner>
{:else if document.recovered && edited}
  <Banner tone="accent" data-testid="recovered">
    {t('已恢复上次未保存的内容。', 'Unsaved text from last time was recovered.')}
    {#snippet actions()}
      <Button small onclick={() => save(document)}>{t('保存', 'Save')}</Button>
      <Button small onclick={() => document.revert()}>{t('放弃', 'Discard')}</Button>
    {/snippet}
  </Banner>
{/if}
