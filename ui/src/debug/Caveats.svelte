<!-- Whether the live prompt is what Send will send, and if not, why and what to do about it. -->
<script lang="ts">
  import { Check, Info } from 'lucide';
  import type { LiveCaveat } from '../api/types';
  import { say, t, workspace } from '../app';
  import { restartChat } from '../chat/controls';
  import { Banner, Button, Icon } from '../kit';

  interface Props {
    caveats: LiveCaveat[];
    onnewchat: () => unknown;
    onusemode: () => unknown;
  }

  const { caveats, onnewchat, onusemode }: Props = $props();
  /** An empty message box speaks for itself when there is more to say. */
  const shown = $derived(caveats.filter(({ kind }) => kind !== 'noMessage' || caveats.length === 1));
</script>

<div class="caveats" data-testid="caveats">
  {#each shown as { kind, message } (kind)}
    {#if kind === 'edited'}
      <Banner tone="warning" data-caveat={kind}>
        {say(message)}
        <span class="row choices">
          <Button small variant="primary" data-testid="restart-chat" onclick={restartChat}>
            {t('用新提示词重新开始对话', 'Restart the chat on the new text')}
          </Button>
          <Button small onclick={onnewchat}>{t('仅预览', 'Only show it')}</Button>
        </span>
      </Banner>
    {:else}
      <p class="row muted" data-caveat={kind}>
        <Icon icon={Info} size={12} />
        <span class={['grow', { ellipsis: kind === 'unanswered' }]} title={say(message)}>{say(message)}</span>
        {#if kind === 'otherMode'}<Button small onclick={onusemode}>{t('切换到该模式', 'Send to it')}</Button>{/if}
        {#if kind === 'noProfile'}<Button small onclick={() => workspace.ensureProfile()}>
            {t('选择…', 'Choose…')}
          </Button>{/if}
      </p>
    {/if}
  {:else}
    <p class="row muted" data-testid="exact">
      <Icon icon={Check} size={12} color="var(--success)" />
      {t('这就是将要发送的内容。', 'This is what Send will send.')}
    </p>
  {/each}
</div>

<style>
  .caveats {
    flex: none;
    border-top: 1px solid var(--border);
  }
  p {
    margin: 3px 10px;
    font-size: var(--text-sm);
  }
  .choices {
    flex-wrap: wrap;
    margin: 4px 0 2px;
  }
</style>
