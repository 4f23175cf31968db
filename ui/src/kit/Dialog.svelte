<script lang="ts">
  import { X } from 'lucide';
  import type { Snippet } from 'svelte';
  import type { HTMLDialogAttributes } from 'svelte/elements';
  import { t } from '../app/appearance.svelte';
  import Button from './Button.svelte';
  import { modal } from './modal';

  interface Props extends Omit<HTMLDialogAttributes, 'onclose'> {
    title: string;
    /** Escape, or the close button. */
    onclose: () => unknown;
    width?: number;
    height?: number;
    /** No padding around the body, for lists and splits. */
    flush?: boolean;
    footer?: Snippet;
  }

  const { title, onclose, width = 460, height, flush, footer, children, ...rest }: Props = $props();
</script>

<dialog
  aria-label={title}
  style:width="{width}px"
  style:height={height && `${height}px`}
  {@attach modal(() => onclose())}
  {...rest}
>
  <h2>{title}</h2>
  <div class={['body', { flush }]}>{@render children?.()}</div>
  {#if footer}<footer>{@render footer()}</footer>{/if}
  <span class="close"><Button icon={X} title={t('关闭', 'Close')} onclick={() => onclose()} /></span>
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    max-width: calc(100vw - 48px);
    max-height: calc(100vh - 48px);
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: 10px;
    outline: none;
    background: var(--bg-raised);
    box-shadow: var(--shadow);
    color: inherit;
  }
  dialog::backdrop {
    background: var(--backdrop);
  }
  h2 {
    margin: 0;
    padding: 14px 48px 10px 18px;
    font-size: 14px;
    font-weight: 600;
  }
  .close {
    position: absolute;
    top: 11px;
    right: 11px;
  }
  .body {
    display: flex;
    flex: 1 1 auto;
    flex-direction: column;
    gap: 10px;
    min-height: 0;
    padding: 2px 18px 16px;
    overflow: auto;
  }
  .body > :global(p) {
    margin: 0;
    overflow-wrap: anywhere;
  }
  .flush {
    gap: 0;
    padding: 0;
    border-top: 1px solid var(--border);
  }
  footer {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: flex-end;
    gap: 8px;
    padding: 10px 18px;
    border-top: 1px solid var(--border);
    background: var(--bg-panel);
  }
</style>
