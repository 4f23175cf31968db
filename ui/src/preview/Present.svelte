<script lang="ts">
  import { Download, Play, RotateCcw, SendHorizontal, X } from 'lucide';
  import { chatPage, playOffline, rehearse } from '../api/preview';
  import type { ChatPage, Rehearsal } from '../api/types';
  import { describe, latest, say, t, workspace } from '../app';
  import { chat, MessageBox } from '../chat';
  import { Banner, Button, Input, Select, showMenu, Tabs } from '../kit';
  import { settings } from '../settings';
  import Frame from './Frame.svelte';
  import NoticeList from './NoticeList.svelte';
  import { Notices } from './notices.svelte';
  import { presentation, saveDemo } from './presentation.svelte';
  import type { FrameEvent } from './protocol';

  const PAUSE_BETWEEN_TURNS_MS = 1500;
  const notices = new Notices();
  let source = $state<'offline' | 'live'>('offline');
  let page = $state.raw<ChatPage>();
  let problem = $state<string | null>(null);
  let rehearsal = $state.raw<Rehearsal>();
  let warned = $state(false);
  let typed = $state('');
  /** Offline: the messages so far, and the recording being replayed. */
  let messages = $state.raw<string[]>([]);
  let answered: string[] = [];
  let replaying: [name: string, messages: string[]] | null = null;
  let pause = 0;
  const mode = $derived(workspace.mode ?? '');

  const draw = latest(async () => {
    try {
      if (source === 'live') page = await chatPage(mode, chat.runId);
      else ({ page, messages: answered } = await playOffline(mode, messages, replaying?.[0] ?? null));
      problem = null;
    } catch (error) {
      problem = describe(error);
    }
  });

  function startOver() {
    clearTimeout(pause);
    [messages, answered, replaying] = [[], [], null];
    notices.dismiss();
  }

  $effect(() => {
    void source;
    startOver();
    warned = false;
    rehearse(mode).then(
      (found) => (rehearsal = found),
      () => (rehearsal = undefined),
    );
    return () => clearTimeout(pause);
  });
  $effect(() => {
    void [mode, source === 'live' ? [chat.runId, chat.revision] : messages];
    void draw();
  });

  function send(text: string) {
    if (!text.trim()) return;
    [warned, typed] = [true, ''];
    if (source === 'offline') [messages, replaying] = [[...answered, text.trim()], null];
    else if (!chat.busy) void chat.send(text);
  }

  function replayNext() {
    if (replaying && messages.length < replaying[1].length) messages = replaying[1].slice(0, messages.length + 1);
  }

  function onevent(event: FrameEvent) {
    if (event.kind === 'send') send(event.text);
    else if (event.kind === 'settled') {
      clearTimeout(pause);
      pause = window.setTimeout(replayNext, messages.length ? PAUSE_BETWEEN_TURNS_MS : PAUSE_BETWEEN_TURNS_MS / 3);
    } else if (page) void notices.take(event, page);
  }

  function chooseRecording(event: MouseEvent) {
    const replay = (recording: [string, string[]]) => {
      startOver();
      [replaying, warned] = [recording, true];
    };
    const recordings = rehearsal?.recordings ?? [];
    void showMenu(
      event,
      recordings.map((entry) => ({ label: entry[0], hint: entry[1][0], run: () => replay(entry) })),
    );
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Escape' && !event.isComposing && !document.querySelector('dialog[open]'))
      void presentation.set(false);
  }

  /** Keeps the keyboard out of the editor underneath, and then gives it back. */
  function cover(element: HTMLElement) {
    const [studio, previous] = [document.querySelector('.app'), document.activeElement];
    studio?.toggleAttribute('inert', true);
    element.focus();
    return () => {
      studio?.removeAttribute('inert');
      if (previous instanceof HTMLElement) previous.focus();
    };
  }
</script>

<svelte:window {onkeydown} />

<div class="present" data-testid="presentation" tabindex="-1" {@attach cover}>
  <header class="row">
    <Select
      options={(workspace.current?.modes ?? []).map(({ name, description }) => ({
        value: name,
        label: description || name,
      }))}
      aria-label={t('模式', 'Mode')}
      bind:value={() => mode, (name) => (workspace.mode = name)}
    />
    <Tabs
      segmented
      items={[
        { id: 'offline', label: t('离线', 'Offline') },
        { id: 'live', label: t('真实模型', 'Live') },
      ]}
      bind:value={source}
    />
    <span class="grow"></span>
    {#if source === 'offline' && rehearsal?.recordings.length}
      <Button variant="ghost" icon={Play} data-testid="replay" onclick={chooseRecording}>{t('回放', 'Replay')}</Button>
    {/if}
    <Button
      variant="ghost"
      icon={RotateCcw}
      data-testid="present-reset"
      onclick={() => (source === 'live' ? chat.reset() : startOver())}
    >
      {t('重新开始', 'Reset')}
    </Button>
    <Button
      variant="ghost"
      icon={Download}
      title={t('导出为单个 HTML 演示…', 'Export a demo as one HTML file…')}
      onclick={saveDemo}
    >
      {t('导出', 'Export')}
    </Button>
    <Button
      icon={X}
      title={t('退出演示 (Esc)', 'Leave (Esc)')}
      data-testid="present-leave"
      onclick={() => presentation.set(false)}
    />
  </header>
  {#if problem}<Banner tone="danger">{problem}</Banner>{/if}
  {#if source === 'live' && !settings.activeModel}
    <Banner tone="warning">
      {t('还没有连接模型，所以仍由模拟回复作答。', 'No model is connected, so scripted replies still answer.')}
    </Banner>
  {/if}
  {#if !warned && rehearsal?.silent.length && (source === 'offline' || !settings.activeModel)}
    <Banner tone="warning" data-testid="silent-cards">
      {t('离线时，这些卡片得不到回复：', 'Offline, these cards get no reply:')}
      {#each rehearsal.silent as [card, reason], index (index)}
        <div><strong>{card}</strong> <span class="muted">{say(reason)}</span></div>
      {/each}
      {#snippet actions()}<Button small onclick={() => (warned = true)}>{t('知道了', 'Got it')}</Button>{/snippet}
    </Banner>
  {/if}
  {#if page}{#key source}<Frame {page} presenting {onevent} />{/key}{:else}<span class="grow"></span>{/if}
  <footer>
    <NoticeList {notices} />
    {#if source === 'live'}
      <MessageBox />
    {:else}
      <div class="row compose">
        <Input
          class="grow"
          placeholder={t('输入消息', 'Type a message')}
          data-testid="present-message"
          bind:value={typed}
          onenter={() => send(typed)}
        />
        <Button variant="primary" icon={SendHorizontal} title={t('发送', 'Send')} onclick={() => send(typed)} />
      </div>
    {/if}
  </footer>
</div>

<style>
  .present {
    position: fixed;
    inset: 0;
    z-index: 50;
    display: flex;
    flex-direction: column;
    background: var(--bg);
    outline: none;
  }

  header {
    padding: 6px 12px;
    border-bottom: 1px solid var(--border);
  }

  /* As wide as the chat's column: 52 times the font size that page/chat.css gives a presentation. */
  footer {
    padding-inline: max(12px, 50% - 26 * clamp(18px, 1.45vw, 30px));
    border-top: 1px solid var(--border);
  }

  .compose {
    padding: 8px 0;
    zoom: 1.35;
  }
</style>
