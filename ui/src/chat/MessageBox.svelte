<script lang="ts">
  import { SendHorizontal } from 'lucide';
  import { ActionButton, t, workspace } from '../app';
  import { Button, openDialog, TextArea } from '../kit';
  import { chat } from './chat.svelte';
  import { sendDraft } from './controls';
  import { draft } from './draft.svelte';

  const MOST_ROWS = 5;
  let box: { focus: () => void } | undefined = $state();

  const extras = $derived(
    [draft.step && `step=${draft.step}`, ...Object.keys(draft.params).map((name) => `@${name}`)].filter(Boolean),
  );
  const placeholder = $derived.by(() => {
    if (chat.armed) return t('输入消息，开始调试', 'Type a message to debug');
    if (chat.awaitsChild) return t('输入消息，开始子对话', 'Type a message to begin the child chat');
    return t(`发消息给 ${workspace.mode ?? ''}`, `Message ${workspace.mode ?? ''}`);
  });

  $effect(() => {
    if (!draft.wantsFocus) return;
    box?.focus();
    draft.wantsFocus = false;
  });

  const editInputs = async () => openDialog((await import('./InputsDialog.svelte')).default, {});
</script>

{#if chat.question}
  {#await import('./QuestionBanner.svelte') then { default: QuestionBanner }}
    {#if chat.question}<QuestionBanner question={chat.question} onfocuslost={() => box?.focus()} />{/if}
  {/await}
{/if}
<div class="box">
  <div class="grow">
    <TextArea
      bind:this={box}
      bind:value={draft.message}
      rows={Math.min(draft.message.split('\n').length, MOST_ROWS)}
      {placeholder}
      aria-label={t('消息', 'Message')}
      data-testid="message"
      style="padding-block: 3px"
      onenter={() => sendDraft()}
    />
  </div>
  <Button
    variant="ghost"
    title={[t('步骤和参数', 'Step and parameters'), ...extras].join('\n')}
    active={extras.length > 0}
    data-testid="inputs"
    onclick={editInputs}
    children={summary}
  />
  {#if chat.busy}
    <ActionButton id="debug.stop" />
  {:else}
    <Button
      icon={SendHorizontal}
      title={t('发送 (Enter)', 'Send (Enter)')}
      disabled={workspace.mode === null || (!draft.message.trim() && !draft.step)}
      data-testid="send"
      onclick={() => sendDraft()}
    />
  {/if}
</div>

{#snippet summary()}
  {#if extras.length > 0}<span class="ellipsis mono extras">{extras.join(' ')}</span>{:else}{t('参数', 'Params')}{/if}
{/snippet}

<style>
  .box {
    display: flex;
    flex: none;
    align-items: flex-end;
    gap: 3px;
    padding: 5px 6px;
    border-top: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .extras {
    max-width: 90px;
  }
</style>
