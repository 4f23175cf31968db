<script lang="ts">
  import { ScrollText } from 'lucide';
  import { untrack } from 'svelte';
  import { livePrompt } from '../api/debug';
  import type { LivePrompt } from '../api/types';
  import { appearance, describe, latest, layout, say, t, workspace } from '../app';
  import { chat, MessageBox } from '../chat';
  import { draft } from '../chat/draft.svelte';
  import NeedsCard from '../data/NeedsCard.svelte';
  import { editor } from '../editor';
  import { Banner, Bar, EmptyState, Picker } from '../kit';
  import { settings } from '../settings';
  import Caveats from './Caveats.svelte';
  import Findings from './Findings.svelte';
  import RequestView from './RequestView.svelte';

  const hasChat = $derived(chat.turns > (chat.busy ? 1 : 0));
  /** The turn that Send would play, unless the user picks the other kind. */
  let isLaterTurn = $derived(hasChat);
  let prompt = $state.raw<LivePrompt | null>(null);
  let obstacle = $state<string | null>(null);
  /** Another of the step's requests, until the cursor moves. */
  let picked = $state<number | null>(null);

  const place = $derived(`${editor.file}:${editor.cursor.line}`);
  const shown = $derived(picked ?? prompt?.shown ?? 0);
  const request = $derived(prompt?.requests[shown]);

  const refresh = latest(async () => {
    const { file, cursor } = editor;
    const { message, params, step } = draft;
    try {
      const next = await livePrompt({
        file,
        offset: cursor.offset,
        mode: workspace.mode,
        message,
        params,
        step,
        isLaterTurn,
      });
      // A half-typed name is an obstacle too, so a new one is shown only at a pause.
      if (next.obstacle && !obstacle && prompt && workspace.settled !== workspace.revision) return;
      obstacle = next.obstacle && say(next.obstacle);
      // While a tag is half typed, the last good request stays in view.
      if (next.requests.length > 0 || next.step !== prompt?.step || next.mode !== prompt.mode) prompt = next;
    } catch (error) {
      obstacle = describe(error);
    }
  });

  $effect(() => {
    void [place, workspace.revision, workspace.mode, draft.message, draft.params, draft.step, isLaterTurn];
    void [workspace.settled, chat.runId, chat.busy, appearance.lang, settings.activeModel];
    if (layout.isVisible('prompt')) untrack(() => void refresh());
  });

  $effect(() => {
    void place;
    picked = null;
  });

  const requestItems = () =>
    (prompt?.requests ?? []).map(({ title }, index) => ({
      label: say(title),
      checked: index === shown,
      run: () => (picked = index),
    }));

  function turnName(isLater: boolean) {
    if (isLater === hasChat) return t('下一条消息', 'The next message');
    return isLater ? t('后续的一轮', 'A later turn') : t('新对话', 'A new chat');
  }

  function turnHint(isLater: boolean) {
    if (!isLater) return t('新对话的第一轮', 'The first turn of a new chat');
    return hasChat
      ? t('接着当前对话，带上它的历史', 'After the current chat, with its history')
      : t('第二轮；第一轮的回复留作空位', 'A second turn, with a hole for the first reply');
  }

  const turnItems = () =>
    [hasChat, !hasChat].map((isLater) => ({
      label: turnName(isLater),
      hint: turnHint(isLater),
      checked: isLater === isLaterTurn,
      run: () => (isLaterTurn = isLater),
    }));
</script>

<NeedsCard />
<Bar>
  {#if request}<Picker label={say(request.title)} items={requestItems} data-testid="request" />{/if}
  <span class="grow"></span>
  <Picker label={turnName(isLaterTurn)} items={turnItems} data-testid="live-turn" />
</Bar>
{#if request && prompt}
  {#if obstacle}<Banner tone="warning" data-testid="obstacle">{obstacle}</Banner>{/if}
  <div class="fill" style:opacity={obstacle ? 0.55 : undefined}>
    {#key `${prompt.mode} ${request.title.en}`}
      <RequestView {request} live>
        <Findings findings={prompt.findings} live />
      </RequestView>
    {/key}
  </div>
  {#if !obstacle}
    {const mode = $derived(prompt.mode)}
    <Caveats
      caveats={prompt.caveats}
      onnewchat={() => (isLaterTurn = false)}
      onusemode={() => (workspace.mode = mode)}
    />
  {/if}
{:else if obstacle}
  <EmptyState
    icon={ScrollText}
    title={t('没有可显示的请求', 'No request to show')}
    hint={obstacle}
    data-testid="obstacle"
  />
{:else}
  <div class="fill"></div>
{/if}
{#if layout.isVisible('prompt') && !layout.isVisible('chat')}<MessageBox />{/if}
