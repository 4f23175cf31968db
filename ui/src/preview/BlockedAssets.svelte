<script lang="ts">
  import { copyAsset } from '../api/preview';
  import type { BlockedAsset } from '../api/types';
  import { t } from '../app';
  import { Button, Section } from '../kit';

  const { blocked }: { blocked: BlockedAsset[] } = $props();
  let copying = $state<string | null>(null);

  async function copy({ kind, reference }: BlockedAsset, download: boolean) {
    copying = reference;
    try {
      await copyAsset(kind, reference, download);
    } finally {
      copying = null;
    }
  }
</script>

{#if blocked.length}
  <Section
    title={t(`已拦截的图片和样式表（${blocked.length}）`, `Blocked images and stylesheets (${blocked.length})`)}
    data-testid="blocked"
  >
    <div class="list">
      <p class="muted">
        {t(
          '预览不联网。复制到工作区后就能显示。',
          'The preview has no network. Copy them into the workspace to see them.',
        )}
      </p>
      {#each blocked as asset (asset.kind + asset.reference)}
        <div class="row">
          <span class="grow ellipsis mono" title="{asset.url ?? asset.reference} → {asset.file}">
            {asset.url ?? asset.reference}
          </span>
          {#if asset.url}
            <Button small disabled={copying !== null} onclick={() => copy(asset, true)}>{t('下载', 'Download')}</Button>
          {/if}
          <Button small disabled={copying !== null} onclick={() => copy(asset, false)}>
            {t('选择文件…', 'Choose a file…')}
          </Button>
        </div>
      {/each}
    </div>
  </Section>
{/if}

<style>
  .list {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    max-height: 120px;
    padding: 0 10px 6px;
    overflow: auto;
  }

  p {
    margin: 0;
  }
</style>
