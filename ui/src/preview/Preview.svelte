<script lang="ts">
  import { BadgeCheck, Ellipsis, Eye, Monitor, MoveHorizontal, Smartphone, Tablet } from 'lucide';
  import { chatPage, explainComplete } from '../api/preview';
  import type { ChatPage, CompleteReport } from '../api/types';
  import { ActionButton, describe, latest, layout, menuItemOf, remembered, t, workspace } from '../app';
  import { chat, MessageBox } from '../chat';
  import { Banner, Bar, Button, EmptyState, Picker, showMenu, Split, Tabs } from '../kit';
  import { reply } from '../tags/reply.svelte';
  import BlockedAssets from './BlockedAssets.svelte';
  import CompleteTest from './CompleteTest.svelte';
  import Frame from './Frame.svelte';
  import NoticeList from './NoticeList.svelte';
  import { Notices } from './notices.svelte';
  import { presentation } from './presentation.svelte';
  import type { FrameEvent } from './protocol';

  /** In Debug it is only the chat, which is narrow there and has no use for page widths. */
  const { pane }: { pane: 'preview' | 'chat' } = $props();
  const notices = new Notices();
  const width = remembered<number | null>('preview.width', null);
  let tab = $state<'chat' | 'complete'>('chat');
  let chatted = $state.raw<ChatPage>();
  let report = $state.raw<CompleteReport | null>();
  let streamed = $state<boolean | null>(null);
  let problem = $state<string | null>(null);
  const visible = $derived(layout.isVisible(pane) && workspace.mode !== null && !presentation.on);
  const page = $derived(tab === 'chat' ? chatted : report?.page);
  const fit = $derived({ width: null, icon: MoveHorizontal, label: t('适应窗格', 'Fit') });
  const widths = $derived([
    fit,
    { width: 375, icon: Smartphone, label: t('手机', 'Phone') },
    { width: 768, icon: Tablet, label: t('平板', 'Tablet') },
    { width: 1280, icon: Monitor, label: t('桌面', 'Desktop') },
  ]);
  const chosen = $derived(widths.find((entry) => entry.width === width.value) ?? fit);

  const draw = latest(async () => {
    const mode = workspace.mode ?? '';
    try {
      if (tab === 'chat') chatted = await chatPage(mode, chat.runId);
      else report = await explainComplete(mode, chat.runId, reply.text, streamed);
      problem = null;
    } catch (error) {
      problem = describe(error);
    }
  });
  $effect(() => {
    if (visible && tab === 'complete') reply.follow();
  });
  $effect(() => {
    void [workspace.revision, workspace.mode, chat.runId, tab === 'chat' ? chat.revision : [reply.text, streamed]];
    if (visible) void draw();
  });

  /** An error in a snippet is told again if the snippet still has it once it has changed. */
  const snippets = $derived(
    page?.bubbles.flatMap(({ kind, html }) => (kind === 'welcome' || kind === 'complete' ? html : [])).join(),
  );
  $effect(() => {
    void snippets;
    notices.dismiss();
  });

  function onevent(event: FrameEvent) {
    if (event.kind === 'send') {
      tab = 'chat';
      if (event.text && !chat.busy) void chat.send(event.text);
    } else if (page) void notices.take(event, page);
  }
</script>

{#snippet frame(page: ChatPage)}
  <div class="fill page">
    <Frame {page} width={pane === 'preview' ? width.value : null} {onevent} />
    <div class="notices"><NoticeList {notices} /></div>
  </div>
  {#if pane === 'preview'}<BlockedAssets blocked={page.blocked} />{/if}
{/snippet}

{#if workspace.mode === null}
  <EmptyState
    icon={Eye}
    title={t('没有可预览的模式', 'No mode to preview')}
    hint={t('打开一个含有 <mode> 的文件。', 'Open a file that has a <mode>.')}
  />
{:else}
  {#if pane === 'preview'}<Bar>
      <Tabs
        segmented
        items={[
          { id: 'chat', label: t('对话', 'Chat') },
          { id: 'complete', label: t('完成条件', 'Complete') },
        ]}
        data-testid="preview-tabs"
        bind:value={tab}
      />
      <span class="grow"></span>
      <Picker
        icon={chosen.icon}
        label={chosen.label}
        title={t('页面宽度', 'Page width')}
        data-testid="preview-width"
        items={() =>
          widths.map((entry) => ({
            label: entry.width ? `${entry.label} · ${entry.width} px` : entry.label,
            checked: entry.width === width.value,
            run: () => (width.value = entry.width),
          }))}
      />
      <ActionButton id="chat.new" label />
      <Button
        icon={Ellipsis}
        title={t('更多', 'More')}
        onclick={(event) => showMenu(event, ['preview.stylesheet', 'preview.exportDemo'].map(menuItemOf))}
      />
    </Bar>{/if}
  {#if problem}<Banner tone="danger">{problem}</Banner>{/if}
  {#if tab === 'chat'}
    <div class="fill" data-testid="preview">
      {#if chatted?.bubbles.length}
        {@render frame(chatted)}
      {:else if chatted}
        <EmptyState
          icon={Eye}
          title={t('这个模式没有欢迎页', 'This mode has no welcome page')}
          hint={t(
            '在下面发送一条消息，或在 <ui> 里加上 <welcome>。',
            'Send a message below, or add a <welcome> to its <ui>.',
          )}
        />
      {/if}
    </div>
    {#if visible}<MessageBox />{/if}
  {:else if report}
    {const shown = $derived(report)}
    <Split id="preview.complete" direction="column" initial={150} min={60}>
      {#snippet first()}<div class="fill" data-testid="preview">{@render frame(shown.page)}</div>{/snippet}
      {#snippet second()}<CompleteTest report={shown} bind:streamed />{/snippet}
    </Split>
  {:else if report === null}
    <EmptyState
      icon={BadgeCheck}
      title={t('这个模式没有 <complete>', 'This mode has no <complete>')}
      hint={t('在 <ui> 里加上一个，就能在这里看到它和它的条件。', 'Add one to its <ui> to see it and its test here.')}
    />
  {/if}
{/if}

<style>
  .page {
    position: relative;
  }
  /* Over the page, so that the chat keeps its size and what was clicked stays where it was. */
  .notices:not(:empty) {
    position: absolute;
    inset: 8px 8px auto;
    max-height: 45%;
    overflow: auto;
    border-radius: 8px;
    background: var(--bg-raised);
    box-shadow: var(--shadow);
  }
</style>
