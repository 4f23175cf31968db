<script lang="ts">
  import { X } from 'lucide';
  import { t } from '../app/appearance.svelte';
  import { colorOf } from './Badge.svelte';
  import Button from './Button.svelte';
  import Icon from './Icon.svelte';
  import { toasts } from './toastList.svelte';
  import { TONE_ICONS } from './tones';

  /** Shown again for each toast, since the newest member of the top layer lies above any open dialog. */
  function raise(stack: HTMLElement) {
    if (toasts.shown.length === 0) return;
    stack.showPopover();
    return () => stack.hidePopover();
  }
</script>

<div class="stack" popover="manual" aria-live="polite" {@attach raise}>
  {#each toasts.shown as entry (entry)}
    {const { text, tone, action } = $derived(entry)}
    <div class="toast row" data-testid="toast" data-tone={tone}>
      <Icon icon={TONE_ICONS[tone]} color={colorOf(tone)} size={15} />
      <span class="grow">{text}</span>
      {#if action}
        <Button small onclick={() => (toasts.dismiss(entry), action.run())}>{action.label}</Button>
      {/if}
      <Button small icon={X} title={t('关闭', 'Dismiss')} onclick={() => toasts.dismiss(entry)} />
    </div>
  {/each}
</div>

<style>
  /* Over the middle: either side may have the message box at its foot. */
  .stack {
    inset: auto auto 34px calc(46% - 190px);
    padding: 0;
    overflow: visible;
    border: 0;
    background: none;
    color: inherit;
  }
  .toast {
    gap: 8px;
    width: 380px;
    margin-top: 8px;
    padding: 8px 8px 8px 12px;
    border: 1px solid var(--border-strong);
    border-radius: 8px;
    background: var(--bg-raised);
    box-shadow: var(--shadow);
  }
  span {
    max-height: 160px;
    overflow: auto;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
