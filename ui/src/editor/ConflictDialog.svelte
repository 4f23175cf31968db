<script lang="ts">
  import { textOnDisk } from '../api/files';
  import { t } from '../app';
  import { Button, Dialog, DiffView } from '../kit';
  import type { OpenDocument } from './document.svelte';

  interface Props {
    document: OpenDocument;
    thenSave: boolean;
    close: (choice?: 'mine' | 'disk') => void;
  }

  const { document, thenSave, close }: Props = $props();
</script>

<Dialog
  title={t(`${document.file} 在磁盘上已被修改`, `${document.file} has changed on disk`)}
  onclose={close}
  width={1040}
  height={560}
  flush
  data-testid="conflict-dialog"
>
  {#await textOnDisk(document.file) then before}
    <DiffView
      before={before ?? ''}
      after={document.state.doc.toString()}
      beforeLabel={t('磁盘上的版本', 'On disk')}
      afterLabel={t('你的版本（未保存）', 'Yours, unsaved')}
    />
  {/await}
  {#snippet footer()}
    <span class="grow muted">{t('载入磁盘版本后仍可撤销。', 'Taking the disk’s version can be undone.')}</span>
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button data-choice="disk" onclick={() => close('disk')}>{t('载入磁盘版本', 'Take the disk’s')}</Button>
    <Button data-choice="mine" variant={thenSave ? 'danger' : 'default'} onclick={() => close('mine')}>
      {thenSave ? t('用我的版本覆盖', 'Overwrite with mine') : t('保留我的版本', 'Keep mine')}
    </Button>
  {/snippet}
</Dialog>
