<script lang="ts">
  import type { ChatPage } from '../api/types';
  import { appearance, previewUrl, t } from '../app';
  import { Banner, Button } from '../kit';
  import type { FrameEvent, FrameUpdate } from './protocol';

  interface Props {
    page: ChatPage;
    presenting?: boolean;
    /** In CSS pixels. A page wider than the pane is scaled down to fit. */
    width?: number | null;
    onevent: (event: FrameEvent) => unknown;
  }

  const { page, presenting = false, width = null, onevent }: Props = $props();
  let room = $state(0);
  let generation = $state(0);
  let port = $state.raw<MessagePort>();
  let left = $state(false);
  const scale = $derived(width && room ? Math.min(1, room / width) : 1);

  /** Only the first port of a frame is trusted: it was sent before any snippet could run. */
  function connect(frame: HTMLIFrameElement) {
    let own: MessagePort | undefined;
    let loads = 0;
    const onmessage = (event: MessageEvent) => {
      if (event.source !== frame.contentWindow || own || !event.ports[0]) return;
      own = port = event.ports[0];
      own.onmessage = ({ data }: MessageEvent<FrameEvent>) => {
        if (data.kind === 'key') window.dispatchEvent(new KeyboardEvent('keydown', data.key));
        else onevent(data);
      };
    };
    frame.onload = () => (left = ++loads > 1);
    window.addEventListener('message', onmessage);
    return () => {
      window.removeEventListener('message', onmessage);
      own?.close();
    };
  }

  $effect(() => {
    const { bubbles, stylesheet } = page;
    port?.postMessage({
      bubbles,
      stylesheet,
      lang: appearance.lang,
      dark: appearance.dark,
      presenting,
    } satisfies FrameUpdate);
  });
</script>

{#if left}
  <Banner tone="warning">
    {t('片段里的脚本离开了聊天页面。', 'A script in a snippet left the chat page.')}
    {#snippet actions()}<Button small onclick={() => generation++}>{t('重新加载', 'Reload')}</Button>{/snippet}
  </Banner>
{/if}
<div class="stage" bind:clientWidth={room}>
  {#key generation}
    <iframe
      title={t('聊天预览', 'Chat preview')}
      sandbox="allow-scripts"
      src={previewUrl('frame')}
      class={{ device: width }}
      style:width={width ? `${width}px` : '100%'}
      style:height="{100 / scale}%"
      style:scale={scale < 1 ? scale : undefined}
      {@attach connect}
    ></iframe>
  {/key}
</div>

<style>
  .stage {
    display: flex;
    flex: 1;
    justify-content: center;
    position: relative;
    min-height: 0;
    overflow: hidden;
    background: var(--bg-sunken);
  }

  iframe {
    position: absolute;
    top: 0;
    border: 0;
    transform-origin: top center;
  }

  .device {
    box-shadow: 0 0 0 1px var(--border);
  }
</style>
