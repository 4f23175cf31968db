<script lang="ts">
  import { Copy, X } from 'lucide';
  import { openLink } from '../api/preview';
  import { copyText, say, t } from '../app';
  import { editor } from '../editor';
  import { Banner, Button } from '../kit';
  import type { Notices } from './notices.svelte';

  const { notices }: { notices: Notices } = $props();
</script>

{#each notices.shown as notice (notice)}
  {#if 'call' in notice}
    {const { title, url, canOpen, note } = $derived(notice.call)}
    <Banner tone="accent" data-testid="intercepted">
      <strong>{say(title)}</strong>
      {#if url}<span class="muted">{t('会请求：', 'would request:')}</span>
        <div class="mono detail">GET {url}</div>{/if}
      {#if note}<div class="muted detail">{say(note)}</div>{/if}
      {#if url && canOpen}
        <Button small onclick={() => openLink(url)}>{t('在浏览器里打开', 'Open in the browser')}</Button>
      {/if}
      {#snippet actions()}
        {#if url}<Button
            small
            icon={Copy}
            title={t('复制地址', 'Copy the address')}
            onclick={() => copyText(url)}
          />{/if}
        <Button small icon={X} title={t('关闭', 'Dismiss')} onclick={() => notices.dismiss(notice)} />
      {/snippet}
    </Banner>
  {:else}
    {const { loc } = $derived(notice)}
    <Banner tone="danger" data-testid="script-error">
      <div class="detail">
        {notice.error ??
          t(
            '没有发送：sendExample 只在点击时发送片段自己的文字。',
            "Not sent: sendExample sends only a snippet's own text, and only on a click.",
          )}
      </div>
      {#snippet actions()}
        {#if loc}<Button small onclick={() => editor.reveal(loc, { focus: true })}>
            {t('转到源码', 'Go to source')}
          </Button>{/if}
        <Button small icon={X} title={t('关闭', 'Dismiss')} onclick={() => notices.dismiss(notice)} />
      {/snippet}
    </Banner>
  {/if}
{/each}

<style>
  .detail {
    max-height: 8em;
    margin-bottom: 2px;
    overflow: auto;
    overflow-wrap: anywhere;
  }

  .mono {
    font-size: 11px;
    line-height: 1.35;
    word-break: break-all;
  }
</style>
