<script lang="ts">
  import type { Adoption, GridColumn } from '../../api/types';
  import { t } from '../../app';
  import { Banner, Button, Dialog, DiffView } from '../../kit';

  interface Props {
    column: GridColumn;
    name: string;
    files: Adoption['files'];
    close: (confirmed?: boolean) => unknown;
  }

  const { column, name, files, close }: Props = $props();

  const { sampling, revision, saved, mode, profile, params, files: swapped } = $derived(column.variant);
  const differsOtherwise = $derived([sampling, revision, saved, mode, profile, params, swapped].some(Boolean));
</script>

<Dialog title={t(`采用“${name}”`, `Adopt "${name}"`)} width={920} onclose={() => close()} data-testid="adopt-dialog">
  {#each column.overtaken as title (title)}
    <Banner tone="warning">
      {t(
        `采用会覆盖 ${title} 在这个写法写好之后的修改。`,
        `Adopting it undoes the edits made to ${title} since this wording was written.`,
      )}
    </Banner>
  {/each}
  {#if differsOtherwise}
    <Banner tone="warning">
      {t(
        '只写入写法。这一列的其他设置（如 temperature 或 git 版本）不会写入，所以结果可能不同。',
        'Only the wording is written. The column’s other settings, such as a temperature or a revision, are not, so results may differ.',
      )}
    </Banner>
  {/if}
  {#each files as [file, before, after] (file)}
    <div class="difference"><DiffView {before} {after} beforeLabel={file} afterLabel={name} /></div>
  {/each}
  {#snippet footer()}
    <span class="grow muted">{t('在编辑器里撤销一次即可还原。', 'One undo in the editor takes it back.')}</span>
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" data-testid="confirm-adopt" onclick={() => close(true)}>{t('采用', 'Adopt')}</Button>
  {/snippet}
</Dialog>

<style>
  .difference {
    display: flex;
    flex: none;
    max-height: 420px;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
